# What an imported operator is compiled and linked against. Without a C++ compiler there is none of it.
with_ascendc = add_languages('cpp', native: false, required: false)
if not with_ascendc
  subdir_done()
endif

ascendc_forwards = custom_target(
  input: 'forwards.txt',
  output: 'forward',
  command: [find_program('write-forwards.sh'), '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: get_option('includedir') / 'tilekey/ascendc',
)

libtilekey_ascendc = static_library(
  'tilekey-ascendc',
  'chip_figures.cpp',
  'context_builders.cpp',
  'contexts.cpp',
  'entry.cpp',
  'infer_utils.cpp',
  'kernel/arrange.cpp',
  'kernel/block.cpp',
  'kernel/copy.cpp',
  'kernel/debug.cpp',
  'kernel/fill.cpp',
  'kernel/high.cpp',
  'kernel/pipe.cpp',
  'kernel/select.cpp',
  'kernel/sync.cpp',
  'kernel/tensor.cpp',
  'kernel/tensor_list.cpp',
  'kernel/vector.cpp',
  'launch/blocks.cpp',
  'launch/device.cpp',
  'launch/launching.cpp',
  'launch/memory.cpp',
  'launch/operator.cpp',
  'launch/tensors.cpp',
  'log.cpp',
  'op_def.cpp',
  'platform.cpp',
  'prototype.cpp',
  'registries.cpp',
  'securec.cpp',
  'simt/math.cpp',
  'simt/threads.cpp',
  'simt/watch.cpp',
  'structs.cpp',
  'template_key.cpp',
  'tensor.cpp',
  'tiling_def.cpp',
  'tiling_utils.cpp',
  'type_utils.cpp',
  'watch.cpp',
  ascendc_forwards,
  guard_sources,
  # With no lines of its own, it is never taken for the user's code, wherever it was compiled.
  cpp_args: ['-ffunction-sections', '-g0'],
  c_args: ['-ffunction-sections', '-g0'],
  include_directories: private_includes,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
  # The user's compiler links it, with no sanitizer or coverage runtime.
  override_options: ['cpp_std=c++17', 'b_sanitize=none', 'b_coverage=false', 'b_lto=false'],
  install: true,
)
