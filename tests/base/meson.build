c_tests += {'base': files('memory_test.c', 'options_test.c', 'text_test.c')}
