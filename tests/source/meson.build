c_tests += {
  'source': files(
    'atvoss_test.c',
    'check_test.c',
    'constants_test.c',
    'includes_test.c',
    'kernel_test.c',
    'limits_test.c',
    'preprocessor_test.c',
    'sources.c',
    'structs_test.c',
    'template_test.c',
  ),
}
