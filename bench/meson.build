bench_harness = declare_dependency(
  link_with: static_library('harness', 'harness.c', dependencies: [tilekey_dep, dependency('jansson')]),
  include_directories: '.',
  dependencies: [tilekey_lua_dep, dependency('jansson')],
)

foreach name : ['core', 'encode', 'launch']
  executable(name + '_bench', name + '_bench.c', dependencies: bench_harness)
endforeach
subdir('expr')
subdir('kernels')
