/* A draft reaches its destination in one of three ways:
 *
 *     renamed    a hidden file beside it takes its place in one step
 *     copied     a file with no name is copied into it, where a new file could not be all that the old one is
 *     streamed   a device, a pipe or an open descriptor gets the bytes as they are written */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <tilekey/draft.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "tensor/destination.h"

struct tk_draft {
    tk_allocator allocator;
    FILE *file;          /* NULL once finished */
    int failure;         /* the errno of the first write that failed */
    int staged, target;  /* what a copied draft is read from and written to; otherwise -1 */
    char path[PATH_MAX]; /* as the caller wrote it, for messages */
    tk_destination destination;
    char hidden[PATH_MAX + 64]; /* empty when there is no file to remove */
};

/* ---- Opening: each leaves the cause of a failure in errno ---- */

/* Takes the descriptor, which may be -1, whatever happens. */
static bool write_to(tk_draft *draft, int descriptor) {
    if (descriptor >= 0 && !(draft->file = fdopen(descriptor, "wb")))
        close(descriptor);
    return draft->file != NULL;
}

/* mkstemp would do, but its files ignore the umask, which cannot be read safely among threads. */
static int create_hidden(tk_draft *draft, mode_t mode) {
    const tk_destination *to = &draft->destination;
    int descriptor;
    unsigned attempt = 0;
    do {
        snprintf(draft->hidden, sizeof draft->hidden, "%.*s.tilekey-%ld-%u", (int)to->folder_length, to->path,
                 (long)getpid(), attempt++);
        descriptor = open(draft->hidden, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0)
        draft->hidden[0] = '\0';
    return descriptor;
}

static bool has_same_attributes(int fresh, const char *old) {
    return getxattr(old, "system.posix_acl_access", NULL, 0) < 0 &&
           flistxattr(fresh, NULL, 0) == listxattr(old, NULL, 0);
}

/* False if a rename would lose the old file's other names, owner or attributes, or if it is a mount point. */
static bool make_alike(int fresh, const tk_destination *to) {
    const struct stat *old = &to->about;
    return old->st_nlink == 1 && !to->is_mount_point && has_same_attributes(fresh, to->path) &&
           fchown(fresh, old->st_uid, old->st_gid) == 0 && fchmod(fresh, old->st_mode & 07777) == 0;
}

static bool open_over_existing(tk_draft *draft) {
    const tk_destination *to = &draft->destination;
    if (access(to->path, W_OK) != 0)
        return false;
    int fresh = create_hidden(draft, 0600);
    if (fresh >= 0 && make_alike(fresh, to))
        return write_to(draft, fresh);

    tk_draft_abandon(draft);
    draft->hidden[0] = '\0';
    /* A file may be writable in a folder that is not. */
    if (!(fresh >= 0 ? write_to(draft, fresh) : (draft->file = tmpfile()) != NULL))
        return false;
    draft->staged = fcntl(fileno(draft->file), F_DUPFD_CLOEXEC, 0);
    draft->target = open(to->path, O_WRONLY | O_CLOEXEC);
    return draft->staged >= 0 && draft->target >= 0;
}

static bool open_draft(tk_draft *draft, const char *path) {
    tk_destination *to = &draft->destination;
    if (!tk_destination_find(to, path))
        return false;
    snprintf(draft->path, sizeof draft->path, "%s", path);
    switch (to->kind) {
    case TK_NEW_FILE: return write_to(draft, create_hidden(draft, 0666));
    case TK_EXISTING_FILE: return open_over_existing(draft);
    case TK_OWN_DESCRIPTOR: return write_to(draft, fcntl(to->descriptor, F_DUPFD_CLOEXEC, 0));
    default: return write_to(draft, open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC));
    }
}

tk_status tk_draft_new(const char *path, const tk_options *given, tk_draft **out, tk_error *error) {
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, diagnostic_context, error));
    tk_allocator allocator = tk_allocator_or_default(options.allocator);
    tk_draft *draft = tk_alloc(&allocator, 1, sizeof *draft);
    if (!draft)
        return TK_FAIL_NO_MEMORY(error);
    draft->allocator = allocator;
    draft->staged = draft->target = -1;
    if (!open_draft(draft, path)) {
        tk_fail_errno(error, "write", path);
        tk_draft_free(draft);
        return TK_IO;
    }
    *out = draft;
    return TK_OK;
}

/* /dev/fd/3 may name what another draft has just opened, if the user never did. */
static bool uses_descriptor_of(const tk_draft *draft, const tk_draft *other) {
    int number = draft->destination.descriptor;
    return draft->destination.kind == TK_OWN_DESCRIPTOR &&
           (number == other->staged || (other->file && number == fileno(other->file)));
}

bool tk_draft_collides(const tk_draft *a, const tk_draft *b) {
    return uses_descriptor_of(a, b) || uses_descriptor_of(b, a) ||
           (!S_ISCHR(a->destination.about.st_mode) && tk_destination_equal(&a->destination, &b->destination));
}

/* ---- Writing ---- */

bool tk_draft_write(void *context, const char *bytes, size_t length) {
    tk_draft *draft = context;
    if (draft->file && !draft->failure && fwrite(bytes, 1, length, draft->file) != length)
        draft->failure = errno;
    return draft->file && !draft->failure;
}

/* So that a full disk is met before the first old byte is overwritten. Not every file system can promise. */
static bool reserve_room(const tk_draft *draft) {
    off_t size = lseek(draft->staged, 0, SEEK_END);
    return fallocate(draft->target, FALLOC_FL_KEEP_SIZE, 0, size) == 0 ||
           (errno != ENOSPC && errno != EDQUOT);
}

tk_status tk_draft_finish(tk_draft *draft, tk_error *error) {
    if (draft->file) {
        bool written = fclose(draft->file) == 0 && (draft->target < 0 || reserve_room(draft));
        if (!written && !draft->failure)
            draft->failure = errno;
        draft->file = NULL;
    }
    errno = draft->failure;
    return draft->failure ? tk_fail_errno(error, "write", draft->path) : TK_OK;
}

static bool copy_to_target(const tk_draft *draft) {
    enum { PIECE = 1 << 30 };
    off_t done = 0;
    ssize_t sent = lseek(draft->target, 0, SEEK_SET) == 0 ? 1 : -1;
    while (sent > 0 || (sent < 0 && errno == EINTR))
        sent = sendfile(draft->target, draft->staged, &done, PIECE);
    return sent == 0 && ftruncate(draft->target, done) == 0;
}

tk_status tk_draft_commit(tk_draft *draft, tk_error *error) {
    TK_TRY(tk_draft_finish(draft, error));
    if ((draft->hidden[0] && rename(draft->hidden, draft->destination.path) != 0) ||
        (draft->target >= 0 && !copy_to_target(draft)))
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
    if (draft->file)
        fclose(draft->file);
    if (draft->staged >= 0)
        close(draft->staged);
    if (draft->target >= 0)
        close(draft->target);
    tk_draft_abandon(draft);
    tk_free(&draft->allocator, draft);
}
