/* The kernel of the element-wise operators.
 *
 * The output is made a chunk at a time. An input that already lies as the loop wants it is read in place. Any
 * other is laid out in a chunk of its own: repeated where it is broadcast, then promoted, then widened if the
 * loop computes in a wider dtype. */
#include <string.h>

#include "ops/chunks.h"
#include "ops/elementwise.h"

/* Shorter rows are gathered, many to a chunk, rather than given a call of the loop each. */
enum { SHORT_ROW = 64 };

typedef struct reader {
    const char *data;
    size_t size;
    tk_dtype stored, promoted, computed;
    bool converts;
    const uint64_t *strides; /* NULL if it is dense */
    bool same_rows;          /* every row of the output reads the same elements */
    tk_broadcast_cursor cursor;
    tk_chunk chunk;
} reader;

typedef struct job {
    const tk_map *map;
    const tk_move_table *moves;
    tk_loop *loop;
    tk_dtype result; /* what the loop gives */
    size_t room;     /* elements in a chunk */
    bool short_rows;
    size_t column; /* of the next element, in its row */
    reader readers[TK_BROADCAST_OPERANDS];
} job;

/* Promotion rounds, so it cannot be skipped on the way to a wider dtype. */
static void convert_input(const reader *in, void *to, const void *from, size_t count) {
    tk_chunk_space promoted;
    if (in->promoted == in->stored || in->promoted == in->computed) {
        tk_cast_elements(to, in->computed, from, in->stored, count);
    } else {
        tk_cast_elements(promoted.bytes, in->promoted, from, in->stored, count);
        tk_cast_elements(to, in->computed, promoted.bytes, in->promoted, count);
    }
}

/* `count` elements from `offset` on, or with a `step` of 0 that many copies of one. */
static inline const void *read_run(const job *work, reader *in, size_t offset, size_t step, size_t count) {
    const char *source = in->data + offset * in->size;
    tk_chunk *chunk = &in->chunk;
    if (step == 1 && !in->converts)
        return source;
    if (chunk->source != source || chunk->count < count) {
        if (in->converts)
            convert_input(in, chunk->scratch.bytes, source, step == 1 ? count : 1);
        if (step == 0)
            work->moves->fill(chunk->scratch.bytes, in->converts ? chunk->scratch.bytes : source,
                              tk_number_size(in->computed), 1, count);
        chunk->source = source;
        chunk->count = count;
    }
    return chunk->scratch.bytes;
}

/* How many rows from the cursor's on repeat neighbouring elements, and fit in `count`. At least 1. */
static size_t neighbouring_rows(const tk_broadcast *plan, const reader *in, size_t count) {
    if (plan->rank < 2 || in->strides[1] != 1 || count < plan->extents[0])
        return 1;
    return TK_MIN(count / plan->extents[0], plan->extents[1] - in->cursor.position[1]);
}

/* Lays out `count` elements, from `column` of the cursor's row on, and moves the cursor past them. */
static void gather(const job *work, reader *in, size_t column, size_t count) {
    const tk_broadcast *plan = work->map->plan;
    tk_chunk_space raw;
    char *next = in->converts ? raw.bytes : in->chunk.scratch.bytes;
    for (size_t left = count; left > 0; column = 0) {
        size_t length = TK_MIN(left, plan->extents[0] - column);
        const char *row = in->data + in->cursor.offset * in->size;
        if (in->strides[0] == 1) {
            memcpy(next, row + column * in->size, length * in->size);
        } else {
            size_t rows = neighbouring_rows(plan, in, column == 0 ? left : 0);
            work->moves->fill(next, row, in->size, rows, length);
            in->cursor.position[1] += rows - 1;
            in->cursor.offset += rows - 1;
            next += (rows - 1) * length * in->size;
            left -= (rows - 1) * length;
        }
        if (column + length == plan->extents[0])
            tk_broadcast_next_row(&in->cursor, plan->rank, plan->extents, in->strides);
        next += length * in->size;
        left -= length;
    }
    if (in->converts)
        convert_input(in, in->chunk.scratch.bytes, raw.bytes, count);
}

static const void *read_short_rows(const job *work, reader *in, size_t count) {
    if (!in->same_rows) {
        gather(work, in, work->column, count);
        return in->chunk.scratch.bytes;
    }
    /* The chunk is kept: with one row more, it serves a start at any column. */
    if (!in->chunk.source || in->chunk.count < work->column + count) {
        in->chunk.source = in->data;
        in->chunk.count = work->map->plan->extents[0] + count;
        gather(work, in, 0, in->chunk.count);
    }
    return in->chunk.scratch.bytes + work->column * tk_number_size(in->computed);
}

static inline void run_loop(tk_loop *loop, const tk_map *map, void *y, const void *const *x, size_t count) {
    const void *const *values = x + map->has_condition;
    loop(&(tk_lanes){.dst = y, .a = values[0], .b = values[1], .choices = x[0], .count = count});
}

static inline void apply(const job *work, void *result, const void *const *x, size_t count) {
    if (work->loop)
        run_loop(work->loop, work->map, result, x, count);
    else
        tk_cast_elements(result, work->result, x[0], work->readers[0].computed, count);
}

/* For dense inputs, and for rows that are gathered. */
static void compute_chunk(job *work, char *result, size_t start, size_t count) {
    const void *x[TK_BROADCAST_OPERANDS] = {0};
    for (size_t k = 0; k < work->map->inputs; k++) {
        reader *in = &work->readers[k];
        x[k] = in->strides ? read_short_rows(work, in, count) : read_run(work, in, start, 1, count);
    }
    apply(work, result, x, count);
    if (work->short_rows)
        work->column = (work->column + count) % work->map->plan->extents[0];
}

static void compute_rows(job *work, char *result, size_t start, size_t count) {
    const tk_broadcast *plan = work->map->plan;
    size_t column = work->column, width = plan->extents[0], size = tk_number_size(work->result);
    for (size_t end = start + count, length; start < end; start += length, result += length * size) {
        length = TK_MIN(end - start, width - column);
        const void *x[TK_BROADCAST_OPERANDS] = {0};
        for (size_t k = 0; k < work->map->inputs; k++) {
            reader *in = &work->readers[k];
            size_t step = in->strides ? in->strides[0] : 1;
            x[k] = read_run(work, in, in->strides ? in->cursor.offset + column * step : start, step, length);
            if (in->strides && !in->same_rows && column + length == width)
                tk_broadcast_next_row(&in->cursor, plan->rank, plan->extents, in->strides);
        }
        apply(work, result, x, length);
        column = column + length == width ? 0 : column + length;
    }
    work->column = column;
}

/* Reading and streaming overlap only if they alternate often. */
static void run_chunks(job *work, const tk_view *output, tk_range share) {
    tk_writer writer;
    tk_writer_start(&writer, work->result, output->dtype, output->size);
    size_t room = writer.streams && !work->short_rows ? work->room / 2 : work->room;
    const reader *first = &work->readers[0];
    for (size_t start = share.begin, count; start < share.end; start += count) {
        char *y = (char *)output->data + start * writer.size;
        count = tk_chunk_length(y, writer.size, room, share.end - start);
        (work->map->plan && !work->short_rows ? compute_rows : compute_chunk)(
            work, tk_writer_space(&writer, y), start, count);
        tk_writer_put(&writer, y, count,
                      (uintptr_t)first->data + (first->strides ? 0 : start + count) * first->size);
    }
    tk_writer_end(&writer);
}

static void start_broadcast(job *work, size_t start) {
    const tk_broadcast *plan = work->map->plan;
    work->short_rows = plan->extents[0] < SHORT_ROW;
    work->room -= work->short_rows ? SHORT_ROW : 0;
    work->column = start % plan->extents[0];
    for (size_t k = 0; k < work->map->inputs; k++) {
        reader *in = &work->readers[k];
        if (tk_broadcast_is_dense(plan, k))
            continue;
        in->strides = plan->strides[k];
        in->same_rows = true;
        for (uint64_t axis = 1; axis < plan->rank; axis++)
            in->same_rows &= in->strides[axis] == 0;
        tk_broadcast_seek(&in->cursor, plan->rank, plan->extents, in->strides, start / plan->extents[0]);
    }
}

static tk_dtype wanted_dtype(const tk_map *map, size_t input, tk_dtype dtype) {
    return map->has_condition && input == 0 ? TK_BOOL : dtype;
}

/* Apart from its caller, which then needs no large stack frame for a tiny tensor. */
__attribute__((noinline)) static void run_general(const tk_args *args, const tk_map *map, tk_range share) {
    tk_dtype promoted = tk_builtin_dtype(args), output = args->outputs[0].dtype;
    tk_isa isa = tk_cpu_isa();
    bool widens = map->kind != TK_LOOP_NONE && !tk_loop_for(isa, map->kind, promoted);
    tk_dtype computed = widens ? tk_wider_dtype(promoted) : promoted;
    job work;
    work.map = map;
    work.moves = TK_LOOPS(tk_move_loops);
    work.loop = tk_loop_for(isa, map->kind, computed);
    work.result = !work.loop ? output : map->gives_bool ? TK_BOOL : computed;
    work.short_rows = false;
    work.column = 0;
    size_t widest = TK_MAX(tk_number_size(computed), tk_number_size(output));
    for (size_t k = 0; k < map->inputs; k++) {
        reader *in = &work.readers[k];
        in->data = args->inputs[k].data;
        in->stored = args->inputs[k].dtype;
        in->size = tk_number_size(in->stored);
        in->promoted = wanted_dtype(map, k, promoted);
        in->computed = wanted_dtype(map, k, computed);
        in->converts = in->stored != in->promoted || in->stored != in->computed;
        in->strides = NULL;
        in->chunk.source = NULL;
        widest = TK_MAX(widest, in->size);
    }
    work.room = TK_CHUNK_BYTES / widest;
    if (map->plan)
        start_broadcast(&work, share.begin);
    run_chunks(&work, &args->outputs[0], share);
}

/* ---- Without chunks ---- */

/* Only the second of two inputs may be broadcast, in long rows. A comparison takes no scalar. */
static bool has_direct_rows(const tk_map *map) {
    const tk_broadcast *plan = map->plan;
    return map->inputs == 2 && plan->extents[0] >= SHORT_ROW && tk_broadcast_is_dense(plan, 0) &&
           (plan->strides[1][0] == 1 || !map->gives_bool);
}

/* Whether nothing has to be laid out, converted for a loop, or streamed. A comparison writes too little to
 * gain from streaming. */
static bool is_direct(const tk_args *args, const tk_map *map, tk_loop *loop) {
    tk_dtype dtype = tk_builtin_dtype(args);
    const tk_view *y = &args->outputs[0];
    bool direct = (!map->plan || has_direct_rows(map)) && (map->gives_bool || y->size < TK_STREAM_BYTES) &&
                  (map->kind == TK_LOOP_NONE || (loop && y->dtype == (map->gives_bool ? TK_BOOL : dtype)));
    for (size_t k = 0; k < map->inputs; k++)
        direct &= args->inputs[k].dtype == wanted_dtype(map, k, dtype);
    return direct;
}

static char *element_at(const tk_view *view, size_t index) {
    return (char *)view->data + index * tk_number_size(view->dtype);
}

static void run_dense(tk_loop *loop, const tk_args *args, const tk_map *map, tk_range share) {
    const void *x[TK_BROADCAST_OPERANDS] = {0};
    for (size_t k = 0; k < map->inputs; k++)
        x[k] = element_at(&args->inputs[k], share.begin);
    char *y = element_at(&args->outputs[0], share.begin);
    if (loop)
        run_loop(loop, map, y, x, share.end - share.begin);
    else
        tk_cast_elements(y, args->outputs[0].dtype, x[0], args->inputs[0].dtype, share.end - share.begin);
}

static void run_rows(tk_loop *loop, const tk_args *args, const tk_map *map, tk_range share) {
    const tk_broadcast *plan = map->plan;
    const tk_move_table *moves = TK_LOOPS(tk_move_loops);
    size_t width = plan->extents[0], column = share.begin % width;
    size_t size = tk_number_size(args->inputs[0].dtype), y_size = tk_number_size(args->outputs[0].dtype);
    _Alignas(64) char scalar[TK_SCALAR_BYTES + TK_FILL_OVERRUN];
    tk_lanes lanes = {.b_is_scalar = plan->strides[1][0] == 0};
    tk_broadcast_cursor cursor;
    tk_broadcast_seek(&cursor, plan->rank, plan->extents, plan->strides[1], share.begin / width);
    for (size_t start = share.begin; start < share.end; start += lanes.count, column = 0) {
        const char *row = (const char *)args->inputs[1].data + cursor.offset * size;
        if (lanes.b_is_scalar)
            moves->fill(scalar, row, size, 1, TK_SCALAR_BYTES >> __builtin_ctzll(size));
        lanes.dst = (char *)args->outputs[0].data + start * y_size;
        lanes.a = (const char *)args->inputs[0].data + start * size;
        lanes.b = lanes.b_is_scalar ? scalar : row + column * size;
        lanes.count = TK_MIN(share.end - start, width - column);
        loop(&lanes);
        tk_broadcast_next_row(&cursor, plan->rank, plan->extents, plan->strides[1]);
    }
}

/* A host's arrays often start 16 bytes into a cache line, where vectors would straddle two. */
static void run_direct(tk_loop *loop, const tk_args *args, const tk_map *map, tk_range share) {
    const tk_view *widest = map->gives_bool ? &args->inputs[0] : &args->outputs[0];
    if ((uintptr_t)widest->data % 64 != 0 && share.end - share.begin > TK_CHUNK_BYTES) {
        size_t head = -(uintptr_t)widest->data % 64 / tk_number_size(widest->dtype);
        (map->plan ? run_rows : run_dense)(loop, args, map, (tk_range){share.begin, share.begin + head});
        share.begin += head;
    }
    (map->plan ? run_rows : run_dense)(loop, args, map, share);
}

tk_status tk_run_map(tk_core *core, const tk_args *args, const tk_map *map) {
    uint64_t count = ((const tk_dense_data *)args->data)->count;
    bool fits = tk_view_holds_any(&args->outputs[0], TK_NUMBERS | TK_BOOLS, count);
    for (size_t k = 0; k < map->inputs; k++) {
        uint64_t reach = map->plan ? tk_broadcast_reach(map->plan, k, count) : count;
        fits &= tk_view_holds_any(&args->inputs[k], TK_NUMBERS | TK_BOOLS, reach);
    }
    if (!fits)
        return tk_builtin_misfit(core);
    tk_range share = tk_block_share(core, count, 64);
    tk_loop *loop = tk_loop_for(tk_cpu_isa(), map->kind, tk_builtin_dtype(args));
    if (share.begin == share.end)
        return TK_OK;
    if (is_direct(args, map, loop))
        run_direct(loop, args, map, share);
    else
        run_general(args, map, share);
    return TK_OK;
}
