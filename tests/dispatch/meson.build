c_tests += {'dispatch': files('dispatcher_test.c', '../template/samples.c')}
