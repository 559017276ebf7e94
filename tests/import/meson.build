test(
  'import',
  executable(
    'test-import',
    'import_test.c',
    'program_test.c',
    c_args: '-DTK_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    dependencies: test_support,
  ),
  env: {'XDG_CACHE_HOME': meson.project_build_root() / 'tests/cache'},
  depends: libtilekey_ascendc,
  suite: ['import', 'threads'],
  timeout: 900,
)
