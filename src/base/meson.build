library_sources += files(
  'arena.c',
  'diagnostic.c',
  'error.c',
  'key.c',
  'memory.c',
  'names.c',
  'options.c',
  'printable.c',
  'spelling.c',
  'text.c',
  'version.c',
)
