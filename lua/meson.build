lua_dep = dependency('lua5.4', 'lua-5.4', 'lua54')
# The interpreter or the host supplies Lua itself.
lua_headers = lua_dep.partial_dependency(compile_args: true, includes: true)

lua_sources = files(
  'analysis/dispatcher.c',
  'analysis/outline.c',
  'analysis/reference.c',
  'analysis/source.c',
  'analysis/sweep.c',
  'binding/binding.c',
  'binding/handle.c',
  'binding/table.c',
  'binding/warnings.c',
  'core/copy.c',
  'core/core.c',
  'core/object.c',
  'core/platform.c',
  'core/queue.c',
  'core/vector.c',
  'core/view.c',
  'host/budget.c',
  'host/host.c',
  'host/module.c',
  'host/restrict.c',
  'import/import.c',
  'keys/expr.c',
  'keys/rules.c',
  'keys/struct.c',
  'keys/struct_values.c',
  'keys/template.c',
  'keys/template_keys.c',
  'keys/template_table.c',
  'op/attr.c',
  'op/call.c',
  'op/context.c',
  'op/declare.c',
  'op/direct.c',
  'op/functions.c',
  'op/kernel.c',
  'op/op.c',
  'op/plan.c',
  'op/prototype.c',
  'op/registry.c',
  'op/script.c',
  'op/slips.c',
  'op/tiling.c',
  'tensor/info.c',
  'tensor/tensor.c',
  'tensor/types.c',
  'tensor/values.c',
)

libtilekey_lua = static_library(
  'tilekey-lua',
  lua_sources,
  include_directories: [public_includes, '..'],
  dependencies: lua_headers,
  gnu_symbol_visibility: 'hidden',
  install: true,
)

tilekey_lua_dep = declare_dependency(link_whole: libtilekey_lua, dependencies: [tilekey_dep, lua_dep])

# Debian's Lua searches /usr/local/lib/lua, and not the multiarch folder beside it.
lua_module_dir = get_option('libdir').startswith('lib/') ? 'lib/lua/5.4' : get_option('libdir') / 'lua/5.4'
lua_module = shared_module(
  'tilekey',
  name_prefix: '',
  link_whole: libtilekey_lua,
  dependencies: tilekey_dep,
  # Its copy of the library must not answer for a host's.
  link_args: '-Wl,--exclude-libs,libtilekey.a',
  install: true,
  install_dir: lua_module_dir,
)
if get_option('libdir').startswith('lib/')
  # For those whose LUA_CPATH names that folder.
  install_symlink('tilekey.so', pointing_to: '../../../lua/5.4/tilekey.so', install_dir: get_option('libdir') / 'lua/5.4')
endif
