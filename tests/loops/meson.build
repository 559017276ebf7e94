c_tests += {'loops': files('accuracy_test.c', 'sets_test.c')}
