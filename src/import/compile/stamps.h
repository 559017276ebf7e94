/* What a build depends on: each path that it looked at, with a stamp that changes when the file does.
 *
 * A folder's stamp says only that it is there, unless its path ends in a slash: then it follows the list of
 * its entries too. An absent path has a stamp as well, so that its arrival is seen. */
#ifndef TK_IMPORT_STAMPS_H
#define TK_IMPORT_STAMPS_H

#include <time.h>

#include "import/compile/scratch.h"

/* 128-bit FNV-1a, which starts zeroed. The cache is private, so nobody chooses its keys to collide. */
typedef struct tk_digest {
    unsigned __int128 state;
} tk_digest;

void tk_digest_add(tk_digest *digest, const void *bytes, size_t length);
void tk_digest_add_text(tk_digest *digest, const char *text); /* NULL counts as empty */
void tk_digest_add_texts(tk_digest *digest, const tk_paths *texts);

typedef uint64_t tk_stamp;
enum { TK_STAMP_ABSENT = 1, TK_STAMP_FOLDER = 2 };

typedef struct tk_stamps {
    tk_scratchpad *scratch;
    struct timespec start;
    tk_names by_path;
    tk_paths paths; /* in the order seen */
} tk_stamps;

tk_stamps tk_stamps_new(tk_scratchpad *scratch);

/* Asks the system only the first time. A file that changed after the build began may have been read in
 * either state, so its stamp is one that no later build will get. */
tk_stamp tk_stamp_of(tk_stamps *stamps, const char *path);

static inline bool tk_stamps_see_file(tk_stamps *stamps, const char *path) {
    return tk_stamp_of(stamps, path) > TK_STAMP_FOLDER;
}

static inline bool tk_stamps_see_folder(tk_stamps *stamps, const char *path) {
    return tk_stamp_of(stamps, path) == TK_STAMP_FOLDER;
}

#endif
