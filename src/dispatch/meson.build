library_sources += files('bind.c', 'dispatch.c')
