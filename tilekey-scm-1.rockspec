-- For `luarocks make` in a checkout. It builds with Meson, which compiles the vector loops per instruction set.
rockspec_format = "3.0"
package = "tilekey"
version = "scm-1"
source = { url = "git+file://." }
description = { summary = "Ascend C TilingKeys, templates and vector kernels on an ordinary host", license = "MIT" }
supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }
build = {
  type = "command",
  -- Importing finds the C++ headers, their archive and the shared library in the rock's own folder.
  build_command = "meson setup build-rock -Dcli=false -Dtests=false --prefix '$(PREFIX)' --libdir archive"
    .. " && ninja -C build-rock",
  install_command = "cp -R lua/meta '$(PREFIX)/luals' && cp -R include '$(PREFIX)/include'"
    .. " && cp -R build-rock/src/ascendc/forward '$(PREFIX)/include/tilekey/ascendc'"
    .. " && install -D -t '$(PREFIX)/archive' build-rock/src/ascendc/libtilekey-ascendc.a"
    .. " build-rock/src/libtilekey.so.1",
  install = { lib = { tilekey = "build-rock/lua/tilekey.so" } },
  copy_directories = {},
}
