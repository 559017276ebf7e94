/* Every access to memory that fails or is observed comes through here. */
#include "core/check/access.h"

#include <stdio.h>

#include "core/calls.h"
#include "core/check/cache.h"
#include "core/check/checker.h"
#include "core/check/garbage.h"
#include "core/check/pointers.h"
#include "core/check/races.h"
#include "core/check/spans.h"
#include "core/local.h"
#include "core/trace.h"

tk_place tk_place_of(const tk_core *core, const tk_view *view) {
    tk_place found = {.name = "its view"};
    const tk_region *region = tk_region_of(core, view);
    const tk_local_buffer *buffer = tk_buffer_of(core, view);
    if (region) {
        snprintf(found.name, sizeof found.name, "'%s'", region->name);
        found.offset = tk_offset_in(region->data, view);
    } else if (buffer) {
        found.offset = tk_offset_in(buffer->view.data, view);
        snprintf(found.name, sizeof found.name, "%s",
                 buffer->view.origin == TK_LOOSE_BUFFER ? "the unified buffer" : "its buffer");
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

/* A view of elements wider than its tensor's has fewer of them, which is then the likelier cause. */
static const char *blame_dtype(const tk_region *region, const tk_view *view, char *remedy, size_t size) {
    if (!region || region->role >= TK_REGION_WORKSPACE ||
        tk_dtype_bits(view->dtype) <= tk_dtype_bits(region->dtype))
        return NULL;
    snprintf(remedy, size,
             "'%s' is %s, and is viewed here as %s: give that dtype a path of its own, or count "
             "the wider elements",
             region->name, tk_dtype_name_or_unknown(region->dtype), tk_dtype_name(view->dtype));
    return remedy;
}

static bool check_past_end(tk_core *core, const tk_view *view, const char *operand, size_t end) {
    if (view->space == TK_SPACE_NONE)
        return tk_call_fault(
            core, TK_FINDING(OUT_OF_BOUNDS),
            core->as_device
                ? "give a LocalTensor a buffer, and a GlobalTensor an address in a tensor that is present"
                : "start a view of a packed dtype on a whole byte",
            "%s is not a view of any memory", operand);
    const tk_region *region = tk_region_of(core, view);
    tk_place where = tk_place_of(core, view);
    size_t last = tk_element_at(view->dtype, where.offset + TK_MIN(end, SIZE_MAX / 16) - 1);
    char text[256];
    const char *remedy = blame_dtype(region, view, text, sizeof text);
    if ((core->checked || (core->as_device && core->pipe != TK_PIPE_V)) && region &&
        ends_in_slack(region, view, end)) {
        if (!remedy)
            remedy = core->pipe != TK_PIPE_S && tk_has_padded_copy(core)
                         ? "DataCopyPad stops at the tensor's end"
                         : "move the access back to end with the tensor";
        tk_call_warn(core, TK_FINDING(TENSOR_SLACK), remedy,
                     "%s reaches element %zu of %s, which has %zu; only the device's slack makes that safe",
                     operand, last, where.name, tk_element_at(view->dtype, region->size));
        return true;
    }
    return tk_call_fault(core, TK_FINDING(OUT_OF_BOUNDS),
                         remedy ? remedy : "check the offset and the count, above all for the last tile",
                         "%s reaches element %zu of %s, but the view has %zu elements from element %zu",
                         operand, last, where.name, tk_view_count(*view),
                         tk_element_at(view->dtype, where.offset));
}

/* ---- Checked mode ---- */

static bool check_marks(tk_core *core, const tk_view *view, const char *operand, tk_span span,
                        tk_access access) {
    if (access == TK_ACCESS_COMBINE)
        return tk_garbage_refuse(core, view, operand, span,
                                 "an atomic copy does not clear its target: write that first and SyncAll");
    if (access == TK_ACCESS_SPREAD || (access == TK_ACCESS_READ && core->met_garbage))
        return true;
    tk_marks marks = tk_marks_of(core, view);
    for (size_t row = 0, start = span.offset; row < span.rows; row++, start += span.stride) {
        size_t end = start + tk_bytes_present(view, start, span.length);
        if (access == TK_ACCESS_READ)
            core->met_garbage |= tk_marks_find(marks, start, end, false) < end;
        else if (access == TK_ACCESS_WRITE)
            tk_marks_set(marks, start, end, true);
        else
            tk_stain_all(core, view, start, end - start, tk_stain_new(core, TK_GARBAGE_SCRATCH));
    }
    return core->status == TK_OK;
}

static bool check_other_blocks(tk_core *core, const tk_view *view, tk_span span, tk_access access) {
    for (size_t row = 0, start = span.offset; row < span.rows; row++, start += span.stride) {
        size_t length = tk_bytes_present(view, start, span.length);
        if (length > 0 && !(tk_races_touch(core, view, start, length, access) &&
                            tk_cache_touch(core, view, start, length, access)))
            return false;
    }
    return true;
}

static void notice_pointers(const tk_core *core, const tk_view *view, tk_span span) {
    const tk_shadow *shadow = tk_shadow_of(core, view);
    size_t start = tk_offset_in(shadow->region->data, view) + span.offset;
    for (size_t row = 0; row < span.rows; row++, start += span.stride)
        tk_pointers_notice(core->grid, shadow, start, start + span.length);
}

static bool check_global(tk_core *core, const tk_view *view, const char *operand, tk_span span,
                         tk_access access) {
    if (core->pipe == TK_PIPE_V)
        return tk_call_fault(core, TK_FINDING(GLOBAL_OPERAND), "copy it through the unified buffer",
                             "%s is in global memory, which the vector unit cannot reach", operand);
    if (!tk_shadow_of(core, view))
        return true;
    if (!check_other_blocks(core, view, span, access))
        return false;
    if (core->as_device && (access == TK_ACCESS_READ || access == TK_ACCESS_COMBINE))
        notice_pointers(core, view, span);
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
    if (access == TK_ACCESS_READ)
        tk_pointers_notice_local(core, view, span);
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
                         tk_element_at(view->dtype, tk_place_of(core, view).offset), excess, alignment);
}
