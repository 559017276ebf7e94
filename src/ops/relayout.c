#include "ops/relayout.h"

#include <string.h>

#include "ops/broadcast.h"

enum { FRACTAL_ROWS = 16 };

const tk_builtin_struct tk_relayout_struct = {
    "RelayoutData",
    TK_ITEMS(tk_field, TK_WORDS("extents", TK_RELAYOUT_RANK), TK_WORDS("strides", TK_RELAYOUT_RANK),
             TK_WORD("block_axis"), TK_WORD("lanes"), TK_WORD("rows"))};

/* ---- Planning ---- */

bool tk_format_is_nz(tk_format format) {
    return format == TK_FORMAT_FRACTAL_NZ ||
           (format >= TK_FORMAT_FRACTAL_NZ_C0_16 && format <= TK_FORMAT_FRACTAL_NZ_C0_8);
}

/* A format's axes, outermost first. The last is blocked if it also stands earlier, where it counts blocks. */
static const char *stored_axes(tk_format format) {
    switch (format) {
    case TK_FORMAT_NC1HWC0: return "NCHWC";
    case TK_FORMAT_NDC1HWC0: return "NDCHWC";
    case TK_FORMAT_FRACTAL_Z: return "CHWNC";
    default: return tk_format_is_nz(format) ? "BNMN" : tk_format_name(format);
    }
}

/* Names the plain tensor's axes. FRACTAL_NZ sees a batch of matrices, and ND only elements. */
static const char *plain_axes(tk_shape *shape, tk_format plain_format, tk_format format) {
    if (format == TK_FORMAT_ND) {
        *shape = (tk_shape){2, {1, (int64_t)tk_shape_count(shape)}};
        return "ND";
    }
    if (tk_format_is_nz(format)) {
        shape->rank -= 2;
        *shape = (tk_shape){
            3, {(int64_t)tk_shape_count(shape), shape->dims[shape->rank], shape->dims[shape->rank + 1]}};
        return "BMN";
    }
    if (plain_format != TK_FORMAT_ND)
        return tk_format_name(plain_format);
    return shape->rank == 4 ? "NCHW" : shape->rank == 5 ? "NCDHW" : stored_axes(format);
}

void tk_relayout_plan(tk_relayout_data *data, const tk_shape *plain, tk_format plain_format,
                      const tk_shape *stored, tk_format format) {
    tk_shape shape = *plain;
    const char *names = plain_axes(&shape, plain_format, format), *axes = stored_axes(format);
    size_t rank = strlen(axes);
    *data = (tk_relayout_data){.extents = {1, 1, 1, 1, 1, 1}};
    for (size_t axis = 0; axis < rank; axis++) {
        size_t at = (size_t)(strchr(names, axes[rank - 1 - axis]) - names);
        data->extents[axis] = (uint64_t)shape.dims[at];
        data->strides[axis] = 1;
        while (++at < shape.rank)
            data->strides[axis] *= (uint64_t)shape.dims[at];
        if (axes[rank - 1 - axis] == axes[rank - 1])
            data->block_axis = axis;
    }
    data->lanes = data->extents[0];
    data->rows = data->extents[1];
    if (data->block_axis != 0) {
        uint64_t c0 = data->extents[0] = (uint64_t)stored->dims[stored->rank - 1];
        data->extents[data->block_axis] = (data->lanes + c0 - 1) / c0;
        data->strides[data->block_axis] *= c0;
    }
    if (format == TK_FORMAT_FRACTAL_Z || tk_format_is_nz(format))
        data->extents[1] = tk_round_up(data->rows, FRACTAL_ROWS);
}

/* ---- Moving ---- */

/* Every `step`th element of a tensor, from `offset` on. */
typedef struct run {
    unsigned char *data;
    size_t offset, step;
} run;

static inline void move_elements(run to, run from, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++)
        memcpy(to.data + (to.offset + i * to.step) * size, from.data + (from.offset + i * from.step) * size,
               size);
}

static void move_nibbles(run to, run from, size_t count) {
    for (size_t i = 0; i < count; i++, to.offset += to.step, from.offset += from.step) {
        unsigned value = from.data[from.offset / 2] >> from.offset % 2 * 4 & 0xF;
        to.data[to.offset / 2] |= (unsigned char)(value << to.offset % 2 * 4);
    }
}

/* `size` is 0 for elements of four bits. */
static inline void move(run to, run from, size_t count, size_t size) {
    switch (size > 0 && to.step == 1 && from.step == 1 ? SIZE_MAX : size) {
    case SIZE_MAX: memmove(to.data + to.offset * size, from.data + from.offset * size, count * size); break;
    case 0: move_nibbles(to, from, count); break;
    case 1: move_elements(to, from, count, 1); break;
    case 2: move_elements(to, from, count, 2); break;
    case 4: move_elements(to, from, count, 4); break;
    case 8: move_elements(to, from, count, 8); break;
    default: move_elements(to, from, count, 16); break;
    }
}

/* The elements of the cursor's row that are not padding. */
static size_t row_length(const tk_relayout_data *data, const tk_broadcast_cursor *cursor) {
    uint64_t before = cursor->position[data->block_axis] * data->extents[0];
    bool is_padding = cursor->position[1] >= data->rows || before >= data->lanes;
    return is_padding ? 0 : TK_MIN(data->extents[0], data->lanes - before);
}

static tk_status relayout(tk_core *core, const tk_args *args, bool packs) {
    const tk_relayout_data *data = args->data;
    const tk_view *x = &args->inputs[0], *y = &args->outputs[0], *plain = packs ? x : y,
                  *stored = packs ? y : x;
    tk_dtype dtype = tk_builtin_dtype(args);
    size_t size = tk_dtype_size(dtype), width = data->extents[0], plain_count = tk_view_count(*plain);
    uint64_t count = 1;
    for (size_t axis = 0; axis < TK_RELAYOUT_RANK; axis++)
        count = tk_product(count, data->extents[axis]);
    if (x->dtype != dtype || y->dtype != dtype || count > tk_view_count(*stored) ||
        data->block_axis >= TK_RELAYOUT_RANK)
        return tk_builtin_misfit(core);
    if (count == 0)
        return TK_OK;
    if (size == 0)
        memset(y->data, 0, y->size);

    tk_range share = tk_block_share(core, count / width, 1);
    tk_broadcast_cursor cursor;
    tk_broadcast_seek(&cursor, TK_RELAYOUT_RANK, data->extents, data->strides, share.begin);
    for (size_t row = share.begin; row < share.end; row++) {
        size_t length = row_length(data, &cursor);
        run strided = {plain->data, cursor.offset, data->strides[0]}, dense = {stored->data, row * width, 1};
        if (length > 0) {
            if (strided.offset >= plain_count ||
                tk_product(length - 1, strided.step) >= plain_count - strided.offset)
                return tk_builtin_misfit(core);
            move(packs ? dense : strided, packs ? strided : dense, length, size);
        }
        if (packs && length < width)
            memset(dense.data + (dense.offset + length) * size, 0, (width - length) * size);
        tk_broadcast_next_row(&cursor, TK_RELAYOUT_RANK, data->extents, data->strides);
    }
    return TK_OK;
}

tk_status tk_relayout_pack(tk_core *core, const tk_args *args) {
    return relayout(core, args, true);
}

tk_status tk_relayout_unpack(tk_core *core, const tk_args *args) {
    return relayout(core, args, false);
}
