#include "sources.h"

static const char kernel[] =
    "#define FAST 1\n__global__ void op() {\n"
    "  REGISTER_TILING_DEFAULT(n::Data<1, 2>);\n"
    "  REGISTER_TILING_FOR_TILINGKEY(\"TILING_KEY_VAR >= 10\", n :: Big);\n"
    "  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY); KERNEL_TASK_TYPE(11, KERNEL_TYPE_MIX_AIC_1_1);\n"
    "  if (TILING_KEY_IS(FAST)) { GET_TILING_DATA(data, tiling); }\n"
    "  else if constexpr (TILING_KEY_LIST(10, 11)) GET_TILING_DATA_WITH_STRUCT(n::Big, data, tiling);\n"
    "  if (!TILING_KEY_IS(2)) { GET_TILING_DATA_WITH_STRUCT(Other, data, tiling); }\n"
    "  TILING_KEY_IS(FAST);\n}";

TEST(a_kernel_gives_its_registrations_and_keys) {
    tk_source *source = parse(kernel, NULL);
    const tk_kernel_info *info;
    tk_error error;
    ASSERT_OK(tk_source_kernel(source, &info, &error));
    ASSERT_OK(tk_source_keys_known(source, &error));
    ck_assert_str_eq(info->default_struct, "n::Data<1,2>");
    ck_assert(info->default_position.line == 3 && info->rule_count == 1 && info->key_count == 4 &&
              !info->no_tiling);
    ck_assert_str_eq(tk_source_rule(source, 0)->struct_name, "n::Big");
    ck_assert_uint_eq(tk_source_rule(source, 0)->position.column, 34);

    ck_assert_str_eq(tk_source_key(source, 0)->name, "FAST");
    ck_assert_ptr_null(tk_source_key(source, 0)->struct_read);
    ck_assert_str_eq(tk_source_key(source, 2)->struct_read, "n::Big");
    ck_assert_ptr_null(tk_source_key(source, 3)->struct_read);
    ck_assert_int_eq(tk_source_key(source, 1)->kernel_type, TK_KERNEL_AIV_ONLY);
    ck_assert_int_eq(tk_source_key(source, 2)->kernel_type, TK_KERNEL_MIX_AIC_1_1);

    const tk_rules *rules;
    const char *name;
    ASSERT_OK(tk_source_rules(source, &rules, &error));
    ck_assert_int_eq(tk_rules_lookup(rules, 11, &name), TK_OK);
    ck_assert_str_eq(name, "n::Big");
    ck_assert_str_eq(keys_of(source), "1 10 11 2 ");
}

TEST(each_part_survives_faults_in_the_others) {
    tk_source *source = parse(
        "ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_BOOL_DECL(B, NOPE)); struct Data { int a; };\n"
        "REGISTER_NONE_TILING; REGISTER_TILING_DEFAULT(Data); TILING_KEY_IS(4); TILING_KEY_IS(1, 2);\n"
        "REGISTER_TILING_FOR_TILINGKEY(\"TILING_KEY_VAR & 3 = 1\", A); REGISTER_TILING_FOR_TILINGKEY(\"B\", A);\n"
        "KERNEL_TASK_TYPE_DEFAULT(13); KERNEL_TASK_TYPE_DEFAULT(NONE); KERNEL_TASK_TYPE(4);",
        NULL);
    const tk_kernel_info *info;
    const tk_rules *rules;
    tk_error error;
    ASSERT_OK(tk_source_kernel(source, &info, &error));
    ck_assert(info->no_tiling && info->kernel_type == -1);
    ck_assert_str_eq(tk_source_rule(source, 0)->expression, "TILING_KEY_VAR & 3 = 1");
    ck_assert_uint_eq(tk_struct_size(tk_source_struct(source, 0)->layout), 4);
    ASSERT_FAILS(tk_source_rules(source, &rules, &error), TK_INVALID, "unknown constant 'NOPE'");
    ASSERT_FAILS(tk_source_keys_known(source, &error), TK_INVALID, "TILING_KEY_IS takes one key");
    ASSERT_CONTAINS(findings.text, "op.cpp:3:51: warning: '=' is not an operator here");
    ASSERT_CONTAINS(findings.text, "note: unknown name 'B'");
    ASSERT_CONTAINS(findings.text, "13 is not a kernel type");
    ck_assert_str_eq(keys_of(source), "4 ");
}

TEST(rules_of_a_template_may_name_parameters_and_constants) {
    tk_source *source = parse(
        SHORTHAND
        "DECL(UINT(MODE, 2, 5, 6)) ASCENDC_TPL_SEL(ONE(PICK(MODE, 5, 6)));\n"
        "#define SIMD (n::BASE + 1)\nnamespace n { const int BASE = 5; }\n"
        "REGISTER_TILING_DEFAULT(D); REGISTER_TILING_FOR_TILINGKEY(\"MODE == SIMD && MODE > n::BASE\", D);",
        NULL);
    const tk_rules *rules;
    tk_error error;
    bool matches;
    ASSERT_OK(tk_source_rules(source, &rules, &error));
    ck_assert(tk_rules_matches(rules, 0, 1, &matches) == TK_OK && matches);
    ck_assert(tk_rules_matches(rules, 0, 0, &matches) == TK_OK && !matches);
    ck_assert_str_eq(findings.text, "");
    tk_source_free(source);
}

TEST(a_header_has_no_kernel) {
    tk_source *source = parse("struct Data {};", NULL);
    const tk_kernel_info *info;
    const tk_rules *rules;
    tk_error error;
    ASSERT_FAILS(tk_source_kernel(source, &info, &error), TK_NOT_FOUND, "op.cpp has no kernel");
    ASSERT_FAILS(tk_source_rules(source, &rules, &error), TK_NOT_FOUND, "has no REGISTER_TILING_DEFAULT");
    tk_source_free(source);
}
