test('embed_vm', executable('embed_vm', 'embed_vm.c', dependencies: tilekey_dep), suite: 'examples')
test(
  'dispatch-example',
  executable('dispatch', 'dispatch.c', dependencies: tilekey_dep),
  args: meson.current_source_dir() / 'add_custom',
  suite: 'examples',
)

if get_option('lua')
  host = executable('host', 'host/host.c', dependencies: tilekey_lua_dep)
  test('host', host, args: files('host/scale.lua'), suite: 'examples')
endif
