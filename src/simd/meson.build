library_sources += files('cpu.c')
