#include <math.h>

#include "tensor/samples.h"

static tk_comparison compared(tk_dtype dtype, const char *shape, const double *got, const double *want,
                              tk_tolerance tolerance) {
    tk_tensor *a = tensor_of(dtype, shape, got), *b = tensor_of(dtype, shape, want);
    tk_comparison result;
    ASSERT_OK(tk_tensor_compare(a, b, &tolerance, &result, &error));
    tk_tensor_free(a);
    tk_tensor_free(b);
    return result;
}

#define VALUES(...) ((const double[]){__VA_ARGS__})
#define RELATIVE ((tk_tolerance){0})
#define CLOSE(relative, absolute, share)                                                                     \
    ((tk_tolerance){.rule = TK_TOLERANCE_CLOSE, .rtol = (relative), .atol = (absolute), .misses = (share)})

TEST(the_relative_rule_bounds_the_mean) {
    tk_comparison result = compared(TK_FLOAT16, "2", VALUES(1, 1025), VALUES(1, 1024), RELATIVE);
    ck_assert(result.passed);
    ck_assert_double_eq(result.mean_error, 0x1p-11);
    ck_assert_double_eq(result.max_error, 0x1p-10);
    ck_assert(!compared(TK_FLOAT16, "2", VALUES(1025, 1025), VALUES(1024, 1024), RELATIVE).passed);
    ck_assert(!compared(TK_FLOAT32, "2", VALUES(1, 1025), VALUES(1, 1024), RELATIVE).passed);
    ck_assert(compared(TK_BFLOAT16, "2", VALUES(1, 129), VALUES(1, 128), RELATIVE).passed);
    ck_assert(compared(TK_FLOAT32, "1", VALUES(1e-11), VALUES(0), RELATIVE).passed);
    ck_assert(compared(TK_FLOAT32, "1", VALUES(11), VALUES(10), (tk_tolerance){.threshold = 0.2}).passed);
}

TEST(one_bad_element_fails_the_relative_rule_and_is_named) {
    double got[600];
    for (size_t i = 0; i < 600; i++)
        got[i] = (double)i;
    got[512] = 518;
    got[5] = 5.004;
    tk_comparison result = compared(TK_FLOAT16, "20x30", got, NULL, RELATIVE);
    ck_assert(!result.passed);
    ck_assert_double_lt(result.mean_error, 0x1p-10);
    ck_assert_uint_eq(result.misses, 1);
    ck_assert_uint_eq(result.worst_index, 512);
    ASSERT_CONTAINS(result.summary,
                    "largest 0.0117 (limit 0.00977); worst at [17, 2]: got 518, expected 512");
}

TEST(the_close_rule_allows_a_share_and_still_names_the_worst) {
    const double *got = VALUES(1.5, 1000.5, 3, 4.25), *want = VALUES(1, 1000, 3, 4);
    ck_assert(!compared(TK_FLOAT32, "4", got, want, CLOSE(1e-3, 0.25, 0)).passed);
    tk_comparison result = compared(TK_FLOAT32, "4", got, want, CLOSE(1e-3, 0.25, 0.25));
    ck_assert(result.passed);
    ck_assert_str_eq(
        result.summary,
        "within tolerance: 1 of 4 elements past rtol 0.001 and atol 0.25 (a share of 0.25 may be); "
        "worst at [0]: got 1.5, expected 1");
}

TEST(special_values_equal_only_themselves) {
    const double *specials = VALUES(NAN, INFINITY, -0.0);
    ck_assert_str_eq(compared(TK_FLOAT32, "3", specials, VALUES(-NAN, INFINITY, 0), CLOSE(0, 0, 0)).summary,
                     "equal in 3 elements");
    ck_assert_uint_eq(compared(TK_FLOAT32, "3", specials, VALUES(1, -INFINITY, NAN), CLOSE(9, 9, 0)).misses,
                      3);
    ck_assert_uint_eq(compared(TK_COMPLEX64, "3", VALUES(1, 1e30, 0), specials, RELATIVE).misses, 2);
    ck_assert(compared(TK_FLOAT32, "0", NULL, NULL, RELATIVE).passed);
}

TEST(integers_must_be_equal_under_any_rule) {
    tk_comparison result = compared(TK_INT4, "3", VALUES(1, -8, 3), VALUES(2, 7, 3), CLOSE(1, 100, 1));
    ck_assert_str_eq(result.summary, "differs: 2 of 3 elements not equal; worst at [1]: got -8, expected 7");
}

static const tk_dtype eight_bytes[] = {TK_INT64, TK_UINT64, TK_RESOURCE};

TEST_EACH(the_last_of_64_bits_counts, TK_COUNT_OF(eight_bytes)) {
    uint64_t got = INT64_MAX, want = INT64_MAX - 1;
    tk_tensor_info info = info_of(eight_bytes[_i], "[]");
    tk_tensor *a, *b;
    tk_comparison result;
    ASSERT_OK(tk_tensor_wrap(&info, &got, 8, NULL, NULL, NULL, &a, &error));
    ASSERT_OK(tk_tensor_wrap(&info, &want, 8, NULL, NULL, NULL, &b, &error));
    ASSERT_OK(tk_tensor_compare(a, b, NULL, &result, &error));
    ck_assert(!result.passed);
    tk_tensor_free(a);
    tk_tensor_free(b);
}

TEST(unlike_tensors_and_bad_tolerances_are_errors) {
    tk_tensor *a = tensor_of(TK_FLOAT32, "2x3", NULL), *b = tensor_of(TK_FLOAT32, "6", NULL);
    tk_comparison result;
    ASSERT_FAILS(tk_tensor_compare(a, b, NULL, &result, &error), TK_MISMATCH,
                 "got float32[2, 3], but expected float32[6]");
    ASSERT_FAILS(tk_tensor_compare(a, a, &CLOSE(NAN, 0, 0), &result, &error), TK_INVALID, "not nan");
    ASSERT_FAILS(tk_tensor_compare(a, a, &CLOSE(0, 0, 5), &result, &error), TK_INVALID, "from 0 to 1");
    ASSERT_FAILS(tk_tensor_compare(a, a, &(tk_tolerance){.rtol = 1}, &result, &error), TK_INVALID,
                 "give one rule");
    ASSERT_FAILS(tk_tensor_compare(a, a, &(tk_tolerance){.rule = 7}, &result, &error), TK_INVALID,
                 "7 is not");
    tk_tensor_free(a);
    tk_tensor_free(b);
}
