/* The largest or smallest element, with its position.
 *
 * A row is read once, in groups of four vectors. Each lane keeps its best value and the first group that had
 * it, which costs little more than the value alone. Only the winning group is then searched. */
#include "loops/across.h"
#include "loops/rows.h"
#include "types/half.h"

enum { GROUP = 4 };

#define largest_beats(a, b) ((a) > (b))
#define smallest_beats(a, b) ((a) < (b))
#define NEVER(a, b) ((void)(b), (__typeof__(a)){0})

/* The first byte that is set in a group of masks, in which there is one. */
TK_INLINE size_t first_set_byte(const tk_vi32 masks[GROUP], size_t lane_size) {
    uint64_t words = 0;
    UNROLLED for (int k = 0; k < GROUP; k++) {
        words |= (uint64_t)tk_vmask_bits(lane_size < 4 ? masks[k] != 0 : masks[k]) << k * TK_LANES;
    }
    size_t word = (size_t)__builtin_ctzll(words);
    if (lane_size >= 4)
        return 4 * word;
    return 4 * word + (size_t)__builtin_ctz((uint32_t)masks[word / TK_LANES][word % TK_LANES]) / 8;
}

/* The last group of a row overlaps what came before, in place of running past the end. Groups are counted in
 * the unsigned type G. A row shorter than a vector, or with a NaN, is scanned element by element. */
#define OF_ROWS(T, side, pick, unordered, value_of, G)                                                       \
    static size_t scan_##side##_##T(const T##_element *x, size_t length) {                                   \
        size_t index = 0;                                                                                    \
        T##_lane best = value_of(x[0]);                                                                      \
        for (size_t i = 0; i < length; i++) {                                                                \
            T##_lane value = value_of(x[i]);                                                                 \
            if (isnan((double)value))                                                                        \
                return i;                                                                                    \
            index = side##_beats(value, best) ? i : index;                                                   \
            best = side##_beats(value, best) ? value : best;                                                 \
        }                                                                                                    \
        return index;                                                                                        \
    }                                                                                                        \
    TK_INLINE size_t find_##side##_##T(const T##_element *x, size_t length) {                                \
        const size_t n = T##_lanes, last = length - n;                                                       \
        T##_vector best = T##_load(x, 0, n), v[GROUP];                                                       \
        T##_mask nan = {0};                                                                                  \
        G##_vector group = {0}, found = {0};                                                                 \
        for (size_t i = 0; i < length; i += GROUP * n, group += 1) {                                         \
            if (__builtin_expect(length - i >= GROUP * n, 1)) {                                              \
                UNROLLED for (size_t k = 0; k < GROUP; k++) v[k] = T##_load(x + i, k * n, n);                \
            } else {                                                                                         \
                UNROLLED for (size_t k = 0; k < GROUP; k++) v[k] = T##_load(x, TK_MIN(i + k * n, last), n);  \
            }                                                                                                \
            nan |= (T##_mask)unordered(v[0], v[1]) | (T##_mask)unordered(v[2], v[3]);                        \
            T##_vector top = pick(pick(v[0], v[1]), pick(v[2], v[3]));                                       \
            found = G##_larger(found, (G##_vector)side##_beats(top, best) & group);                          \
            best = pick(top, best);                                                                          \
        }                                                                                                    \
        if (tk_vmask_bits((tk_vi32)nan) != 0)                                                                \
            return scan_##side##_##T(x, length);                                                             \
        T##_vector winner = best;                                                                            \
        FOLD(winner, pick)                                                                                   \
        found |= (G##_vector)(best != winner);                                                               \
        FOLD(found, G##_smaller)                                                                             \
        size_t start = (size_t)found[0] * GROUP * n;                                                         \
        tk_vi32 masks[GROUP];                                                                                \
        UNROLLED for (size_t k = 0; k < GROUP; k++) {                                                        \
            masks[k] = (tk_vi32)(T##_load(x, TK_MIN(start + k * n, last), n) == winner);                     \
        }                                                                                                    \
        size_t lane = first_set_byte(masks, sizeof(T##_lane)) / sizeof(T##_lane);                            \
        return TK_MIN(start + lane / n * n, last) + lane % n;                                                \
    }                                                                                                        \
    static void rows_##side##_##T(void *values, int32_t *indices, const void *x, size_t rows,                \
                                  size_t length) {                                                           \
        const T##_element *row = x;                                                                          \
        for (size_t k = 0; k < rows; k++, row += length) {                                                   \
            size_t index =                                                                                   \
                length < T##_lanes ? scan_##side##_##T(row, length) : find_##side##_##T(row, length);        \
            ((T##_element *)values)[k] = row[index];                                                         \
            indices[k] = (int32_t)index;                                                                     \
        }                                                                                                    \
    }

/* A NaN takes a column from any number, and nothing takes it from a NaN. */
#define OF_COLUMNS(T, side, wide, load, index)                                                               \
    static void columns_##side##_##T(void *values, void *indices, const void *x, size_t stride,              \
                                     size_t first, size_t rows, size_t length) {                             \
        TK_EACH_VECTOR(i, n, length, wide##_lanes, {                                                         \
            const T##_element *column = (const T##_element *)x + i;                                          \
            wide##_vector best = first == 0 ? load(column, n) : wide##_load(values, i, n);                   \
            index##_vector at = first == 0 ? (index##_vector){0} : index##_load(indices, i, n);              \
            index##_vector number = tk_v##index##_splat((index##_lane)first);                                \
            for (size_t row = 0; row < rows; row++, number += 1) {                                           \
                wide##_vector v = load(column + row * stride, n);                                            \
                wide##_mask takes = (wide##_mask)(side##_beats(v, best) | (IS_NAN(v) & ~IS_NAN(best)));      \
                best = TK_VSELECT(takes, v, best);                                                           \
                at = TK_VSELECT(takes, number, at);                                                          \
            }                                                                                                \
            wide##_store(values, i, best, n);                                                                \
            index##_store(indices, i, at, n);                                                                \
        });                                                                                                  \
    }

#define IS_NAN(v) ((v) != +(v))

#define INTEGERS(T, group, wide, load, index)                                                                \
    OF_ROWS(T, largest, T##_larger, NEVER, +, group)                                                         \
    OF_ROWS(T, smallest, T##_smaller, NEVER, +, group)                                                       \
    OF_COLUMNS(T, largest, wide, load, index) OF_COLUMNS(T, smallest, wide, load, index)

#define FLOATS(T, value_of, wide, load, index)                                                               \
    OF_ROWS(T, largest, tk_v##wide##_larger, tk_v##wide##_unordered, value_of, u32)                          \
    OF_ROWS(T, smallest, tk_v##wide##_smaller, tk_v##wide##_unordered, value_of, u32)                        \
    OF_COLUMNS(T, largest, wide, load, index) OF_COLUMNS(T, smallest, wide, load, index)

INTEGERS(i8, u8, i32, tk_vi32_load_i8, u32)
INTEGERS(u8, u8, i32, tk_vi32_load_u8, u32)
INTEGERS(i16, u16, i32, tk_vi32_load_i16, u32)
INTEGERS(u16, u16, i32, tk_vi32_load_u16, u32)
INTEGERS(i32, u32, i32, tk_vi32_load, u32)
INTEGERS(u32, u32, u32, tk_vu32_load, u32)
INTEGERS(i64, u32, i64, tk_vi64_load, u64)
INTEGERS(u64, u32, u64, tk_vu64_load, u64)
FLOATS(f16, tk_float16_to_float, f32, tk_vf32_load_f16, u32)
FLOATS(bf16, tk_bfloat16_to_float, f32, tk_vf32_load_bf16, u32)
FLOATS(f32, +, f32, tk_vf32_load, u32)
FLOATS(f64, +, f64, tk_vf64_load, u64)

#define SIDE(side, T, wide)                                                                                  \
    { rows_##side##_##T, columns_##side##_##T, wide }
#define ENTRY(T, wide)                                                                                       \
    { [TK_LARGEST] = SIDE(largest, T, wide), [TK_SMALLEST] = SIDE(smallest, T, wide) }

const tk_extreme_table TK_VARIANT(tk_extreme_loops) = {{
    [TK_INT8] = ENTRY(i8, TK_INT32),
    [TK_UINT8] = ENTRY(u8, TK_INT32),
    [TK_INT16] = ENTRY(i16, TK_INT32),
    [TK_UINT16] = ENTRY(u16, TK_INT32),
    [TK_INT32] = ENTRY(i32, TK_INT32),
    [TK_UINT32] = ENTRY(u32, TK_UINT32),
    [TK_INT64] = ENTRY(i64, TK_INT64),
    [TK_UINT64] = ENTRY(u64, TK_UINT64),
    [TK_FLOAT16] = ENTRY(f16, TK_FLOAT32),
    [TK_BFLOAT16] = ENTRY(bf16, TK_FLOAT32),
    [TK_FLOAT32] = ENTRY(f32, TK_FLOAT32),
    [TK_FLOAT64] = ENTRY(f64, TK_FLOAT64),
}};
