c_tests += {
  'vector': files(
    'accuracy_test.c',
    'arrange_test.c',
    'cast_test.c',
    'checked_test.c',
    'chips_test.c',
    'elementwise_test.c',
    'fixture.c',
    'garbage_test.c',
    'high_level_test.c',
    'overlap_test.c',
    'table_test.c',
    'reduce_test.c',
    'strided_test.c',
  ),
}

vector_reference = executable('vector-reference', 'reference.c', dependencies: tilekey_dep)
test('vector-reference', vector_reference, args: files('../../docs/vector-calls.md'), suite: 'c')
test('vector-annotations', vector_reference, args: files('../../lua/meta/vector.lua'), suite: 'c')
