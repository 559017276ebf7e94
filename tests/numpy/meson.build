# Debian's NumPy is installed for Debian's Python, whichever other comes first on the path.
python = find_program('/usr/bin/python3', 'python3')

numpy_env = {'PYTHONDONTWRITEBYTECODE': '1'}
if get_option('b_sanitize').contains('address')
  # Python itself is not instrumented, so the sanitizer has to be loaded ahead of it.
  numpy_env += {
    'LD_PRELOAD': run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true).stdout().strip(),
    'ASAN_OPTIONS': 'detect_leaks=0',
  }
endif

foreach isa : isa_args.keys()
  test(
    'numpy-' + isa,
    python,
    args: [files('builtins_test.py'), libtilekey.get_shared_lib()],
    env: numpy_env + {'TILEKEY_ISA': isa},
    suite: 'numpy',
    timeout: 900,
  )
endforeach
