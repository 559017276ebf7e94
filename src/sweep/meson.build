library_sources += files(
  'draw.c',
  'rows.c',
  'shrink.c',
  'space.c',
  'sweep.c',
  'trial.c',
)
