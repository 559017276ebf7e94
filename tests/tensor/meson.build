tensor_tests = files('compare_test.c', 'draft_test.c', 'file_test.c', 'list_test.c', 'tensor_test.c')
if has_dlpack
  tensor_tests += files('dlpack_test.c')
endif

c_tests += {
  'tensor': tensor_tests,
  'dlpack-absent': files('../../src/tensor/dlpack_absent.c', 'dlpack_absent_test.c'),
}
