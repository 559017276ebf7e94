library_sources += files(
  'batch.c',
  'codegen.c',
  'compile.c',
  'condition.c',
  'decision.c',
  'disassembler.c',
  'fold.c',
  'lexer.c',
  'optimiser.c',
  'parser.c',
  'set.c',
  'sum.c',
  'term.c',
  'vm.c',
  'warnings.c',
)
variant_sources += files('batch_tmpl.c')
