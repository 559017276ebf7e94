library_sources += files(
  'aclnn.c',
  'buffers.c',
  'command.c',
  'compile.c',
  'editor.c',
  'entries.c',
  'launch.c',
  'launches.c',
  'rewrite.c',
  'target.c',
  'unit.c',
)
