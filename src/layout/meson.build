library_sources += files('check.c', 'dump.c', 'path.c', 'place.c', 'scalar.c', 'struct.c')
