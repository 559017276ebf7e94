/* Only the common pairs of dtypes have a loop. The rest go by way of a dtype that loses nothing on the way,
 * so that only the last step rounds or saturates. */
#include "ops/convert.h"

#include <string.h>

#include "base/memory.h"

tk_dtype tk_part_dtype(tk_dtype dtype) {
    switch (dtype) {
    case TK_COMPLEX32: return TK_FLOAT16;
    case TK_COMPLEX64: return TK_FLOAT32;
    case TK_COMPLEX128: return TK_FLOAT64;
    default: return dtype;
    }
}

tk_dtype tk_wider_dtype(tk_dtype dtype) {
    switch (dtype) {
    case TK_FLOAT16:
    case TK_BFLOAT16:
    case TK_FLOAT32: return TK_FLOAT32;
    case TK_COMPLEX32: return TK_COMPLEX64;
    default: return TK_FLOAT64;
    }
}

/* The dtype between two that have no loop. At most one of them is complex. */
static tk_dtype stepping_stone(tk_dtype from, tk_dtype to) {
    if (tk_part_dtype(from) != from)
        return tk_part_dtype(from);
    if (tk_part_dtype(to) != to)
        return tk_part_dtype(to);
    /* An integer that float32 would round is far past float16's range. */
    if (tk_dtype_size(from) < 4 || to == TK_FLOAT16)
        return TK_FLOAT32;
    if (to == TK_BFLOAT16)
        return TK_FLOAT64;
    if (tk_dtype_size(to) < 4)
        return TK_INT32;
    return from == TK_FLOAT32 ? TK_FLOAT64 : TK_INT64;
}

static void convert_in_steps(char *y, tk_dtype to, const char *x, tk_dtype from, size_t count) {
    _Alignas(64) char between[TK_CHUNK_BYTES];
    tk_dtype stone = stepping_stone(from, to);
    size_t room = sizeof between / tk_dtype_size(stone);
    size_t to_size = tk_dtype_size(to), from_size = tk_dtype_size(from);
    for (size_t done = 0; done < count; done += room) {
        size_t length = TK_MIN(room, count - done);
        tk_cast_elements(between, stone, x + done * from_size, from, length);
        tk_cast_elements(y + done * to_size, to, between, stone, length);
    }
}

void tk_cast_elements(void *y, tk_dtype to, const void *x, tk_dtype from, size_t count) {
    tk_convert_fn *loop = TK_LOOPS(tk_convert_loops)->loops[from][to];
    if (loop)
        loop(y, x, count);
    else if (to == from)
        memmove(y, x, count * tk_dtype_size(to));
    else if (tk_part_dtype(from) != from && tk_part_dtype(to) != to)
        tk_cast_elements(y, tk_part_dtype(to), x, tk_part_dtype(from), 2 * count);
    else
        convert_in_steps(y, to, x, from, count);
}

void tk_writer_start(tk_writer *writer, tk_dtype computed, tk_dtype stored, size_t output_bytes) {
    writer->computed = computed;
    writer->stored = stored;
    writer->size = tk_dtype_size(stored);
    writer->streams = output_bytes >= TK_STREAM_BYTES;
}

void tk_writer_put(tk_writer *writer, void *y, size_t count, uintptr_t upcoming) {
    tk_scratch narrowed;
    const char *stored = writer->results.bytes;
    if (writer->computed != writer->stored) {
        tk_cast_elements(writer->streams ? narrowed.bytes : y, writer->stored, stored, writer->computed,
                         count);
        stored = narrowed.bytes;
    }
    if (writer->streams)
        TK_LOOPS(tk_convert_loops)->stream(y, stored, count * writer->size, upcoming);
}

void tk_writer_end(const tk_writer *writer) {
    if (writer->streams)
        TK_LOOPS(tk_convert_loops)->end_stream();
}
