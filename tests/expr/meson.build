expr_samples = files('sample.c')
c_tests += {'expr': expr_samples + files('compile_test.c', 'eval_test.c', 'limits_test.c', 'property_test.c')}
