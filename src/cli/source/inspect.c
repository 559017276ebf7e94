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

static kernel_view view_kernel(const cli_source *source) {
    const tk_kernel_info *info;
    kernel_view view = {0};
    if (source->cpp && tk_source_kernel(source->cpp, &info, NULL) == TK_OK)
        view = (kernel_view){true, info->default_struct, NULL, info->rule_count};
    else if (!source->cpp && (source->op || source->rules))
        view = (kernel_view){true, source->default_struct, NULL,
                             source->rules ? tk_rules_count(source->rules) : 0};

    view.rules = cli_alloc(view.rule_count, sizeof *view.rules);
    for (size_t i = 0; i < view.rule_count; i++) {
        const tk_rule *rule = source->cpp ? NULL : tk_rules_rule(source->rules, i);
        view.rules[i] = rule ? (tk_kernel_rule){rule->expr, rule->struct_name, rule->position}
                             : *tk_source_rule(source->cpp, i);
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

static json_t *find_problems(const cli_source *source) {
    json_t *problems = json_array();
    add_problem(problems, &source->template_error);
    add_problem(problems, &source->rules_error);
    add_problem(problems, &source->keys_error);
    for (size_t i = 0; i < source->struct_count; i++) {
        const tk_struct_info *info = &source->structs[i];
        tk_error error;
        if (!info->layout) {
            tk_error_set(&error, TK_INVALID, "struct %s cannot be laid out: %s", info->name, info->cause);
            add_problem(problems, &error);
        }
    }
    return problems;
}

static bool has_layouts(const cli_source *source) {
    for (size_t i = 0; i < source->struct_count; i++)
        if (source->structs[i].layout)
            return true;
    return false;
}

static const tk_data_class *data_class(const cli_source *source, size_t index) {
    return source->cpp ? tk_source_data_class(source->cpp, index) : NULL;
}

/* ---- As text ---- */

static void print_kernel(const cli_source *source, const kernel_view *kernel) {
    puts("kernel");
    if (kernel->default_struct)
        cli_print(stdout, "  default -> %s\n", kernel->default_struct);
    for (size_t i = 0; i < kernel->rule_count; i++) {
        cli_print(stdout, "  %s -> %s", kernel->rules[i].expression, kernel->rules[i].struct_name);
        cli_end_line_at(kernel->rules[i].position);
    }
    for (size_t i = 0; i < source->key_count; i++) {
        const tk_kernel_key *branch = cli_source_branch(source, source->keys[i]);
        printf("  key %" PRIu64, source->keys[i]);
        if (branch && branch->name)
            cli_print(stdout, " (%s)", branch->name);
        cli_end_line_at(branch ? branch->position : (tk_position){0});
    }
}

static void print_data_classes(const cli_source *source) {
    puts("data classes");
    const tk_data_class *class;
    for (size_t i = 0; (class = data_class(source, i)); i++) {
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

static void print_text(const cli_source *source, const kernel_view *kernel) {
    bool first = !source->tpl;
    if (source->tpl)
        cli_print_template(source->tpl);
    if (kernel->present) {
        start_section(&first);
        print_kernel(source, kernel);
    }
    if (data_class(source, 0)) {
        start_section(&first);
        print_data_classes(source);
    }
    for (size_t i = 0; i < source->struct_count; i++) {
        if (source->structs[i].layout) {
            start_section(&first);
            cli_print_struct(source->structs[i].layout);
        }
    }
}

/* ---- As JSON ---- */

static json_t *kernel_json(const cli_source *source, const kernel_view *kernel) {
    json_t *rules = json_array(), *keys = json_array();
    for (size_t i = 0; i < kernel->rule_count; i++)
        json_array_append_new(rules, json_pack("{so so}", "expr", cli_json_text(kernel->rules[i].expression),
                                               "struct", cli_json_text(kernel->rules[i].struct_name)));
    for (size_t i = 0; i < source->key_count; i++)
        json_array_append_new(keys, cli_json_key(source->keys[i]));
    return json_pack("{so so so}", "default", cli_json_text(kernel->default_struct), "rules", rules, "keys",
                     keys);
}

static json_t *source_json(const cli_source *source, const kernel_view *kernel, json_t *problems) {
    json_t *structs = json_array(), *classes = json_array();
    for (size_t i = 0; i < source->struct_count; i++)
        if (source->structs[i].layout)
            json_array_append_new(structs, cli_json_struct(source->structs[i].layout));
    const tk_data_class *class;
    for (size_t i = 0; (class = data_class(source, i)); i++)
        json_array_append_new(classes, json_pack("{so so so}", "op", cli_json_text(class->op), "key",
                                                 class->has_key ? cli_json_key(class->key) : json_null(),
                                                 "struct", cli_json_text(class->struct_name)));
    return json_pack("{so so so so sO}", "template",
                     source->tpl ? cli_json_template(source->tpl) : json_null(), "structs", structs, "kernel",
                     kernel->present ? kernel_json(source, kernel) : json_null(), "data_classes", classes,
                     "problems", problems);
}

/* ---- The command ---- */

static int report(const cli_args *args, const cli_source *source) {
    kernel_view kernel = view_kernel(source);
    json_t *problems = find_problems(source);
    int status = CLI_OK;
    if (cli_has(args, "json"))
        status = cli_print_json(source_json(source, &kernel, problems));
    else
        print_text(source, &kernel);

    fflush(stdout);
    bool read_some = source->tpl || kernel.present || has_layouts(source) || data_class(source, 0);
    for (size_t i = 0; i < json_array_size(problems); i++)
        cli_print(stderr, "tilekey: %s: %s\n", read_some ? "warning" : "error",
                  json_string_value(json_array_get(problems, i)));
    if (!read_some)
        status = json_array_size(problems) > 0 ? CLI_FAILED
                                               : cli_fail("there is no struct or kernel to inspect, and %s",
                                                          source->template_error.message);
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
