# The command has these, and so does each program that it compiles. The library handles no signals.
guard_sources = files('trap.c', 'ward.c')
