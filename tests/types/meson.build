c_tests += {'types': files('half_test.c', 'names_test.c', 'promotion_test.c', 'scalar_test.c', 'shape_test.c')}
