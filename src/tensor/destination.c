/* realpath cannot do this: it fails on a link to a file that is yet to be made, and takes /dev/stdout for the
 * name of the file behind it. */
#include "tensor/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#ifndef STATX_ATTR_MOUNT_ROOT
#define STATX_ATTR_MOUNT_ROOT 0x2000 /* since Linux 5.8 */
#endif

enum { MOST_LINKS = 40 }; /* as Linux has it */

static bool fail(int cause) {
    errno = cause;
    return false;
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Goes to `path`, which if relative starts from the present folder. */
static bool move_to(tk_destination *to, const char *path) {
    size_t kept = path[0] == '/' ? 0 : to->folder_length, length = strlen(path);
    if (kept + length >= sizeof to->path)
        return fail(ENAMETOOLONG);
    memcpy(to->path + kept, path, length + 1);
    const char *slash = strrchr(to->path, '/');
    to->folder_length = slash ? (size_t)(slash + 1 - to->path) : 0;
    return true;
}

static const char *folder_of(const tk_destination *to, char folder[PATH_MAX + 1]) {
    snprintf(folder, PATH_MAX + 1, "%.*s.", (int)to->folder_length, to->path);
    return folder;
}

/* A link under /proc stands for an open file. Opening it anew would start at an offset of its own. */
static bool take_descriptor(tk_destination *to) {
    struct stat open_file;
    char *end;
    long number = strtol(to->path + to->folder_length, &end, 10);
    to->descriptor = *end || number > INT_MAX ? -1 : (int)number;
    bool is_own = fstat(to->descriptor, &open_file) == 0 && is_same_file(&open_file, &to->about);
    int flags = is_own ? fcntl(to->descriptor, F_GETFL) : O_WRONLY;
    if ((flags & O_ACCMODE) == O_RDONLY)
        return fail(EBADF);
    /* A pipe that would not wait for its reader is opened anew, as one that does. */
    bool would_not_wait = (flags & O_NONBLOCK) && S_ISFIFO(to->about.st_mode);
    to->kind = is_own && !would_not_wait ? TK_OWN_DESCRIPTOR : TK_STREAM;
    return true;
}

static bool is_mount_point(const char *path) {
    struct statx about;
    return statx(AT_FDCWD, path, 0, 0, &about) == 0 && (about.stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

bool tk_destination_find(tk_destination *to, const char *path) {
    char text[PATH_MAX + 1];
    to->folder_length = 0;
    bool exists = stat(path, &to->about) == 0;
    if ((!exists && (errno != ENOENT || !path[0])) || !move_to(to, path))
        return false;

    ssize_t length;
    for (int links = 0; (length = readlink(to->path, text, PATH_MAX)) >= 0; links++) {
        char folder[PATH_MAX + 1];
        struct statfs system;
        if (exists && statfs(folder_of(to, folder), &system) == 0 && system.f_type == PROC_SUPER_MAGIC)
            return take_descriptor(to);
        text[length] = '\0';
        if (links == MOST_LINKS)
            return fail(ELOOP);
        if (!move_to(to, text))
            return false;
    }
    to->kind = !exists ? TK_NEW_FILE : S_ISREG(to->about.st_mode) ? TK_EXISTING_FILE : TK_STREAM;
    to->is_mount_point = exists && is_mount_point(to->path);
    return exists || stat(folder_of(to, text), &to->about) == 0;
}

bool tk_destination_equal(const tk_destination *a, const tk_destination *b) {
    return is_same_file(&a->about, &b->about) &&
           (a->kind != TK_NEW_FILE || strcmp(a->path + a->folder_length, b->path + b->folder_length) == 0);
}
