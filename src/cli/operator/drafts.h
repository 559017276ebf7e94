/* A command's output files. They appear together and whole, or not at all: also when Ctrl-C, a closed pipe or
 * another signal ends the process, whatever it is doing then. */
#ifndef TK_CLI_DRAFTS_H
#define TK_CLI_DRAFTS_H

#include <tilekey/draft.h>

/* Fails with TK_INVALID if an open draft has the same destination. cli_close_drafts frees the draft. */
tk_status cli_open_draft(const char *path, tk_draft **draft, tk_error *error);

/* Commits all open drafts, unless writing one of them has failed. */
tk_status cli_commit_drafts(tk_error *error);

void cli_close_drafts(void);

/* For a signal handler that is about to end the process. */
void cli_abandon_drafts(void);

#endif
