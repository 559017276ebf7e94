#include "samples.h"

#define N UINT("N", 2, VALUES(4, 5, 6))
#define B PARAM("B", BOOL, VALUES(0, 1))
#define PICK_N(...) CHOICES(CHOICE("N", VALUES(__VA_ARGS__)))

static const struct {
    tk_template_desc desc;
    tk_status status;
    const char *name, *message;
} faults[] = {
    {{.name = ""}, TK_INVALID, "bad-name", "needs a name"},
    {{.name = "Op"}, TK_INVALID, "empty-template", "Op has no parameters"},
    {{PARAMS(N)}, TK_INVALID, "empty-template", "Op has no selections"},
    {{PARAMS(N, {.bits = 1})}, TK_INVALID, "bad-name", "parameter 2 of Op needs a name"},
    {{PARAMS({.name = "K", .kind = 99})}, TK_INVALID, "bad-name", "a known kind"},
    {{PARAMS(N, N)}, TK_INVALID, "duplicate-param", "parameter N of Op is declared twice"},
    {{PARAMS({.name = "D", .kind = TK_PARAM_DTYPE})}, TK_INVALID, "no-values", "D of Op has no values"},
    {{PARAMS(UINT("N", 4, VALUES(4, 5, 4)))}, TK_INVALID, "duplicate-value", "the value 4 twice"},
    {{PARAMS(UINT("N", 4, RANGES({0, 3}, {3, 5})))}, TK_INVALID, "duplicate-value", "the value 3 twice"},
    {{PARAMS(UINT("N", 4, RANGES({0, 3}), VALUES(2)))}, TK_INVALID, "duplicate-value", "the value 2 twice"},
    {{PARAMS(UINT("N", 4, RANGES({0, 7}, {9, 8})))}, TK_INVALID, "reversed-range", "9..8"},
    {{PARAMS(UINT("N", 0, VALUES(4)))}, TK_INVALID, "bad-width", "is 0 bits wide"},
    {{PARAMS(UINT("N", 65, VALUES(4)))}, TK_INVALID, "bad-width", "from 1 to 64"},
    {{PARAMS({.name = "B", .kind = TK_PARAM_BOOL, .bits = 2, .list = {VALUES(0)}})},
     TK_INVALID,
     "bad-width",
     "a bool takes 1"},
    {{PARAMS(UINT("N", 1, VALUES(4, 5, 6)))}, TK_OUT_OF_RANGE, "too-many-values", "need 2 bits"},
    {{PARAMS(UINT("N", 63, RANGES({0, UINT64_MAX})))}, TK_OUT_OF_RANGE, "too-many-values", "need 64 bits"},
    {{PARAMS(PARAM("B", BOOL, VALUES(0, 2)))}, TK_OUT_OF_RANGE, "value-out-of-range", "holds 0..1"},
    {{PARAMS(PARAM("F", FORMAT, VALUES(256)))}, TK_OUT_OF_RANGE, "value-out-of-range", "holds 0..255"},
    {{PARAMS(PARAM("K", KERNEL_TYPE, VALUES(0, 12)))},
     TK_INVALID,
     "unknown-kernel-type",
     "0 (AIV_ONLY), 1 (AIC_ONLY), 4"},
    {{PARAMS({.name = "N", .bits = 1, .list = {VALUES(0)}, .binding = TK_FROM_INPUT})},
     TK_INVALID,
     "bad-binding",
     "is a uint"},
    {{PARAMS({.name = "N", .bits = 1, .list = {VALUES(0)}, .binding = 7})},
     TK_INVALID,
     "bad-binding",
     "binding 7"},
    {{PARAMS(UINT("A", 32, VALUES(0)), UINT("C", 32, VALUES(0)), B)},
     TK_OUT_OF_RANGE,
     "key-too-wide",
     "65 bits, but a key has 64: B does not fit"},
    {{PARAMS(UINT("N", 64, RANGES({0, UINT64_MAX}))), SELECTIONS({PICK_N(UINT64_MAX)})},
     TK_INVALID,
     "invalid-key",
     "2^64 - 1"},
    {{PARAMS(N, B), SELECTIONS({PICK_N(4)})}, TK_INVALID, "missing-param", "selection 1 of Op leaves out B"},
    {{PARAMS(UINT("TILES", 1, VALUES(0))), SELECTIONS({CHOICES(CHOICE("TILE", VALUES(0)))})},
     TK_NOT_FOUND,
     "unknown-param",
     "did you mean TILES?"},
    {{PARAMS(N), SELECTIONS({CHOICES(CHOICE("N", VALUES(4)), CHOICE("N", VALUES(5)))})},
     TK_INVALID,
     "duplicate-param",
     "names N twice"},
    {{PARAMS(N), SELECTIONS({CHOICES({.param = "N"})})}, TK_INVALID, "no-values", "N in selection 1 of Op"},
    {{PARAMS(N), SELECTIONS({PICK_N(4, 4)})}, TK_INVALID, "duplicate-value", "N in selection 1"},
    {{PARAMS(N), SELECTIONS({PICK_N(4, 7)})},
     TK_INVALID,
     "undeclared-value",
     "value 7, which was not declared; it takes 4, 5, 6"},
    {{PARAMS(UINT("N", 2, VALUES(4, 7, 5))), SELECTIONS({CHOICES(CHOICE("N", RANGES({4, 7})))})},
     TK_INVALID,
     "undeclared-value",
     "value 6,"},
    {{PARAMS(N), SELECTIONS({PICK_N(4), .struct_name = ""})}, TK_INVALID, "bad-name", "empty struct name"},
    {{PARAMS(N), SELECTIONS({PICK_N(4, 5)}, {PICK_N(6, 5), .deterministic = true})},
     TK_CONFLICT,
     "selection-overlap",
     "selection 2 of Op shares key 1 with selection 1: N = 5"},
    {{PARAMS(N), SELECTIONS({PICK_N(4), .has_kernel_type = true}, {PICK_N(5)})},
     TK_INVALID,
     "mixed-kernel-types",
     "selection 2 of Op has no kernel type"},
    {{PARAMS(N),
      SELECTIONS({PICK_N(4), .has_kernel_type = true, .kernel_type = TK_KERNEL_MIX_AIV_HARD_SYNC})},
     TK_INVALID,
     "unknown-kernel-type",
     "kernel type 2"},
    {{PARAMS(PARAM("N", KERNEL_TYPE, VALUES(0))), SELECTIONS({PICK_N(0), .has_kernel_type = true})},
     TK_INVALID,
     "mixed-kernel-types",
     "beside the shared one, N"},
};

TEST_EACH(each_fault_is_named, TK_COUNT_OF(faults)) {
    static test_log log;
    log = (test_log){0};
    tk_options options = {.on_diagnostic = test_log_diagnostic, .diagnostic_context = &log};
    tk_template *tpl;
    tk_error error;
    ASSERT_FAILS(tk_template_new(&faults[_i].desc, &options, &tpl, &error), faults[_i].status,
                 faults[_i].message);
    ck_assert_ptr_null(tpl);
    ASSERT_CONTAINS(log.text, faults[_i].name);
}

TEST(all_faults_are_reported_at_the_nearest_position) {
    static test_log log;
    tk_options options = {.on_diagnostic = test_log_diagnostic, .diagnostic_context = &log};
    tk_template_desc desc = {
        PARAMS(N),
        SELECTIONS({CHOICES({.param = "N", .list = {VALUES(7)}, .position = {"k.h", 5, 9}}),
                    .position = {"k.h", 4, 1}},
                   {PICK_N(8), .position = {"k.h", 6, 1}}, {PICK_N(4), .position = {"k.h", 7, 1}},
                   {PICK_N(4)}),
        .position = {"k.h", 1, 1}};
    tk_template *tpl;
    tk_error error;
    ASSERT_FAILS(tk_template_new(&desc, &options, &tpl, &error), TK_INVALID, "k.h:5:9: N in selection 1");
    ck_assert_uint_eq(log.diagnostics, 3);
    ASSERT_CONTAINS(log.text, "k.h:6:1: error: N in selection 2");
    ASSERT_CONTAINS(log.text, "k.h:1:1: error: selection 4 of Op shares key 0 with selection 3 (line 7)");
}

TEST(the_description_is_copied_and_completed) {
    char name[] = "N";
    uint64_t values[] = {4, 5};
    tk_value_list list = {.values = values, .value_count = 2, NAMES(name, NULL)};
    tk_template *tpl = BUILD(PARAMS(B, {.name = name, .bits = 3, .list = list}),
                             SELECTIONS({CHOICES({.param = name, .list = list}, CHOICE("B", VALUES(1)))}));
    name[0] = 'X';
    values[0] = 9;
    tk_template_free(tk_template_retain(tpl));

    const tk_param *param = tk_template_param(tpl, 1);
    ck_assert(strcmp(param->name, "N") == 0 && param->shift == 1 && param->list.values[0] == 4);
    ck_assert_str_eq(param->list.names[0], "N");
    ck_assert_uint_eq(tk_template_param(tpl, 0)->bits, 1);
    ck_assert_str_eq(tk_template_selection(tpl, 0)->choices[0].param, "B");
    ck_assert_uint_eq(tk_template_selection(tpl, 0)->choices[1].list.values[0], 4);
    ck_assert(!tk_template_param(tpl, 2) && !tk_template_selection(tpl, 1));
    tk_template_free(tpl);
    tk_template_free(NULL);
}

TEST(parameters_are_found_by_name) {
    tk_template *tpl = build(&add_desc);
    size_t param;
    tk_error error;
    ASSERT_OK(tk_template_find_param(tpl, "FAST", &param, &error));
    ck_assert_uint_eq(param, 2);
    ASSERT_FAILS(tk_template_find_param(tpl, "TILE", &param, &error), TK_NOT_FOUND, "did you mean TILES?");
    ASSERT_FAILS(tk_template_find_param(tpl, "dimension", &param, &error), TK_NOT_FOUND,
                 "it has T, TILES, FAST");
    ck_assert_uint_eq(tk_template_position(tpl).line, 3);
    tk_template_free(tpl);
}

static uint64_t parsed(const tk_template *tpl, size_t param, const char *text) {
    uint64_t value;
    tk_error error;
    ASSERT_OK(tk_template_parse_value(tpl, param, text, &value, &error));
    return value;
}

TEST(values_have_names) {
    tk_template *tpl = build(&add_desc);
    ck_assert_str_eq(tk_template_value_name(tpl, 0, 1), "float16");
    ck_assert_str_eq(tk_template_value_name(tpl, 1, 8), "WIDE");
    ck_assert_str_eq(tk_template_value_name(tpl, 2, 0), "SLOW");
    ck_assert(!tk_template_value_name(tpl, 1, 1) && !tk_template_value_name(tpl, 3, 0));
    ck_assert(parsed(tpl, 0, "half") == 1 && parsed(tpl, 0, "C_DT_FLOAT") == 0 &&
              parsed(tpl, 1, "WIDE") == 8);
    ck_assert(parsed(tpl, 1, "0x5") == 5 && parsed(tpl, 2, "true") == 1 && parsed(tpl, 2, "SLOW") == 0);

    uint64_t value;
    tk_error error;
    ASSERT_FAILS(tk_template_parse_value(tpl, 1, "6", &value, &error), TK_NOT_FOUND,
                 "it takes 0..5, 8 (WIDE)");
    ASSERT_FAILS(tk_template_parse_value(tpl, 0, "true", &value, &error), TK_NOT_FOUND, "no value 'true'");
    ASSERT_FAILS(tk_template_parse_value(tpl, 3, "0", &value, &error), TK_OUT_OF_RANGE, "index 3");
    tk_template_free(tpl);
}

TEST(a_vendor_name_never_stands_for_an_authors_own_number) {
    tk_template *tpl =
        BUILD(PARAMS(PARAM("D", DTYPE, VALUES(1, 2, 3), NAMES("MY_FP32", "C_DT_INT8", NULL)),
                     PARAM("F", FORMAT, VALUES(2)), PARAM("K", KERNEL_TYPE, VALUES(7))),
              SELECTIONS({CHOICES(CHOICE("D", VALUES(1)), CHOICE("F", VALUES(2)), CHOICE("K", VALUES(7)))}));
    uint64_t value;
    tk_error error;
    ASSERT_FAILS(tk_template_parse_value(tpl, 0, "float16", &value, &error), TK_NOT_FOUND, "1 (MY_FP32)");
    ck_assert(parsed(tpl, 0, "1") == 1 && parsed(tpl, 0, "int8") == 2 && parsed(tpl, 0, "int32") == 3);
    ck_assert(parsed(tpl, 1, "ND") == 2 && parsed(tpl, 2, "MIX_AIC_1_2") == 7);
    tk_template_free(tpl);
}

/* The wide parameter takes the paths that small values do not. */
static tk_status build_twice(const tk_allocator *allocator, tk_error *error) {
    static uint64_t values[600];
    static const char *names[TK_COUNT_OF(values)];
    for (size_t i = 0; i < TK_COUNT_OF(values); i++) {
        values[i] = 5000 - 2 * i;
        names[i] = "A_NAME_THAT_FILLS_THE_ARENA";
    }
    tk_value_list list = {.values = values, .value_count = TK_COUNT_OF(values), .names = names};
    tk_template_desc wide = {PARAMS({.name = "N", .bits = 10, .list = list}),
                             SELECTIONS({CHOICES({.param = "N", .list = list})})};
    tk_options options = {.allocator = allocator};
    tk_template *first, *second = NULL;
    tk_status status = tk_template_new(&add_desc, &options, &first, error);
    if (status == TK_OK)
        status = tk_template_new(&wide, &options, &second, error);
    tk_template_free(first);
    tk_template_free(second);
    return status;
}

TEST(building_survives_each_failed_allocation) {
    test_each_allocation_failure(build_twice);
}
