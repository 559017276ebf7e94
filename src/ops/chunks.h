/* The small buffers in which the built-ins' kernels convert their inputs and outputs. */
#ifndef TK_OPS_CHUNKS_H
#define TK_OPS_CHUNKS_H

#include "loops/convert.h"
#include "loops/move.h"
#include "loops/rows.h"

/* The dtype in which one with no loop of its own computes. */
tk_dtype tk_wider_dtype(tk_dtype dtype);

/* Several of these fit the first-level cache together. */
#define TK_CHUNK_BYTES 4096

typedef struct tk_chunk_space {
    _Alignas(64) char bytes[TK_CHUNK_BYTES + TK_FILL_OVERRUN];
} tk_chunk_space;

/* Converted elements, and which they are, so that another pass over the same ones costs nothing. */
typedef struct tk_chunk {
    tk_chunk_space scratch;
    const void *source; /* set this to NULL first */
    size_t count;
} tk_chunk;

/* `count` elements at `x` as `to`: those themselves if they are, or else the chunk's copy. */
static inline const void *tk_chunk_read(tk_chunk *chunk, tk_dtype to, const void *x, tk_dtype from,
                                        size_t count) {
    if (to == from)
        return x;
    if (chunk->source != x || chunk->count < count) {
        tk_cast_elements(chunk->scratch.bytes, to, x, from, count);
        chunk->source = x;
        chunk->count = count;
    }
    return chunk->scratch.bytes;
}

/* An output of this many bytes would only push its inputs out of the caches, so it is streamed past them.
 * That also spares reading each line before it is overwritten. */
#define TK_STREAM_BYTES (8 << 20)

/* Puts chunks of results into an output, which may have a narrower dtype and may be streamed. */
typedef struct tk_writer {
    tk_dtype computed, stored;
    size_t size; /* of a stored element */
    bool streams;
    tk_chunk_space results;
} tk_writer;

void tk_writer_start(tk_writer *writer, tk_dtype computed, tk_dtype stored, size_t output_bytes);

/* Where to compute the chunk that belongs at `y`. */
static inline void *tk_writer_space(tk_writer *writer, void *y) {
    return writer->streams || writer->computed != writer->stored ? writer->results.bytes : y;
}

/* `upcoming` is the address of the input that will be read next, or near it. */
void tk_writer_put(tk_writer *writer, void *y, size_t count, uintptr_t upcoming);
void tk_writer_end(const tk_writer *writer);

/* How many of `left` elements to write at `y`, given room for `room`, so that the next write starts a cache
 * line. */
static inline size_t tk_chunk_length(const void *y, size_t size, size_t room, size_t left) {
    return left <= room ? left : room - (((uintptr_t)y + room * size) % 64 >> __builtin_ctzll(size));
}

#endif
