/* The host's memory is always up to date, so this keeps only the record of what a device's would lack. A line
 * has one place in a core's cache, and is written back when another takes that. The device may do so earlier,
 * which makes a kernel that counts on it unreliable and not right. */
#include "core/check/cache.h"

#include <inttypes.h>

#include "core/check/checker.h"

enum { LINES = 32 * 1024 / TK_CACHE_LINE };

/* A line of a region. Here and below, a word has a bit for each of its bytes. */
typedef struct tk_line {
    uint64_t dirty;   /* in any cache */
    uint64_t flushed; /* in the phase `flushed_in`, in which no other block can yet count on that */
    uint32_t flushed_in;
    uint32_t holders;
    uint32_t setter, set_at; /* the block and source line of the last SetValue */
} tk_line;

typedef struct cached_line {
    tk_line *line; /* NULL if the place is free */
    uint64_t dirty;
    uint64_t stale;     /* written by others since it was loaded */
    uint32_t loaded_at; /* a source line */
} cached_line;

typedef struct tk_scalar_cache {
    struct tk_scalar_cache *next;
    bool in_use;
    size_t held;
    cached_line places[LINES];
} tk_scalar_cache;

/* One call's use of one line. */
typedef struct line_use {
    tk_core *core;
    const tk_view *view;
    tk_shadow *shadow;
    tk_line *line;
    uint64_t bytes;
} line_use;

/* ---- Holding lines ---- */

/* It depends on no address, so that a finding is the same on every run. */
static cached_line *place_in(tk_scalar_cache *cache, const tk_grid *grid, const tk_shadow *shadow,
                             const tk_line *line) {
    enum { SKEW = 101 }; /* so that the first lines of two regions do not evict each other */
    size_t region = (size_t)(shadow->region - grid->regions);
    return &cache->places[((size_t)(line - shadow->lines) + region * SKEW) % LINES];
}

static cached_line *held_in(tk_scalar_cache *cache, const line_use *use) {
    cached_line *place = place_in(cache, use->core->grid, use->shadow, use->line);
    return place->line == use->line ? place : NULL;
}

static void drop(tk_core *core, cached_line *place) {
    tk_line *line = place->line;
    uint32_t phase = core->grid->checker->phase;
    if (!line)
        return;
    line->flushed = place->dirty | (line->flushed_in == phase ? line->flushed : 0);
    line->flushed_in = phase;
    line->dirty &= ~place->dirty;
    line->holders--;
    place->line = NULL;
    core->cache->held--;
}

static bool take_cache(tk_core *core) {
    tk_checker *checker = core->grid->checker;
    tk_scalar_cache *cache = checker->caches;
    while (cache && cache->in_use)
        cache = cache->next;
    if (!cache) {
        if (!(cache = tk_arena_alloc(&checker->arena, 1, sizeof *cache)))
            return false;
        cache->next = checker->caches;
        checker->caches = cache;
    }
    cache->in_use = true;
    core->cache = cache;
    return true;
}

static cached_line *load(const line_use *use) {
    tk_core *core = use->core;
    cached_line *place = place_in(core->cache, core->grid, use->shadow, use->line);
    if (place->line != use->line) {
        drop(core, place);
        *place = (cached_line){use->line, .loaded_at = core->position.line};
        use->line->holders++;
        core->cache->held++;
    }
    return place;
}

/* Every cache that holds the line but `writer` now has old bytes. */
static void outdate(const line_use *use, const tk_scalar_cache *writer) {
    if (use->line->holders <= (writer != NULL))
        return;
    for (tk_scalar_cache *cache = use->core->grid->checker->caches; cache; cache = cache->next) {
        cached_line *place = cache == writer ? NULL : held_in(cache, use);
        if (place)
            place->stale |= use->bytes;
    }
}

/* ---- Findings ---- */

static size_t first_element(const line_use *use, uint64_t bytes) {
    size_t start = (size_t)(use->line - use->shadow->lines) * TK_CACHE_LINE;
    return tk_element_at(use->view->dtype, start + (size_t)__builtin_ctzll(bytes));
}

/* The bytes that a SetValue has written, and that may not have reached memory. */
static uint64_t held_back(const line_use *use) {
    const tk_line *line = use->line;
    bool too_recent = line->flushed_in == use->core->grid->checker->phase && line->setter != use->core->block;
    return line->dirty | (too_recent ? line->flushed : 0);
}

static bool report_dirty(const line_use *use, uint64_t dirty, bool writes) {
    tk_core *core = use->core;
    return TK_CALL_REPORT(
        !writes && core->rules->flushes_only_on_request, core, TK_FINDING(STALE_CACHE),
        writes
            ? "keep what SetValue writes in 64-byte lines of its own, or flush those first"
            : "call DataCacheCleanAndInvalid after the SetValue and before any SyncAll, or write with a copy",
        "%s element %zu of '%s', which the SetValue of line %" PRIu32 " may have left in block %" PRIu32
        "'s cache%s",
        writes ? "writes the cache line of" : "reads", first_element(use, dirty), use->shadow->region->name,
        tk_source_line(core->grid, use->line->set_at), use->line->setter,
        writes ? "; writing that line back may undo this" : "");
}

static bool report_stale(const line_use *use, const cached_line *place, uint64_t stale, bool writes) {
    tk_core *core = use->core;
    return TK_CALL_REPORT(
        !writes && core->rules->flushes_only_on_request, core, TK_FINDING(STALE_CACHE),
        "call DataCacheCleanAndInvalid on it first",
        "element %zu of '%s' has changed since line %" PRIu32 " brought it into this block's cache%s",
        first_element(use, stale), use->shadow->region->name, tk_source_line(core->grid, place->loaded_at),
        writes ? "; writing that line back may undo the change" : "");
}

/* ---- Accesses ---- */

/* A line is written back whole, so a write concerns all of its bytes. */
static bool use_by_scalar(const line_use *use, bool writes) {
    cached_line *place = load(use);
    uint64_t concerned = writes ? UINT64_MAX : use->bytes;
    uint64_t dirty = held_back(use) & ~place->dirty & concerned;
    uint64_t stale = place->stale & (writes ? ~use->bytes : use->bytes);
    if (dirty ? !report_dirty(use, dirty, writes) : stale && !report_stale(use, place, stale, writes))
        return false;
    if (writes) {
        place->dirty |= use->bytes;
        place->stale &= ~use->bytes;
        use->line->setter = use->core->block;
        use->line->set_at = use->core->position.line;
        use->line->dirty |= use->bytes;
        outdate(use, use->core->cache);
    }
    return true;
}

static bool use_by_copy(const line_use *use, bool writes) {
    uint64_t dirty = held_back(use) & (writes ? UINT64_MAX : use->bytes);
    if (writes)
        outdate(use, NULL);
    return !dirty || report_dirty(use, dirty, writes);
}

bool tk_cache_touch(tk_core *core, const tk_view *view, size_t offset, size_t length, tk_access access) {
    tk_shadow *shadow = tk_shadow_of(core, view);
    bool scalar = core->pipe == TK_PIPE_S;
    if (!scalar && !shadow->lines)
        return true;
    if (!shadow->lines)
        shadow->lines = tk_arena_alloc(&core->grid->checker->arena, shadow->region->size / TK_CACHE_LINE + 1,
                                       sizeof(tk_line));
    if (!shadow->lines || (scalar && !core->cache && !take_cache(core)))
        return tk_call_out_of_memory(core);
    size_t at = tk_offset_in(shadow->region->data, view) + offset, end = at + length;
    while (at < end) {
        size_t skipped = at % TK_CACHE_LINE, size = TK_MIN(end - at, TK_CACHE_LINE - skipped);
        line_use use = {core, view, shadow, &shadow->lines[at / TK_CACHE_LINE],
                        UINT64_MAX >> (TK_CACHE_LINE - size) << skipped};
        if (!(scalar ? use_by_scalar : use_by_copy)(&use, tk_access_writes(access)))
            return false;
        at += size;
    }
    return true;
}

void tk_cache_flush(tk_core *core, const tk_view *view) {
    tk_scalar_cache *cache = core->cache;
    if (!cache)
        return;
    if (!view) {
        for (size_t i = 0; cache->held > 0; i++)
            drop(core, &cache->places[i]);
        return;
    }
    tk_shadow *shadow = tk_shadow_of(core, view);
    if (!shadow || !shadow->lines || view->size == 0)
        return;
    line_use use = {core, view, shadow,
                    .line = &shadow->lines[tk_offset_in(shadow->region->data, view) / TK_CACHE_LINE]};
    if (held_in(cache, &use))
        drop(core, held_in(cache, &use));
}

void tk_cache_end(tk_core *core) {
    tk_cache_flush(core, NULL);
    core->cache->in_use = false;
    core->cache = NULL;
}
