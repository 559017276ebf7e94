/* The 950's copy along several axes (NDDMA), which can pad, transpose, broadcast and slice as it loads. */
#include "core/transfer.h"

#include <string.h>

#include "base/memory.h"
#include "core/calls.h"
#include "core/check/garbage.h"

enum { MOST_COUNT = (1 << 20) - 1, MOST_PADDING = 255 };

/* In place of an offset in `src`. */
#define FROM_PADDING SIZE_MAX

/* Its strides are in bytes. */
typedef struct nd_copy {
    tk_core *core;
    const tk_view *dst, *src;
    tk_copy_axis axes[TK_COPY_MAX_AXES];
    size_t axis_count, size;
    const char *filler; /* NULL to pad with the nearest element */
    bool careful;       /* `src` has garbage, or ends in its tensor's slack */
} nd_copy;

static size_t padded_count(const tk_copy_axis *axis) {
    return tk_saturating_add(tk_saturating_add(axis->left, axis->count), axis->right);
}

/* ---- Declaring the accesses ---- */

typedef struct step {
    size_t count, stride;
} step;

/* The steps of one side that lead anywhere, the shortest first. */
static size_t sort_steps(const nd_copy *copy, bool of_dst, step steps[TK_COPY_MAX_AXES]) {
    size_t count = 0;
    for (const tk_copy_axis *axis = copy->axes; axis < copy->axes + copy->axis_count; axis++) {
        step next =
            of_dst ? (step){padded_count(axis), axis->dst_stride} : (step){axis->count, axis->src_stride};
        if (next.count == 1 || next.stride == 0)
            continue;
        size_t at = count++;
        for (; at > 0 && steps[at - 1].stride > next.stride; at--)
            steps[at] = steps[at - 1];
        steps[at] = next;
    }
    return count;
}

static size_t reach_of(size_t length, const step *steps, size_t count) {
    for (size_t i = 0; i < count; i++)
        length = tk_span_end((tk_span){.length = length, .rows = steps[i].count, .stride = steps[i].stride});
    return length;
}

static bool declare_spans(tk_core *core, const tk_view *view, const char *operand, tk_access access,
                          tk_span span, const step *steps, size_t count) {
    if (count == 0)
        return tk_call_access(core, view, operand, span, access);
    for (size_t i = 0; i < steps[count - 1].count; i++, span.offset += steps[count - 1].stride)
        if (!declare_spans(core, view, operand, access, span, steps, count - 1))
            return false;
    return true;
}

static bool declare(nd_copy *copy, const tk_view *view, const char *operand, tk_access access) {
    step steps[TK_COPY_MAX_AXES];
    size_t count = sort_steps(copy, view == copy->dst, steps), used = 0;
    size_t reach = reach_of(copy->size, steps, count);
    copy->careful |= reach > view->size;
    if (!copy->core->observed || reach > tk_saturating_add(view->size, (size_t)2 * TK_BLOCK_BYTES))
        return tk_call_access(copy->core, view, operand, tk_span_of(reach), access);

    tk_span span = tk_span_of(copy->size);
    for (; used < count && steps[used].stride <= span.length; used++)
        span.length = reach_of(span.length, &steps[used], 1);
    if (used < count) {
        span.rows = steps[used].count;
        span.stride = steps[used++].stride;
    }
    return declare_spans(copy->core, view, operand, access, span, steps + used, count - used);
}

/* ---- Moving ---- */

static inline void move_each(char *to, size_t to_stride, const char *from, size_t from_stride, size_t count,
                             size_t size) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

static void move_carefully(const nd_copy *copy, size_t to, size_t from) {
    static const uint64_t slack;
    bool is_present = from != FROM_PADDING && from + copy->size <= copy->src->size;
    const void *element = is_present             ? (char *)copy->src->data + from
                          : from == FROM_PADDING ? copy->filler
                                                 : (const char *)&slack;
    memcpy((char *)copy->dst->data + to, element, copy->size);
    if (copy->core->met_garbage && is_present)
        tk_stains_copy(copy->core, copy->dst, to, copy->src, from, copy->size);
    else if (copy->core->met_garbage)
        tk_stains_store(copy->core, copy->dst, to, copy->size, NULL);
}

/* `count` elements along the first axis. */
static void move_run(const nd_copy *copy, size_t to, size_t from, size_t from_stride, size_t count) {
    size_t size = copy->size, to_stride = copy->axes[0].dst_stride;
    if (copy->careful) {
        for (size_t i = 0; i < count; i++)
            move_carefully(copy, to + i * to_stride, from + i * from_stride);
        return;
    }
    char *dst = (char *)copy->dst->data + to;
    const char *src = from == FROM_PADDING ? copy->filler : (char *)copy->src->data + from;
    if (to_stride == size && from_stride == size) {
        memcpy(dst, src, count * size);
        return;
    }
    switch (size) { /* a constant size makes each memcpy one instruction */
    case 1: move_each(dst, to_stride, src, from_stride, count, 1); break;
    case 2: move_each(dst, to_stride, src, from_stride, count, 2); break;
    case 4: move_each(dst, to_stride, src, from_stride, count, 4); break;
    default: move_each(dst, to_stride, src, from_stride, count, 8); break;
    }
}

static void move_axis(const nd_copy *copy, size_t index, size_t to, size_t from) {
    const tk_copy_axis *axis = &copy->axes[index];
    size_t stride = from == FROM_PADDING ? 0 : axis->src_stride;
    const struct {
        size_t count, from, stride;
    } parts[] = {{axis->left, copy->filler ? FROM_PADDING : from, 0},
                 {axis->count, from, stride},
                 {axis->right, copy->filler ? FROM_PADDING : from + (axis->count - 1) * stride, 0}};
    for (size_t part = 0; part < TK_COUNT_OF(parts); to += parts[part++].count * axis->dst_stride) {
        if (index == 0 && parts[part].count > 0)
            move_run(copy, to, parts[part].from, parts[part].stride, parts[part].count);
        for (size_t i = 0; index > 0 && i < parts[part].count; i++)
            move_axis(copy, index - 1, to + i * axis->dst_stride, parts[part].from + i * parts[part].stride);
    }
}

/* ---- The call ---- */

static bool check_sides(tk_core *core, const tk_view *dst, const tk_view *src, size_t axis_count) {
    size_t size = tk_dtype_size(dst->dtype);
    if (axis_count == 0 || axis_count > TK_COPY_MAX_AXES)
        return tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "merge axes, or loop over the outer ones",
                             "it has %zu axes, and takes 1 to %d", axis_count, TK_COPY_MAX_AXES);
    if (dst->space != TK_SPACE_LOCAL || src->space == TK_SPACE_LOCAL)
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "use DataCopyPad for the other directions",
                             "a copy along axes goes from global memory to the unified buffer");
    return (size > 0 && size <= sizeof(uint64_t)) ||
           tk_call_fault(core, TK_FINDING(UNSUPPORTED), "view both as another dtype",
                         "a copy along axes takes elements of 1 to 8 bytes, not %s",
                         tk_dtype_name(dst->dtype));
}

/* These bound the work, and so hold unchecked too. */
static bool check_axis(tk_core *core, const tk_copy_axis *axis) {
    return tk_copy_at_most(core, "an axis has", axis->count, MOST_COUNT, "elements") &&
           tk_copy_at_most(core, "left is", axis->left, MOST_PADDING, "elements") &&
           tk_copy_at_most(core, "right is", axis->right, MOST_PADDING, "elements") &&
           (padded_count(axis) <= 1 || axis->dst_stride > 0 ||
            tk_call_fault(core, TK_FINDING(OVERLAP), "give each element a place of its own",
                          "an axis of %zu elements has a dst_stride of 0", padded_count(axis)));
}

void tk_data_copy_nd(tk_core *core, tk_view dst, tk_view src, const tk_copy_axis *axes, size_t axis_count,
                     const tk_scalar *value) {
    uint64_t filler = 0;
    if (!tk_copy_begin(core, "DataCopy", &dst, &src) || !tk_call_needs_950(core, "a copy along axes") ||
        !check_sides(core, &dst, &src, axis_count) ||
        (value && !tk_copy_read_value(core, &dst, *value, &filler)))
        return;
    nd_copy copy = {core,
                    &dst,
                    &src,
                    .axis_count = axis_count,
                    .size = tk_dtype_size(dst.dtype),
                    .filler = value ? (const char *)&filler : NULL};
    for (size_t i = 0; i < axis_count; i++)
        if (axes[i].count == 0)
            return;
    for (size_t i = 0; i < axis_count; i++) {
        if (!check_axis(core, &axes[i]))
            return;
        copy.axes[i] = axes[i];
        copy.axes[i].src_stride = tk_bytes_of(axes[i].src_stride, tk_dtype_bits(dst.dtype));
        copy.axes[i].dst_stride = tk_bytes_of(axes[i].dst_stride, tk_dtype_bits(dst.dtype));
    }
    if (declare(&copy, &src, "src", TK_ACCESS_READ) && declare(&copy, &dst, "dst", tk_call_results(core))) {
        copy.careful |= core->met_garbage;
        move_axis(&copy, axis_count - 1, 0, 0);
    }
}
