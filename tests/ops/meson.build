c_tests += {
  'ops-loops': files('accuracy_test.c', 'loops_test.c'),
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
