/* A thread touches one element at a time, which is too often for the checks that a copy gets. So only bounds
 * and garbage are judged at once. For the rest, each page collects the bytes that one line of the source has
 * used, and they are judged as a whole when another line comes there or the threads end. */
#include "core/check/threads.h"

#include <string.h>

#include <tilekey/simt.h>

#include "core/check/cache.h"
#include "core/check/garbage.h"
#include "core/check/pointers.h"
#include "core/check/races.h"
#include "core/local.h"

enum { PAGE_BYTES = 256, WORD_BITS = 64, USES = TK_THREAD_UPDATES + 1, RECENT = 64 };

static const char call_name[] = "SIMT access", operand[] = "the pointer";
static const char *const verbs[USES] = {"reads", "writes", "updates"};
static const tk_access accesses[USES] = {TK_ACCESS_READ, TK_ACCESS_WRITE, TK_ACCESS_COMBINE};

typedef struct used_page {
    uint64_t bytes[PAGE_BYTES / WORD_BITS];
    struct used_page *next;
    uint32_t line;
    bool listed;
} used_page;

/* One use of a memory. The list is in the order of first use, which is mostly that of the addresses. */
typedef struct used_pages {
    used_page *all, *first, *last;
} used_pages;

/* A tensor that kernels can write, or the unified buffer. */
typedef struct used_memory {
    tk_view whole;
    uint64_t *written;
    used_pages uses[USES];
} used_memory;

typedef struct tk_thread_uses {
    used_memory *recent[RECENT]; /* by line */
    used_memory memories[];      /* by region, and then the running block's unified buffer */
} tk_thread_uses;

static void stand_at(tk_core *core, uint32_t line) {
    core->call = call_name;
    core->pipe = TK_PIPE_V;
    core->position.line = line;
}

/* A view of the unified buffer ends with the buffer that it starts in. */
static tk_view view_from(const tk_core *core, const used_memory *memory, size_t offset) {
    if (memory->whole.space == TK_SPACE_LOCAL)
        return tk_local_view_from(core, offset);
    tk_view rest = memory->whole;
    rest.data = (char *)rest.data + offset;
    rest.size -= offset;
    return rest;
}

/* ---- Races ---- */

static void judge_run(tk_core *core, const used_memory *memory, size_t start, size_t end, tk_access access) {
    while (start < end && core->status == TK_OK) {
        tk_view view = view_from(core, memory, start);
        size_t length = TK_MIN(end - start, view.size);
        if (length == 0)
            return;
        if (view.space == TK_SPACE_LOCAL || (tk_races_touch(core, &view, 0, length, access) &&
                                             tk_cache_touch(core, &view, 0, length, access)))
            tk_pipes_access(core, &view, operand, tk_span_of(length), access);
        start += length;
    }
}

static void judge_page(tk_core *core, const used_memory *memory, tk_thread_use use, used_page *page) {
    tk_marks used = {page->bytes, 0};
    size_t base = (size_t)(page - memory->uses[use].all) * PAGE_BYTES;
    stand_at(core, page->line);
    for (size_t start = 0, end; (start = tk_marks_find(used, start, PAGE_BYTES, true)) < PAGE_BYTES;
         start = end) {
        end = tk_marks_find(used, start, PAGE_BYTES, false);
        judge_run(core, memory, base + start, base + end, accesses[use]);
    }
    memset(page->bytes, 0, sizeof page->bytes);
}

void tk_threads_settle(tk_core *core) {
    tk_thread_uses *uses = core->grid->checker->thread_uses;
    if (!uses)
        return;
    for (size_t i = 0; i <= core->grid->region_count; i++)
        for (tk_thread_use use = TK_THREAD_READS; use <= TK_THREAD_UPDATES; use++) {
            used_pages *pages = &uses->memories[i].uses[use];
            for (; pages->first; pages->first = pages->first->next) {
                judge_page(core, &uses->memories[i], use, pages->first);
                pages->first->listed = false;
            }
        }
    /* The next block may have another unified buffer. */
    memset(uses->recent, 0, sizeof uses->recent);
}

/* Makes a page ready for the current line. */
static bool claim_page(tk_core *core, used_memory *memory, tk_thread_use use, size_t index) {
    used_pages *pages = &memory->uses[use];
    if (!pages->all && !(pages->all = tk_arena_alloc(&core->grid->checker->arena,
                                                     memory->whole.size / PAGE_BYTES + 1, sizeof(used_page))))
        return tk_call_out_of_memory(core);
    used_page *page = &pages->all[index];
    uint32_t line = core->position.line;
    if (!page->listed) {
        *(pages->first ? &pages->last->next : &pages->first) = page;
        pages->last = page;
        *page = (used_page){.listed = true};
    } else if (page->line != line) {
        judge_page(core, memory, use, page);
        core->position.line = line;
    }
    page->line = line;
    return core->status == TK_OK;
}

/* ---- Garbage ---- */

static bool check_written(tk_core *core, const used_memory *memory, size_t offset, size_t size,
                          tk_thread_use use) {
    tk_view view = view_from(core, memory, offset);
    if (view.space == TK_SPACE_LOCAL)
        tk_pointers_notice_local(core, &view, tk_span_of(size));
    else
        tk_pointers_notice(core->grid, tk_shadow_of(core, &view), offset, offset + size);
    return tk_garbage_refuse(core, &view, operand, tk_span_of(size),
                             use == TK_THREAD_UPDATES
                                 ? "an atomic does not clear its target: write that first, and wait for it"
                                 : "write it first, with a barrier between if another thread does");
}

/* ---- Bounds ---- */

static size_t distance_to(const tk_region *region, uintptr_t address) {
    uintptr_t start = (uintptr_t)region->data;
    return address < start ? start - address : address - TK_MIN(address, start + region->size);
}

static void report_stray(tk_core *core, uintptr_t address, size_t size, tk_thread_use use) {
    static const char remedy[] = "check the index, and let the threads that lie past the end return";
    const tk_region *nearest = NULL;
    for (size_t i = 0; i < core->grid->region_count; i++) {
        const tk_region *region = &core->grid->regions[i];
        if (region->data && (!nearest || distance_to(region, address) < distance_to(nearest, address)))
            nearest = region;
    }
    if (!nearest || distance_to(nearest, address) > address / 2) {
        tk_call_fault(core, TK_FINDING(OUT_OF_BOUNDS), "check that the tensor is present",
                      "%s %s %zu bytes at %#zx, which is in no tensor", operand, verbs[use], size,
                      (size_t)address);
        return;
    }
    ptrdiff_t offset = (ptrdiff_t)(address - (uintptr_t)nearest->data);
    ptrdiff_t element = offset < 0 ? -(ptrdiff_t)tk_element_at(nearest->dtype, (size_t)(-offset - 1)) - 1
                                   : (ptrdiff_t)tk_element_at(nearest->dtype, (size_t)offset + size - 1);
    size_t count = tk_element_at(nearest->dtype, nearest->size);
    /* The host has no slack to write in. */
    if (use == TK_THREAD_READS && offset >= 0 &&
        (size_t)offset + size <= tk_round_up(nearest->size, TK_BLOCK_BYTES) + TK_BLOCK_BYTES)
        tk_call_warn(core, TK_FINDING(TENSOR_SLACK), remedy,
                     "%s reads element %td of '%s', which has %zu; only the device's slack makes that safe",
                     operand, element, nearest->name, count);
    else
        tk_call_fault(core, TK_FINDING(OUT_OF_BOUNDS), remedy,
                      "%s %s outside every tensor; that would be element %td of '%s', which has %zu", operand,
                      verbs[use], element, nearest->name, count);
}

/* ---- An access ---- */

static bool holds(const void *start, size_t length, const void *address, size_t size) {
    size_t offset = (uintptr_t)address - (uintptr_t)start;
    return offset < length && size <= length - offset;
}

/* NULL if that fails the block, or if no thread can change the memory, whose extent is then `fixed`. */
static used_memory *find_memory(tk_core *core, const void *address, size_t size, tk_thread_use use,
                                tk_own_memory_fn *find_own, tk_extent *fixed) {
    tk_checker *checker = core->grid->checker;
    used_memory *memories = checker->thread_uses->memories;
    if (core->uses_local && holds(core->local->bytes, core->platform->ub_capacity, address, size)) {
        used_memory *memory = &memories[core->grid->region_count];
        memory->whole = (tk_view){core->local->bytes, core->platform->ub_capacity, .space = TK_SPACE_LOCAL};
        memory->written = core->local->written;
        return memory;
    }
    tk_view view = tk_view_of_address(core, address, TK_UINT8);
    const tk_region *region = view.size >= size ? tk_region_of(core, &view) : NULL;
    const tk_shadow *shadow = region ? tk_shadow_of(core, &view) : NULL;
    if (shadow) {
        uint32_t index = (uint32_t)(shadow->region - core->grid->regions);
        memories[index].whole = tk_region_view(shadow->region, index);
        memories[index].written = shadow->written;
        return &memories[index];
    }
    if (region && use == TK_THREAD_READS)
        *fixed = (tk_extent){(uintptr_t)region->data, region->size};
    else if (region)
        tk_call_fault(core, TK_FINDING(INPUT_WRITTEN), "write to an output, the workspace or a buffer",
                      "%s %s the input '%s', which is read-only", operand, verbs[use], region->name);
    else if (!find_own || (*fixed = find_own(address)).size == 0)
        report_stray(core, (uintptr_t)address, size, use);
    return NULL;
}

static uint64_t bits_for(size_t offset, size_t size) {
    return UINT64_MAX >> (WORD_BITS - size) << offset % WORD_BITS;
}

__attribute__((noinline)) static tk_extent judge_slowly(tk_core *core, const void *address, size_t size,
                                                        tk_thread_use use, tk_own_memory_fn *find_own) {
    tk_checker *checker = core->grid->checker;
    tk_extent fixed = {0};
    stand_at(core, core->position.line);
    if (!checker->thread_uses &&
        !(checker->thread_uses =
              tk_arena_alloc(&checker->arena, 1,
                             sizeof(tk_thread_uses) + (core->grid->region_count + 1) * sizeof(used_memory))))
        tk_call_out_of_memory(core);
    if (!tk_checker_keep_file(checker, &core->position))
        tk_call_out_of_memory(core);
    used_memory *memory =
        core->status == TK_OK ? find_memory(core, address, size, use, find_own, &fixed) : NULL;
    if (!memory)
        return fixed;
    checker->thread_uses->recent[core->position.line % RECENT] = memory;

    size_t start = (uintptr_t)address - (uintptr_t)memory->whole.data, end = start + size;
    if (use == TK_THREAD_WRITES)
        tk_marks_set((tk_marks){memory->written, 0}, start, end, true);
    else if (!check_written(core, memory, start, size, use))
        return fixed;
    for (size_t index = start / PAGE_BYTES; index * PAGE_BYTES < end && claim_page(core, memory, use, index);
         index++) {
        size_t base = index * PAGE_BYTES;
        tk_marks_set((tk_marks){memory->uses[use].all[index].bytes, 0}, TK_MAX(start, base) - base,
                     TK_MIN(end - base, (size_t)PAGE_BYTES), true);
    }
    return fixed;
}

/* True if the access is sound, and in a page that its line has used already. */
static bool join_page(const used_memory *memory, uint32_t line, const void *address, size_t size,
                      tk_thread_use use) {
    size_t offset = (uintptr_t)address - (uintptr_t)memory->whole.data;
    if (!holds(memory->whole.data, memory->whole.size, address, size) ||
        offset % WORD_BITS + size > WORD_BITS || !memory->uses[use].all)
        return false;
    used_page *page = &memory->uses[use].all[offset / PAGE_BYTES];
    uint64_t bits = bits_for(offset, size), *written = &memory->written[offset / WORD_BITS];
    if (!page->listed || page->line != line || (use != TK_THREAD_WRITES && (*written & bits) != bits))
        return false;
    *written |= bits;
    page->bytes[offset % PAGE_BYTES / WORD_BITS] |= bits;
    return true;
}

tk_extent tk_thread_access(tk_core *core, const void *address, size_t size, tk_thread_use use,
                           tk_own_memory_fn *find_own) {
    if (!core->checked)
        return (tk_extent){0, SIZE_MAX};
    if (size == 0 || (unsigned)use >= USES)
        return (tk_extent){0};
    const tk_thread_uses *uses = core->grid->checker->thread_uses;
    const used_memory *memory = uses ? uses->recent[core->position.line % RECENT] : NULL;
    if (memory && join_page(memory, core->position.line, address, size, use))
        return (tk_extent){0};
    return judge_slowly(core, address, size, use, find_own);
}
