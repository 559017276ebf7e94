layer_variants = []
foreach isa, args : isa_args
  layer_variants += static_library(
    'layer-' + isa,
    'layer_tmpl.c',
    c_args: library_args + args + ['-DTK_ISA=' + isa, '-DTK_FOR_' + isa.to_upper()],
    dependencies: test_support.partial_dependency(includes: true),
  )
endforeach

test(
  'simd',
  executable('test-simd', 'cpu_test.c', 'layer_test.c', link_with: layer_variants, dependencies: test_support),
  suite: 'c',
  timeout: 900,
)
