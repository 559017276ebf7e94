/* What a path that is to be written really names. */
#ifndef TK_TENSOR_DESTINATION_H
#define TK_TENSOR_DESTINATION_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

typedef enum tk_destination_kind {
    TK_NEW_FILE,
    TK_EXISTING_FILE,
    TK_OWN_DESCRIPTOR, /* such as /dev/stdout, whatever is behind it */
    TK_STREAM          /* a device, a pipe, or another process's descriptor */
} tk_destination_kind;

typedef struct tk_destination {
    tk_destination_kind kind;
    char path[PATH_MAX];  /* of a file: its last part is no symbolic link */
    size_t folder_length; /* within that, with the slash */
    struct stat about;    /* for a new file, of its folder */
    bool is_mount_point;
    int descriptor;
} tk_destination;

/* Leaves the cause of a failure in errno. */
bool tk_destination_find(tk_destination *to, const char *path);

bool tk_destination_equal(const tk_destination *a, const tk_destination *b);

#endif
