/* Views: narrowing one, and reading or writing a single element of it. */
#include "core/call.h"

#include "base/memory.h"
#include "core/check/garbage.h"
#include "core/local.h"

/* A view may start past its parent's end, where the slack of a tensor lies. This keeps its address sane. */
#define FARTHEST_OFFSET ((SIZE_MAX >> 12) + 1)

size_t tk_view_count(tk_view view) {
    unsigned bits = tk_dtype_bits(view.dtype);
    return bits ? view.size * 8 / bits : 0;
}

tk_view tk_view_at(tk_view view, size_t offset) {
    unsigned bits = tk_dtype_bits(view.dtype);
    if (offset * bits % 8 != 0)
        return (tk_view){.dtype = view.dtype};
    size_t skipped = TK_MIN(tk_bytes_of(offset, bits), FARTHEST_OFFSET);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave its object. */
    view.data = (void *)((uintptr_t)view.data + skipped);
    view.size -= TK_MIN(skipped, view.size);
    return view;
}

tk_view tk_view_slice(tk_view view, size_t offset, size_t count) {
    view = tk_view_at(view, offset);
    size_t size = tk_bytes_of(count, tk_dtype_bits(view.dtype));
    view.size = TK_MIN(view.size, size);
    return view;
}

tk_view tk_view_as(tk_view view, tk_dtype dtype) {
    view.dtype = dtype;
    return view;
}

/* An input may be the same memory as an output, and an empty tensor may start where another does. */
static bool is_nearer(const tk_region *region, const tk_region *other) {
    if (!other || region->data != other->data)
        return !other || (uintptr_t)region->data > (uintptr_t)other->data;
    return region->size > other->size || (region->size == other->size && other->role == TK_REGION_INPUT);
}

tk_view tk_view_of_address(const tk_core *core, const void *address, tk_dtype dtype) {
    uintptr_t at = (uintptr_t)address;
    if (core->uses_local && at - (uintptr_t)core->local->bytes < core->platform->ub_capacity)
        return tk_view_as(tk_local_view_from(core, at - (uintptr_t)core->local->bytes), dtype);

    /* An address past a tensor's end is still that tensor's, for its slack and for the message. */
    const tk_region *regions = core->grid->regions, *nearest = NULL;
    for (size_t i = 0; i < core->grid->region_count; i++)
        if (regions[i].data && (uintptr_t)regions[i].data <= at && is_nearer(&regions[i], nearest))
            nearest = &regions[i];
    if (!nearest)
        return (tk_view){.dtype = dtype};
    tk_view whole = tk_region_view(nearest, (uint32_t)(nearest - regions));
    size_t skipped = TK_MIN(at - (uintptr_t)whole.data, whole.size);
    return (tk_view){(void *)address, whole.size - skipped, dtype, whole.space, whole.origin, 0};
}

/* An integer of which only some bits are garbage may be Compare's, whose reader looks at the others. */
static bool check_sound(tk_core *core, const tk_view *view, tk_span span) {
    enum { WIDEST = 16 };
    tk_stain stains[WIDEST];
    tk_stains_load(core, view, span.offset, span.length, stains);
    bool partly = false;
    for (size_t i = 0; i < span.length; i++)
        partly |= stains[i].bits != UINT8_MAX;
    tk_dtype_kind kind = tk_dtype_kind_of(view->dtype);
    if (partly && (kind == TK_KIND_SIGNED || kind == TK_KIND_UNSIGNED))
        return tk_garbage_warn(core, "the element", tk_stain_of_any(stains, span.length),
                               "use only the bits that were computed");
    return tk_garbage_refuse(core, view, "the element", span,
                             view->space == TK_SPACE_LOCAL
                                 ? "give those bytes values first, or leave them out of the count or the mask"
                                 : "write it first, with SyncAll between if another block does");
}

/* False also for an element in a tensor's slack, which checked mode allows but the host does not have. */
static bool reach_element(tk_core *core, const tk_view *view, size_t index, tk_access access) {
    unsigned bits = tk_dtype_bits(view->dtype);
    if (bits == 0)
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "view it as a dtype of fixed size",
                             "the view's dtype has no fixed size");
    size_t first = TK_MIN(index, FARTHEST_OFFSET) * bits;
    tk_span span = {.offset = first / 8, .length = tk_bytes_of(first % 8 + bits, 1), .rows = 1};
    return tk_call_access(core, view, "the element", span, access) && tk_span_end(span) <= view->size &&
           (!core->met_garbage || check_sound(core, view, span));
}

tk_scalar tk_get_value(tk_core *core, tk_view view, size_t index) {
    if (tk_call_begin(core, "GetValue", TK_PIPE_S) && reach_element(core, &view, index, TK_ACCESS_READ))
        return tk_scalar_load(view.dtype, view.data, index);
    return tk_scalar_signed(0);
}

void tk_set_value(tk_core *core, tk_view view, size_t index, tk_scalar value) {
    if (tk_call_begin(core, "SetValue", TK_PIPE_S) && reach_element(core, &view, index, TK_ACCESS_WRITE) &&
        tk_scalar_store(view.dtype, view.data, index, value, &core->error) != TK_OK)
        tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "store a value that the dtype can hold", "%s",
                      core->error.message);
}
