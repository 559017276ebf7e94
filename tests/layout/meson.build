c_tests += {'layout': files('bytes_test.c', 'dump_test.c', 'place_test.c', 'structs.c')}
