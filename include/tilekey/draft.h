/* Drafts: files that appear whole or not at all.
 *
 * A draft is a hidden file beside its destination, which it replaces in one step when committed. A symbolic
 * link is followed, even to a file that does not exist yet, and an existing file keeps its owner and
 * permissions. If a new file could not be all that the old one is, as when that has hard links or extended
 * attributes, the commit copies the finished draft into it instead.
 *
 * A device, a pipe or an open descriptor such as /dev/stdout is written as the bytes come, and never cut. */
#ifndef TILEKEY_DRAFT_H
#define TILEKEY_DRAFT_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

typedef struct tk_draft tk_draft;

TK_API tk_status tk_draft_new(const char *path, const tk_options *options, tk_draft **out, tk_error *error);

/* Whether two drafts go to one file or pipe, however their paths are spelt. A terminal or /dev/null may be
 * shared. */
TK_API bool tk_draft_collides(const tk_draft *a, const tk_draft *b);

/* A tk_write_fn whose context is the draft. After a failure, tk_draft_finish gives the cause. */
TK_API bool tk_draft_write(void *draft, const char *bytes, size_t length);

/* Ends the writing, and fails if any of it did. To replace several files together, finish every draft before
 * committing the first. */
TK_API tk_status tk_draft_finish(tk_draft *draft, tk_error *error);

/* Finishes the draft, and puts it in place. */
TK_API tk_status tk_draft_commit(tk_draft *draft, tk_error *error);

/* Removes the draft's file, and does nothing else. For a signal handler that is about to end the process. */
TK_API void tk_draft_abandon(const tk_draft *draft);

/* Removes the draft's file, unless it was committed. */
TK_API void tk_draft_free(tk_draft *draft);

TK_END_DECLS

#endif
