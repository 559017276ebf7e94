library_sources += files(
  'convert.c',
  'loops.c',
  'overflow.c',
)

variant_sources += files(
  'arithmetic_tmpl.c',
  'bits_tmpl.c',
  'choice_tmpl.c',
  'convert_tmpl.c',
  'elementary_tmpl.c',
  'extreme_tmpl.c',
  'move_tmpl.c',
  'rounding_tmpl.c',
  'row_tmpl.c',
  'saturation_tmpl.c',
  'sum_tmpl.c',
  'unary_tmpl.c',
)
