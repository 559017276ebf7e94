c_tests += {'analysis': files('analysis_test.c')}
