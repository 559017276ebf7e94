library_sources += files(
  'codegen.c',
  'compile.c',
  'condition.c',
  'fold.c',
  'lexer.c',
  'optimiser.c',
  'parser.c',
  'term.c',
  'vm.c',
  'warnings.c',
)
