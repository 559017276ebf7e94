/* AddN: one pass over all the inputs, with the running sums in registers or in a chunk. */
#include <string.h>

#include <tilekey/tensor_list.h>

#include "ops/chunks.h"
#include "ops/elementwise.h"
#include "ops/pairwise.h"

static tk_status check_inputs(tk_tiling *tiling, tk_error *error) {
    const tk_tensor_info *first = tk_tiling_input(tiling, 0, 0);
    for (size_t k = 1; k < tk_tiling_input_count(tiling, 0); k++) {
        const tk_tensor_info *x = tk_tiling_input(tiling, 0, k);
        char found[TK_TENSOR_INFO_TEXT_SIZE], wanted[TK_TENSOR_INFO_TEXT_SIZE];
        if (x->dtype != first->dtype || x->format != first->format ||
            !tk_shape_equal(&x->shape, &first->shape))
            return TK_FAIL(error, TK_MISMATCH, "x[%zu] is %s, but must be %s like x[0]", k,
                           tk_tensor_info_text(x, found), tk_tensor_info_text(first, wanted));
    }
    return TK_OK;
}

static tk_status tile(tk_tiling *tiling, tk_error *error) {
    return tk_tile_dense(tiling, 0, error);
}

typedef struct list_sum {
    tk_row_sum sum;
    void (*add_rows)(void *y, const void *const *x, size_t rows, size_t length);
    tk_list_desc list;
    size_t offset; /* in bytes, into each input */
} list_sum;

static void add_inputs(tk_row_sum *sum, void *out, size_t first, size_t count) {
    const list_sum *inputs = (const list_sum *)sum;
    const void *x[TK_LEAF_ROWS];
    for (size_t k = 0; k < count; k++)
        x[k] = (const char *)tk_list_desc_data(&inputs->list, first + k) + inputs->offset;
    inputs->add_rows(out, x, count, sum->width);
}

static void add_in_chunks(list_sum *inputs, const tk_view *output, tk_dtype part, tk_range share) {
    tk_writer writer;
    tk_writer_start(&writer, inputs->sum.accumulator, part, output->size);
    size_t room = tk_row_sum_room(inputs->list.count, inputs->sum.accumulator);
    for (size_t start = share.begin; start < share.end; start += inputs->sum.width) {
        inputs->offset = start * writer.size;
        char *y = (char *)output->data + inputs->offset;
        inputs->sum.width = tk_chunk_length(y, writer.size, room, share.end - start);
        /* Not in y itself, which may be an input that has yet to be added. */
        tk_row_sum_run(&inputs->sum, writer.results.bytes, inputs->list.count);
        if (tk_writer_space(&writer, y) == y)
            memcpy(y, writer.results.bytes, inputs->sum.width * writer.size);
        tk_writer_put(&writer, y, inputs->sum.width, (uintptr_t)writer.results.bytes);
    }
    tk_writer_end(&writer);
}

static tk_status run(tk_core *core, const tk_args *args) {
    tk_dtype dtype = tk_builtin_dtype(args), part = tk_part_dtype(dtype);
    uint64_t count = ((const tk_dense_data *)args->data)->count;
    const tk_view *y = &args->outputs[0];
    const tk_sum_loop *loop = &TK_LOOPS(tk_sum_loops)->loops[part];
    list_sum inputs = {.add_rows = loop->add_rows};
    bool fits = tk_list_desc_read(args->inputs[0].data, args->inputs[0].size, &inputs.list, NULL) == TK_OK;
    for (size_t k = 0; fits && k < inputs.list.count; k++) {
        tk_view x = tk_args_member(args, 0, k);
        fits = tk_view_holds(&x, dtype, count);
    }
    if (!fits || inputs.list.count == 0 || !tk_view_holds(y, dtype, count))
        return tk_builtin_misfit(core);

    tk_range share = tk_block_share(core, part == dtype ? count : 2 * count, 64);
    inputs.sum = (tk_row_sum){add_inputs, loop->accumulator, share.end - share.begin};
    inputs.offset = share.begin * tk_dtype_size(part);
    if (inputs.list.count > TK_LEAF_ROWS || part != loop->accumulator) {
        add_in_chunks(&inputs, y, part, share);
        return TK_OK;
    }
    if (y->size >= TK_STREAM_BYTES && (uintptr_t)y->data % tk_dtype_size(part) == 0)
        inputs.add_rows = loop->stream_rows;
    add_inputs(&inputs.sum, (char *)y->data + inputs.offset, 0, inputs.list.count);
    return TK_OK;
}

static const tk_builtin members[] = {{
    .desc = {.name = "AddN",
             .summary = "The sum of any number of tensors of one dtype and shape",
             .inputs = TK_ITEMS(tk_operand, {.name = "x", .presence = TK_DYNAMIC, .dtype_set = TK_NUMBERS}),
             .outputs = TK_ITEMS(tk_operand, {.name = "y", .like = "x"}),
             .infer = check_inputs,
             .tiling = tile},
    .dtypes = TK_NUMBERS,
    .modes = TK_ITEMS(tk_builtin_mode, {.name = "DENSE", .data = &tk_dense_struct, .run = run}),
}};

const tk_builtin_family tk_add_n_family = {TK_ALL(members)};
