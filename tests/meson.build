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

foreach folder : ['base', 'types', 'simd', 'expr', 'template', 'layout', 'rules', 'tensor', 'core', 'vector', 'runtime', 'ops', 'source']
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

if with_cli
  script_env = {'TILEKEY': tilekey_cli.full_path(), 'LUA_PATH': meson.current_source_dir() / 'lua/?.lua;;'}
  foreach script : run_command('sh', '-c', 'cd "$MESON_SOURCE_ROOT/tests" && ls */*_test.lua', check: true).stdout().split()
    test(
      script.replace('_test.lua', '').replace('/', '-'),
      tilekey_cli,
      args: ['script', files(script)],
      env: script_env,
      workdir: meson.project_source_root(),
      suite: fs.parent(script),
      timeout: 900,
    )
  endforeach
  if fs.exists('numpy/meson.build')
    subdir('numpy')
  endif
endif
