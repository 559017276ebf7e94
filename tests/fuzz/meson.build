foreach name : run_command('sh', '-c', 'cd "$MESON_SOURCE_ROOT/tests/fuzz"; ls | sed -n "s/_fuzz.c$//p"', check: true).stdout().split()
  executable(
    name,
    name + '_fuzz.c',
    include_directories: private_includes,
    dependencies: tilekey_dep,
    link_args: '-fsanitize=fuzzer',
  )
endforeach
