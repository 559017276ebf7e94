#include <math.h>

#include "structs.h"

static const tk_struct *nested_struct(void) {
    const tk_struct *tile = STRUCT(FIELDS(FIELD("flag", BOOL), FIELD("length", UINT16)));
    return STRUCT(FIELDS(FIELD("count", INT32), FIELD("tiles", STRUCT, .nested = tile, .count = 2),
                         FIELD("last", STRUCT, .nested = tile), FIELD("scale", FLOAT16, .count = 2)));
}

TEST(fields_are_set_and_read_by_path) {
    const tk_struct *layout = nested_struct();
    uint8_t data[20] = {0};
    tk_error error;
    ASSERT_OK(tk_struct_set(layout, data, sizeof data, "count", tk_scalar_signed(-2), &error));
    ASSERT_OK(tk_struct_set(layout, data, sizeof data, "tiles[1].length", tk_scalar_real(258), &error));
    ASSERT_OK(tk_struct_set(layout, data, sizeof data, "last.flag", tk_scalar_unsigned(1), &error));
    ASSERT_OK(tk_struct_set(layout, data, sizeof data, "scale[1]", tk_scalar_real(1.5), &error));
    static const uint8_t want[sizeof data] = {0xFE, 0xFF, 0xFF, 0xFF, [10] = 2, 1, 1, [19] = 0x3E};
    ck_assert_mem_eq(data, want, sizeof data);

    tk_scalar value;
    ASSERT_OK(tk_struct_get(layout, data, sizeof data, "count", &value, &error));
    ck_assert(value.kind == TK_KIND_SIGNED && value.i == -2);
    ASSERT_OK(tk_struct_get(layout, data, sizeof data, "scale[1]", &value, &error));
    ck_assert(value.kind == TK_KIND_REAL && value.real == 1.5);
    size_t offset;
    ASSERT_OK(tk_struct_find(layout, "tiles[1]", NULL, &offset, &error));
    ck_assert_uint_eq(offset, 8);
    ASSERT_FAILS(tk_struct_set(layout, data, 19, "count", value, &error), TK_OUT_OF_RANGE,
                 "takes 20 bytes, but the buffer has 19");
}

static const struct {
    const char *path;
    tk_status status;
    const char *message;
} wrong_paths[] = {
    {"cuont", TK_NOT_FOUND, "did you mean count?"},
    {"last.zzzzzz", TK_NOT_FOUND, "it has flag, length"},
    {"", TK_NOT_FOUND, "no field ''"},
    {"scale", TK_INVALID, "as in scale[0]"},
    {"tiles.flag", TK_INVALID, "as in tiles[0]"},
    {"last", TK_INVALID, "is a struct"},
    {"count[0]", TK_INVALID, "not an array"},
    {"count.x", TK_INVALID, "not a struct"},
    {"scale[2]", TK_OUT_OF_RANGE, "scale has 2 elements"},
    {"scale[99999999999999999999999]", TK_OUT_OF_RANGE, "past the end"},
    {"scale[-1]", TK_SYNTAX, "not a path"},
    {"scale[1", TK_SYNTAX, "not a path"},
    {"scale[1]x", TK_SYNTAX, "not a path"},
};

TEST_EACH(a_wrong_path_is_explained, TK_COUNT_OF(wrong_paths)) {
    uint8_t data[20] = {0};
    tk_scalar value;
    tk_error error;
    ASSERT_FAILS(tk_struct_get(nested_struct(), data, sizeof data, wrong_paths[_i].path, &value, &error),
                 wrong_paths[_i].status, wrong_paths[_i].message);
}

static const struct {
    tk_field_type type;
    double fits, does_not;
    const char *message;
} edges[] = {
    {TK_FIELD_INT8, -128, -129, "int8_t takes whole numbers from -128 to 127"},
    {TK_FIELD_UINT8, 255, 256, "256 does not fit field f"},
    {TK_FIELD_INT16, 32767, 32768, "to 32767"},
    {TK_FIELD_UINT16, 0, -1, "from 0 to 65535"},
    {TK_FIELD_INT32, 7, 7.5, "7.5 does not fit"},
    {TK_FIELD_UINT32, 4294967295, NAN, "to 4294967295"},
    {TK_FIELD_INT64, -0x1p63, 0x1p63, "from -9223372036854775808 to 9223372036854775807"},
    {TK_FIELD_UINT64, 0x1p63, 0x1p64, "to 18446744073709551615"},
    {TK_FIELD_FLOAT16, 65504, 65520, "of type half"},
    {TK_FIELD_BFLOAT16, 0x1p127, 0x1p128, "of type bfloat16_t"},
    {TK_FIELD_FLOAT, -INFINITY, -1e39, "of type float"},
    {TK_FIELD_BOOL, 1, 2, "from 0 to 1"},
    {TK_FIELD_CHAR, 255, -129, "from -128 to 255"},
};

TEST_EACH(a_value_that_does_not_fit_writes_nothing, TK_COUNT_OF(edges)) {
    tk_field field = {.name = "f", .type = edges[_i].type};
    uint8_t data[9];
    tk_error error;
    ASSERT_OK(tk_field_store(&field, data + 1, tk_scalar_real(edges[_i].fits), &error));
    ASSERT_FAILS(tk_field_store(&field, data + 1, tk_scalar_real(edges[_i].does_not), &error),
                 TK_OUT_OF_RANGE, edges[_i].message);
    ck_assert(tk_scalar_to_double(tk_field_load(&field, data + 1)) == edges[_i].fits);
}

TEST(a_char_takes_either_sign_and_a_struct_no_scalar) {
    uint8_t byte;
    tk_error error;
    ASSERT_OK(tk_field_store(&(tk_field)FIELD("c", CHAR), &byte, tk_scalar_signed(-1), &error));
    ck_assert_uint_eq(byte, 255);
    ASSERT_FAILS(tk_field_store(&(tk_field)FIELD("s", STRUCT), &byte, tk_scalar_signed(0), &error),
                 TK_INVALID, "is a struct");
}

TEST(types_are_read_in_any_spelling) {
    tk_field_type type;
    tk_error error;
    for (tk_field_type each = TK_FIELD_INT8; each <= TK_FIELD_CHAR; each++)
        ck_assert(tk_field_type_parse(tk_field_type_name(each), &type, NULL) == TK_OK && type == each);
    ck_assert(tk_field_type_parse("float16", &type, NULL) == TK_OK && type == TK_FIELD_FLOAT16);
    ck_assert(tk_field_type_parse("uint8", &type, NULL) == TK_OK && type == TK_FIELD_UINT8);
    ASSERT_FAILS(tk_field_type_parse("complex64", &type, &error), TK_NOT_FOUND,
                 "the scalars are int8_t, uint8_t");
    ck_assert(!tk_field_type_name(TK_FIELD_STRUCT) && tk_field_type_dtype(99) == TK_DTYPE_UNDEFINED);
}

static void assert_slot_agrees(const tk_struct *layout, tk_field_slot slot, tk_scalar value) {
    uint8_t want[32], got[32];
    memset(want, 0xAA, sizeof want);
    memset(got, 0xAA, sizeof got);
    tk_error wanted_error = {0}, error = {0};
    tk_status wanted = tk_struct_set(layout, want, sizeof want, "n[1]", value, &wanted_error);
    tk_status status = value.kind == TK_KIND_SIGNED     ? tk_slot_set_int(slot, got, value.i, &error)
                       : value.kind == TK_KIND_UNSIGNED ? tk_slot_set_uint(slot, got, value.u, &error)
                                                        : tk_slot_set_real(slot, got, value.real, &error);
    if (status != wanted || memcmp(got, want, sizeof got) != 0 ||
        strcmp(error.message, wanted_error.message) != 0)
        ck_abort_msg("%g differs in a %s", tk_scalar_to_double(value), tk_field_type_name(slot.field->type));
}

TEST_EACH(a_slot_stores_and_refuses_what_its_path_does, TK_FIELD_CHAR) {
    const tk_struct *layout = STRUCT(FIELDS({.name = "n", .type = (tk_field_type)(_i + 1), .count = 3}));
    tk_field_slot slot;
    tk_error error;
    ASSERT_FAILS(tk_struct_slot(NULL, "n", &slot, &error), TK_INVALID, "layout is not known");
    ASSERT_FAILS(tk_struct_slot(layout, "n", &slot, &error), TK_INVALID, "name one element");
    ASSERT_OK(tk_struct_slot(layout, "n[1]", &slot, &error));
    for (int bit = 0; bit < 64; bit++) {
        for (uint64_t step = 0; step < 3; step++) {
            uint64_t edge = ((uint64_t)1 << bit) - 1 + step;
            assert_slot_agrees(layout, slot, tk_scalar_unsigned(edge));
            assert_slot_agrees(layout, slot, tk_scalar_unsigned(-edge));
            assert_slot_agrees(layout, slot, tk_scalar_signed((int64_t)edge));
            assert_slot_agrees(layout, slot, tk_scalar_signed((int64_t)-edge));
        }
    }
    const double reals[] = {0, -1, 0.1, 300, 0x1.fffffep127, 0x1.ffffffp127, -1e300, 1e-50, INFINITY, NAN};
    for (size_t i = 0; i < TK_COUNT_OF(reals); i++)
        assert_slot_agrees(layout, slot, tk_scalar_real(reals[i]));
}
