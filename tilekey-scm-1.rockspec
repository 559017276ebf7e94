-- For `luarocks make` in a checkout. It builds with Meson, which compiles the vector loops per instruction set.
rockspec_format = "3.0"
package = "tilekey"
version = "scm-1"
source = { url = "git+file://." }
description = { summary = "Ascend C TilingKeys, templates and vector kernels on an ordinary host" }
supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }
build = {
  type = "command",
  build_command = "meson setup build-rock -Dcli=false -Dtests=false && ninja -C build-rock lua/tilekey.so",
  install_command = "cp -R lua/meta '$(PREFIX)/luals'",
  install = { lib = { tilekey = "build-rock/lua/tilekey.so" } },
  copy_directories = {},
}
