#include "loops/move.h"

#include "loops/lanes.h"

static inline uint64_t word_at(const void *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

TK_INLINE tk_vu8 splat_element(const char *element, size_t size) {
    switch (size) {
    case 1: return tk_vu8_splat((uint8_t)word_at(element, 1));
    case 2: return (tk_vu8)tk_vu16_splat((uint16_t)word_at(element, 2));
    case 4: return (tk_vu8)tk_vu32_splat((uint32_t)word_at(element, 4));
    case 8: return (tk_vu8)tk_vu64_splat(word_at(element, 8));
    default:
        return (tk_vu8)tk_vu64_select((tk_vi64)((tk_vi32_iota() & 2) == 0),
                                      tk_vu64_splat(word_at(element, 8)),
                                      tk_vu64_splat(word_at(element + 8, 8)));
    }
}

static void fill(void *y, const void *elements, size_t size, size_t count, size_t copies) {
    for (size_t k = 0, run = size * copies; k < count; k++) {
        tk_vu8 pattern = splat_element((const char *)elements + k * size, size);
        for (size_t i = 0; i < run; i += TK_FILL_OVERRUN) {
            UNROLLED for (size_t at = 0; at < TK_FILL_OVERRUN; at += TK_VECTOR_BYTES) {
                u8_store(y, k * run + i + at, pattern, TK_VECTOR_BYTES);
            }
        }
    }
}

/* Only whole cache lines are streamed: one that is written in both ways is flushed in pieces. */
static void stream(void *y, const void *x, size_t count, uintptr_t upcoming) {
    size_t i = TK_MIN(count, -(uintptr_t)y % 64);
    if (i > 0)
        memcpy(y, x, i);
    for (; count - i >= 64; i += 64) {
        prefetch(upcoming + i);
        UNROLLED for (size_t k = 0; k < 64; k += TK_VECTOR_BYTES) {
            tk_vstream((char *)y + i + k, u8_load(x, i + k, TK_VECTOR_BYTES), TK_VECTOR_BYTES);
        }
    }
    if (i < count)
        memcpy((char *)y + i, (const char *)x + i, count - i);
}

static void end_stream(void) {
    tk_vstream_end();
}

const tk_move_table TK_VARIANT(tk_move_loops) = {.fill = fill, .stream = stream, .end_stream = end_stream};
