library_sources += files(
  'builder.c',
  'cache.c',
  'definitions.c',
  'devkit.c',
  'failures.c',
  'glance.c',
  'layout.c',
  'process.c',
  'scratch.c',
  'search.c',
  'stamps.c',
  'steps.c',
  'target.c',
)

# Where the C++ headers and their archive lie, before and after they are installed.
places = configuration_data()
places.set_quoted('TK_SOURCE_FOLDER', meson.project_source_root())
places.set_quoted('TK_BUILD_FOLDER', meson.project_build_root())
places.set_quoted('TK_PREFIX', get_option('prefix'))
places.set_quoted('TK_INCLUDE_FOLDER', get_option('includedir'))
places.set_quoted('TK_LIBRARY_FOLDER', get_option('libdir'))
places.set_quoted('TK_SHARED_LIBRARY', 'libtilekey.so.' + meson.project_version().split('.')[0])
# A program can load a sanitized library only if it is linked likewise.
places.set_quoted('TK_SANITIZER_FLAGS', get_option('b_sanitize') == 'none' ? '' : '-fsanitize=' + get_option('b_sanitize'))
configure_file(output: 'places.h', configuration: places)
