add_languages('cpp', native: false)

workload = static_library('workload', 'workload.c', dependencies: tilekey_dep)
switches = custom_target(
  output: 'switches.c',
  command: executable('write_switches', 'write_switches.c', link_with: workload, dependencies: tilekey_dep),
  capture: true,
)

executable('encode_bench', 'encode_bench.c', link_with: workload, dependencies: bench_harness)
executable('dispatch_bench', 'dispatch_bench.c', 'map.cpp', switches, link_with: workload, dependencies: bench_harness)
