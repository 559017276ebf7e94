/* tilekey plan: what an operator's host half makes of a call, with no data and no launch. */
#include <inttypes.h>
#include <stdlib.h>

#include <tilekey/findings.h>

#include "attr_json.h"
#include "call.h"
#include "meaning.h"
#include "operators.h"

enum { VALUE_COLUMN = 12, ATTR_TEXT_SIZE = 4096 };

static void print_label(const char *label) {
    printf("%-*s", VALUE_COLUMN, label);
}

static void print_tensor(const char *label, const tk_operand *operand, const tk_tensor_info *info) {
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    print_label(label);
    cli_print(stdout, "%s: %s\n", operand->name, tk_tensor_info_text(info, text));
}

static void print_call(const tk_tiling *tiling) {
    const tk_op *op = tiling->op;
    cli_print(stdout, "%s on %s%s\n", tk_op_name(op), tiling->platform->name,
              tiling->deterministic ? ", deterministic" : "");
    for (size_t i = 0; i < tk_op_input_count(op); i++)
        for (size_t member = 0; member < tk_tiling_input_count(tiling, i); member++)
            print_tensor("input", tk_op_input(op, i), tk_tiling_input(tiling, i, member));
    const tk_attr *attr;
    for (size_t i = 0; (attr = tk_tiling_attr_at(tiling, i)); i++) {
        char text[ATTR_TEXT_SIZE];
        print_label("attribute");
        cli_print(stdout, "%s = %s\n", attr->name, tk_attr_text(attr, text, sizeof text));
    }
    for (size_t i = 0; i < tk_op_output_count(op); i++)
        for (size_t member = 0; member < tk_tiling_output_count(tiling, i); member++)
            print_tensor("output", tk_op_output(op, i), tk_tiling_output_member(tiling, i, member));
}

static void print_data(const tk_plan *plan) {
    size_t size;
    const unsigned char *data = tk_tiling_data(tk_plan_tiling(plan), &size);
    if (tk_plan_struct_name(plan)) {
        print_label("struct");
        cli_print(stdout, "%s, %zu bytes\n", tk_plan_struct_name(plan), size);
    }
    if (tk_plan_struct(plan) && size >= tk_struct_size(tk_plan_struct(plan))) {
        cli_print_tiling_data(tk_plan_struct(plan), data, VALUE_COLUMN);
        return;
    }
    for (size_t i = 0; i < size; i++) {
        if (i % 16 == 0)
            print_label(i == 0 ? "data" : "");
        printf("%02x%c", data[i], i % 16 == 15 || i + 1 == size ? '\n' : ' ');
    }
}

static void print_workspaces(const tk_tiling *tiling) {
    size_t count, system = tiling->platform->system_workspace;
    const size_t *sizes = tk_tiling_workspaces(tiling, &count);
    print_label("workspace");
    printf("%zu bytes, and %zu for the system\n", tiling->workspace,
           count == 0          ? 0
           : sizes[0] < system ? sizes[0]
                               : system);
    for (size_t i = 1; i < count; i++) {
        print_label("workspace");
        printf("%zu bytes\n", sizes[i]);
    }
}

static void print_plan(const tk_plan *plan) {
    const tk_tiling *tiling = tk_plan_tiling(plan);
    print_call(tiling);
    if (tiling->promoted != TK_DTYPE_UNDEFINED) {
        print_label("computed in");
        printf("%s%s\n", tk_dtype_name(tiling->promoted),
               tk_plan_needs_ai_cpu(plan) ? ", for which the device falls back to its AI CPU" : "");
    }
    print_label("key");
    const char *key_name = tk_plan_key_name(plan);
    cli_print(stdout, "%" PRIu64 " (0x%" PRIx64 ")%s%s\n", tiling->key, tiling->key, key_name ? ", " : "",
              key_name ? key_name : "");
    if (tk_op_template(tiling->op))
        cli_print_key_meaning(tk_op_template(tiling->op), tiling->key, VALUE_COLUMN);
    const tk_kernel *kernel = tk_plan_kernel(plan);
    if (kernel ? kernel->name != NULL : !tk_op_kernel(tiling->op, 0)) {
        print_label("kernel");
        cli_print(stdout, "%s\n", kernel ? kernel->name : "none: the operator is only a prototype");
    }
    print_data(plan);
    print_label("blocks");
    printf("%zu%s\n", tiling->blocks, tiling->schedule_mode == TK_SCHEDULE_BATCH ? ", in batch mode" : "");
    print_workspaces(tiling);
}

/* ---- JSON ---- */

static json_t *json_tensor(const tk_operand *operand, const tk_tensor_info *info) {
    return json_pack("{so ss so ss so ss}", "name", cli_json_text(operand->name), "dtype",
                     tk_dtype_name(info->dtype), "shape",
                     cli_json_integers(info->shape.dims, info->shape.rank), "format",
                     tk_format_name(info->format), "origin_shape",
                     cli_json_integers(info->origin_shape.dims, info->origin_shape.rank), "origin_format",
                     tk_format_name(info->origin_format));
}

static json_t *json_call(const tk_tiling *tiling) {
    const tk_op *op = tiling->op;
    json_t *inputs = json_array(), *outputs = json_array(), *attrs = json_object();
    for (size_t i = 0; i < tk_op_input_count(op); i++)
        for (size_t member = 0; member < tk_tiling_input_count(tiling, i); member++)
            json_array_append_new(inputs,
                                  json_tensor(tk_op_input(op, i), tk_tiling_input(tiling, i, member)));
    for (size_t i = 0; i < tk_op_output_count(op); i++)
        for (size_t member = 0; member < tk_tiling_output_count(tiling, i); member++)
            json_array_append_new(
                outputs, json_tensor(tk_op_output(op, i), tk_tiling_output_member(tiling, i, member)));
    const tk_attr *attr;
    for (size_t i = 0; (attr = tk_tiling_attr_at(tiling, i)); i++)
        cli_json_set(attrs, attr->name, cli_json_attr(attr));
    return json_pack("{so so sb so so so}", "op", cli_json_text(tk_op_name(op)), "platform",
                     cli_json_text(tiling->platform->name), "deterministic", tiling->deterministic, "inputs",
                     inputs, "attrs", attrs, "outputs", outputs);
}

static json_t *json_hex(const unsigned char *bytes, size_t size) {
    char *hex = cli_alloc(2 * size + 1, 1);
    for (size_t i = 0; i < size; i++)
        snprintf(hex + 2 * i, 3, "%02x", bytes[i]);
    json_t *string = json_string(hex);
    free(hex);
    return string;
}

static json_t *json_workspaces(const tk_tiling *tiling) {
    size_t count;
    const size_t *sizes = tk_tiling_workspaces(tiling, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, cli_json_number(sizes[i]));
    return list;
}

static json_t *json_plan(const tk_plan *plan) {
    const tk_tiling *tiling = tk_plan_tiling(plan);
    const tk_template *tpl = tk_op_template(tiling->op);
    const tk_struct *layout = tk_plan_struct(plan);
    size_t size;
    const unsigned char *data = tk_tiling_data(tiling, &size);
    bool decodes = layout && size >= tk_struct_size(layout);

    json_t *report = json_call(tiling);
    json_object_set_new(
        report, "promoted",
        cli_json_text(tiling->promoted == TK_DTYPE_UNDEFINED ? NULL : tk_dtype_name(tiling->promoted)));
    json_object_set_new(report, "ai_cpu", json_boolean(tk_plan_needs_ai_cpu(plan)));
    json_object_set_new(report, "key", cli_json_key(tiling->key));
    json_object_set_new(report, "key_name", cli_json_text(tk_plan_key_name(plan)));
    json_object_set_new(report, "params", tpl ? cli_json_key_meaning(tpl, tiling->key) : json_null());
    json_object_set_new(report, "struct", cli_json_text(tk_plan_struct_name(plan)));
    json_object_set_new(report, "data", decodes ? cli_json_tiling_data(layout, data) : json_null());
    json_object_set_new(report, "bytes", json_hex(data, size));
    json_object_set_new(report, "blocks", cli_json_number(tiling->blocks));
    json_object_set_new(report, "workspace", cli_json_number(tiling->workspace));
    json_object_set_new(report, "system_workspace", cli_json_number(tiling->platform->system_workspace));
    json_object_set_new(report, "workspaces", json_workspaces(tiling));
    json_object_set_new(report, "schedule_mode", cli_json_number(tiling->schedule_mode));
    return report;
}

/* ---- The command ---- */

/* The report says what that note would. */
static void print_unless_reported(void *context, const tk_diagnostic *diagnostic) {
    if (!tk_diagnostic_is(diagnostic, TK_FINDING(AI_CPU)))
        cli_print_warning(context, diagnostic);
}

static int plan_operator(cli_operators *operators) {
    cli_call call;
    tk_plan *plan = NULL;
    tk_error error;
    tk_options options = {.on_diagnostic = print_unless_reported};
    int status = cli_read_call(operators->args, operators->op, false, &call);
    call.call.keep_faulty_plan = true;
    call.call.log_detail = cli_has(operators->args, "verbose") ? TK_LOG_DEBUG : TK_LOG_INFO;
    bool failed =
        status == CLI_OK && tk_plan_new(operators->op, &call.call, &options, &plan, &error) != TK_OK;
    if (plan && cli_has(operators->args, "json"))
        status = cli_print_json(json_plan(plan));
    else if (plan)
        print_plan(plan);
    if (failed)
        status = cli_fail_with(&error);
    tk_plan_free(plan);
    cli_free_call(&call);
    return status;
}

static int run(const cli_args *args) {
    return cli_with_operators(args, plan_operator);
}

static const cli_flag flags[] = {
    {"in", 0, "NAME=DTYPE:SHAPE", "an input; NAME repeats for a dynamic one"},
    {"out", 0, "NAME=DTYPE:SHAPE",
     "describe an output, in place of inference; NAME repeats for a dynamic one"},
    CLI_CALL_FLAGS,
    {"checked", 0, NULL, "for a folder: report signed overflow in its host code"},
    CLI_FLAG_JSON,
    CLI_LOAD_FLAGS,
    {0},
};

const cli_command cli_plan = {
    .name = "plan",
    .operands = "OP",
    .summary = "show the key, TilingData and block count that a call would get",
    .details =
        "An input is a dtype and a shape, as float16:8x2048, and a format may follow. It may also be a file, as\n"
        "for 'tilekey run'; an input whose values the operator reads on the host is one, or lists them: int64:2=0,1.\n"
        "With any --out, an optional output is present only if it is named. A plan that draws an error is still shown.",
    .examples =
        "tilekey plan Add --in x1=float16:8x2048 --in x2=float32:2048\n"
        "tilekey plan AddCustom --load add.lua --in x=half:1000 --in y=half:1000 --platform 310P --json",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
