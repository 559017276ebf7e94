bench_harness = declare_dependency(
  link_with: static_library('harness', 'harness.c', dependencies: [tilekey_dep, dependency('jansson')]),
  include_directories: '.',
  dependencies: [tilekey_lua_dep, dependency('jansson')],
)

foreach name : run_command('sh', '-c', 'cd "$MESON_SOURCE_ROOT/bench"; ls | sed -n "s/_bench.c$//p"', check: true).stdout().split()
  executable(name + '_bench', name + '_bench.c', dependencies: bench_harness)
endforeach
foreach folder : ['expr', 'kernels']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
