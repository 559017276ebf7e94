#include <math.h>
#include <stdlib.h>

#include "runtime/rig.h"

static const tk_op *op_with(tk_attr_desc desc) {
    return rig_op((tk_op_desc){X_TO_Y, .attrs = &desc, .attr_count = 1});
}

#define X .inputs = INPUTS({.info = INFO(TK_INT8, 1)})

static const char *planned(const tk_op *op, tk_attr given) {
    static char text[256];
    const tk_tiling *tiling =
        tk_plan_tiling(rig_plan(op, (tk_call){X, .attrs = &given, .attr_count = given.name != NULL}));
    ck_assert_ptr_eq(tk_tiling_attr(tiling, "a"), tk_tiling_attr_at(tiling, 0));
    ck_assert(!tk_tiling_attr(tiling, "b") && !tk_tiling_attr_at(tiling, 1));
    ck_assert_int_eq(tk_tiling_attr(tiling, "a")->kind, tk_op_attr(op, 0)->attr.kind);
    return tk_attr_text(tk_tiling_attr(tiling, "a"), text, sizeof text);
}

static const tk_op *op_requiring(tk_attr_kind kind) {
    return op_with((tk_attr_desc){.attr = {.name = "a", .kind = kind}, .required = true});
}

static const struct {
    tk_attr_kind kind;
    const char *text, *value; /* NULL if it is refused */
} texts[] = {
    {TK_ATTR_INT, " -1 ", "-1"},
    {TK_ATTR_INT, "010", "10"},
    {TK_ATTR_INT, "-0x10", "-16"},
    {TK_ATTR_INT, "9223372036854775807", "9223372036854775807"},
    {TK_ATTR_INT, "9223372036854775808", NULL},
    {TK_ATTR_INT, "1.5", NULL},
    {TK_ATTR_INT, "", NULL},
    {TK_ATTR_FLOAT, "0.25", "0.25"},
    {TK_ATTR_FLOAT, "1e39", NULL},
    {TK_ATTR_FLOAT, "0,5", NULL},
    {TK_ATTR_BOOL, "True", "true"},
    {TK_ATTR_BOOL, "0", "false"},
    {TK_ATTR_BOOL, "10", NULL},
    {TK_ATTR_STRING, "a, b", "a, b"},
    {TK_ATTR_DTYPE, "half", "float16"},
    {TK_ATTR_LIST_INT, "1,2", "[1, 2]"},
    {TK_ATTR_LIST_INT, "[ 1 , -2 ]", "[1, -2]"},
    {TK_ATTR_LIST_INT, "", "[]"},
    {TK_ATTR_LIST_INT, "[1,", NULL},
    {TK_ATTR_LIST_INT, "1 2", NULL},
    {TK_ATTR_LIST_FLOAT, "0.5,1.5", "[0.5, 1.5]"},
    {TK_ATTR_LIST_BOOL, "[true,false,1]", "[true, false, true]"},
    {TK_ATTR_LIST_LIST_INT, "[[1,2],[],[3]]", "[[1, 2], [], [3]]"},
    {TK_ATTR_LIST_LIST_INT, "[]", "[]"},
    {TK_ATTR_LIST_LIST_INT, "[1,2]", NULL},
    {TK_ATTR_LIST_LIST_INT, "1", NULL},
};

TEST_EACH(text_is_read_as_the_declared_kind, TK_COUNT_OF(texts)) {
    tk_error error;
    const tk_op *op = op_requiring(texts[_i].kind);
    if (texts[_i].value)
        ck_assert_str_eq(planned(op, (tk_attr)TK_TEXT_ATTR("a", texts[_i].text)), texts[_i].value);
    else
        ASSERT_PLAN_FAILS(op, TK_SYNTAX, "Op: attribute 'a': '", X,
                          .attrs = ATTRS(TK_TEXT_ATTR("a", texts[_i].text)));
}

TEST(values_convert_only_without_doubt) {
    tk_error error;
    ck_assert(strtod(planned(op_requiring(TK_ATTR_FLOAT), (tk_attr)TK_INT_ATTR("a", 3)), NULL) == 3);
    ck_assert_str_eq(planned(op_requiring(TK_ATTR_DTYPE), (tk_attr)TK_INT_ATTR("a", 27)), "bfloat16");
    ck_assert_str_eq(planned(op_requiring(TK_ATTR_DTYPE), (tk_attr)TK_STRING_ATTR("a", "DT_INT8")), "int8");
    tk_attr integers = {"a", TK_ATTR_LIST_INT, .integers = (const int64_t[]){7}, 1};
    ck_assert(strtod(planned(op_requiring(TK_ATTR_LIST_FLOAT), integers) + 1, NULL) == 7);

    const tk_op *op = op_requiring(TK_ATTR_INT);
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "its kind is int, not float", X,
                      .attrs = ATTRS(TK_FLOAT_ATTR("a", 1)));
    ASSERT_PLAN_FAILS(op, TK_INVALID, "the string is NULL", X, .attrs = ATTRS(TK_TEXT_ATTR("a", NULL)));
    ASSERT_PLAN_FAILS(op, TK_INVALID, "99 is not a kind", X, .attrs = ATTRS({.name = "a", .kind = 99}));
    ASSERT_PLAN_FAILS(op_requiring(TK_ATTR_DTYPE), TK_OUT_OF_RANGE, "the number 5", X,
                      .attrs = ATTRS(TK_INT_ATTR("a", 5)));
}

TEST(defaults_fill_in_and_names_are_checked) {
    tk_error error;
    const tk_op *op = op_with((tk_attr_desc){.attr = TK_INT_ATTR("a", -1)});
    ck_assert_str_eq(planned(op, (tk_attr){0}), "-1");
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "no attribute is named 'b'; its attributes are a", X,
                      .attrs = ATTRS(TK_INT_ATTR("b", 1)));
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "given twice", X,
                      .attrs = ATTRS(TK_INT_ATTR("a", 1), TK_INT_ATTR("a", 1)));
    ASSERT_PLAN_FAILS(op, TK_INVALID, "has no name", X, .attrs = ATTRS(TK_INT_ATTR(NULL, 1)));
    ASSERT_PLAN_FAILS(op_requiring(TK_ATTR_LIST_INT), TK_MISMATCH, "attribute 'a' (list_int) is required", X);
}

TEST(bounds_are_inclusive_and_exact) {
    tk_error error;
    const tk_op *op = op_with((tk_attr_desc){
        .attr = TK_INT_ATTR("a", 1), .min = TK_INT_BOUND(1), .max = TK_INT_BOUND(INT64_MAX - 1)});
    ck_assert_str_eq(planned(op, (tk_attr)TK_INT_ATTR("a", INT64_MAX - 1)), "9223372036854775806");
    ASSERT_PLAN_FAILS(op, TK_OUT_OF_RANGE, "at most 9223372036854775806", X,
                      .attrs = ATTRS(TK_INT_ATTR("a", INT64_MAX)));
    ASSERT_PLAN_FAILS(op, TK_OUT_OF_RANGE, "0 is out of range: it must be at least 1", X,
                      .attrs = ATTRS(TK_INT_ATTR("a", 0)));

    op = op_with((tk_attr_desc){.attr = TK_FLOAT_ATTR("a", 0.1F), .max = TK_FLOAT_BOUND(0.1)});
    ASSERT_PLAN_FAILS(op, TK_OUT_OF_RANGE, "at most 0.1", X, .attrs = ATTRS(TK_FLOAT_ATTR("a", 0.11F)));
    ASSERT_PLAN_FAILS(op, TK_OUT_OF_RANGE, "at most 0.1", X, .attrs = ATTRS(TK_FLOAT_ATTR("a", NAN)));

    op =
        op_with((tk_attr_desc){.attr = {.name = "a", .kind = TK_ATTR_LIST_LIST_INT}, .max = TK_INT_BOUND(3)});
    ASSERT_PLAN_FAILS(op, TK_OUT_OF_RANGE, "4 is out of range", X,
                      .attrs = ATTRS(TK_TEXT_ATTR("a", "[[3],[1,4]]")));

    op = op_with((tk_attr_desc){.attr = TK_STRING_ATTR("a", "SAME"),
                                .choices = (const char *[]){"SAME", "VALID"},
                                .choice_count = 2});
    ASSERT_PLAN_FAILS(op, TK_OUT_OF_RANGE, "\"same\" is not one of \"SAME\", \"VALID\"", X,
                      .attrs = ATTRS(TK_STRING_ATTR("a", "same")));
}

#define ASSERT_DECLARATION_FAILS(wanted, part, ...)                                                          \
    ASSERT_OP_FAILS(wanted, part, .name = "A", X_TO_Y, .attrs = TK_ITEMS(tk_attr_desc, __VA_ARGS__))

TEST(faulty_declarations_are_named) {
    tk_error error;
    ASSERT_DECLARATION_FAILS(TK_INVALID, "has no name", {.attr = TK_INT_ATTR(NULL, 0)});
    ASSERT_DECLARATION_FAILS(TK_EXISTS, "named 'a'", {.attr = TK_INT_ATTR("a", 0)},
                             {.attr = TK_INT_ATTR("a", 0)});
    ASSERT_DECLARATION_FAILS(TK_INVALID, "no kind that a prototype", {.attr = TK_TEXT_ATTR("a", "")});
    ASSERT_DECLARATION_FAILS(TK_INVALID, "has no min or max",
                             {.attr = TK_BOOL_ATTR("a", 0), .min = TK_INT_BOUND(0)});
    ASSERT_DECLARATION_FAILS(TK_INVALID, "min above its max",
                             {.attr = TK_INT_ATTR("a", 0), .min = TK_INT_BOUND(1), .max = TK_INT_BOUND(0)});
    ASSERT_DECLARATION_FAILS(TK_OUT_OF_RANGE, "at least 1",
                             {.attr = TK_INT_ATTR("a", 0), .min = TK_INT_BOUND(1)});
    ASSERT_DECLARATION_FAILS(TK_INVALID, "only for a string",
                             {.attr = TK_INT_ATTR("a", 0), .choice_count = 1});
    ASSERT_DECLARATION_FAILS(
        TK_INVALID, "NULL choice",
        {.attr = TK_STRING_ATTR("a", ""), .choices = (const char *[]){NULL}, .choice_count = 1});
}

TEST(the_limit_on_items_is_exact) {
    tk_error error;
    static int64_t items[TK_ATTR_MAX_ITEMS + 1];
    const tk_op *op = op_requiring(TK_ATTR_LIST_INT);
    ASSERT_CONTAINS(planned(op, (tk_attr){"a", TK_ATTR_LIST_INT, .integers = items, TK_ATTR_MAX_ITEMS}),
                    "[0, 0,");
    ASSERT_PLAN_FAILS(op, TK_LIMIT, "65537 items", X,
                      .attrs = ATTRS({"a", TK_ATTR_LIST_INT, .integers = items, TK_ATTR_MAX_ITEMS + 1}));
    const tk_int_list lists[] = {{items, TK_ATTR_MAX_ITEMS}, {items, 1}};
    ASSERT_PLAN_FAILS(op_requiring(TK_ATTR_LIST_LIST_INT), TK_LIMIT, "65537 items", X,
                      .attrs = ATTRS({"a", TK_ATTR_LIST_LIST_INT, .lists = lists, 2}));
    static char commas[3 * TK_ATTR_MAX_ITEMS];
    memset(commas, ',', sizeof commas - 1);
    ASSERT_PLAN_FAILS(op, TK_LIMIT, "past the limit", X, .attrs = ATTRS(TK_TEXT_ATTR("a", commas)));
}
