library_sources += files(
  'blocked.c',
  'dtype.c',
  'dtype_set.c',
  'format.c',
  'kernel_type.c',
  'minifloat.c',
  'promotion.c',
  'scalar.c',
  'shape.c',
  'spelling.c',
)
