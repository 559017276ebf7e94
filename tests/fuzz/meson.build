foreach name : ['dump', 'expr', 'list_desc', 'npy', 'source']
  executable(
    name,
    name + '_fuzz.c',
    include_directories: private_includes,
    dependencies: tilekey_dep,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
