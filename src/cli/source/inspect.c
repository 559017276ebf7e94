/* tilekey inspect: everything that was read, and what could not be. */
#include <inttypes.h>
#include <stdlib.h>

#include "loader.h"
#include "parts.h"

/* What a kernel registers and branches on. In C++ its rules are as written, whether or not they compile. */
typedef struct kernel_view {
    bool present;
    const char *default_struct;
    tk_kernel_rule *rules;
    size_t rule_count;
} kernel_view;

static kernel_view view_kernel(const tk_outline *outline) {
    const tk_kernel_info *info;
    kernel_view view = {0};
    if (outline->source && tk_source_kernel(outline->source, &info, NULL) == TK_OK)
        view = (kernel_view){true, info->default_struct, NULL, info->rule_count};
    else if (!outline->source && (outline->op || outline->rules))
        view = (kernel_view){true, outline->default_struct, NULL,
                             outline->rules ? tk_rules_count(outline->rules) : 0};

    view.rules = cli_alloc(view.rule_count, sizeof *view.rules);
    for (size_t i = 0; i < view.rule_count; i++) {
        const tk_rule *rule = outline->source ? NULL : tk_rules_rule(outline->rules, i);
        view.rules[i] = rule ? (tk_kernel_rule){rule->expr, rule->struct_name, rule->position}
                             : *tk_source_rule(outline->source, i);
    }
    return view;
}

static void add_problem(json_t *problems, const tk_error *error) {
    if (error->status == TK_OK || error->status == TK_NOT_FOUND)
        return;
    json_t *text = cli_json_text(error->message);
    if (json_equal(text, json_array_get(problems, json_array_size(problems) - 1)))
        json_decref(text);
    else
        json_array_append_new(problems, text);
}

static json_t *find_problems(const tk_outline *outline) {
    json_t *problems = json_array();
    add_problem(problems, &outline->template_error);
    add_problem(problems, &outline->rules_error);
    add_problem(problems, &outline->keys_error);
    cli_add_struct_problems(problems, outline);
    return problems;
}

static bool has_layouts(const tk_outline *outline) {
    for (size_t i = 0; i < outline->struct_count; i++)
        if (outline->structs[i].layout)
            return true;
    return false;
}

static const tk_data_class *data_class(const tk_outline *outline, size_t index) {
    return outline->source ? tk_source_data_class(outline->source, index) : NULL;
}

/* ---- As text ---- */

static void print_kernel(const tk_outline *outline, const kernel_view *kernel) {
    puts("kernel");
    if (kernel->default_struct)
        cli_print(stdout, "  default -> %s\n", kernel->default_struct);
    for (size_t i = 0; i < kernel->rule_count; i++) {
        cli_print(stdout, "  %s -> %s", kernel->rules[i].expression, kernel->rules[i].struct_name);
        cli_end_line_at(kernel->rules[i].position);
    }
    for (size_t i = 0; i < outline->key_count; i++) {
        const tk_kernel_key *branch = tk_outline_branch(outline, outline->keys[i]);
        printf("  key %" PRIu64, outline->keys[i]);
        if (branch && branch->name)
            cli_print(stdout, " (%s)", branch->name);
        cli_end_line_at(branch ? branch->position : (tk_position){0});
    }
}

static void print_data_classes(const tk_outline *outline) {
    puts("data classes");
    const tk_data_class *class;
    for (size_t i = 0; (class = data_class(outline, i)); i++) {
        cli_print(stdout, "  %s", class->op);
        if (class->has_key)
            printf(" with key %" PRIu64, class->key);
        cli_print(stdout, " -> %s", class->struct_name);
        cli_end_line_at(class->position);
    }
}

static void start_section(bool *first) {
    if (!*first)
        putchar('\n');
    *first = false;
}

static void print_text(const tk_outline *outline, const kernel_view *kernel) {
    bool first = !outline->key_template;
    if (outline->key_template)
        cli_print_template(outline->key_template);
    if (kernel->present) {
        start_section(&first);
        print_kernel(outline, kernel);
    }
    if (data_class(outline, 0)) {
        start_section(&first);
        print_data_classes(outline);
    }
    for (size_t i = 0; i < outline->struct_count; i++) {
        if (outline->structs[i].layout) {
            start_section(&first);
            cli_print_struct(outline->structs[i].layout);
        }
    }
}

/* ---- As JSON ---- */

static json_t *kernel_json(const tk_outline *outline, const kernel_view *kernel) {
    json_t *rules = json_array(), *keys = json_array();
    for (size_t i = 0; i < kernel->rule_count; i++)
        json_array_append_new(rules, json_pack("{so so}", "expr", cli_json_text(kernel->rules[i].expression),
                                               "struct", cli_json_text(kernel->rules[i].struct_name)));
    for (size_t i = 0; i < outline->key_count; i++)
        json_array_append_new(keys, cli_json_key(outline->keys[i]));
    return json_pack("{so so so}", "default", cli_json_text(kernel->default_struct), "rules", rules, "keys",
                     keys);
}

static json_t *source_json(const tk_outline *outline, const kernel_view *kernel, json_t *problems) {
    json_t *structs = json_array(), *classes = json_array();
    for (size_t i = 0; i < outline->struct_count; i++)
        if (outline->structs[i].layout)
            json_array_append_new(structs, cli_json_struct(outline->structs[i].layout));
    const tk_data_class *class;
    for (size_t i = 0; (class = data_class(outline, i)); i++)
        json_array_append_new(classes, json_pack("{so so so}", "op", cli_json_text(class->op), "key",
                                                 class->has_key ? cli_json_key(class->key) : json_null(),
                                                 "struct", cli_json_text(class->struct_name)));
    return json_pack("{so so so so sO}", "template",
                     outline->key_template ? cli_json_template(outline->key_template) : json_null(),
                     "structs", structs, "kernel",
                     kernel->present ? kernel_json(outline, kernel) : json_null(), "data_classes", classes,
                     "problems", problems);
}

/* ---- The command ---- */

static int report(const cli_args *args, const tk_outline *outline) {
    kernel_view kernel = view_kernel(outline);
    json_t *problems = find_problems(outline);
    int status = CLI_OK;
    if (cli_has(args, "json"))
        status = cli_print_json(source_json(outline, &kernel, problems));
    else
        print_text(outline, &kernel);

    fflush(stdout);
    bool read_some =
        outline->key_template || kernel.present || has_layouts(outline) || data_class(outline, 0);
    for (size_t i = 0; i < json_array_size(problems); i++)
        cli_print(stderr, "tilekey: %s: %s\n", read_some ? "warning" : "error",
                  json_string_value(json_array_get(problems, i)));
    if (!read_some)
        status = json_array_size(problems) > 0 ? CLI_FAILED
                                               : cli_fail("there is no struct or kernel to inspect, and %s",
                                                          outline->template_error.message);
    cli_review(outline, NULL);
    json_decref(problems);
    free(kernel.rules);
    return status;
}

static int run(const cli_args *args) {
    return cli_with_source(args, report);
}

static const cli_flag flags[] = {CLI_FLAG_JSON, CLI_SOURCE_FLAGS, {0}};

const cli_command cli_inspect = {
    .name = "inspect",
    .operands = "SOURCE",
    .summary = "show the template, rules, keys and structs that were read",
    .details =
        "A part that cannot be worked out is reported with its cause, and the rest are still shown. The\n"
        "exit status is 1 only if nothing could be read.\n\n" CLI_SOURCE_HELP,
    .examples = "tilekey inspect op_kernel/add_custom.cpp -DORIG_DTYPE_X=DT_FLOAT16\n"
                "tilekey inspect add_custom --json",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
