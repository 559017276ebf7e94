#include <tilekey/types.h>

#include "support/test.h"

enum { SIDE = 14 };

/* The vendor's table, with its misprint at (bf16, f16) corrected. A dash cannot be promoted. */
static const char *const order[SIDE] = {"f32", "f16", "bf16", "s8",  "u8",   "s16", "u16",
                                        "s32", "u32", "s64",  "u64", "bool", "c32", "c64"};

/* clang-format off */
static const char *const table[SIDE][SIDE] = {
    {"f32", "f32",  "f32",  "f32", "f32", "f32", "-",   "f32", "-",   "f32", "-",   "f32",  "c64", "c64"},
    {"f32", "f16",  "f32",  "f16", "f16", "f16", "-",   "f16", "-",   "f16", "-",   "f16",  "c32", "c64"},
    {"f32", "f32",  "bf16", "bf16", "bf16", "bf16", "-",   "bf16", "-",   "bf16", "-",   "bf16", "c32", "c64"},
    {"f32", "f16",  "bf16", "s8",  "s16", "s16", "-",   "s32", "-",   "s64", "-",   "s8",   "c32", "c64"},
    {"f32", "f16",  "bf16", "s16", "u8",  "s16", "-",   "s32", "-",   "s64", "-",   "u8",   "c32", "c64"},
    {"f32", "f16",  "bf16", "s16", "s16", "s16", "-",   "s32", "-",   "s64", "-",   "s16",  "c32", "c64"},
    {"-",   "-",    "-",    "-",   "-",   "-",   "u16", "-",   "-",   "-",   "-",   "-",    "-",   "-"},
    {"f32", "f16",  "bf16", "s32", "s32", "s32", "-",   "s32", "-",   "s64", "-",   "s32",  "c32", "c64"},
    {"-",   "-",    "-",    "-",   "-",   "-",   "-",   "-",   "u32", "-",   "-",   "-",    "-",   "-"},
    {"f32", "f16",  "bf16", "s64", "s64", "s64", "-",   "s64", "-",   "s64", "-",   "s64",  "c32", "c64"},
    {"-",   "-",    "-",    "-",   "-",   "-",   "-",   "-",   "-",   "-",   "u64", "-",    "-",   "-"},
    {"f32", "f16",  "bf16", "s8",  "u8",  "s16", "-",   "s32", "-",   "s64", "-",   "bool", "c32", "c64"},
    {"c64", "c32",  "c32",  "c32", "c32", "c32", "-",   "c32", "-",   "c32", "-",   "c32",  "c32", "c64"},
    {"c64", "c64",  "c64",  "c64", "c64", "c64", "-",   "c64", "-",   "c64", "-",   "c64",  "c64", "c64"},
};
/* clang-format on */

static tk_error error;

static tk_dtype named(const char *name) {
    tk_dtype dtype;
    ASSERT_OK(tk_dtype_parse(name, &dtype, &error));
    return dtype;
}

static tk_dtype promoted(tk_dtype a, tk_dtype b) {
    tk_dtype result;
    ASSERT_OK(tk_dtype_promote(a, b, &result, &error));
    return result;
}

TEST_EACH(every_cell_of_the_table, SIDE) {
    for (size_t column = 0; column < SIDE; column++) {
        tk_dtype a = named(order[_i]), b = named(order[column]), result;
        if (table[_i][column][0] != '-') {
            ck_assert_int_eq(promoted(a, b), named(table[_i][column]));
            continue;
        }
        ASSERT_FAILS(tk_dtype_promote(a, b, &result, &error), TK_MISMATCH, tk_dtype_name(a));
        ASSERT_CONTAINS(error.message, tk_dtype_name(b));
    }
}

TEST_EACH(double_precision_outranks_whatever_promotes, SIDE) {
    tk_dtype other = named(order[_i]), result;
    if (table[_i][0][0] == '-') {
        ASSERT_FAILS(tk_dtype_promote(other, TK_FLOAT64, &result, &error), TK_MISMATCH, "float64");
        ASSERT_FAILS(tk_dtype_promote(TK_COMPLEX128, other, &result, &error), TK_MISMATCH, "complex128");
        return;
    }
    tk_dtype wanted = order[_i][0] == 'c' ? TK_COMPLEX128 : TK_FLOAT64;
    ck_assert_int_eq(promoted(other, TK_FLOAT64), wanted);
    ck_assert_int_eq(promoted(TK_FLOAT64, other), wanted);
    ck_assert_int_eq(promoted(other, TK_COMPLEX128), TK_COMPLEX128);
    ck_assert(tk_dtype_needs_ai_cpu(wanted));
    ck_assert(!tk_dtype_needs_ai_cpu(other));
}

TEST(other_dtypes_promote_only_with_themselves) {
    tk_dtype result;
    ck_assert_int_eq(promoted(TK_INT4, TK_INT4), TK_INT4);
    ASSERT_FAILS(tk_dtype_promote(TK_INT4, TK_INT8, &result, &error), TK_MISMATCH, "int4 and int8");
    ASSERT_FAILS(tk_dtype_promote(TK_INT8, (tk_dtype)5, &result, &error), TK_INVALID, "5 is not a dtype");
}
