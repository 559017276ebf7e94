library_sources += files('list.c', 'tensor.c')
