check_dep = dependency('check')

test_support = declare_dependency(
  link_whole: static_library(
    'test-support',
    'support/allocator.c',
    'support/fixtures.c',
    'support/runner.c',
    c_args: get_option('b_sanitize') == 'none' ? [] : '-DTK_SANITIZED',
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

subdir('base')
subdir('types')
subdir('simd')
subdir('loops')
subdir('expr')
subdir('template')
subdir('layout')
subdir('rules')
subdir('tensor')
subdir('core')
subdir('vector')
subdir('runtime')
subdir('ops')
subdir('source')
subdir('analysis')
subdir('dispatch')
if with_ascendc and not meson.is_cross_build()
  subdir('ascendc')
  subdir('import')
endif

foreach name, sources : c_tests
  test(
    name,
    executable('test-' + name, sources, dependencies: test_support, override_options: 'optimization=1'),
    suite: name in threaded_tests ? ['c', 'threads'] : ['c'],
    timeout: 900,
  )
endforeach

if get_option('lua')
  test(
    'lua-host',
    executable('test-lua-host', 'lua/host_test.c', 'lua/op_host_test.c', dependencies: [test_support, tilekey_lua_dep]),
    workdir: meson.project_source_root(),
    suite: 'lua',
    timeout: 900,
  )

  # A sanitized module cannot be loaded by an interpreter that is not.
  stock_lua = find_program('lua5.4', required: false)
  if stock_lua.found() and get_option('b_sanitize') == 'none'
    test(
      'lua-stock',
      stock_lua,
      args: files('lua/tour.lua'),
      env: {'LUA_CPATH': meson.project_build_root() / 'lua/?.so'},
      depends: lua_module,
      suite: 'lua',
    )
  endif
endif

if with_cli
  # How the manual's C programs are built.
  sanitizer = get_option('b_sanitize') == 'none' ? [] : ['-fsanitize=' + get_option('b_sanitize')]
  compiler = cc.cmd_array() + sanitizer + (get_option('b_coverage') ? ['--coverage'] : [])
  script_env = {
    'TILEKEY': tilekey_cli.full_path(),
    'TILEKEY_CC': ' '.join(compiler),
    'TILEKEY_CFLAGS': '-I' + lua_dep.get_variable('includedir') / 'lua5.4',
    'TILEKEY_FORWARDS': meson.project_build_root() / 'src/ascendc/forward',
    'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
    'LUA_PATH': meson.current_source_dir() / 'lua/?.lua;;',
  }
  # Folder: the names of its NAME_test.lua files.
  scripts = {
    'cli': [
      'bench', 'builtins', 'check', 'diagnostics', 'diff', 'emit', 'eval', 'files', 'gate', 'inspect', 'keys', 'main', 'ops',
      'plan', 'prove', 'reading', 'run', 'script', 'smt', 'sweep',
    ],
    'docs': ['limits', 'manual'],
    'layers': ['layers'],
    'examples': ['examples'],
    'lua': [
      'analysis', 'binding', 'core', 'dispatcher', 'expr', 'kernel', 'op', 'op_lifetime', 'op_outputs', 'op_tiling', 'plan_sweep', 'platform', 'rules', 'source', 'strain', 'struct',
      'template', 'tensor', 'types', 'vector',
    ],
  }
  if with_ascendc
    scripts += {'ascendc': ['headers', 'plans']}
    scripts += {'import': ['cache', 'failures', 'faults', 'golden', 'guard', 'kernels', 'programs', 'simt', 'sources', 'sweep', 'tables']}
    if meson.get_compiler('cpp').has_header('gtest/gtest.h')
      scripts += {'cli': scripts['cli'] + ['test'], 'import': scripts['import'] + ['kernel_tests']}
    endif
  endif
  foreach folder, names : scripts
    foreach name : names
      test(
        folder + '-' + name,
        tilekey_cli,
        args: ['script', files(folder / name + '_test.lua')],
        env: script_env,
        workdir: meson.project_source_root(),
        suite: folder,
        timeout: 900,
      )
    endforeach
  endforeach
  subdir('numpy')
endif
