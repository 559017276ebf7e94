#include "types/half.h"

#include "support/test.h"

TEST(float16_landmarks) {
    ck_assert_float_eq(tk_float16_to_float(0x3C00), 1);
    ck_assert_float_eq(tk_float16_to_float(0xC100), -2.5f);
    ck_assert_float_eq(tk_float16_to_float(0x7BFF), 65504);
    ck_assert_float_eq(tk_float16_to_float(0x0001), 0x1p-24f);
    ck_assert_float_eq(tk_float16_to_float(0xFC00), -INFINITY);
    ck_assert_uint_eq(tk_float16_from_float(65519.996f), 0x7BFF);
    ck_assert_uint_eq(tk_float16_from_float(65520), 0x7C00);
    ck_assert_uint_eq(tk_float16_from_float(-0.0f), 0x8000);
    ck_assert_uint_eq(tk_float16_from_double(1e300), 0x7C00);
    ck_assert_uint_eq(tk_float16_from_double(-1e-300), 0x8000);
}

TEST(a_nan_stays_one_and_becomes_quiet) {
    ck_assert_uint_eq(tk_float16_from_float(tk_float_from_bits(0xFF800001)), 0xFE00);
    ck_assert_uint_eq(tk_bfloat16_from_float(tk_float_from_bits(0x7F800001)), 0x7FC0);
    ck_assert_uint_eq(tk_bfloat16_from_float(tk_float_from_bits(0x7FFFFFFF)), 0x7FFF);
    ck_assert_uint_eq(tk_float_bits(tk_float16_to_float(0x7C01)), 0x7FC02000);
}

static const struct {
    float (*widen)(uint16_t);
    uint16_t (*from_float)(float);
    uint16_t (*from_double)(double);
    unsigned largest;
} halves[] = {
    {tk_float16_to_float, tk_float16_from_float, tk_float16_from_double, 0x7BFF},
    {tk_bfloat16_to_float, tk_bfloat16_from_float, tk_bfloat16_from_double, 0x7F7F},
};

/* The doubles beside a tie are the ones that rounding through a float would get wrong. */
TEST_EACH(every_tie_goes_to_even_and_its_neighbours_do_not, TK_COUNT_OF(halves)) {
    for (unsigned low = 0; low < halves[_i].largest; low++) {
        float value = halves[_i].widen((uint16_t)low);
        double tie = ((double)value + halves[_i].widen((uint16_t)(low + 1))) / 2;
        if (halves[_i].from_float(value) != low || halves[_i].from_float(-value) != (low | 0x8000) ||
            halves[_i].from_float((float)tie) != low + low % 2 ||
            halves[_i].from_float(nextafterf((float)tie, 0)) != low ||
            halves[_i].from_float(nextafterf((float)tie, INFINITY)) != low + 1 ||
            halves[_i].from_double(tie) != low + low % 2 ||
            halves[_i].from_double(nextafter(tie, 0)) != low ||
            halves[_i].from_double(nextafter(tie, INFINITY)) != low + 1)
            ck_abort_msg("rounding is wrong after 0x%04x", low);
    }
}
