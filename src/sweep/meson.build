library_sources += files(
  'draw.c',
  'job.c',
  'rows.c',
  'shrink.c',
  'space.c',
  'survey.c',
  'survey_trial.c',
  'sweep.c',
  'tally.c',
  'trial.c',
)
