subdir('compile')

library_sources += files(
  'host.c',
  'import.c',
  'kernel.c',
  'lines.c',
  'module.c',
  'module_call.c',
  'module_keys.c',
  'tests.c',
)
