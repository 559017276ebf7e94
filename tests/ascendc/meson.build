test(
  'ascendc-helpers',
  executable(
    'test-ascendc-helpers',
    'helpers_test.cpp',
    include_directories: private_includes,
    link_with: libtilekey_ascendc,
    dependencies: [check_dep, tilekey_dep],
    override_options: ['cpp_std=c++17', 'optimization=0'],
  ),
  suite: 'ascendc',
)

test(
  'ascendc-kernel',
  executable(
    'test-ascendc-kernel',
    'kernel/arrange_test.cpp',
    'kernel/high_test.cpp',
    'kernel/lanes_test.cpp',
    'kernel/memory_test.cpp',
    'kernel/rig.cpp',
    cpp_args: '-fno-strict-aliasing',
    link_with: libtilekey_ascendc,
    dependencies: [check_dep, tilekey_dep],
    override_options: ['cpp_std=c++17', 'optimization=0'],
  ),
  suite: 'ascendc',
)

test(
  'ascendc-simt',
  executable(
    'test-ascendc-simt',
    'kernel/rig.cpp',
    'kernel/newer_test.cpp',
    'simt/math_test.cpp',
    'simt/threads_test.cpp',
    cpp_args: ['-fno-strict-aliasing', '-D__NPU_ARCH__=3510', '-D__CCE_AICORE__=310'],
    link_with: libtilekey_ascendc,
    dependencies: [check_dep, tilekey_dep, dependency('threads')],
    override_options: ['cpp_std=c++17', 'optimization=0'],
  ),
  suite: 'ascendc',
)

test(
  'ascendc-reg',
  executable(
    'test-ascendc-reg',
    'kernel/rig.cpp',
    'reg/arithmetic_test.cpp',
    'reg/arrange_test.cpp',
    'reg/cast_test.cpp',
    'reg/checked_test.cpp',
    'reg/memory_test.cpp',
    cpp_args: ['-fno-strict-aliasing', '-D__NPU_ARCH__=3510', '-D__CCE_AICORE__=310'],
    link_with: libtilekey_ascendc,
    dependencies: [check_dep, tilekey_dep],
    override_options: ['cpp_std=c++17', 'optimization=0'],
  ),
  suite: 'ascendc',
)
