subdir('compile')
subdir('program')

library_sources += files(
  'ahead.c',
  'auto_sync.c',
  'host.c',
  'import.c',
  'kernel.c',
  'lines.c',
  'module.c',
  'module_call.c',
  'module_kernels.c',
  'module_keys.c',
  'tests/files.c',
  'tests/host_program.c',
  'tests/kernel_program.c',
  'thread_variables.c',
  'variant.c',
  'wrapper.c',
)
