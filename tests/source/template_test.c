#include "sources.h"

TEST(a_template_keeps_names_positions_and_properties) {
    tk_source *source = parse(
        "#define BASE 10\n#define HALF BASE\n#define TYPES HALF, FULL\nenum { FULL = 20 };\n#define N 99\n"
        "ASCENDC_TPL_ARGS_DECL(Add, ASCENDC_TPL_DTYPE_DECL(T, TYPES),\n"
        "  ASCENDC_TPL_UINT_DECL(N, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 0, 2, 8),\n"
        "  ASCENDC_TPL_DATATYPE_DECL(D, C_DT_FLOAT16, ASCENDC_TPL_OUTPUT(1), ASCENDC_TPL_INPUT(0)),\n"
        "  ASCENDC_TPL_FORMAT_DECL(F, ASCENDC_TPL_INPUT(2), C_FORMAT_ND),);\n"
        "#define SEL(t, ...) ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DTYPE_SEL(T, t), ASCENDC_TPL_FORMAT_SEL(F, 2), \\\n"
        "  ASCENDC_TPL_DATATYPE_SEL(D, 1), ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIC_1_2), __VA_ARGS__)\n"
        "ASCENDC_TPL_SEL(SEL(HALF, ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_RANGE, 1, 1, 2)),\n"
        "  SEL(20, ASCENDC_TPL_UINT_SEL(N, 1, 8), ASCENDC_TPL_DETERMINISTIC_SEL(true), ASCENDC_TPL_TILING_STRUCT_SEL(n::S)));",
        NULL);
    const tk_template *tpl;
    tk_error error;
    ASSERT_OK(tk_source_template(source, &tpl, &error));
    ck_assert_str_eq(tk_template_name(tpl), "Add");
    ck_assert_str_eq(tk_template_param(tpl, 1)->name, "N");
    ck_assert_str_eq(tk_template_value_name(tpl, 0, 10), "HALF");
    ck_assert_str_eq(tk_template_value_name(tpl, 0, 20), "FULL");
    ck_assert(tk_template_param(tpl, 2)->binding == TK_FROM_OUTPUT &&
              tk_template_param(tpl, 2)->tensor_index == 1);
    ck_assert(tk_template_param(tpl, 3)->binding == TK_FROM_INPUT &&
              tk_template_param(tpl, 3)->tensor_index == 2);
    const tk_selection *second = tk_template_selection(tpl, 1);
    ck_assert(second->deterministic && second->has_kernel_type &&
              second->kernel_type == TK_KERNEL_MIX_AIC_1_2);
    ck_assert_str_eq(second->struct_name, "n::S");
    ck_assert_uint_eq(second->position.line, 13);
    ck_assert_str_eq(keys_of(source), "2101514 2101770 2102036 ");
}

#define TWO_UINTS SHORTHAND "DECL(UINT(A, 1, 5, 6), UINT(B, 1, 7, 8))\n"

static const struct {
    const char *text, *keys, *finding;
} slips[] = {
    {SHORTHAND "DECL(ASCENDC_TPL_DATATYPE_DECL(D, ASCENDC_TPL_INPUT(0)))\n"
               "ASCENDC_TPL_SEL(ONE(ASCENDC_TPL_DATATYPE_SEL(D, C_DT_BF16, C_DT_FLOAT)));",
     "0 27 ", "unlisted-values"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 6) PICK(B, 8)));", "3 ", "missing-comma"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5), PICK(B, 7)) ONE(PICK(A, 6), PICK(B, 8)));", "0 3 ",
     "missing-comma"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5 6), PICK(B, 7)));", "0 1 ", "missing-comma"},
    {SHORTHAND "ASCENDC_TPL_ARGS_DECL(Op UINT(A, 1, 5, 6)); ASCENDC_TPL_SEL(ONE(PICK(A, 6)));", "1 ",
     "missing-comma"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(UINT(A, 1, 6), PICK(B, 8)));", "3 ", "misplaced-macro"},
    {SHORTHAND "DECL(ASCENDC_TPL_BOOL_SEL(A, 1)) ASCENDC_TPL_SEL(ONE(ASCENDC_TPL_BOOL_SEL(A, 1)));", "1 ",
     "misplaced-macro"},
    {TWO_UINTS "ASCENDC_TPL_SEL(PICK(A, 6), PICK(B, 8));", "3 ", "missing-wrapper"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5), PICK(B, 7), ONE(PICK(A, 6), PICK(B, 8))));", "0 3 ",
     "missing-wrapper"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 6), , PICK(B, 8)));", "3 ", "stray-token"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5, , 6), PICK(B, 8)));", "2 3 ", "stray-token"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5, NOWHERE), PICK(B, 8)));", "2 ",
     "warning: 'NOWHERE' is defined nowhere"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 2 * 3), PICK(B, 8u)));", "3 ", "misread-value"},
    {SHORTHAND
     "DECL(ASCENDC_TPL_FORMAT_DECL(F, 010, 1 + 1)) ASCENDC_TPL_SEL(ONE(ASCENDC_TPL_FORMAT_SEL(F, 0x8)));",
     "8 ", "misread-value"},
};

TEST_EACH(a_slip_is_reported_and_read_as_the_enumerator_reads_it, TK_COUNT_OF(slips)) {
    ASSERT_KEYS(slips[_i].text, slips[_i].keys);
    ASSERT_CONTAINS(findings.text, slips[_i].finding);
    ck_assert_uint_eq(findings.diagnostics, 1);
}

static const struct {
    const char *text;
    tk_status status;
    const char *cause;
} faults[] = {
    {"int a;", TK_NOT_FOUND, "op.cpp has no template"},
    {TWO_UINTS, TK_INVALID, "has no ASCENDC_TPL_SEL"},
    {SHORTHAND "ASCENDC_TPL_SEL(ONE(PICK(A, 5)));", TK_INVALID, "has no ASCENDC_TPL_ARGS_DECL"},
    {TWO_UINTS "ONE(PICK(A, 5), PICK(B, 7));", TK_INVALID, "has no ASCENDC_TPL_SEL(...) around it"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5), (B, 1, 7)));", TK_INVALID, "no macro's name before them"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5), 7));", TK_INVALID, "'7' does not belong here"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5), PICK(B, 7));", TK_INVALID, "never end"},
    {"#include \"common.h\"\n" TWO_UINTS "ASCENDC_TPL_SEL(ONE(COMMON(), PICK(B, 7)));", TK_INVALID,
     "it may be in \"common.h\""},
    {TWO_UINTS "ASCENDC_TPL_SEL(\n#if CHIP\nONE(PICK(A, 5), PICK(B, 7)), ASCENDC_TPL_ARGS_SEL()\n#endif\n);",
     TK_INVALID, "depends on -DCHIP"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(ASCENDC_TPL_KERNEL_TYPE_SEL(0), ASCENDC_TPL_KERNEL_TYPE_SEL(1)));",
     TK_INVALID, "already has"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(ASCENDC_TPL_DETERMINISTIC_SEL(2)));", TK_INVALID, "either true or false"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(ASCENDC_TPL_TILING_STRUCT_SEL()));", TK_INVALID, "takes a struct's name"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(ASCENDC_TPL_UINT_SEL(A, 5)));", TK_INVALID,
     "A needs a mode after its name"},
    {TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5, NOWHERE_6), PICK(B, 8)));", TK_INVALID, "unknown constant"},
    {"#include \"common.h\"\n" TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 5, NOWHERE), PICK(B, 8)));", TK_INVALID,
     "it may be in"},
    {SHORTHAND "DECL(PICK(A, 5))", TK_INVALID, "belongs in a selection"},
    {"ASCENDC_TPL_ARGS_DECL(1);", TK_INVALID, "the operator's name"},
    {SHORTHAND
     "#if X == DT_FLOAT\nDECL(UINT(A, 1, 5))\n#endif\n#if X == DT_INT8\nDECL(UINT(A, 1, 6))\n#endif",
     TK_INVALID, "cannot choose between"},
};

TEST_EACH(a_template_that_cannot_be_read_says_why, TK_COUNT_OF(faults)) {
    tk_source *source = parse(faults[_i].text, NULL);
    const tk_template *tpl;
    tk_error error;
    ASSERT_FAILS(tk_source_template(source, &tpl, &error), faults[_i].status, faults[_i].cause);
    ck_assert_ptr_null(tpl);
    tk_source_free(source);
}

TEST(selections_for_different_dtypes_may_share_a_key) {
    const char *text =
        TWO_UINTS "ASCENDC_TPL_SEL(\n#if ORIG_DTYPE_X == DT_FLOAT16\nONE(PICK(A, 5), PICK(B, 7)),\n#endif\n"
                  "#if ORIG_DTYPE_X == DT_BF16\nONE(PICK(A, 5, 6), PICK(B, 7)),\n#endif\n);";
    ASSERT_KEYS(text, "");
    ASSERT_CONTAINS(findings.text, "depends on -DORIG_DTYPE_X");
    ck_assert_ptr_null(strstr(findings.text, "error"));
    ck_assert_str_eq(keys_of(parse(text, "ORIG_DTYPE_X=DT_BF16")), "0 1 ");
}

TEST(another_operators_template_is_passed_over) {
    ASSERT_KEYS(TWO_UINTS "ASCENDC_TPL_SEL(ONE(PICK(A, 6), PICK(B, 7)));\n"
                          "ASCENDC_TPL_ARGS_DECL(Other, UINT(C, 1, 1)); ASCENDC_TPL_SEL(ONE(PICK(C, 1)));",
                "1 ");
    ck_assert_str_eq(findings.text, "");
}
