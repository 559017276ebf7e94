has_dlpack = cc.has_header('dlpack/dlpack.h', required: get_option('dlpack'))

library_sources += files(
  'compare.c',
  'destination.c',
  has_dlpack ? 'dlpack.c' : 'dlpack_absent.c',
  'draft.c',
  'list.c',
  'load.c',
  'npy.c',
  'print.c',
  'save.c',
  'tensor.c',
)
