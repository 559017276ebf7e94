library_sources = []
# Compiled once per instruction set: see simd/cpu.h.
variant_sources = []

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
subdir('runtime')
subdir('ops')
subdir('source')
subdir('analysis')
subdir('dispatch')
subdir('import')
subdir('sweep')
subdir('guard')
subdir('ascendc')

library_args = ['-ffunction-sections', '-fdata-sections']
isa_args = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mf16c', '-mbmi', '-mbmi2']
  avx512 = ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl']
  if get_option('emulate_avx512')
    library_args += '-DTK_EMULATE_AVX512'
    avx512 = ['-Wno-psabi']
  endif
  isa_args += {'avx2': avx2, 'avx512': avx2 + avx512}
elif host_machine.cpu_family() == 'aarch64'
  isa_args += {'neon': []}
endif

variants = []
foreach isa, args : isa_args
  variants += static_library(
    'variant-' + isa,
    variant_sources,
    c_args: library_args + args + ['-DTK_ISA=' + isa, '-DTK_FOR_' + isa.to_upper()],
    include_directories: private_includes,
    gnu_symbol_visibility: 'hidden',
  )
endforeach

libtilekey = both_libraries(
  'tilekey',
  library_sources,
  c_args: library_args,
  include_directories: private_includes,
  link_whole: variants,
  dependencies: system_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

tilekey_dep = declare_dependency(
  link_with: libtilekey.get_static_lib(),
  include_directories: public_includes,
  dependencies: system_deps,
)

# What a program needs beside it in order to import.
import_needs = with_ascendc ? [libtilekey.get_shared_lib(), libtilekey_ascendc] : []
