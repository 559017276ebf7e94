#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tilekey/draft.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"

struct tk_draft {
    tk_allocator allocator;
    FILE *file;                 /* NULL once finished */
    int failure;                /* the errno of the first write that failed */
    char path[PATH_MAX];        /* as the caller wrote it, for messages */
    char destination[PATH_MAX]; /* with links followed */
    char hidden[PATH_MAX + 64]; /* empty when there is no file to remove */
};

/* mkstemp would do, but its files ignore the umask, which cannot be read safely among threads. */
static FILE *create_hidden(tk_draft *draft) {
    const char *slash = strrchr(draft->destination, '/');
    int folder_length = slash ? (int)(slash + 1 - draft->destination) : 0;
    FILE *file;
    unsigned attempt = 0;
    do {
        snprintf(draft->hidden, sizeof draft->hidden, "%.*s.tilekey-%ld-%u", folder_length,
                 draft->destination, (long)getpid(), attempt++);
        file = fopen(draft->hidden, "wbxe");
    } while (!file && errno == EEXIST);
    if (!file)
        draft->hidden[0] = '\0';
    return file;
}

/* Leaves the cause of a failure in errno. */
static bool open_draft(tk_draft *draft, const char *path) {
    size_t length = strlen(path);
    if (length == 0 || length >= PATH_MAX) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    memcpy(draft->path, path, length + 1);
    memcpy(draft->destination, path, length + 1);

    struct stat existing;
    if (stat(path, &existing) != 0)
        draft->file = errno == ENOENT ? create_hidden(draft) : NULL;
    else if (!S_ISREG(existing.st_mode))
        draft->file = fopen(path, "wbe");
    else if (access(path, W_OK) == 0 && realpath(path, draft->destination)) {
        draft->file = create_hidden(draft);
        if (draft->file)
            fchmod(fileno(draft->file), existing.st_mode & 0777);
    }
    return draft->file != NULL;
}

tk_status tk_draft_new(const char *path, const tk_options *given, tk_draft **out, tk_error *error) {
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, diagnostic_context, error));
    tk_allocator allocator = tk_allocator_or_default(options.allocator);
    tk_draft *draft = tk_alloc(&allocator, 1, sizeof *draft);
    if (!draft)
        return TK_FAIL_NO_MEMORY(error);
    draft->allocator = allocator;
    if (!open_draft(draft, path)) {
        tk_fail_errno(error, "write", path);
        tk_draft_free(draft);
        return TK_IO;
    }
    *out = draft;
    return TK_OK;
}

bool tk_draft_write(void *context, const char *bytes, size_t length) {
    tk_draft *draft = context;
    if (draft->file && !draft->failure && fwrite(bytes, 1, length, draft->file) != length)
        draft->failure = errno;
    return draft->file && !draft->failure;
}

tk_status tk_draft_finish(tk_draft *draft, tk_error *error) {
    if (draft->file && fclose(draft->file) != 0 && !draft->failure)
        draft->failure = errno;
    draft->file = NULL;
    errno = draft->failure;
    return draft->failure ? tk_fail_errno(error, "write", draft->path) : TK_OK;
}

tk_status tk_draft_commit(tk_draft *draft, tk_error *error) {
    TK_TRY(tk_draft_finish(draft, error));
    if (draft->hidden[0] && rename(draft->hidden, draft->destination) != 0)
        return tk_fail_errno(error, "write", draft->path);
    draft->hidden[0] = '\0';
    return TK_OK;
}

void tk_draft_abandon(const tk_draft *draft) {
    if (draft->hidden[0])
        unlink(draft->hidden);
}

void tk_draft_free(tk_draft *draft) {
    if (!draft)
        return;
    tk_draft_finish(draft, NULL);
    tk_draft_abandon(draft);
    tk_free(&draft->allocator, draft);
}
