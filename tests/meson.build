check_dep = dependency('check')

test_support = declare_dependency(
  link_whole: static_library(
    'test-support',
    'support/allocator.c',
    'support/fixtures.c',
    'support/runner.c',
    include_directories: private_includes,
    dependencies: check_dep,
  ),
  include_directories: [private_includes, '.'],
  dependencies: [check_dep, tilekey_dep],
)

# Each folder adds its Check programs here, as name: sources.
c_tests = {}
# The programs among them that start threads, which CI also runs under ThreadSanitizer.
threaded_tests = []

foreach folder : ['base', 'types', 'simd', 'expr', 'template', 'layout', 'rules', 'tensor', 'core', 'runtime', 'ops', 'source']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

foreach name, sources : c_tests
  test(
    name,
    executable('test-' + name, sources, dependencies: test_support, override_options: 'optimization=1'),
    suite: name in threaded_tests ? ['c', 'threads'] : ['c'],
    timeout: 900,
  )
endforeach
