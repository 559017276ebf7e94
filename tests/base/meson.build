c_tests += {'base': files('hash_test.c', 'memory_test.c', 'options_test.c', 'text_test.c')}
