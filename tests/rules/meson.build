c_tests += {
  'rules': expr_samples + files('build_test.c', 'fixture.c', 'lookup_test.c', 'overlap_test.c', 'selections_test.c'),
}
threaded_tests += 'rules'
