/* The high-level calls against libm and plain loops, and the scratch that they take. */
#include "vector/fixture.h"

#include "base/memory.h"

static double fraction(double x) {
    return x - trunc(x);
}

static double sign(double x) {
    return (x > 0) - (x < 0);
}

static double silu(double x) {
    return x / (1 + exp(-x));
}

static double faster_gelu(double x) {
    return x / (1 + exp(-1.702f * x));
}

static double faster_gelu_v2(double x) {
    double gap = fmin(fabs(0.7071 * x), 1.769) - 1.769;
    return x * (copysign(0.5 - 0.1444 * gap * gap, x) + 0.5);
}

static double gelu(double x) {
    return x / (1 + exp(-2 * sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

/* The activations' errors grow with the exponent, so they are judged down to `lowest` only. */
static const struct function {
    tk_vector_op op;
    double (*exact)(double);
    double ulps, lowest;
} functions[] = {
    {TK_VECTOR_SIN, sin, 8, -INFINITY},
    {TK_VECTOR_COS, cos, 8, -INFINITY},
    {TK_VECTOR_TAN, tan, 8, -INFINITY},
    {TK_VECTOR_ASIN, asin, 8, -INFINITY},
    {TK_VECTOR_ACOS, acos, 8, -INFINITY},
    {TK_VECTOR_ATAN, atan, 8, -INFINITY},
    {TK_VECTOR_SINH, sinh, 8, -INFINITY},
    {TK_VECTOR_COSH, cosh, 8, -INFINITY},
    {TK_VECTOR_ASINH, asinh, 8, -INFINITY},
    {TK_VECTOR_ACOSH, acosh, 8, -INFINITY},
    {TK_VECTOR_ATANH, atanh, 8, -INFINITY},
    {TK_VECTOR_ERF, erf, 8, -INFINITY},
    {TK_VECTOR_ERFC, erfc, 8, -INFINITY},
    {TK_VECTOR_LOG2, log2, 8, -INFINITY},
    {TK_VECTOR_LOG10, log10, 8, -INFINITY},
    {TK_VECTOR_CEIL, ceil, 0, -INFINITY},
    {TK_VECTOR_ROUND, rint, 0, -INFINITY},
    {TK_VECTOR_TRUNC, trunc, 0, -INFINITY},
    {TK_VECTOR_FRAC, fraction, 0, -INFINITY},
    {TK_VECTOR_SIGN, sign, 0, -INFINITY},
    {TK_VECTOR_SILU, silu, 8, -80},
    {TK_VECTOR_FASTER_GELU, faster_gelu, 8, -3},
    {TK_VECTOR_FASTER_GELU_V2, faster_gelu_v2, 16, -1},
    {TK_VECTOR_GELU, gelu, 16, -2},
};

static const tk_dtype floats[] = {TK_FLOAT16, TK_BFLOAT16, TK_FLOAT32};

enum { COUNT = 9001 };

/* Any bits in the first half, and numbers between -11 and 11 in the second. */
static tk_view drawn(tk_dtype dtype, uint64_t seed) {
    tk_view view = buffer(dtype, COUNT);
    fill_randomly(dtype, view.data, COUNT, &seed);
    for (size_t i = COUNT / 2; i < COUNT; i++)
        tk_set_value(core, view, i, tk_scalar_real((i % 2 ? 11 : 1.5) * sin((double)(i * (seed % 97 + 1)))));
    return view;
}

static void assert_near(tk_vector_op op, tk_view got, size_t i, double want, double float32_ulps) {
    long double y = get(got, i), rounded = fit(got.dtype, want, TK_CAST_RINT);
    long double ulps = got.dtype == TK_FLOAT32 ? float32_ulps : 0.51;
    if (!same(y, rounded) && !(want != 0 && fabsl(y - want) <= ulps * ulp(got.dtype, want)))
        ck_abort_msg("%s of %s: element %zu is %La, not %a", tk_vector_call_at(op)->name,
                     tk_dtype_name(got.dtype), i, y, want);
}

TEST_EACH(each_function_is_within_its_bound, TK_COUNT_OF(functions)) {
    const struct function *f = &functions[_i];
    for (size_t d = 0; d < TK_COUNT_OF(floats); d++) {
        begin("910B", false);
        tk_view x = drawn(floats[d], 1), y = buffer(floats[d], COUNT);
        tk_vector_run(core, f->op, &(tk_vector_args){.dst = y, .src0 = x, .count = COUNT});
        ASSERT_RUNNING();
        for (size_t i = 0; i < COUNT; i++)
            if (!(get(x, i) < f->lowest))
                assert_near(f->op, y, i, f->exact((double)get(x, i)), f->ulps);
    }
}

TEST_EACH(powers_and_remainders_are_libms, TK_COUNT_OF(floats)) {
    begin("910B", false);
    tk_view x = drawn(floats[_i], 2), y = drawn(floats[_i], 3), z = buffer(floats[_i], COUNT);
    tk_power(core, z, x, y, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        assert_near(TK_VECTOR_POWER, z, i, pow((double)get(x, i), (double)get(y, i)), 0.51);
    tk_fmod(core, z, x, y, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        assert_near(TK_VECTOR_FMOD, z, i, fmod((double)get(x, i), (double)get(y, i)), 0);
    static const double scalars[] = {-3, -1, -0.0, 0.5, 1, 2, INFINITY, -INFINITY, NAN};
    for (const double *scalar = scalars; scalar < scalars + TK_COUNT_OF(scalars); scalar++) {
        tk_powers(core, z, x, tk_scalar_real(*scalar), COUNT);
        for (size_t i = 0; i < COUNT; i++)
            assert_near(TK_VECTOR_POWERS, z, i, pow((double)get(x, i), *scalar), 0.51);
        tk_rpowers(core, z, x, tk_scalar_real(*scalar), COUNT);
        for (size_t i = 0; i < COUNT; i++)
            assert_near(TK_VECTOR_RPOWERS, z, i, pow(*scalar, (double)get(x, i)), 0.51);
    }
    tk_swish(core, z, x, tk_scalar_real(0.25), COUNT);
    for (size_t i = COUNT / 2; i < COUNT; i++)
        assert_near(TK_VECTOR_SWISH, z, i, 4 * silu((double)get(x, i) / 4), 8);
    ASSERT_RUNNING();
}

TEST(integers_have_powers_signs_and_xor) {
    begin("950", true);
    tk_view z = buffer(TK_INT32, 7), signs = buffer(TK_INT64, 3), bits = buffer(TK_INT16, 2);
    tk_power(core, z, BUFFER(TK_INT32, 3, -2, 0, 7, -1, -1, 2), BUFFER(TK_INT32, 4, 5, 0, -1, -3, -2, 31), 7);
    ASSERT_HOLDS(z, 81, -32, 1, 0, -1, 1, INT32_MIN);
    tk_sign(core, signs, BUFFER(TK_INT64, -5, 0, 0x1p40), 3);
    ASSERT_HOLDS(signs, -1, 0, 1);
    tk_bit_xor(core, bits, BUFFER(TK_INT16, 12, -1), BUFFER(TK_INT16, 10, 1), 2);
    ASSERT_HOLDS(bits, 6, -2);
}

/* ---- Matrices ---- */

static const struct shape {
    size_t rows, length, pitch;
} shapes[] = {{1, 1, 16}, {3, 7, 16}, {5, 128, 128}, {2, 1300, 1312}, {70, 130, 144}, {9, 5, 5}};

/* Products of these stay small, and sums exact. */
static tk_view matrix_of(tk_dtype dtype, struct shape shape) {
    tk_view view = buffer(dtype, shape.rows * shape.pitch);
    for (size_t i = 0; i < shape.rows * shape.pitch; i++)
        tk_set_value(core, view, i,
                     tk_scalar_real(i % shape.pitch >= shape.length ? 99
                                    : i % 211 == 3                  ? 3
                                    : i % 3                         ? 1
                                                                    : -1));
    return view;
}

static long double reduced(tk_reducer how, tk_view x, size_t first, size_t step, size_t count) {
    long double result = get(x, first);
    for (size_t i = 1; i < count; i++) {
        long double next = get(x, first + i * step);
        result = how == TK_REDUCE_MAX       ? fmaxl(result, next)
                 : how == TK_REDUCE_MIN     ? fminl(result, next)
                 : how == TK_REDUCE_PRODUCT ? result * next
                                            : result + next;
    }
    return fit(x.dtype, how == TK_REDUCE_MEAN ? result / count : result,
               is_float(x.dtype) ? TK_CAST_RINT : TK_CAST_TRUNC);
}

TEST_EACH(either_axis_is_reduced_without_the_padding, TK_COUNT_OF(shapes)) {
    static const tk_dtype dtypes[] = {TK_FLOAT16, TK_FLOAT32, TK_INT64};
    struct shape s = shapes[_i];
    for (size_t d = 0; d < TK_COUNT_OF(dtypes); d++) {
        begin("950", true);
        tk_view x = matrix_of(dtypes[d], s), y = buffer(dtypes[d], TK_MAX(s.rows, s.length));
        for (tk_reducer how = TK_REDUCE_SUM; how <= TK_REDUCE_PRODUCT; how++) {
            tk_reduce_rows(core, y, x, how, s.length, s.pitch, s.rows);
            for (size_t i = 0; i < s.rows; i++)
                ck_assert(get(y, i) == reduced(how, x, i * s.pitch, 1, s.length));
            tk_reduce_columns(core, y, x, how, s.length, s.pitch, s.rows);
            for (size_t i = 0; i < s.length; i++)
                ck_assert(get(y, i) == reduced(how, x, i, s.pitch, s.rows));
        }
        ASSERT_RUNNING();
    }
}

TEST_EACH(softmax_gives_each_part, TK_COUNT_OF(shapes)) {
    struct shape s = shapes[_i];
    for (size_t d = 0; d < TK_COUNT_OF(floats); d++) {
        begin("910B", false);
        tk_view x = matrix_of(floats[d], s), y = buffer(floats[d], s.rows * s.pitch);
        tk_view sums = buffer(TK_FLOAT32, s.rows * 8), largest = buffer(floats[d], s.rows * 16);
        tk_softmax(core, y, x, TK_SOFTMAX_VALUES, s.length, s.pitch, s.rows);
        tk_softmax(core, sums, x, TK_SOFTMAX_SUM, s.length, s.pitch, s.rows);
        tk_softmax(core, largest, x, TK_SOFTMAX_LARGEST, s.length, s.pitch, s.rows);
        ASSERT_RUNNING();
        for (size_t row = 0, at = 0; row < s.rows; row++, at += s.pitch) {
            double most = (double)reduced(TK_REDUCE_MAX, x, at, 1, s.length), sum = 0;
            for (size_t i = 0; i < s.length; i++)
                sum += exp((double)get(x, at + i) - most);
            for (size_t i = 0; i < s.length; i++)
                assert_near(TK_VECTOR_SOFTMAX, y, at + i, exp((double)get(x, at + i) - most) / sum, 64);
            assert_near(TK_VECTOR_SOFTMAX, sums, row * 8 + 7, sum, 64);
            ck_assert(get(largest, (row + 1) * TK_BLOCK_BYTES / tk_dtype_size(floats[d]) - 1) == most);
        }
    }
}

TEST(rows_are_repeated_even_in_place) {
    begin("910B", true);
    tk_view y = buffer(TK_FLOAT16, 12);
    tk_broadcast_rows(core, y, BUFFER(TK_FLOAT16, 1, 2), 1, 3, 2);
    ASSERT_HOLDS(y, 1, 1, 1, 2, 2, 2, 0);
    tk_broadcast_rows(core, y, y, 2, 6, 2);
    ASSERT_HOLDS(y, 1, 1, 1, 1, 1, 1, 1, 2, 1, 2, 1, 2);
    tk_broadcast_rows(core, y, y, 2, 5, 2);
    ASSERT_FAULT("rows of 2 elements do not fill rows of 5");
}

TEST(a_matrix_must_lie_in_its_views) {
    begin("910B", false);
    tk_reduce_rows(core, buffer(TK_FLOAT32, 8), buffer(TK_FLOAT32, 64), TK_REDUCE_SUM, 8, SIZE_MAX / 2, 2);
    ASSERT_FAULT("src0");
    begin("910B", false);
    tk_reduce_columns(core, buffer(TK_FLOAT32, 16), buffer(TK_FLOAT32, 64), TK_REDUCE_SUM, 9, 8, 2);
    ASSERT_FAULT("the length of a row is 9, and can be at most 8");
}

TEST(garbage_reaches_only_its_own_row_or_column) {
    for (int axis = 0; axis < 3; axis++) {
        begin("910B", true);
        tk_view x = tk_init_buffer(core, TK_FLOAT32, 16), y = buffer(TK_FLOAT32, 32);
        tk_duplicate(core, x, tk_scalar_real(1), 9);
        if (axis == 0)
            tk_reduce_rows(core, y, x, TK_REDUCE_SUM, 2, 8, 2);
        else if (axis == 1)
            tk_reduce_columns(core, y, x, TK_REDUCE_SUM, 2, 8, 2);
        else
            tk_broadcast_rows(core, y, x, 1, 2, 10);
        tk_get_value(core, y, axis == 2 ? 17 : 0);
        ASSERT_RUNNING();
        tk_get_value(core, y, axis == 2 ? 19 : 1);
        ASSERT_FAULT("garbage");
    }
}

/* ---- Scratch ---- */

static tk_vector_args sine_with(size_t scratch_count) {
    return (tk_vector_args){.count = 40,
                            .dst = buffer(TK_FLOAT32, 40),
                            .src0 = buffer(TK_FLOAT32, 40),
                            .scratch = buffer(TK_FLOAT32, scratch_count)};
}

TEST(a_scratch_must_hold_32_lanes_in_each_part) {
    begin("910B", true);
    tk_vector_args enough = sine_with(96), small = sine_with(88);
    tk_vector_run_with_scratch(core, TK_VECTOR_SIN, &enough, false);
    tk_vector_run_with_scratch(core, TK_VECTOR_SIN, &small, true);
    ASSERT_RUNNING();
    tk_vector_run_with_scratch(core, TK_VECTOR_SIN, &small, false);
    ASSERT_FAULT("needs 384 bytes of scratch, and has 352");

    begin("950", true);
    small = sine_with(8);
    tk_vector_run_with_scratch(core, TK_VECTOR_SIN, &small, false);
    ASSERT_RUNNING();
}

TEST(the_start_of_each_part_is_left_as_garbage) {
    begin("910B", true);
    tk_vector_args args = sine_with(3 * 128);
    tk_vector_run_with_scratch(core, TK_VECTOR_SIN, &args, false);
    tk_get_value(core, args.scratch, 256 + 40);
    tk_get_value(core, args.src0, 0);
    ASSERT_RUNNING();
    tk_get_value(core, args.scratch, 256 + 39);
    ASSERT_FAULT("garbage");
}

TEST(a_source_that_is_reused_is_left_as_garbage) {
    begin("910B", true);
    tk_vector_args args = {.count = 2,
                           .length = 100,
                           .pitch = 104,
                           .dst = buffer(TK_FLOAT32, 8),
                           .src0 = counting(TK_FLOAT32, 208)};
    tk_vector_run_with_scratch(core, TK_VECTOR_REDUCE_ROWS, &args, true);
    ASSERT_HOLDS(args.dst, 4950, 15350);
    tk_get_value(core, args.src0, 0);
    ASSERT_FAULT("garbage");
}
