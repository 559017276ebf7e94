cli_sources = files(run_command('sh', '-c', 'cd "$MESON_SOURCE_ROOT/src/cli" && ls *.c', check: true).stdout().split())
