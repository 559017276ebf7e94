c_tests += {
  'ops': files(
    'builtins_test.c',
    'call.c',
    'convolution_test.c',
    'determinism_test.c',
    'direct_test.c',
    'elementwise_test.c',
    'reduction_test.c',
    'trans_data_test.c',
  ),
}
threaded_tests += 'ops'
