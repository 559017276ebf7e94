# What lets other builds and people find an installed tilekey.
install_subdir('../../include/tilekey', install_dir: get_option('includedir'), exclude_files: get_option('lua') ? [] : ['lua.h', 'lua_kernel.h'])
meson.override_dependency('tilekey', tilekey_dep)

pkgconfig = import('pkgconfig')
pkgconfig.generate(libtilekey, name: 'tilekey', description: 'Ascend C TilingKeys, templates and vector kernels on the host')

if get_option('lua')
  meson.override_dependency('tilekey-lua', tilekey_lua_dep)
  pkgconfig.generate(
    name: 'tilekey-lua',
    description: 'The tilekey module, for hosts that embed Lua 5.4',
    libraries: ['-L${libdir}', '-ltilekey-lua'],
    requires: ['tilekey', lua_dep],
  )
  install_subdir('../../lua/meta', install_dir: get_option('datadir') / 'tilekey/luals', strip_directory: true)
endif

cmake_folder = get_option('libdir') / 'cmake/tilekey'
prefix_from_cmake_folder = ''
foreach _ : cmake_folder.split('/')
  prefix_from_cmake_folder += '/..'
endforeach
foreach name : ['tilekeyConfig.cmake', 'tilekeyConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'VERSION': meson.project_version(),
      'TO_PREFIX': prefix_from_cmake_folder,
      'LIBDIR': get_option('libdir'),
      'INCLUDEDIR': get_option('includedir'),
    },
    install_dir: cmake_folder,
  )
endforeach

if with_cli and with_ascendc
  install_subdir('asc', install_dir: cmake_folder)
endif

if with_cli and meson.can_run_host_binaries()
  custom_target(
    output: 'tilekey.1',
    command: [tilekey_cli, 'help', '--man'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  custom_target(
    output: 'tilekey.bash',
    command: [tilekey_cli, 'help', '--completion'],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
endif
