native_loops = static_library('native-loops', 'loops.c', c_args: '-march=native', override_options: 'optimization=3')

executable(
  'expr_bench',
  'expr_bench.c',
  'calls.c',
  'peers.c',
  link_with: native_loops,
  dependencies: [bench_harness, dependency('muparser'), cc.find_library('tcc'), cc.find_library('dl')],
)
executable('lookup_bench', 'lookup_bench.c', 'chains.c', dependencies: bench_harness)
