/* Drafts: files that appear whole or not at all.
 *
 * A draft is a hidden file beside its destination, which it replaces in one step when committed. A symbolic
 * link is followed, and the permissions of an existing file are kept. A device or a pipe cannot be replaced,
 * and is written in place. */
#ifndef TILEKEY_DRAFT_H
#define TILEKEY_DRAFT_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

typedef struct tk_draft tk_draft;

TK_API tk_status tk_draft_new(const char *path, const tk_options *options, tk_draft **out, tk_error *error);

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
