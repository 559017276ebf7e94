/* The cache: one private folder of products, such as objects and modules, and of records.
 *
 * A record is named by its key, which is the digest of a command. It names the product, and lists the inputs
 * with their stamps. A product is named by the digest of all that, so one name never has two meanings. Files
 * are written under temporary names and renamed, so a build may die at any point.
 *
 * Each file's name starts with a digest, which picks a byte of the file `lock`. A build holds a shared lock
 * on each product that it uses, and an exclusive one on each key that it is making. Trimming removes only
 * what it can lock. */
#ifndef TK_IMPORT_CACHE_H
#define TK_IMPORT_CACHE_H

#include "import/compile/stamps.h"

typedef struct tk_cache {
    tk_scratchpad *scratch;
    const char *folder;
    uint64_t capacity; /* in bytes */
    int lock;
    bool has_grown;
} tk_cache;

typedef struct tk_record {
    const char *product; /* a path in the cache */
    tk_paths inputs;
    tk_paths notes; /* the caller's own */
} tk_record;

tk_status tk_cache_open(tk_cache *cache, tk_scratchpad *scratch, tk_error *error);

/* If the cache has grown, removes what dead builds left, and the oldest files past its capacity. Closing does
 * so too, and then gives up every lock. */
void tk_cache_trim(tk_cache *cache);
void tk_cache_close(tk_cache *cache);

/* Whether the folder has been emptied since it was opened. */
bool tk_cache_was_deleted(const tk_cache *cache);

/* True if `key` has a record whose inputs are unchanged. Its product then stays until the cache is closed. */
bool tk_cache_find(tk_cache *cache, tk_digest key, tk_stamps *stamps, tk_record *record);

/* Takes the right to make `key`. False if another build has it. Wait only while holding no other claim. */
bool tk_cache_claim(tk_cache *cache, tk_digest key, bool wait);
void tk_cache_release(tk_cache *cache, tk_digest key);

/* A name for a temporary file of a claimed key. If the file is left behind, a later trim removes it. */
const char *tk_cache_temporary(tk_cache *cache, tk_digest key, const char *suffix);

/* Writes a file under a temporary name that is a folder's, and removes such a folder or any other file. */
tk_status tk_cache_write(tk_cache *cache, const char *path, const char *text, tk_error *error);
void tk_cache_remove(const char *path);

/* Moves the temporary file `record->product` to its lasting name, which ends in `suffix`. */
tk_status tk_cache_adopt(tk_cache *cache, tk_digest key, tk_stamps *stamps, tk_record *record,
                         const char *suffix, tk_error *error);

/* Records a product that is in the cache, under a claimed key. */
tk_status tk_cache_record(tk_cache *cache, tk_digest key, tk_stamps *stamps, const tk_record *record,
                          tk_error *error);

#endif
