project(
  'tilekey',
  'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'optimization=2', 'debug=false', 'warning_level=2'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  # Every instruction set must round alike, so a fused multiply-add is always written out.
  '-ffp-contract=off',
  '-fno-math-errno',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wvla',
  language: 'c',
)

# A subproject gets its parent's optimisation, which by default is none.
if meson.is_subproject() and get_option('optimization') == '0'
  add_project_arguments('-O2', language: 'c')
endif

if get_option('assertions')
  add_project_arguments('-DTK_ASSERTIONS', language: 'c')
endif

public_includes = include_directories('include')
private_includes = include_directories('include', 'src')
system_deps = [dependency('threads'), cc.find_library('m', required: false)]

subdir('src')

with_cli = get_option('cli') and get_option('lua')
if get_option('lua')
  subdir('lua')
endif
if with_cli
  subdir('src/cli')
  # Defined here, so that it is built as build/tilekey.
  tilekey_cli = executable(
    'tilekey',
    cli_sources + guard_sources,
    include_directories: ['src/cli', 'src'],
    dependencies: [tilekey_lua_dep, dependency('jansson')],
    link_depends: import_needs,
    install: true,
  )
endif

subdir('src/package')

if get_option('tests') and not meson.is_subproject()
  subdir('tests')
  subdir('examples')
endif
if get_option('fuzz')
  subdir('tests/fuzz')
endif
if get_option('bench')
  subdir('bench')
endif
