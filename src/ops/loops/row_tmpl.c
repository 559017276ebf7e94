/* The passes that Softmax and the norms make over a row. */
#include "ops/loops/functions.h"

/* `v` with 0 past its first `n` lanes. */
#define FIRST_LANES(v, n)                                                                                    \
    ((n) * sizeof(v)[0] == sizeof(v) ? (v)                                                                   \
                                     : (__typeof__(v))((tk_vi32)(v)&tk_vmask_first((n) * sizeof(v)[0] / 4)))

#define ROW_LOOPS(T, vector, exponential)                                                                    \
    static double largest_##T(const void *x, size_t count) {                                                 \
        const T##_element *row = x;                                                                          \
        vector tops[4], top = vector##_splat(row[0]);                                                        \
        UNROLLED for (int k = 0; k < 4; k++) tops[k] = top;                                                  \
        for (; count >= 4 * T##_lanes; count -= 4 * T##_lanes, row += 4 * T##_lanes) {                       \
            UNROLLED for (int k = 0; k < 4; k++) {                                                           \
                tops[k] = vector##_larger(tops[k], T##_load(row, k * T##_lanes, T##_lanes));                 \
            }                                                                                                \
        }                                                                                                    \
        TK_EACH_VECTOR(i, n, count, T##_lanes, {                                                             \
            T##_mask present = (T##_mask)tk_vmask_first(n * sizeof *row / 4);                                \
            top = vector##_larger(top, vector##_select(present, T##_load(row, i, n), top));                  \
        });                                                                                                  \
        top = vector##_larger(vector##_larger(top, tops[0]), vector##_larger(tops[1], tops[2]));             \
        top = vector##_larger(top, tops[3]);                                                                 \
        FOLD(top, vector##_larger)                                                                           \
        return top[0];                                                                                       \
    }                                                                                                        \
    static double exponentiate_##T(void *y, const void *x, double largest, size_t count) {                   \
        const T##_lane shift = (T##_lane)largest;                                                            \
        TK_EACH_VECTOR(i, n, count, T##_lanes, T##_store(y, i, exponential(T##_load(x, i, n) - shift), n));  \
        SUM_TERMS(T, total, i, n, count, T##_load(y, i, n));                                                 \
        return total;                                                                                        \
    }                                                                                                        \
    static void scale_##T(void *y, const void *x, double factor, size_t count) {                             \
        const T##_lane scale = (T##_lane)factor;                                                             \
        TK_EACH_VECTOR(i, n, count, T##_lanes, T##_store(y, i, T##_load(x, i, n) * scale, n));               \
    }                                                                                                        \
    TK_INLINE vector squares_##T(vector v, size_t n) {                                                       \
        v = FIRST_LANES(v, n);                                                                               \
        return v * v;                                                                                        \
    }                                                                                                        \
    static double sum_squares_##T(const void *x, double centre, size_t count) {                              \
        const T##_lane shift = (T##_lane)centre;                                                             \
        SUM_TERMS(T, total, i, n, count, squares_##T(T##_load(x, i, n) - shift, n));                         \
        return total;                                                                                        \
    }                                                                                                        \
    static void normalize_##T(void *y, const void *x, const void *gamma, const void *beta, double centre,    \
                              double factor, size_t count) {                                                 \
        const T##_lane shift = (T##_lane)centre, scale = (T##_lane)factor;                                   \
        if (!beta) {                                                                                         \
            TK_EACH_VECTOR(i, n, count, T##_lanes,                                                           \
                           T##_store(y, i, T##_load(x, i, n) * scale * T##_load(gamma, i, n), n));           \
            return;                                                                                          \
        }                                                                                                    \
        TK_EACH_VECTOR(i, n, count, T##_lanes, {                                                             \
            vector scaled = (T##_load(x, i, n) - shift) * scale;                                             \
            T##_store(y, i, scaled *T##_load(gamma, i, n) + T##_load(beta, i, n), n);                        \
        });                                                                                                  \
    }

ROW_LOOPS(f32, tk_vf32, tk_vf32_exp_nonpositive)
ROW_LOOPS(f64, tk_vf64, f64_exp)

const tk_row_table TK_VARIANT(tk_row_loops) = {{
    [TK_FLOAT32] = {largest_f32, exponentiate_f32, scale_f32, sum_squares_f32, normalize_f32},
    [TK_FLOAT64] = {largest_f64, exponentiate_f64, scale_f64, sum_squares_f64, normalize_f64},
}};
