/* The passes that Softmax and the norms make over a row. */
#include "loops/across.h"
#include "loops/functions.h"
#include "loops/rows.h"

/* `v` with 0 past its first `n` lanes. */
#define FIRST_LANES(v, n)                                                                                    \
    ((n) * sizeof(v)[0] == sizeof(v) ? (v)                                                                   \
                                     : (__typeof__(v))((tk_vi32)(v)&tk_vmask_first((n) * sizeof(v)[0] / 4)))

#define ROW_LOOPS(T, vector, exponential)                                                                    \
    TK_INLINE T##_lane largest_##T(const T##_element *x, size_t count, T##_lane least) {                     \
        vector tops[4], top = vector##_splat(least);                                                         \
        UNROLLED for (int k = 0; k < 4; k++) tops[k] = top;                                                  \
        for (; count >= 4 * T##_lanes; count -= 4 * T##_lanes, x += 4 * T##_lanes) {                         \
            UNROLLED for (int k = 0; k < 4; k++) tops[k] =                                                   \
                vector##_larger(tops[k], T##_load(x, k * T##_lanes, T##_lanes));                             \
        }                                                                                                    \
        TK_EACH_VECTOR(i, n, count, T##_lanes, {                                                             \
            T##_mask present = (T##_mask)tk_vmask_first(n * sizeof *x / 4);                                  \
            top = vector##_larger(top, vector##_select(present, T##_load(x, i, n), top));                    \
        });                                                                                                  \
        top = vector##_larger(vector##_larger(top, tops[0]), vector##_larger(tops[1], tops[2]));             \
        top = vector##_larger(top, tops[3]);                                                                 \
        FOLD(top, vector##_larger)                                                                           \
        return top[0];                                                                                       \
    }                                                                                                        \
    static void raise_##T(double *largest, const void *x, size_t rows, size_t length) {                      \
        for (size_t row = 0; row < rows; row++)                                                              \
            largest[row] =                                                                                   \
                largest_##T((const T##_element *)x + row * length, length, (T##_lane)largest[row]);          \
    }                                                                                                        \
    static void exponentiate_##T(void *y, double *sums, const void *x, const double *largest, size_t rows,   \
                                 size_t length, uintptr_t upcoming) {                                        \
        for (size_t row = 0; row < rows; row++, upcoming += length * sizeof(T##_element)) {                  \
            const T##_element *from = (const T##_element *)x + row * length, shift = (T##_lane)largest[row]; \
            STORE_EACH(T, (T##_element *)y + row * length, i, n, length,                                     \
                       (prefetch(upcoming + i * sizeof *from), exponential(T##_load(from, i, n) - shift)));  \
        }                                                                                                    \
        TK_VARIANT(tk_sum_loops).loops[T##_dtype].sum_rows(sums, y, rows, length);                           \
    }                                                                                                        \
    static void divide_##T(void *y, const double *sums, size_t rows, size_t length) {                        \
        for (size_t row = 0; row < rows; row++) {                                                            \
            T##_element *powers = (T##_element *)y + row * length, factor = (T##_lane)(1 / sums[row]);       \
            STORE_EACH(T, powers, i, n, length, T##_load(powers, i, n) * factor);                            \
        }                                                                                                    \
    }                                                                                                        \
    TK_INLINE vector squares_##T(vector v, size_t n) {                                                       \
        v = FIRST_LANES(v, n);                                                                               \
        return v * v;                                                                                        \
    }                                                                                                        \
    static void sum_squares_##T(double *totals, const void *x, const double *centres, size_t rows,           \
                                size_t length) {                                                             \
        for (size_t row = 0; row < rows; row++) {                                                            \
            const T##_element *from = (const T##_element *)x + row * length, shift = (T##_lane)centres[row]; \
            SUM_TERMS(T, total, i, n, length, squares_##T(T##_load(from, i, n) - shift, n));                 \
            totals[row] = total;                                                                             \
        }                                                                                                    \
    }                                                                                                        \
    static void normalize_##T(void *y, const void *x, const void *gamma, const void *beta,                   \
                              const double *centres, const double *factors, size_t rows, size_t length) {    \
        for (size_t row = 0; row < rows; row++) {                                                            \
            const T##_element *from = (const T##_element *)x + row * length;                                 \
            T##_element *to = (T##_element *)y + row * length, shift = (T##_lane)centres[row],               \
                        scale = (T##_lane)factors[row];                                                      \
            if (beta)                                                                                        \
                STORE_EACH(T, to, i, n, length,                                                              \
                           (T##_load(from, i, n) - shift) * scale * T##_load(gamma, i, n) +                  \
                               T##_load(beta, i, n));                                                        \
            else                                                                                             \
                STORE_EACH(T, to, i, n, length, T##_load(from, i, n) * scale * T##_load(gamma, i, n));       \
        }                                                                                                    \
    }

enum { f32_dtype = TK_FLOAT32, f64_dtype = TK_FLOAT64 };

ROW_LOOPS(f32, tk_vf32, tk_vf32_exp_nonpositive)
ROW_LOOPS(f64, tk_vf64, tk_vf64_exp)

const tk_row_table TK_VARIANT(tk_row_loops) = {{
    [TK_FLOAT32] = {raise_f32, exponentiate_f32, divide_f32, sum_squares_f32, normalize_f32},
    [TK_FLOAT64] = {raise_f64, exponentiate_f64, divide_f64, sum_squares_f64, normalize_f64},
}};
