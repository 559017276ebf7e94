/* Every writable global byte has a claim: the block that used it since the last barrier, and how. Blocks run
 * one after another, so a second reader need not be recorded: a later writer already differs from the first.
 *
 * A page keeps one claim for all its bytes until a call covers only part of it. So the record usually takes
 * a sixteenth of the region's size, and never much over three times it. */
#include "core/check/races.h"

#include <inttypes.h>
#include <string.h>

#include "core/calls.h"
#include "core/check/cache.h"

enum { PAGE_BYTES = 256 };

typedef enum usage { UNUSED, READ, COMBINED, WRITTEN, WRITTEN_BY_SCALAR } usage;

typedef struct claim {
    uint16_t block;
    uint8_t usage;
} claim;

typedef struct byte_claims {
    uint16_t block[PAGE_BYTES];
    uint8_t usage[PAGE_BYTES];
} byte_claims;

typedef struct tk_page {
    uint32_t phase; /* claims of an earlier one have lapsed */
    uint16_t block;
    uint8_t usage;
    bool split; /* whether `bytes` has the claims */
    byte_claims *bytes;
} tk_page;

/* One call's use of a region. */
typedef struct touch {
    tk_core *core;
    tk_shadow *shadow;
    tk_dtype dtype; /* in which a message counts elements */
    claim wanted;
} touch;

tk_page *tk_pages_new(tk_arena *arena, size_t size) {
    return tk_arena_alloc(arena, size / PAGE_BYTES + 1, sizeof(tk_page));
}

static claim claim_at(const tk_page *page, size_t index) {
    return page->split ? (claim){page->bytes->block[index], page->bytes->usage[index]}
                       : (claim){page->block, page->usage};
}

static bool same_claim(claim a, claim b) {
    return a.block == b.block && a.usage == b.usage;
}

static bool conflicts(claim held, claim wanted) {
    bool shareable = held.usage == wanted.usage && (held.usage == READ || held.usage == COMBINED);
    return held.usage != UNUSED && held.block != wanted.block && !shareable;
}

/* A block that uses a byte in two ways can share it with no other. */
static claim merged(claim held, claim wanted) {
    if (held.usage == UNUSED)
        return wanted;
    if (held.usage != wanted.usage)
        held.usage = (uint8_t)TK_MAX(TK_MAX(held.usage, wanted.usage), WRITTEN);
    return held;
}

static void claim_bytes(byte_claims *bytes, size_t start, size_t end, claim value) {
    for (size_t i = start; i < end; i++)
        bytes->block[i] = value.block;
    memset(bytes->usage + start, value.usage, end - start);
}

static bool split(tk_core *core, tk_page *page) {
    if (!page->bytes && !(page->bytes = tk_arena_alloc(&core->grid->checker->arena, 1, sizeof *page->bytes)))
        return tk_call_out_of_memory(core);
    claim_bytes(page->bytes, 0, PAGE_BYTES, claim_at(page, 0));
    page->split = true;
    return true;
}

static bool report_race(const touch *call, size_t offset, claim held) {
    static const char *const does[] = {"", "reads", "atomically updates", "writes", "writes"};
    static const char *const did[] = {"", "read", "atomically updated", "wrote", "wrote"};
    const char *remedy = "put SyncAll between the two";
    if (held.usage >= WRITTEN && call->wanted.usage >= WRITTEN)
        remedy =
            tk_has_padded_copy(call->core)
                ? "give each block its own elements and copy exactly those with DataCopyPad, or use atomics"
                : "give each block its own whole 32 bytes, or use atomics";
    return tk_call_fault(call->core, TK_FINDING(BLOCK_RACE), remedy,
                         "%s element %zu of '%s', which block %d %s with no SyncAll between",
                         does[call->wanted.usage], tk_element_at(call->dtype, offset),
                         call->shadow->region->name, held.block, did[held.usage]);
}

/* Where the claims that equal the one at `start` end. */
static size_t run_end(const tk_page *page, size_t start, size_t end) {
    claim first = claim_at(page, start);
    while (start < end && same_claim(claim_at(page, start), first))
        start++;
    return start;
}

/* `start` and `end` count from `base`, the page's first byte in the region. */
static bool touch_page(const touch *call, size_t base, size_t start, size_t end) {
    tk_core *core = call->core;
    tk_page *page = &call->shadow->pages[base / PAGE_BYTES];
    if (page->phase != core->grid->checker->phase)
        *page = (tk_page){.phase = core->grid->checker->phase, .bytes = page->bytes};
    while (start < end) {
        claim held = claim_at(page, start), next = merged(held, call->wanted);
        if (conflicts(held, call->wanted))
            return report_race(call, base + start, held);
        size_t stop = page->split ? run_end(page, start, end) : end;
        if (stop - start == PAGE_BYTES) {
            *page = (tk_page){page->phase, next.block, next.usage, false, page->bytes};
        } else if (!same_claim(held, next)) {
            if (!page->split && !split(core, page))
                return false;
            claim_bytes(page->bytes, start, stop, next);
        }
        start = stop;
    }
    return true;
}

/* A scalar write reaches memory with its whole cache line. A device's tensors start on one. */
static bool check_cache_line(const touch *call, size_t offset) {
    const tk_page *page = &call->shadow->pages[offset / PAGE_BYTES];
    size_t line = offset / TK_CACHE_LINE * TK_CACHE_LINE;
    for (size_t other = line; other < line + TK_CACHE_LINE; other++) {
        claim held = claim_at(page, other % PAGE_BYTES);
        if (held.usage == WRITTEN_BY_SCALAR && held.block != call->wanted.block)
            return tk_call_fault(call->core, TK_FINDING(SHARED_CACHE_LINE),
                                 "give each block whole 64-byte lines, or write with a copy",
                                 "element %zu of '%s' shares a 64-byte cache line with element %zu, which "
                                 "block %d set",
                                 tk_element_at(call->dtype, offset), call->shadow->region->name,
                                 tk_element_at(call->dtype, other), held.block);
    }
    return true;
}

static usage usage_of(tk_access access, tk_pipe pipe) {
    if (!tk_access_writes(access))
        return READ;
    if (access == TK_ACCESS_COMBINE)
        return COMBINED;
    return pipe == TK_PIPE_S ? WRITTEN_BY_SCALAR : WRITTEN;
}

bool tk_races_touch(tk_core *core, const tk_view *view, size_t offset, size_t length, tk_access access) {
    touch call = {core,
                  tk_shadow_of(core, view),
                  view->dtype,
                  {(uint16_t)core->block, (uint8_t)usage_of(access, core->pipe)}};
    size_t start = tk_offset_in(call.shadow->region->data, view) + offset, end = start + length;
    for (size_t base = start / PAGE_BYTES * PAGE_BYTES; base < end; base += PAGE_BYTES)
        if (!touch_page(&call, base, TK_MAX(start, base) - base, TK_MIN(end - base, PAGE_BYTES)))
            return false;
    return call.wanted.usage != WRITTEN_BY_SCALAR || check_cache_line(&call, start);
}
