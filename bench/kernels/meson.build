shared_library('repeat', 'repeat.c', link_with: libtilekey.get_shared_lib(), include_directories: public_includes)
