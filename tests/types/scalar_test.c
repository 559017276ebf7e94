#include <math.h>

#include <tilekey/types.h>

#include "support/test.h"

static tk_error error;

static uint64_t stored(tk_dtype dtype, tk_scalar value) {
    uint64_t bits = 0;
    ASSERT_OK(tk_scalar_store(dtype, &bits, 0, value, &error));
    return bits;
}

static const struct {
    tk_dtype dtype;
    int64_t lowest;
    uint64_t highest;
} ranges[] = {
    {TK_BOOL, 0, 1},
    {TK_UINT1, 0, 1},
    {TK_INT2, -2, 1},
    {TK_UINT2, 0, 3},
    {TK_INT4, -8, 7},
    {TK_INT8, -128, 127},
    {TK_QUINT8, 0, 255},
    {TK_INT16, -32768, 32767},
    {TK_UINT16, 0, 65535},
    {TK_INT32, INT32_MIN, INT32_MAX},
    {TK_UINT32, 0, UINT32_MAX},
    {TK_INT64, INT64_MIN, INT64_MAX},
    {TK_UINT64, 0, UINT64_MAX},
};

TEST_EACH(integers_hold_exactly_their_range, TK_COUNT_OF(ranges)) {
    tk_dtype dtype = ranges[_i].dtype;
    int64_t lowest = ranges[_i].lowest;
    uint64_t highest = ranges[_i].highest;
    char buffer[33] = {0}, *unaligned = buffer + 1;
    ASSERT_OK(tk_scalar_store(dtype, unaligned, 1, tk_scalar_signed(lowest), &error));
    ASSERT_OK(tk_scalar_store(dtype, unaligned, 2, tk_scalar_unsigned(highest), &error));
    if (lowest > INT64_MIN)
        ASSERT_FAILS(tk_scalar_store(dtype, unaligned, 1, tk_scalar_signed(lowest - 1), &error),
                     TK_OUT_OF_RANGE, "does not fit");
    if (highest < UINT64_MAX)
        ASSERT_FAILS(tk_scalar_store(dtype, unaligned, 2, tk_scalar_unsigned(highest + 1), &error),
                     TK_OUT_OF_RANGE, "does not fit");
    ck_assert_uint_eq(tk_scalar_load(dtype, unaligned, 0).u, 0);
    ck_assert_int_eq(tk_scalar_load(dtype, unaligned, 1).i, lowest);
    ck_assert_uint_eq(tk_scalar_load(dtype, unaligned, 2).u, highest);
    ck_assert_uint_eq(tk_scalar_load(dtype, unaligned, 3).u, 0);
}

TEST(only_whole_reals_go_into_integers) {
    uint64_t bits;
    ck_assert_uint_eq(stored(TK_INT8, tk_scalar_real(-3)), 0xFD);
    ck_assert_uint_eq(stored(TK_UINT64, tk_scalar_real(0x1p63)), UINT64_C(1) << 63);
    ck_assert_uint_eq(stored(TK_INT16, tk_scalar_complex(7, 0)), 7);
    ASSERT_FAILS(tk_scalar_store(TK_INT8, &bits, 0, tk_scalar_real(1.5), &error), TK_OUT_OF_RANGE,
                 "1.5 does not fit in int8, which holds whole numbers from -128 to 127");
    ASSERT_FAILS(tk_scalar_store(TK_UINT64, &bits, 0, tk_scalar_real(0x1p64), &error), TK_OUT_OF_RANGE,
                 "uint64");
    ASSERT_FAILS(tk_scalar_store(TK_INT32, &bits, 0, tk_scalar_real(NAN), &error), TK_OUT_OF_RANGE, "nan");
    ASSERT_FAILS(tk_scalar_store(TK_FLOAT32, &bits, 0, tk_scalar_complex(1, -2), &error), TK_OUT_OF_RANGE,
                 "1-2i");
    ASSERT_FAILS(tk_scalar_store(TK_RESOURCE, &bits, 0, tk_scalar_real(1), &error), TK_UNSUPPORTED,
                 "resource");
    ck_assert_double_nan(tk_scalar_load(TK_STRING, "", 0).real);
}

TEST(packed_elements_start_at_the_lowest_bit) {
    unsigned char bytes[3] = {0xFF, 0, 0};
    ASSERT_OK(tk_scalar_store(TK_INT4, bytes, 1, tk_scalar_signed(-6), &error));
    ck_assert_uint_eq(bytes[0], 0xAF);
    /* -7.5 is six ones, from bit 12. */
    ASSERT_OK(tk_scalar_store(TK_FLOAT6_E2M3, bytes, 2, tk_scalar_real(-7.5), &error));
    ck_assert_mem_eq(bytes, "\xAF\xF0\x03", 3);
}

TEST(a_long_integer_is_rounded_once) {
    uint64_t just_past_a_tie = (UINT64_C(1) << 60) + (UINT64_C(1) << 36) + 1;
    ck_assert_uint_eq(stored(TK_FLOAT32, tk_scalar_unsigned(just_past_a_tie)), 0x5D800001);
    ck_assert_uint_eq(stored(TK_FLOAT32, tk_scalar_unsigned(just_past_a_tie - 1)), 0x5D800000);
    ck_assert_uint_eq(stored(TK_BFLOAT16, tk_scalar_signed(INT64_MIN)), 0xDF00);
    ck_assert_uint_eq(stored(TK_FLOAT64, tk_scalar_unsigned(UINT64_MAX)), 0x43F0000000000000);
}

TEST(complex_numbers_are_two_reals) {
    uint64_t bits = stored(TK_COMPLEX32, tk_scalar_complex(1, -2.5));
    ck_assert_uint_eq(bits, 0xC1003C00);
    ck_assert_double_eq(tk_scalar_load(TK_COMPLEX32, &bits, 0).imag, -2.5);
    ck_assert_uint_eq(stored(TK_COMPLEX64, tk_scalar_signed(1)), 0x3F800000);
    ck_assert_double_eq(tk_scalar_load(TK_COMPLEX128, (double[]){1, 2, 3, 4}, 1).real, 3);
}

static const struct {
    tk_dtype dtype;
    unsigned char code;
    double value;
} landmarks[] = {
    {TK_FLOAT8_E5M2, 0x7B, 57344},     {TK_FLOAT8_E5M2, 0x01, 0x1p-16},
    {TK_FLOAT8_E5M2, 0xFC, -INFINITY}, {TK_FLOAT8_E4M3FN, 0x7E, 448},
    {TK_FLOAT8_E4M3FN, 0x81, -0x1p-9}, {TK_FLOAT8_E8M0, 0x7F, 1},
    {TK_FLOAT8_E8M0, 0, 0x1p-127},     {TK_FLOAT6_E3M2, 0x1F, 28},
    {TK_FLOAT6_E2M3, 0x01, 0.125},     {TK_FLOAT4_E2M1, 0x7, 6},
    {TK_FLOAT4_E1M2, 0xF, -1.75},      {TK_FLOAT4_E1M2, 0x1, 0.25},
    {TK_HIFLOAT8, 0x01, 0x1p-22},      {TK_HIFLOAT8, 0x08, 1},
    {TK_HIFLOAT8, 0x18, 0.5},          {TK_HIFLOAT8, 0x2E, 14},
    {TK_HIFLOAT8, 0x41, 20},           {TK_HIFLOAT8, 0x6E, 32768},
    {TK_HIFLOAT8, 0x7E, 0x1p-15},      {TK_HIFLOAT8, 0xEF, -INFINITY},
};

TEST_EACH(small_floats_have_their_published_values, TK_COUNT_OF(landmarks)) {
    tk_dtype dtype = landmarks[_i].dtype;
    ck_assert_double_eq(tk_scalar_load(dtype, &landmarks[_i].code, 0).real, landmarks[_i].value);
}

TEST_EACH(every_code_of_a_small_float_is_stored_back, TK_FLOAT4_E1M2 - TK_HIFLOAT8 + 1) {
    tk_dtype dtype = (tk_dtype)(TK_HIFLOAT8 + _i);
    for (unsigned code = 0; code < 1u << tk_dtype_bits(dtype); code++) {
        tk_scalar value = tk_scalar_load(dtype, &code, 0);
        uint64_t again = stored(dtype, value);
        ck_assert(isnan(value.real) ? isnan(tk_scalar_load(dtype, &again, 0).real) : again == code);
    }
}

TEST(small_floats_round_to_even_and_overflow_only_to_infinity) {
    uint64_t bits;
    ck_assert_uint_eq(stored(TK_FLOAT4_E2M1, tk_scalar_real(2.5)), 0x4);
    ck_assert_uint_eq(stored(TK_FLOAT4_E2M1, tk_scalar_real(-3.5)), 0xE);
    ck_assert_uint_eq(stored(TK_FLOAT4_E2M1, tk_scalar_real(-0.1)), 0x8);
    ck_assert_uint_eq(stored(TK_FLOAT8_E5M2, tk_scalar_real(61439)), 0x7B);
    ck_assert_uint_eq(stored(TK_FLOAT8_E5M2, tk_scalar_real(61440)), 0x7C);
    ck_assert_uint_eq(stored(TK_FLOAT8_E4M3FN, tk_scalar_real(464)), 0x7E);
    ck_assert_uint_eq(stored(TK_HIFLOAT8, tk_scalar_real(-0.0)), 0);
    ASSERT_FAILS(tk_scalar_store(TK_FLOAT8_E4M3FN, &bits, 0, tk_scalar_real(465), &error), TK_OUT_OF_RANGE,
                 "465");
    ASSERT_FAILS(tk_scalar_store(TK_FLOAT4_E2M1, &bits, 0, tk_scalar_real(NAN), &error), TK_OUT_OF_RANGE,
                 "nan");
    ASSERT_FAILS(tk_scalar_store(TK_FLOAT8_E8M0, &bits, 0, tk_scalar_real(0), &error), TK_OUT_OF_RANGE,
                 "e8m0");
}

TEST(text_is_short_and_exact) {
    char text[TK_SCALAR_TEXT_SIZE];
    ck_assert_str_eq(tk_scalar_text(TK_FLOAT16, tk_scalar_real(0x1.998p-4), text), "0.1");
    ck_assert_str_eq(tk_scalar_text(TK_FLOAT32, tk_scalar_real(0x1.998p-4), text), "0.099975586");
    ck_assert_str_eq(tk_scalar_text(TK_FLOAT16, tk_scalar_real(65504), text), "65504");
    ck_assert_str_eq(tk_scalar_text(TK_FLOAT64, tk_scalar_real(0.1 + 0.2), text), "0.30000000000000004");
    ck_assert_str_eq(tk_scalar_text(TK_FLOAT32, tk_scalar_real(-INFINITY), text), "-inf");
    ck_assert_str_eq(tk_scalar_text(TK_FLOAT32, tk_scalar_real(-0.0), text), "-0");
    ck_assert_str_eq(tk_scalar_text(TK_INT64, tk_scalar_signed(INT64_MIN), text), "-9223372036854775808");
    ck_assert_str_eq(tk_scalar_text(TK_BOOL, tk_scalar_unsigned(1), text), "true");
    ck_assert_str_eq(tk_scalar_text(TK_COMPLEX64, tk_scalar_complex(0.1f, 2), text), "0.1+2i");
}
