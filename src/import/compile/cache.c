/* A record is a row of terminated entries, each starting with a letter:
 *
 *   p SIZE NAME    the product, first
 *   i STAMP PATH   an input
 *   n TEXT         a note
 *   e              the end, without which the record was cut short
 *
 * The numbers have 16 hex digits, and there are no spaces. */
#include "import/compile/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tilekey/import.h>

#include "base/error.h"
#include "import/compile/layout.h"

enum { NUMBER_DIGITS = 16, DIGEST_DIGITS = 32 };

/* ---- Names and locks ---- */

static const char *path_of(tk_cache *cache, tk_digest digest, const char *suffix) {
    return tk_scratch_format(cache->scratch, "%s/%016" PRIx64 "%016" PRIx64 "%s", cache->folder,
                             (uint64_t)(digest.state >> 64), (uint64_t)digest.state, suffix);
}

static uint64_t read_number(const char *digits) {
    char copy[NUMBER_DIGITS + 1] = {0};
    memcpy(copy, digits, NUMBER_DIGITS);
    return strtoull(copy, NULL, 16);
}

static bool is_cache_name(const char *name) {
    return strspn(name, "0123456789abcdef") == DIGEST_DIGITS;
}

static tk_digest digest_in(const char *name) {
    return (tk_digest){(unsigned __int128)read_number(name) << 64 | read_number(name + NUMBER_DIGITS)};
}

/* False only if another build is in the way. Where the file system has no locks, builds repeat work. */
static bool set_lock(int file, tk_digest digest, short type, bool wait) {
    struct flock byte = {
        .l_type = type, .l_start = (off_t)((uint64_t)(digest.state ^ digest.state >> 64) >> 2), .l_len = 1};
    while (fcntl(file, wait ? F_OFD_SETLKW : F_OFD_SETLK, &byte) != 0)
        if (errno != EINTR)
            return errno != EAGAIN && errno != EACCES;
    return true;
}

static int open_lock(tk_cache *cache) {
    return open(tk_scratch_format(cache->scratch, "%s/lock", cache->folder), O_RDWR | O_CREAT | O_CLOEXEC,
                0600);
}

bool tk_cache_claim(tk_cache *cache, tk_digest key, bool wait) {
    return set_lock(cache->lock, key, F_WRLCK, wait);
}

void tk_cache_release(tk_cache *cache, tk_digest key) {
    set_lock(cache->lock, key, F_UNLCK, false);
}

/* A compiler can outlive a build that was killed, so the next build must not use the same name. */
const char *tk_cache_temporary(tk_cache *cache, tk_digest key, const char *suffix) {
    cache->has_grown = true;
    return path_of(cache, key, tk_scratch_format(cache->scratch, ".%d%s.tmp", (int)gettid(), suffix));
}

/* ---- Opening ---- */

static void make_folders(tk_scratchpad *scratch, const char *path) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(tk_scratch_copy(scratch, path, (size_t)(slash - path)), 0700);
    mkdir(path, 0700);
}

static tk_status read_capacity(tk_cache *cache, tk_error *error) {
    const char *text = getenv("TILEKEY_CACHE_MIB");
    uint64_t mebibytes = TK_IMPORT_CACHE_MIB;
    if (text && *text && (tk_key_parse(text, &mebibytes, NULL) != TK_OK || mebibytes > UINT32_MAX))
        return TK_FAIL(error, TK_INVALID, "TILEKEY_CACHE_MIB must be a whole number of MiB, not '%s'", text);
    cache->capacity = mebibytes << 20;
    return TK_OK;
}

static tk_status fail_to_write(tk_cache *cache, tk_error *error) {
    tk_fail_errno(error, "write in the cache", cache->folder);
    return TK_FAIL(error, TK_IO, "%s\nnote: the folder may be deleted, and XDG_CACHE_HOME moves it",
                   error ? error->message : "");
}

tk_status tk_cache_open(tk_cache *cache, tk_scratchpad *scratch, tk_error *error) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    *cache = (tk_cache){.scratch = scratch, .lock = -1};
    TK_TRY(read_capacity(cache, error));
    if (caches && caches[0] == '/')
        cache->folder = tk_scratch_format(scratch, "%s/tilekey", caches);
    else if (home && home[0] == '/')
        cache->folder = tk_scratch_format(scratch, "%s/.cache/tilekey", home);
    else
        return TK_FAIL(error, TK_NOT_FOUND,
                       "importing needs a cache: set XDG_CACHE_HOME to a folder's full path");
    if (scratch->ran_out)
        return TK_FAIL_NO_MEMORY(error);

    struct stat about;
    if (stat(cache->folder, &about) != 0) {
        make_folders(scratch, cache->folder);
        if (stat(cache->folder, &about) != 0)
            return fail_to_write(cache, error);
    }
    /* Whoever can write there chooses the code that we load. */
    if (about.st_uid != geteuid() || about.st_mode & (S_IWGRP | S_IWOTH))
        return TK_FAIL(error, TK_IO,
                       "other users can write in the cache %s: delete it, or set XDG_CACHE_HOME",
                       cache->folder);
    if (about.st_mode & (S_IRWXG | S_IRWXO))
        chmod(cache->folder, 0700);
    cache->lock = open_lock(cache);
    return cache->lock < 0 ? fail_to_write(cache, error) : TK_OK;
}

bool tk_cache_was_deleted(const tk_cache *cache) {
    struct stat about;
    return cache->lock >= 0 && fstat(cache->lock, &about) == 0 && about.st_nlink == 0;
}

/* ---- Records ---- */

static bool has_number(const char *entry) {
    return strnlen(entry + 1, NUMBER_DIGITS + 1) > NUMBER_DIGITS;
}

static bool hold_product(tk_cache *cache, const char *entry, tk_record *record) {
    const char *name = entry + 1 + NUMBER_DIGITS;
    if (entry[0] != 'p' || !has_number(entry) || !is_cache_name(name))
        return false;
    set_lock(cache->lock, digest_in(name), F_RDLCK, true);
    record->product = tk_scratch_format(cache->scratch, "%s/%s", cache->folder, name);
    struct stat about;
    return stat(record->product, &about) == 0 && (uint64_t)about.st_size == read_number(entry + 1);
}

bool tk_cache_find(tk_cache *cache, tk_digest key, tk_stamps *stamps, tk_record *record) {
    size_t length;
    const char *path = path_of(cache, key, ".record"), *text = tk_scratch_read(cache->scratch, path, &length);
    *record = (tk_record){0};
    if (!text)
        return false;
    const char *entry = text + strlen(text) + 1;
    for (; entry < text + length && *entry != 'e'; entry += strlen(entry) + 1) {
        if (*entry == 'n')
            TK_ADD(cache->scratch, &record->notes, entry + 1);
        else if (has_number(entry) &&
                 tk_stamp_of(stamps, entry + 1 + NUMBER_DIGITS) == read_number(entry + 1))
            TK_ADD(cache->scratch, &record->inputs, entry + 1 + NUMBER_DIGITS);
        else
            return false;
    }
    if (entry >= text + length || !hold_product(cache, text, record) || cache->scratch->ran_out)
        return false;
    /* Trimming goes by these times. */
    utimensat(AT_FDCWD, path, NULL, 0);
    utimensat(AT_FDCWD, record->product, NULL, 0);
    return true;
}

tk_status tk_cache_adopt(tk_cache *cache, tk_digest key, tk_stamps *stamps, tk_record *record,
                         const char *suffix, tk_error *error) {
    tk_digest name = key;
    tk_digest_add_text(&name, suffix);
    for (size_t i = 0; i < record->inputs.count; i++) {
        tk_stamp stamp = tk_stamp_of(stamps, record->inputs.items[i]);
        tk_digest_add(&name, &stamp, sizeof stamp);
    }
    const char *temporary = record->product;
    record->product = path_of(cache, name, suffix);
    if (cache->scratch->ran_out)
        return TK_FAIL_NO_MEMORY(error);
    set_lock(cache->lock, name, F_RDLCK, true);
    return rename(temporary, record->product) == 0 ? TK_OK : fail_to_write(cache, error);
}

tk_status tk_cache_record(tk_cache *cache, tk_digest key, tk_stamps *stamps, const tk_record *record,
                          tk_error *error) {
    const char *temporary = tk_cache_temporary(cache, key, ".record"), *path = path_of(cache, key, ".record");
    if (cache->scratch->ran_out)
        return TK_FAIL_NO_MEMORY(error);
    struct stat about;
    FILE *file = stat(record->product, &about) == 0 ? fopen(temporary, "we") : NULL;
    if (!file)
        return fail_to_write(cache, error);
    fprintf(file, "p%016" PRIx64 "%s%c", (uint64_t)about.st_size, strrchr(record->product, '/') + 1, 0);
    for (size_t i = 0; i < record->inputs.count; i++)
        fprintf(file, "i%016" PRIx64 "%s%c", tk_stamp_of(stamps, record->inputs.items[i]),
                record->inputs.items[i], 0);
    for (size_t i = 0; i < record->notes.count; i++)
        fprintf(file, "n%s%c", record->notes.items[i], 0);
    fputc('e', file);
    bool failed = ferror(file);
    if (fclose(file) == 0 && !failed && rename(temporary, path) == 0)
        return TK_OK;
    tk_status status = fail_to_write(cache, error);
    unlink(temporary);
    return status;
}

tk_status tk_cache_write(tk_cache *cache, const char *path, const char *text, tk_error *error) {
    if (cache->scratch->ran_out)
        return TK_FAIL_NO_MEMORY(error);
    make_folders(cache->scratch, tk_path_parent(cache->scratch, path));
    FILE *file = fopen(path, "we");
    bool is_written = file && fputs(text, file) >= 0;
    return file && fclose(file) == 0 && is_written ? TK_OK : fail_to_write(cache, error);
}

/* ---- Trimming ---- */

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

void tk_cache_remove(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

typedef struct kept_file {
    const char *name;
    struct timespec used;
    uint64_t size;
} kept_file;

static int compare_oldest_first(const void *left, const void *right) {
    struct timespec a = ((const kept_file *)left)->used, b = ((const kept_file *)right)->used;
    return a.tv_sec != b.tv_sec ? (a.tv_sec > b.tv_sec) - (a.tv_sec < b.tv_sec)
                                : (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static bool remove_if_idle(tk_cache *cache, int lock, const char *name) {
    if (!set_lock(lock, digest_in(name), F_WRLCK, false))
        return false;
    tk_cache_remove(tk_scratch_format(cache->scratch, "%s/%s", cache->folder, name));
    set_lock(lock, digest_in(name), F_UNLCK, false);
    return true;
}

/* `lock` is a second handle, so that this build's own locks protect what it has just made. */
static void trim(tk_cache *cache, DIR *folder, int lock) {
    TK_ARRAY(kept_file) files = {0};
    uint64_t total = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        struct stat about;
        if (!is_cache_name(name) || (strstr(name, ".tmp") && remove_if_idle(cache, lock, name)) ||
            fstatat(dirfd(folder), name, &about, 0) != 0)
            continue;
        kept_file file = {tk_arena_string(&cache->scratch->arena, name), about.st_mtim,
                          (uint64_t)about.st_size};
        if (file.name)
            TK_ADD(cache->scratch, &files, file);
        total += file.size;
    }
    if (total > cache->capacity && files.count)
        qsort(files.items, files.count, sizeof *files.items, compare_oldest_first);
    for (size_t i = 0; i < files.count && total > cache->capacity; i++)
        if (remove_if_idle(cache, lock, files.items[i].name))
            total -= files.items[i].size;
}

void tk_cache_trim(tk_cache *cache) {
    DIR *folder = cache->has_grown ? opendir(cache->folder) : NULL;
    if (!folder)
        return;
    int lock = open_lock(cache);
    if (lock >= 0) {
        trim(cache, folder, lock);
        close(lock);
    }
    closedir(folder);
    cache->has_grown = false;
}

void tk_cache_close(tk_cache *cache) {
    tk_cache_trim(cache);
    if (cache->lock >= 0)
        close(cache->lock);
}
