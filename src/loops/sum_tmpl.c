/* Sums along rows and across them. Floats of 16 bits add as float32, and integers wrap in their own width. */
#include "loops/across.h"
#include "loops/rows.h"

/* A row is halved until no lane would add more than this many elements in sequence. */
enum { RUN = 32 };

#define SUM_ROWS(T, total_type)                                                                              \
    TK_INLINE total_type sum_leaf_##T(const T##_element *x, size_t count) {                                  \
        SUM_TERMS(T, total, i, n, count, T##_load(x, i, n));                                                 \
        return total;                                                                                        \
    }                                                                                                        \
    static total_type sum_row_##T(const T##_element *x, size_t count) {                                      \
        const size_t leaf = RUN * SUM_VECTORS * T##_lanes;                                                   \
        if (count <= leaf)                                                                                   \
            return sum_leaf_##T(x, count);                                                                   \
        size_t half = tk_round_up(count / 2, leaf);                                                          \
        total_type left = sum_row_##T(x, half);                                                              \
        return left + sum_row_##T(x + half, count - half);                                                   \
    }                                                                                                        \
    static void sum_rows_##T(void *totals, const void *x, size_t rows, size_t length) {                      \
        for (size_t k = 0; k < rows; k++) {                                                                  \
            const T##_element *row = (const T##_element *)x + k * length;                                    \
            bool is_leaf = length <= RUN * SUM_VECTORS * T##_lanes;                                          \
            ((total_type *)totals)[k] = is_leaf ? sum_leaf_##T(row, length) : sum_row_##T(row, length);      \
        }                                                                                                    \
    }

/* Four vectors at a time, so that each row's pointer is fetched once for all four. */
#define ADD_ROWS(T, wide)                                                                                    \
    TK_INLINE void sum_vectors_##T(T##_vector *sums, const void *const *x, size_t rows, size_t i, size_t n,  \
                                   size_t vectors) {                                                         \
        UNROLLED for (size_t k = 0; k < vectors; k++) sums[k] = T##_load(x[0], i + k * n, n);                \
        for (size_t row = 1; row < rows; row++) {                                                            \
            UNROLLED for (size_t k = 0; k < vectors; k++) sums[k] += T##_load(x[row], i + k * n, n);         \
        }                                                                                                    \
    }                                                                                                        \
    TK_INLINE void add_vectors_##T(void *y, const void *const *x, size_t rows, size_t i, size_t n,           \
                                   size_t vectors) {                                                         \
        T##_vector sums[4];                                                                                  \
        sum_vectors_##T(sums, x, rows, i, n, vectors);                                                       \
        UNROLLED for (size_t k = 0; k < vectors; k++) wide##_store(y, i + k * n, sums[k], n);                \
    }                                                                                                        \
    static void add_rows_##T(void *y, const void *const *x, size_t rows, size_t length) {                    \
        size_t done = 0;                                                                                     \
        for (; length - done >= 4 * T##_lanes; done += 4 * T##_lanes)                                        \
            add_vectors_##T(y, x, rows, done, T##_lanes, 4);                                                 \
        TK_EACH_VECTOR(i, n, length - done, T##_lanes, add_vectors_##T(y, x, rows, done + i, n, 1));         \
    }

/* A cache line at a time, so that reading and streaming overlap; through a chunk they would take turns. */
enum { LINE = 64, PREFETCH_BYTES = 512 };

#define STREAM_ROWS(T)                                                                                       \
    static void stream_rows_##T(void *y, const void *const *x, size_t rows, size_t length) {                 \
        enum { SIZE = sizeof(T##_element), VECTORS = LINE / TK_VECTOR_BYTES };                               \
        size_t done = TK_MIN(length, -(uintptr_t)y % LINE / SIZE);                                           \
        add_rows_##T(y, x, rows, done);                                                                      \
        for (; length - done >= LINE / SIZE; done += LINE / SIZE) {                                          \
            T##_vector sums[VECTORS];                                                                        \
            for (size_t row = 0; row < rows; row++)                                                          \
                prefetch((uintptr_t)x[row] + done * SIZE + PREFETCH_BYTES);                                  \
            sum_vectors_##T(sums, x, rows, done, T##_lanes, VECTORS);                                        \
            UNROLLED for (size_t k = 0; k < VECTORS; k++)                                                    \
                tk_vstream((T##_element *)y + done + k * T##_lanes, (tk_vu8)sums[k], TK_VECTOR_BYTES);       \
        }                                                                                                    \
        TK_EACH_VECTOR(i, n, length - done, T##_lanes, add_vectors_##T(y, x, rows, done + i, n, 1));         \
        tk_vstream_end();                                                                                    \
    }

#define INTEGERS(T) SUM_ROWS(T, T##_element) ADD_ROWS(T, T) STREAM_ROWS(T)
#define FLOATS(T, wide) SUM_ROWS(T, double) ADD_ROWS(T, wide)

INTEGERS(u8)
INTEGERS(u16)
INTEGERS(u32)
INTEGERS(u64)
FLOATS(f16, f32)
FLOATS(bf16, f32)
FLOATS(f32, f32)
FLOATS(f64, f64)
STREAM_ROWS(f32)
STREAM_ROWS(f64)

#define INTEGER(dtype, T) [dtype] = {sum_rows_##T, dtype, add_rows_##T, dtype, stream_rows_##T}
#define FLOAT(dtype, T) [dtype] = {sum_rows_##T, TK_FLOAT64, add_rows_##T, dtype, stream_rows_##T}
#define HALF(dtype, T) [dtype] = {sum_rows_##T, TK_FLOAT64, add_rows_##T, TK_FLOAT32, NULL}

const tk_sum_table TK_VARIANT(tk_sum_loops) = {{
    INTEGER(TK_INT8, u8),
    INTEGER(TK_UINT8, u8),
    INTEGER(TK_INT16, u16),
    INTEGER(TK_UINT16, u16),
    INTEGER(TK_INT32, u32),
    INTEGER(TK_UINT32, u32),
    INTEGER(TK_INT64, u64),
    INTEGER(TK_UINT64, u64),
    HALF(TK_FLOAT16, f16),
    HALF(TK_BFLOAT16, bf16),
    FLOAT(TK_FLOAT32, f32),
    FLOAT(TK_FLOAT64, f64),
}};
