#include "vector/fixture.h"

enum { COUNT = 301 };

/* ---- Every call and dtype against plain arithmetic ---- */

static uint64_t bits_of(long double integer) {
    return integer < 0 ? (uint64_t)(int64_t)integer : (uint64_t)integer;
}

static long double wrapped(tk_dtype dtype, uint64_t bits) {
    return value_at(dtype, &bits, 0);
}

static long double integer_result(tk_vector_op op, tk_dtype dtype, long double a, long double b,
                                  long double dst) {
    uint64_t x = bits_of(a), y = bits_of(b);
    switch (op) {
    case TK_VECTOR_ADD: return wrapped(dtype, x + y);
    case TK_VECTOR_SUB: return wrapped(dtype, x - y);
    case TK_VECTOR_MUL: return wrapped(dtype, x * y);
    case TK_VECTOR_DIV: return wrapped(dtype, b == 0 ? UINT64_MAX : bits_of((a - fmodl(a, b)) / b));
    case TK_VECTOR_MAX: return fmaxl(a, b);
    case TK_VECTOR_MIN: return fminl(a, b);
    case TK_VECTOR_BIT_AND: return wrapped(dtype, x & y);
    case TK_VECTOR_BIT_OR: return wrapped(dtype, x | y);
    case TK_VECTOR_AXPY: return wrapped(dtype, x * y + bits_of(dst));
    case TK_VECTOR_ABS: return wrapped(dtype, a < 0 ? 0 - x : x);
    case TK_VECTOR_RELU: return fmaxl(a, 0);
    default: return wrapped(dtype, ~x);
    }
}

static double float_result(tk_vector_op op, double a, double b) {
    switch (op) {
    case TK_VECTOR_ADD: return a + b;
    case TK_VECTOR_SUB: return a - b;
    case TK_VECTOR_MUL: return a * b;
    case TK_VECTOR_DIV: return a / b;
    case TK_VECTOR_MAX: return isnan(a) || a > b || (a == b && signbit(b)) ? a : b;
    case TK_VECTOR_MIN: return isnan(a) || a < b || (a == b && signbit(a)) ? a : b;
    case TK_VECTOR_ABS: return fabs(a);
    case TK_VECTOR_RELU: return a <= 0 ? 0 : a;
    case TK_VECTOR_FLOOR: return floor(a);
    case TK_VECTOR_SQRT: return sqrt(a);
    default: return 1 / a;
    }
}

static void check_call(tk_vector_op op, tk_dtype dtype, uint64_t *seed) {
    const tk_vector_call *call = tk_vector_call_at(op);
    begin("950", false);
    tk_vector_args args = {.count = COUNT - 1,
                           .dst = buffer(dtype, COUNT),
                           .src0 = buffer(dtype, COUNT),
                           .src1 = buffer(dtype, COUNT)};
    uint64_t before[COUNT];
    fill_randomly(dtype, args.src0.data, COUNT, seed);
    fill_randomly(dtype, args.src1.data, COUNT, seed);
    fill_randomly(dtype, before, COUNT, seed);
    memcpy(args.dst.data, before, COUNT * tk_dtype_size(dtype));
    args.scalar = tk_scalar_load(dtype, args.src1.data, 0);
    tk_vector_run(core, op, &args);
    ASSERT_RUNNING();
    tk_vector_op plain = op >= TK_VECTOR_ADDS && op <= TK_VECTOR_MINS ? op - TK_VECTOR_ADDS : op;
    for (size_t i = 0; i < COUNT; i++) {
        long double a = get(args.src0, i), b = get(args.src1, call->operands & TK_OPERAND_SRC1 ? i : 0);
        long double want = value_at(dtype, before, i);
        if (i < args.count)
            want = is_float(dtype) ? fit(dtype, float_result(plain, (double)a, (double)b), TK_CAST_RINT)
                                   : integer_result(plain, dtype, a, b, want);
        if (!same(get(args.dst, i), want))
            ck_abort_msg("%s of the %s %La and %La is %La, not %La", call->name, tk_dtype_name(dtype), a, b,
                         get(args.dst, i), want);
    }
}

TEST_EACH(exact_calls_match_plain_arithmetic, NUMBER_DTYPES) {
    tk_dtype dtype = number_dtypes[_i];
    uint64_t seed = _i;
    for (tk_vector_op op = TK_VECTOR_ADD; op <= TK_VECTOR_RECIPROCAL; op++) {
        bool tested_below = op == TK_VECTOR_SHIFT_LEFT || op == TK_VECTOR_SHIFT_RIGHT ||
                            op == TK_VECTOR_RSQRT ||
                            (is_float(dtype) && (op == TK_VECTOR_AXPY || op == TK_VECTOR_BIT_NOT));
        if (!tested_below && tk_dtype_set_has(tk_vector_call_at(op)->dtypes, dtype))
            check_call(op, dtype, &seed);
    }
}

TEST_EACH(functions_give_their_known_values, 4) {
    tk_dtype dtype = number_dtypes[_i];
    begin("910B", false);
    tk_view x = BUFFER(dtype, 0, -0.0, INFINITY, -INFINITY, NAN), y = buffer(dtype, 8);
    tk_exp(core, y, x, 5);
    ASSERT_HOLDS(y, 1, 1, INFINITY, 0, NAN);
    tk_ln(core, y, x, 5);
    ASSERT_HOLDS(y, -INFINITY, -INFINITY, INFINITY, NAN, NAN);
    tk_tanh(core, y, x, 5);
    ASSERT_HOLDS(y, 0, -0.0, 1, -1, NAN);
    tk_sigmoid(core, y, x, 5);
    ASSERT_HOLDS(y, 0.5, 0.5, 1, 0, NAN);
    tk_rsqrt(core, y, BUFFER(dtype, 4, 0, -0.0, -1), 4);
    ASSERT_HOLDS(y, 0.5, INFINITY, -INFINITY, NAN);
    tk_axpy(core, y, BUFFER(dtype, 3, 1), tk_scalar_real(2), 2);
    ASSERT_HOLDS(y, 6.5, INFINITY);
}

/* ---- The device's particulars ---- */

TEST(max_and_min_keep_nan_and_order_the_zeros) {
    begin("910B", true);
    tk_view a = BUFFER(TK_FLOAT16, NAN, 1, 0, -0.0), b = BUFFER(TK_FLOAT16, 1, NAN, -0.0, 0),
            y = buffer(TK_FLOAT16, 4);
    tk_max(core, y, a, b, 4);
    ASSERT_HOLDS(y, NAN, NAN, 0, 0);
    tk_min(core, y, a, b, 4);
    ASSERT_HOLDS(y, NAN, NAN, -0.0, -0.0);
}

TEST(a_scalar_is_rounded_to_the_dtype_first) {
    begin("910B", true);
    tk_view x = BUFFER(TK_FLOAT16, -2048);
    tk_adds(core, x, x, tk_scalar_real(2049), 1);
    ASSERT_HOLDS(x, 0);
    tk_view small = BUFFER(TK_INT16, 1);
    tk_adds(core, small, small, tk_scalar_signed(40000), 1);
    ASSERT_FAULT("40000");
}

TEST(the_950s_axpy_is_fused_and_may_widen) {
    begin("950", true);
    tk_view sum = BUFFER(TK_FLOAT32, -1, 0.25);
    tk_axpy(core, sum, BUFFER(TK_FLOAT32, 1 + 0x1p-13), tk_scalar_real(1 - 0x1p-13), 1);
    ASSERT_HOLDS(sum, -0x1p-26, 0.25);
    tk_axpy(core, sum, BUFFER(TK_FLOAT16, 0, 60000), tk_scalar_real(3), 2);
    ASSERT_HOLDS(sum, -0x1p-26, 180000.25);
}

TEST_EACH(shifts_keep_the_sign_and_may_span_the_width, 8) {
    tk_dtype dtype = number_dtypes[4 + _i];
    unsigned width = tk_dtype_bits(dtype);
    uint64_t seed = _i, sign = tk_dtype_kind_of(dtype) == TK_KIND_SIGNED ? (uint64_t)1 << (width - 1) : 0;
    begin("910B", false);
    tk_view x = buffer(dtype, 40), left = buffer(dtype, 40), right = buffer(dtype, 40);
    fill_randomly(dtype, x.data, 40, &seed);
    for (unsigned shift = 0; shift <= width + 1; shift++) {
        tk_shift_left(core, left, x, tk_scalar_signed(shift), 40);
        tk_shift_right(core, right, x, tk_scalar_signed(shift), 40);
        for (size_t i = 0; i < 40; i++) {
            uint64_t bits = bits_of(get(x, i)), moved = shift < 64 ? bits << shift : 0;
            if (get(left, i) != wrapped(dtype, (moved & ~sign) | (bits & sign)) ||
                get(right, i) != floorl(ldexpl(get(x, i), -(int)shift)))
                ck_abort_msg("%Lg shifted by %u", get(x, i), shift);
        }
    }
    tk_shift_left(core, left, x, tk_scalar_signed(-1), 40);
    ASSERT_FAULT("the shift is -1");
}

TEST(and_counts_halves_of_32_bit_elements) {
    begin("910B", false);
    tk_view y = BUFFER(TK_UINT32, 7, 7, 7, 7), ones = BUFFER(TK_UINT32, 0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF);
    tk_bit_and(core, y, ones, ones, 3);
    ASSERT_HOLDS(y, 0xFFFFFFFF, 0xFFFF, 7, 7);
}

TEST(saturation_clamps_and_spares_float32) {
    begin("910B", true);
    tk_view half = BUFFER(TK_FLOAT16, 60000, -60000, NAN, 1), single = BUFFER(TK_FLOAT32, 3e38, NAN);
    tk_view s16 = BUFFER(TK_INT16, 32767, -32768, 5), s32 = BUFFER(TK_INT32, 0x7FFFFFFF, -0x1p31, 5);
    tk_set_saturation(core, true);
    tk_add(core, half, half, half, 4);
    ASSERT_HOLDS(half, 65504, -65504, 0, 2);
    tk_add(core, single, single, single, 2);
    ASSERT_HOLDS(single, INFINITY, NAN);
    tk_cast(core, half, single, TK_CAST_NONE, 2);
    ASSERT_HOLDS(half, 65504, 0);
    tk_add(core, s16, s16, s16, 3);
    ASSERT_HOLDS(s16, 32767, -32768, 10);
    tk_muls(core, s32, s32, tk_scalar_signed(-3), 3);
    ASSERT_HOLDS(s32, -0x1p31, 0x7FFFFFFF, -15);
    tk_sub(core, s32, s32, BUFFER(TK_INT32, 1, -1, 1), 3);
    ASSERT_HOLDS(s32, -0x1p31, 0x7FFFFFFF, -16);
    tk_set_saturation(core, false);
    tk_add(core, s16, s16, s16, 3);
    ASSERT_HOLDS(s16, -2, 0, 20);
}

TEST(a_saturating_abs_has_no_negative_result) {
    begin("950", true);
    tk_view s16 = BUFFER(TK_INT16, -32768, -3, 4), s32 = BUFFER(TK_INT32, -0x1p31, -3, 4);
    tk_set_saturation(core, true);
    tk_abs(core, s16, s16, 3);
    tk_abs(core, s32, s32, 3);
    ASSERT_HOLDS(s16, 32767, 3, 4);
    ASSERT_HOLDS(s32, 0x7FFFFFFF, 3, 4);
}

/* ---- Compare and Select ---- */

static bool bit_at(tk_view bits, size_t i) {
    return ((uint8_t *)bits.data)[i / 8] >> i % 8 & 1;
}

TEST_EACH(compare_sets_a_bit_for_each_element, NUMBER_DTYPES) {
    tk_dtype dtype = number_dtypes[_i];
    uint64_t seed = _i;
    begin("910B", false);
    tk_view a = buffer(dtype, 512), b = buffer(dtype, 512), bits = buffer(TK_UINT8, 64),
            with_first = buffer(TK_UINT8, 64);
    fill_randomly(dtype, a.data, 512, &seed);
    fill_randomly(dtype, b.data, 512, &seed);
    memcpy(b.data, a.data, 64);
    for (tk_relation mode = TK_CMP_LT; mode <= TK_CMP_NE; mode++) {
        tk_compare(core, bits, a, b, mode, 512);
        tk_compare_scalar(core, with_first, a, tk_scalar_load(dtype, b.data, 0), mode, 512);
        ASSERT_RUNNING();
        for (size_t i = 0; i < 1024; i++) {
            long double x = get(a, i % 512), y = get(b, i < 512 ? i : 0);
            bool holds[] = {(x < y), (x > y), x == y, x <= y, x >= y, islessgreater(x, y)};
            if (bit_at(i < 512 ? bits : with_first, i % 512) != holds[mode])
                ck_abort_msg("mode %d of %Lg and %Lg", mode, x, y);
        }
    }
}

TEST(compare_skips_its_remainder_and_ignores_the_mask) {
    begin("910B", false);
    tk_view x = counting(TK_FLOAT32, 128), bits = buffer(TK_UINT64, 2);
    tk_compare(core, bits, x, x, TK_CMP_EQ, 100);
    ASSERT_HOLDS(bits, UINT64_MAX, 0);
    RUN(COMPARE_SCALAR, .dst = bits, .src0 = x, .scalar = tk_scalar_real(66), .mode = TK_CMP_LT,
        REPEATS(2, tk_mask_first(1)));
    ASSERT_HOLDS(bits, UINT64_MAX, 3);
}

TEST_EACH(select_follows_its_bits_in_each_mode, NUMBER_DTYPES) {
    tk_dtype dtype = number_dtypes[_i];
    uint64_t seed = _i;
    begin("910B", false);
    tk_view a = buffer(dtype, COUNT), b = buffer(dtype, COUNT), bits = buffer(TK_UINT64, 5);
    tk_view walked = buffer(dtype, COUNT), scalar = buffer(dtype, COUNT), repeated = buffer(dtype, COUNT);
    fill_randomly(dtype, a.data, COUNT, &seed);
    fill_randomly(dtype, b.data, COUNT, &seed);
    for (int word = 0; word < 5; word++)
        ((uint64_t *)bits.data)[word] = test_random(&seed);
    tk_select(core, walked, bits, a, b, COUNT);
    tk_select_scalar(core, scalar, bits, a, tk_scalar_signed(9), COUNT);
    tk_select_repeat(core, repeated, bits, a, b, COUNT);
    ASSERT_RUNNING();
    for (size_t i = 0; i < COUNT; i++)
        if (!same(get(walked, i), get(bit_at(bits, i) ? a : b, i)) ||
            !same(get(scalar, i), bit_at(bits, i) ? get(a, i) : 9) ||
            !same(get(repeated, i),
                  get(bit_at(bits, i % (TK_REPEAT_BYTES / tk_dtype_size(dtype))) ? a : b, i)))
            ck_abort_msg("element %zu of %s", i, tk_dtype_name(dtype));
}

TEST(bools_can_be_moved) {
    begin("910B", false);
    tk_view flags = buffer(TK_BOOL, 4), copy = buffer(TK_BOOL, 4);
    tk_duplicate(core, flags, tk_scalar_signed(1), 3);
    tk_copy(core, copy, flags, 4);
    ASSERT_HOLDS(copy, 1, 1, 1, 0);
}
