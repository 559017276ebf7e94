c_tests += {
  'runtime': files(
    'attr_test.c',
    'binding_test.c',
    'catalogue_test.c',
    'dispatch_test.c',
    'driver_test.c',
    'launch_test.c',
    'outputs_test.c',
    'pacer_test.c',
    'prototype_test.c',
    'quota_test.c',
  'registry_test.c',
    'rig.c',
    'signature_test.c',
    'threads_test.c',
  ),
}
threaded_tests += 'runtime'
