#include "import/compile/stamps.h"

#include <string.h>
#include <sys/stat.h>

void tk_digest_add(tk_digest *digest, const void *bytes, size_t length) {
    const unsigned __int128 basis = (unsigned __int128)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
    const unsigned __int128 prime = (unsigned __int128)1 << 88 | 0x13b;
    unsigned __int128 state = digest->state ^ basis;
    for (size_t i = 0; i < length; i++)
        state = (state ^ ((const unsigned char *)bytes)[i]) * prime;
    digest->state = state ^ basis;
}

void tk_digest_add_text(tk_digest *digest, const char *text) {
    text = text ? text : "";
    tk_digest_add(digest, text, strlen(text) + 1);
}

void tk_digest_add_texts(tk_digest *digest, const tk_paths *texts) {
    tk_digest_add(digest, &texts->count, sizeof texts->count);
    for (size_t i = 0; i < texts->count; i++)
        tk_digest_add_text(digest, texts->items[i]);
}

tk_stamps tk_stamps_new(tk_scratchpad *scratch) {
    tk_stamps stamps = {.scratch = scratch};
    clock_gettime(CLOCK_REALTIME, &stamps.start);
    return stamps;
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec < b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec < b.tv_nsec);
}

static bool changed_since(struct timespec start, struct timespec change) {
    struct timespec now, latest = change;
    clock_gettime(CLOCK_REALTIME, &now);
    /* A file system that keeps whole seconds cannot tell two edits within one apart. */
    latest.tv_sec += change.tv_nsec == 0;
    return is_before(start, latest) && is_before(change, now);
}

static tk_stamp take_stamp(const tk_stamps *stamps, const char *path) {
    struct stat about;
    if (stat(path, &about) != 0)
        return TK_STAMP_ABSENT;
    if (S_ISDIR(about.st_mode) && path[strlen(path) - 1] != '/')
        return TK_STAMP_FOLDER;

    /* Unlike the time of writing, the time of change cannot be put back. */
    tk_digest digest = {0};
    tk_digest_add(&digest, &about.st_ctim, sizeof about.st_ctim);
    tk_digest_add(&digest, &about.st_mtim, sizeof about.st_mtim);
    tk_digest_add(&digest, &about.st_size, sizeof about.st_size);
    tk_digest_add(&digest, &about.st_ino, sizeof about.st_ino);
    if (changed_since(stamps->start, about.st_ctim))
        tk_digest_add(&digest, &stamps->start, sizeof stamps->start);
    return (tk_stamp)(digest.state ^ digest.state >> 64) | 4;
}

tk_stamp tk_stamp_of(tk_stamps *stamps, const char *path) {
    tk_scratchpad *scratch = stamps->scratch;
    size_t length = strlen(path);
    const tk_stamp *known = tk_names_get(&stamps->by_path, path, length);
    if (known)
        return *known;
    tk_stamp stamp = take_stamp(stamps, path);
    const char *kept = tk_arena_string(&scratch->arena, path);
    tk_name *entry = kept ? tk_names_enter(&stamps->by_path, &scratch->allocator, kept, length) : NULL;
    if (entry) {
        entry->value = tk_arena_copy(&scratch->arena, &stamp, 1, sizeof stamp);
        TK_ADD(scratch, &stamps->paths, kept);
    }
    return stamp;
}
