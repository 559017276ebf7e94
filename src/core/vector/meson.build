library_sources += files(
  'arrange.c',
  'cast.c',
  'elementwise.c',
  'modes.c',
  'overlap.c',
  'reduce.c',
  'run.c',
  'sort.c',
  'table.c',
  'walk.c',
)
variant_sources += files('across_tmpl.c', 'arithmetic_tmpl.c', 'cast_tmpl.c')
