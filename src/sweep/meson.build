library_sources += files(
  'draw.c',
  'shrink.c',
  'space.c',
  'sweep.c',
  'trial.c',
)
