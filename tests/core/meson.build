c_tests += {
  'core': files(
    'blocks_test.c',
    'buffers_test.c',
    'cache_findings_test.c',
    'copy_950_test.c',
    'copy_test.c',
    'locator_test.c',
    'memory_findings_test.c',
    'operand_findings_test.c',
    'pipe_findings_test.c',
    'platform_test.c',
    'rig.c',
    'shadow_test.c',
    'threads_findings_test.c',
    'trace_test.c',
  ),
}
threaded_tests += 'core'
