/* Outlines and sweeps from C: their lifetimes, limits and allocations. tests/cli covers what they find. */
#include <tilekey/tilekey.h>

#include "base/error.h"
#include "support/test.h"

static tk_op *builtin(const char *name) {
    tk_registry *registry;
    tk_op *op;
    tk_error error;
    ASSERT_OK(tk_registry_new(NULL, &registry, &error));
    ASSERT_OK(tk_registry_add_builtins(registry, NULL, &error));
    ASSERT_OK(tk_registry_get_op(registry, name, &op, &error));
    tk_registry_free(registry);
    return op;
}

static tk_status outline_text(const char *text, const tk_options *options, tk_outline **outline,
                              tk_error *error) {
    tk_source *source;
    ck_assert_int_eq(tk_source_parse("k.cpp", text, strlen(text), NULL, &source, NULL), TK_OK);
    tk_status status =
        tk_outline_new(&(tk_outline_desc){.name = "k.cpp", .source = source}, options, outline, error);
    tk_source_free(source);
    return status;
}

static tk_status compare_sources(const tk_allocator *allocator, tk_error *error) {
    const tk_options options = {.allocator = allocator};
    tk_outline *before = NULL, *after = NULL;
    tk_changes *changes = NULL;
    tk_status status =
        outline_text("struct D { int n; }; void k() { REGISTER_TILING_DEFAULT(D); TILING_KEY_LIST(2, 1); }",
                     &options, &before, error);
    if (status == TK_OK)
        status = outline_text(
            "struct D { char n; }; void k() { REGISTER_TILING_DEFAULT(D); TILING_KEY_LIST(2, 3, 4, 5); }",
            &options, &after, error);
    if (status == TK_OK)
        status = tk_outline_compare(before, after, 2, &options, &changes, error);
    if (status == TK_OK)
        ck_assert(before->key_count == 2 && before->keys[0] == 1);
    tk_outline_free(before);
    tk_outline_free(after);
    if (status == TK_OK) {
        const tk_change_list *added = &changes->keys[TK_KEY_ADDED];
        ck_assert(changes->breaks && added->count == 3 && added->listed == 2 && added->items[1].key == 4);
        ck_assert_str_eq(changes->structs.items[0].struct_name, "D");
        ck_assert_str_eq(changes->structs.items[0].detail, "n changes from int32_t to char");
    }
    tk_changes_free(changes);
    return status;
}

TEST(changes_outlive_their_outlines_and_those_their_sources) {
    test_each_allocation_failure(compare_sources);
}

static tk_op *subject, *reference;

static tk_status emit_operator(const tk_allocator *allocator, tk_error *error) {
    const tk_options options = {.allocator = allocator};
    tk_outline *outline;
    tk_headers *headers = NULL;
    TK_TRY(tk_outline_new(&(tk_outline_desc){.name = "Add", .op = subject}, &options, &outline, error));
    tk_status status = tk_outline_emit(outline, true, &options, &headers, error);
    tk_outline_free(outline);
    if (status == TK_OK) {
        ck_assert_str_eq(headers->items[1].name, "add_tiling_key.h");
        ASSERT_CONTAINS(headers->items[1].text, "#include \"add_tiling_data.h\"");
    }
    tk_headers_free(headers);
    return status;
}

TEST(emitting_survives_any_failed_allocation) {
    subject = builtin("Add");
    test_each_allocation_failure(emit_operator);
    tk_op_free(subject);
}

TEST(an_outline_has_a_name_and_one_origin) {
    tk_outline *outline;
    tk_source *source;
    tk_error error;
    ASSERT_FAILS(tk_outline_new(NULL, NULL, &outline, &error), TK_INVALID, "needs a name");
    ASSERT_OK(tk_source_parse("k.cpp", "", 0, NULL, &source, &error));
    ASSERT_FAILS(tk_outline_new(&(tk_outline_desc){.name = "k", .source = source, .struct_count = 1}, NULL,
                                &outline, &error),
                 TK_INVALID, "no other parts");
    tk_source_free(source);
}

TEST(a_failure_is_shrunk_and_its_example_repeats_it) {
    subject = builtin("Relu"), reference = builtin("Abs");
    tk_sweep_report *report, *again;
    tk_error error;
    tk_sweep_options options = {.cases = 20,
                                .reference = reference,
                                .dtypes = TK_DTYPE_BIT(TK_FLOAT32),
                                .ranges = TK_ITEMS(tk_sweep_range, {TK_SWEEP_EVERY_INPUT, -2, -1})};
    ASSERT_OK(tk_sweep(subject, &options, &report, &error));
    ck_assert(report->finding_count == 1 && report->findings[0]->cases == report->failed);
    const tk_sweep_case *example = &report->findings[0]->example;
    ck_assert_uint_eq(tk_shape_count(&example->inputs[0].shape), 1);

    options.cases = 1, options.seed = example->seed;
    options.inputs = example->inputs, options.input_count = example->input_count;
    ASSERT_OK(tk_sweep(subject, &options, &again, &error));
    ck_assert_str_eq(again->findings[0]->message, report->findings[0]->message);
    tk_sweep_report_free(report), tk_sweep_report_free(again);
    tk_op_free(subject), tk_op_free(reference);
}

static bool until_three_have_passed(void *context, const tk_sweep_report *so_far) {
    return (*(uint64_t *)context = so_far->passed) < 3;
}

TEST(a_sweep_has_limits_and_can_be_cancelled) {
    subject = builtin("Neg");
    tk_sweep_report *report;
    tk_error error;
    uint64_t passed;
    tk_sweep_options options = {
        .cases = TK_SWEEP_MAX_CASES, .proceed = until_three_have_passed, .context = &passed};
    ASSERT_FAILS(tk_sweep(subject, &options, &report, &error), TK_CANCELLED, "cancelled");
    ck_assert_uint_eq(passed, 3);
    options.cases++;
    ASSERT_FAILS(tk_sweep(subject, &options, &report, &error), TK_LIMIT, "at most 100000000 cases");
    options = (tk_sweep_options){.inputs = &(tk_sweep_input){.operand = 2}, .input_count = 1};
    ASSERT_FAILS(tk_sweep(subject, &options, &report, &error), TK_INVALID, "no input 2");
    tk_op_free(subject);
}

/* Memory that runs out within a case fails that case, and otherwise the sweep. */
static tk_status sweep_briefly(const tk_allocator *allocator, tk_error *error) {
    tk_sweep_report *report;
    TK_TRY(tk_sweep(
        subject,
        &(tk_sweep_options){.allocator = allocator, .cases = 2, .max_elements = 8, .reference = subject},
        &report, error));
    bool passed = report->passed == 2;
    tk_sweep_report_free(report);
    return passed ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

TEST(sweeping_survives_any_failed_allocation) {
    subject = builtin("Neg");
    test_each_allocation_failure(sweep_briefly);
    tk_op_free(subject);
}
