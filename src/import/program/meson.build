library_sources += files('aclnn.c', 'command.c', 'compile.c', 'launch.c', 'rewrite.c', 'target.c', 'unit.c')
