c_tests += {
  'template': files(
    'build_test.c',
    'diff_test.c',
    'encode_test.c',
    'keys_test.c',
    'limits_test.c',
    'samples.c',
    'wide_test.c',
  ),
}
threaded_tests += 'template'
