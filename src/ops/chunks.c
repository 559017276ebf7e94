#include "ops/chunks.h"

tk_dtype tk_wider_dtype(tk_dtype dtype) {
    switch (dtype) {
    case TK_FLOAT16:
    case TK_BFLOAT16:
    case TK_FLOAT32: return TK_FLOAT32;
    case TK_COMPLEX32: return TK_COMPLEX64;
    default: return TK_FLOAT64;
    }
}

void tk_writer_start(tk_writer *writer, tk_dtype computed, tk_dtype stored, size_t output_bytes) {
    writer->computed = computed;
    writer->stored = stored;
    writer->size = tk_dtype_size(stored);
    writer->streams = output_bytes >= TK_STREAM_BYTES;
}

void tk_writer_put(tk_writer *writer, void *y, size_t count, uintptr_t upcoming) {
    tk_chunk_space narrowed;
    const char *stored = writer->results.bytes;
    if (writer->computed != writer->stored) {
        tk_cast_elements(writer->streams ? narrowed.bytes : y, writer->stored, stored, writer->computed,
                         count);
        stored = narrowed.bytes;
    }
    if (writer->streams)
        TK_LOOPS(tk_move_loops)->stream(y, stored, count * writer->size, upcoming);
}

void tk_writer_end(const tk_writer *writer) {
    if (writer->streams)
        TK_LOOPS(tk_move_loops)->end_stream();
}
