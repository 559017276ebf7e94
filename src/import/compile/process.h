/* Starting the toolchain's programs. No shell is involved, and their messages are never translated. */
#ifndef TK_IMPORT_PROCESS_H
#define TK_IMPORT_PROCESS_H

#include <sys/types.h>

#include "import/compile/scratch.h"

/* `words` ends in NULL, and its first is sought on PATH unless it has a slash. `*output` is a pipe from the
 * program's stdout and stderr. Returns 0, or an errno. */
int tk_process_start(tk_scratchpad *scratch, const tk_paths *words, pid_t *id, int *output);

/* Runs a program to its end, and gives all that it printed. NULL, with errno set, if it cannot be started. */
char *tk_process_run(tk_scratchpad *scratch, const tk_paths *words);

#endif
