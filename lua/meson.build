lua_dep = dependency('lua5.4', 'lua-5.4', 'lua54')
# The interpreter or the host supplies Lua itself.
lua_headers = lua_dep.partial_dependency(compile_args: true, includes: true)

lua_sources = files(run_command('sh', '-c', 'cd "$MESON_SOURCE_ROOT/lua" && ls *.c', check: true).stdout().split())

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
