/* Every access to memory that fails or is observed comes through here. */
#include "core/check/access.h"

#include <stdio.h>

#include "core/check/checker.h"
#include "core/check/races.h"
#include "core/check/spans.h"
#include "core/local.h"
#include "core/trace.h"

/* Where a view starts, in the terms of a message. */
typedef struct place {
    char name[96];
    size_t offset; /* in bytes */
} place;

static place place_of(const tk_core *core, const tk_view *view) {
    place found = {.name = "its view"};
    const tk_region *region = tk_region_of(core, view);
    const tk_local_buffer *buffer = tk_buffer_of(core, view);
    if (region) {
        snprintf(found.name, sizeof found.name, "'%s'", region->name);
        found.offset = tk_offset_in(region->data, view);
    } else if (buffer) {
        found = (place){"its buffer", tk_offset_in(buffer->view.data, view)};
    }
    return found;
}

tk_marks tk_marks_of(const tk_core *core, const tk_view *view) {
    if (view->space == TK_SPACE_LOCAL)
        return tk_local_marks(core, view);
    const tk_shadow *shadow = tk_shadow_of(core, view);
    return shadow ? (tk_marks){shadow->written, tk_offset_in(shadow->region->data, view)} : (tk_marks){0};
}

/* ---- Bounds ---- */

/* The device allocates a tensor rounded up to a block, and one block more. */
static bool ends_in_slack(const tk_region *region, const tk_view *view, size_t end) {
    size_t offset = tk_offset_in(region->data, view);
    size_t allocated = tk_round_up(region->size, TK_BLOCK_BYTES) + TK_BLOCK_BYTES;
    return offset + view->size >= region->size && offset <= allocated && end <= allocated - offset;
}

static bool check_past_end(tk_core *core, const tk_view *view, const char *operand, size_t end) {
    if (view->space == TK_SPACE_NONE)
        return tk_call_fault(core, TK_FINDING(OUT_OF_BOUNDS),
                             "start a view of a packed dtype on a whole byte",
                             "%s is not a view of any memory", operand);
    const tk_region *region = tk_region_of(core, view);
    place where = place_of(core, view);
    size_t last = tk_element_at(view->dtype, where.offset + TK_MIN(end, SIZE_MAX / 16) - 1);
    if (core->checked && region && ends_in_slack(region, view, end)) {
        tk_call_warn(core, TK_FINDING(TENSOR_SLACK), "DataCopyPad stops at the tensor's end",
                     "%s reaches element %zu of %s, which has %zu; only the device's slack makes that safe",
                     operand, last, where.name, tk_element_at(view->dtype, region->size));
        return true;
    }
    return tk_call_fault(
        core, TK_FINDING(OUT_OF_BOUNDS), "check the offset and the count, above all for the last tile",
        "%s reaches element %zu of %s, but the view has %zu elements from element %zu", operand, last,
        where.name, tk_view_count(*view), tk_element_at(view->dtype, where.offset));
}

/* ---- Checked mode ---- */

static bool report_unwritten(tk_core *core, const tk_view *view, const char *operand, size_t offset,
                             tk_access access) {
    const char *remedy =
        "write it first, or leave it out of the count; padding is garbage unless it is filled";
    if (access == TK_ACCESS_COMBINE)
        remedy = "an atomic copy does not clear its target: write that first and SyncAll";
    else if (view->space != TK_SPACE_LOCAL)
        remedy = "write it first, with SyncAll between if another block does";
    place where = place_of(core, view);
    return tk_call_fault(core, TK_FINDING(UNWRITTEN_READ), remedy,
                         "%s reads element %zu of %s, which nothing wrote", operand,
                         tk_element_at(view->dtype, where.offset + offset), where.name);
}

/* A copy may carry garbage along, as the rest of a block; but not garbage alone. */
static bool check_source(tk_core *core, const tk_view *view, const char *operand, tk_span span) {
    tk_marks marks = tk_marks_of(core, view);
    for (size_t row = 0, start = span.offset; row < span.rows; row++, start += span.stride) {
        size_t end = start + tk_bytes_present(view, start, span.length);
        if (end == start || tk_marks_find(marks, start, end, true) < end)
            return true;
    }
    return report_unwritten(core, view, operand, span.offset, TK_ACCESS_COPY_FROM);
}

static bool check_marks(tk_core *core, const tk_view *view, const char *operand, tk_span span,
                        tk_access access) {
    if (access == TK_ACCESS_COPY_FROM)
        return check_source(core, view, operand, span);
    if (access == TK_ACCESS_COPY_TO)
        return true;
    tk_marks marks = tk_marks_of(core, view);
    for (size_t row = 0, start = span.offset; row < span.rows; row++, start += span.stride) {
        size_t end = start + tk_bytes_present(view, start, span.length);
        if (access == TK_ACCESS_WRITE || access == TK_ACCESS_CLOBBER) {
            tk_marks_set(marks, start, end, access == TK_ACCESS_WRITE);
            continue;
        }
        size_t garbage = tk_marks_find(marks, start, end, false);
        if (garbage < end)
            return report_unwritten(core, view, operand, garbage, access);
    }
    return true;
}

static bool check_races(tk_core *core, const tk_view *view, tk_span span, tk_access access) {
    for (size_t row = 0, start = span.offset; row < span.rows; row++, start += span.stride) {
        size_t length = tk_bytes_present(view, start, span.length);
        if (length > 0 && !tk_races_touch(core, view, start, length, access))
            return false;
    }
    return true;
}

static bool check_global(tk_core *core, const tk_view *view, const char *operand, tk_span span,
                         tk_access access) {
    if (core->pipe == TK_PIPE_V)
        return tk_call_fault(core, TK_FINDING(GLOBAL_OPERAND), "copy it through the unified buffer",
                             "%s is in global memory, which the vector unit cannot reach", operand);
    if (!tk_shadow_of(core, view))
        return true;
    if (!check_races(core, view, span, access))
        return false;
    /* Past the view, the host's addresses may be another tensor's. */
    tk_span present = span;
    if (tk_span_end(span) > view->size) {
        present.length = tk_bytes_present(view, span.offset, span.length);
        present.rows = 1;
    }
    return (present.length == 0 || tk_pipes_access(core, view, operand, present, access)) &&
           check_marks(core, view, operand, span, access);
}

static bool check_local(tk_core *core, const tk_view *view, const char *operand, tk_span span,
                        tk_access access) {
    return tk_local_check_held(core, view, operand) && tk_pipes_access(core, view, operand, span, access) &&
           check_marks(core, view, operand, span, access);
}

bool tk_call_access_slowly(tk_core *core, const tk_view *view, const char *operand, const tk_span *span,
                           tk_access access) {
    size_t end = tk_span_end(*span);
    if (core->status != TK_OK || end == 0)
        return core->status == TK_OK;
    if (tk_access_writes(access) && view->space == TK_SPACE_INPUT)
        return tk_call_fault(core, TK_FINDING(INPUT_WRITTEN), "write to an output, the workspace or a buffer",
                             "%s lies in an input, which is read-only", operand);
    if (end > view->size && !check_past_end(core, view, operand, end))
        return false;
    if (core->grid->tracer)
        tk_tracer_count(core->grid->tracer, span->rows * span->length, tk_access_writes(access));
    if (!core->checked)
        return true;
    return view->space == TK_SPACE_LOCAL
               ? check_local(core, view, operand, tk_span_simplified(*span), access)
               : check_global(core, view, operand, tk_span_simplified(*span), access);
}

bool tk_call_aligned(tk_core *core, const tk_view *view, const char *operand, size_t alignment) {
    size_t excess = (uintptr_t)view->data % alignment;
    if (!core->checked || view->space != TK_SPACE_LOCAL || excess == 0)
        return true;
    char remedy[96];
    snprintf(remedy, sizeof remedy, "make its offset a multiple of %zu elements",
             tk_element_at(view->dtype, alignment));
    return tk_call_fault(core, TK_FINDING(MISALIGNED), remedy,
                         "%s starts at element %zu of its buffer, %zu bytes past a multiple of %zu", operand,
                         tk_element_at(view->dtype, place_of(core, view).offset), excess, alignment);
}
