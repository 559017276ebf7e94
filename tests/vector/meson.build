c_tests += {
  'vector': files(
    'accuracy_test.c',
    'arrange_test.c',
    'cast_test.c',
    'checked_test.c',
    'elementwise_test.c',
    'fixture.c',
    'loops_test.c',
    'reduce_test.c',
    'strided_test.c',
  ),
}

test(
  'vector-reference',
  executable('vector-reference', 'reference.c', dependencies: tilekey_dep),
  args: files('../../docs/vector-calls.md'),
  suite: 'c',
)
