/* A git revision as the old side of `diff`. */
#ifndef TK_CLI_REVISION_H
#define TK_CLI_REVISION_H

#include "cli.h"

/* The whole repository is copied, since an operator includes headers from all over it. */
typedef struct cli_revision {
    char *repository; /* the root of the working tree */
    char *copy;       /* a temporary folder */
    char *path;       /* in the copy; it need not exist */
} cli_revision;

/* `name` is REVISION, for what `beside` was then, or REVISION:PATH from the root. Returns the exit status,
 * having reported a failure. Close the revision either way. */
int cli_revision_open(const char *name, const char *beside, cli_revision *revision);
void cli_revision_close(cli_revision *revision);

#endif
