library_sources += files(
  'bdd.c',
  'circuit.c',
  'dispatch.c',
  'lookup.c',
  'overlap.c',
  'piece.c',
  'report.c',
  'rules.c',
  'selections.c',
  'smt.c',
  'solver.c',
  'table.c',
)
