lua_dep = dependency('lua5.4', 'lua-5.4', 'lua54')
# The interpreter or the host supplies Lua itself.
lua_headers = lua_dep.partial_dependency(compile_args: true, includes: true)

lua_sources = files(
  'binding.c',
  'budget.c',
  'core.c',
  'core_copy.c',
  'core_object.c',
  'core_queue.c',
  'expr.c',
  'handle.c',
  'host.c',
  'kernel.c',
  'module.c',
  'op.c',
  'op_attr.c',
  'op_call.c',
  'op_declare.c',
  'op_direct.c',
  'op_prototype.c',
  'op_script.c',
  'op_tiling.c',
  'plan.c',
  'platform.c',
  'registry.c',
  'restrict.c',
  'rules.c',
  'source.c',
  'struct.c',
  'struct_values.c',
  'table.c',
  'template.c',
  'template_keys.c',
  'template_table.c',
  'tensor.c',
  'tensor_info.c',
  'tensor_values.c',
  'types.c',
  'vector.c',
  'view.c',
  'warnings.c',
)

libtilekey_lua = static_library(
  'tilekey-lua',
  lua_sources,
  include_directories: public_includes,
  dependencies: lua_headers,
  gnu_symbol_visibility: 'hidden',
  install: true,
)

tilekey_lua_dep = declare_dependency(link_whole: libtilekey_lua, dependencies: [tilekey_dep, lua_dep])

lua_module = shared_module(
  'tilekey',
  name_prefix: '',
  link_whole: libtilekey_lua,
  dependencies: tilekey_dep,
  # Its copy of the library must not answer for a host's.
  link_args: '-Wl,--exclude-libs,libtilekey.a',
  install: true,
  install_dir: get_option('libdir') / 'lua/5.4',
)
