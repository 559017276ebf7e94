#include "core/check/garbage.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/check/access.h"
#include "core/check/checker.h"
#include "core/check/pointers.h"
#include "core/findings.h"
#include "core/local.h"

/* A byte that is marked as garbage and has the source FRESH has held nothing since its memory was given out.
 */
enum {
    FRESH,
    UNTRACED,
    FIRST_SOURCE = TK_UNSET_REGISTER + 1,
    SOURCES = UINT8_MAX + 1,
    CHUNK = 256,
    TEXT_SIZE = 384
};

/* ---- Sources ---- */

static bool same_site(tk_call_site a, tk_call_site b) {
    return a.call == b.call && a.position.line == b.position.line && a.position.file == b.position.file;
}

static uint8_t number_of(tk_core *core, tk_garbage_source source) {
    tk_checker *checker = core->grid->checker;
    if (!checker->sources && !(checker->sources = tk_arena_alloc(&checker->arena, SOURCES, sizeof source))) {
        tk_call_out_of_memory(core);
        return UNTRACED;
    }
    size_t end = FIRST_SOURCE + checker->source_count;
    for (size_t i = FIRST_SOURCE; i < end; i++) {
        const tk_garbage_source *known = &checker->sources[i];
        if (same_site(known->site, source.site) && same_site(known->carrier, source.carrier) &&
            known->kind == source.kind && known->tensor == source.tensor)
            return (uint8_t)i;
    }
    if (end == SOURCES)
        return UNTRACED;
    checker->sources[end] = source;
    checker->source_count++;
    return (uint8_t)end;
}

static tk_garbage_source source_at(const tk_checker *checker, uint8_t number) {
    if (number == TK_UNSET_REGISTER)
        return (tk_garbage_source){.kind = TK_GARBAGE_REGISTER};
    return checker->sources ? checker->sources[number] : (tk_garbage_source){0};
}

static tk_garbage_source fresh_source(const tk_core *core, const tk_view *view) {
    if (view->space == TK_SPACE_LOCAL)
        return (tk_garbage_source){TK_GARBAGE_BUFFER, .site = tk_buffer_of(core, view)->given_out};
    return (tk_garbage_source){TK_GARBAGE_TENSOR, .tensor = tk_shadow_of(core, view)->region->name};
}

tk_stain tk_stain_new(tk_core *core, tk_garbage_kind kind) {
    return (tk_stain){UINT8_MAX, number_of(core, (tk_garbage_source){kind, .site = tk_call_here(core)})};
}

static const char *source_text(const tk_grid *grid, const tk_garbage_source *source, char text[TEXT_SIZE]) {
    static const char *const parts[] = {
        [TK_GARBAGE_BUFFER] = "bytes that nothing wrote in the buffer from",
        [TK_GARBAGE_PADDING] = "the padding, which has no value, of",
        [TK_GARBAGE_SCRATCH] = "what was left in the scratch of",
        [TK_GARBAGE_BEYOND] = "bytes past the end of the buffer, read by",
        [TK_GARBAGE_OVERTAKEN] = "bytes that were stored with no LocalMemBar before",
    };
    if (source->kind == TK_GARBAGE_UNTRACED)
        return "bytes that nothing wrote";
    if (source->kind == TK_GARBAGE_REGISTER)
        return "a register that nothing set";
    if (source->kind == TK_GARBAGE_TENSOR)
        snprintf(text, TEXT_SIZE, "bytes that nothing wrote in '%s'", source->tensor);
    else
        snprintf(text, TEXT_SIZE, "%s the %s of line %" PRIu32, parts[source->kind], source->site.call,
                 tk_source_line(grid, source->site.position.line));
    return text;
}

/* ---- Stains ---- */

/* Those of the whole memory that a view lies in, indexed as its marks are. NULL until it has had one. */
static tk_stain *stains_around(const tk_core *core, const tk_view *view) {
    return view->space == TK_SPACE_LOCAL ? core->local->stains : tk_shadow_of(core, view)->stains;
}

/* The same, for writing `length` of them at `offset` in the view. NULL if that fails the block. */
static tk_stain *stains_to_write(tk_core *core, const tk_view *view, size_t offset, size_t length) {
    if (view->space == TK_SPACE_LOCAL) {
        tk_local_memory *local = core->local;
        size_t start = tk_offset_in(local->bytes, view) + offset;
        local->stained_start = local->stained_end ? TK_MIN(local->stained_start, start) : start;
        local->stained_end = TK_MAX(local->stained_end, start + length);
        tk_buffer_of(core, view)->stained = true;
        if (!local->stains)
            local->stains = tk_alloc(&core->allocator, local->capacity, sizeof(tk_stain));
    } else {
        tk_shadow *shadow = tk_shadow_of(core, view);
        if (!shadow->stains)
            shadow->stains =
                tk_arena_alloc(&core->grid->checker->arena, shadow->region->size, sizeof(tk_stain));
    }
    if (!stains_around(core, view))
        tk_call_out_of_memory(core);
    return stains_around(core, view);
}

bool tk_stains_load(tk_core *core, const tk_view *view, size_t offset, size_t length, tk_stain *stains) {
    tk_marks marks = tk_marks_of(core, view);
    size_t end = offset + length, at = tk_marks_find(marks, offset, end, false);
    memset(stains, 0, length * sizeof *stains);
    if (at == end)
        return false;
    const tk_stain *stored = stains_around(core, view);
    tk_stain fresh = {0};
    for (; at < end; at = tk_marks_find(marks, at, end, false)) {
        size_t size = tk_marks_find(marks, at, end, true) - at;
        tk_stain *run = stains + (at - offset);
        if (stored)
            memcpy(run, stored + marks.first + at, size * sizeof *run);
        for (size_t i = 0; i < size; i++) {
            run[i].bits = run[i].bits ? run[i].bits : UINT8_MAX; /* see tk_pointers_expose */
            if (run[i].source != FRESH)
                continue;
            if (!fresh.bits)
                fresh = (tk_stain){UINT8_MAX, number_of(core, fresh_source(core, view))};
            run[i] = fresh;
        }
        at += size;
    }
    return true;
}

/* A finding about an output comes when the launch ends, so its garbage remembers the copy that brought it. */
static void note_carrier(tk_core *core, tk_stain *stains, size_t length) {
    uint8_t before = FRESH, after = FRESH;
    for (size_t i = 0; i < length; i++) {
        if (stains[i].source != before) {
            before = stains[i].source;
            tk_garbage_source source = source_at(core->grid->checker, before);
            source.carrier = tk_call_here(core);
            after = number_of(core, source);
        }
        stains[i].source = after;
    }
}

void tk_stains_store(tk_core *core, const tk_view *view, size_t offset, size_t length,
                     const tk_stain *stains) {
    tk_marks marks = tk_marks_of(core, view);
    tk_marks_set(marks, offset, offset + length, true);
    for (size_t at = 0; stains && marks.bits && at < length; at++) {
        if (!stains[at].bits)
            continue;
        size_t start = at;
        while (at < length && stains[at].bits)
            at++;
        tk_stain *stored = stains_to_write(core, view, offset + start, at - start);
        if (!stored)
            return;
        stored += marks.first + offset + start;
        memcpy(stored, stains + start, (at - start) * sizeof *stains);
        tk_marks_set(marks, offset + start, offset + at, false);
        if (view->space != TK_SPACE_LOCAL)
            note_carrier(core, stored, at - start);
    }
}

void tk_stains_copy(tk_core *core, const tk_view *dst, size_t to, const tk_view *src, size_t from,
                    size_t length) {
    tk_marks marks = tk_marks_of(core, src);
    for (size_t done = 0; done < length;) {
        size_t sound = tk_marks_find(marks, from + done, from + length, false) - from;
        size_t size = TK_MIN(length - sound, (size_t)CHUNK);
        tk_stain stains[CHUNK];
        tk_stains_load(core, src, from + sound, size, stains);
        tk_stains_store(core, dst, to + done, sound - done, NULL);
        tk_stains_store(core, dst, to + sound, size, stains);
        done = sound + size;
    }
}

tk_stain tk_stain_of_any(const tk_stain *stains, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (stains[i].bits)
            return (tk_stain){UINT8_MAX, stains[i].source};
    return (tk_stain){0};
}

tk_stain tk_stain_in(tk_core *core, const tk_view *view, size_t offset, size_t length) {
    size_t end = offset + length, at = tk_marks_find(tk_marks_of(core, view), offset, end, false);
    tk_stain first = {0};
    if (at < end)
        tk_stains_load(core, view, at, 1, &first);
    return tk_stain_of_any(&first, 1);
}

void tk_stain_all(tk_core *core, const tk_view *view, size_t offset, size_t length, tk_stain stain) {
    tk_marks marks = tk_marks_of(core, view);
    tk_marks_set(marks, offset, offset + length, !stain.bits);
    tk_stain *stored =
        stain.bits && length > 0 && marks.bits ? stains_to_write(core, view, offset, length) : NULL;
    for (size_t i = 0; stored && i < length; i++)
        stored[marks.first + offset + i] = stain;
}

/* ---- Where garbage is a fault ---- */

bool tk_garbage_refuse(tk_core *core, const tk_view *view, const char *operand, tk_span span,
                       const char *remedy) {
    tk_marks marks = tk_marks_of(core, view);
    for (size_t row = 0, start = span.offset; row < span.rows; row++, start += span.stride) {
        size_t end = start + tk_bytes_present(view, start, span.length);
        size_t at = tk_marks_find(marks, start, end, false);
        if (at == end)
            continue;
        char text[TEXT_SIZE];
        tk_stain stain = tk_stain_in(core, view, at, 1);
        tk_garbage_source source = source_at(core->grid->checker, stain.source);
        tk_place where = tk_place_of(core, view);
        return tk_call_fault(core, TK_FINDING(UNWRITTEN_READ), remedy,
                             "%s reads element %zu of %s, which is garbage; it comes from %s", operand,
                             tk_element_at(view->dtype, where.offset + at), where.name,
                             source_text(core->grid, &source, text));
    }
    return true;
}

bool tk_garbage_fail(tk_core *core, const char *operand, tk_stain stain, const char *remedy) {
    char text[TEXT_SIZE];
    tk_garbage_source source = source_at(core->grid->checker, stain.source);
    return tk_call_fault(core, TK_FINDING(UNWRITTEN_READ), remedy, "%s is garbage; it comes from %s", operand,
                         source_text(core->grid, &source, text));
}

bool tk_garbage_warn(tk_core *core, const char *operand, tk_stain stain, const char *remedy) {
    char text[TEXT_SIZE];
    tk_garbage_source source = source_at(core->grid->checker, stain.source);
    tk_call_warn(core, TK_FINDING(UNWRITTEN_READ), remedy, "%s has bits that are garbage; they come from %s",
                 operand, source_text(core->grid, &source, text));
    return core->status == TK_OK;
}

static uint8_t source_in(const tk_shadow *shadow, size_t at) {
    return shadow->stains ? shadow->stains[at].source : FRESH;
}

static tk_status report_output(const tk_grid *grid, const tk_shadow *shadow, size_t start, size_t end,
                               tk_error *error) {
    const tk_region *region = shadow->region;
    uint8_t number = source_in(shadow, start);
    size_t stop = start;
    while (stop < end && source_in(shadow, stop) == number)
        stop++;
    char message[1024], elements[256], text[TEXT_SIZE];
    snprintf(elements, sizeof elements, "%s %zu to %zu of output '%s', which has %zu",
             region->role > TK_REGION_WORKSPACE ? "bytes" : "elements", tk_element_at(region->dtype, start),
             tk_element_at(region->dtype, stop - 1), region->name,
             tk_element_at(region->dtype, region->size));
    tk_diagnostic finding =
        tk_diagnostic_of(TK_FINDING(UNWRITTEN_OUTPUT), message,
                         "make the blocks and tiles cover every element, the last short one too");
    if (number == FRESH) {
        snprintf(message, sizeof message, "nothing wrote %s", elements);
    } else {
        tk_garbage_source source = source_at(grid->checker, number);
        snprintf(message, sizeof message, "%s left garbage in %s; it comes from %s",
                 source.carrier.call ? source.carrier.call : "a copy", elements,
                 source_text(grid, &source, text));
        finding.note = "give those bytes values first, or copy out only the elements that have them";
        finding.position = source.carrier.position;
    }
    return tk_grid_fault(grid, &finding, error);
}

tk_status tk_garbage_check_outputs(const tk_grid *grid, tk_error *error) {
    for (size_t i = 0; i < grid->region_count; i++) {
        tk_region_role role = grid->regions[i].role;
        if (role == TK_REGION_INPUT || role == TK_REGION_WORKSPACE || role == TK_REGION_SCRATCH)
            continue;
        const tk_shadow *shadow = grid->checker->shadows[i];
        tk_marks marks = {shadow->written, 0};
        tk_pointers_notice(grid, shadow, 0, grid->regions[i].size);
        size_t size = grid->regions[i].size, start = tk_marks_find(marks, 0, size, false);
        /* Nothing says that a kernel is meant to fill such an allocation. */
        while (role == TK_REGION_NEW && start < size && source_in(shadow, start) == FRESH)
            start = shadow->stains ? tk_marks_find(marks, start + 1, size, false) : size;
        if (start < size)
            return report_output(grid, shadow, start, tk_marks_find(marks, start, size, true), error);
    }
    return TK_OK;
}
