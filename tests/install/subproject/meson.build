project('user', 'c')

tilekey = dependency('tilekey', default_options: ['lua=false', 'cli=false', 'werror=true'])
executable('add', 'add.c', dependencies: tilekey)
