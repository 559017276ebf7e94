bench_harness = declare_dependency(
  link_with: static_library('harness', 'harness.c', dependencies: [tilekey_dep, dependency('jansson')]),
  include_directories: '.',
  dependencies: [tilekey_lua_dep, dependency('jansson')],
)

foreach name : ['core', 'launch']
  executable(name + '_bench', name + '_bench.c', dependencies: bench_harness)
endforeach
if with_ascendc
  executable(
    'import_bench',
    'import_bench.c',
    c_args: '-DTK_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    dependencies: bench_harness,
    link_depends: import_needs,
  )
endif
subdir('expr')
subdir('kernels')
subdir('template')
