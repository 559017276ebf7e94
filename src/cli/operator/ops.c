/* tilekey ops: operators as their prototypes describe them, in text, Markdown or JSON. */
#include <stdlib.h>
#include <string.h>

#include <tilekey/catalogue.h>

#include "attr_json.h"
#include "meaning.h"
#include "operators.h"

enum { TEXT_SIZE = 16384 };

static const char *const presences[] = {
    [TK_REQUIRED] = "required", [TK_OPTIONAL] = "optional", [TK_DYNAMIC] = "dynamic"};

static const char *const determinisms[] = {[TK_DETERMINISM_UNAFFECTED] = "unaffected",
                                           [TK_DETERMINISM_SUPPORTED] = "supported",
                                           [TK_DETERMINISM_UNSUPPORTED] = "unsupported"};

static bool is_bound(tk_scalar bound) {
    return bound.kind != TK_KIND_OPAQUE;
}

/* Set 0 is the general signatures, whose platform is NULL; the others follow. */
static const char *platform_of_set(const tk_op *op, size_t set) {
    return set ? tk_op_platform(op, set - 1) : NULL;
}

static uint64_t key_count_of(const tk_op *op) {
    size_t count;
    tk_op_keys(op, &count);
    return tk_op_template(op) ? tk_template_key_count(tk_op_template(op)) : count;
}

/* ---- Text and Markdown: the same lines, with other marks around them ---- */

typedef struct marks {
    const char *title, *section_end, *item, *code;
    const char *escaped; /* what a user's prose must not say to the renderer */
} marks;

static const marks text_marks = {"", ":\n", "  ", "", ""};
static const marks markdown_marks = {"## ", ":\n\n", "- ", "`", "\\<[*"};

static void print_prose(const marks *m, const char *prefix, const char *text) {
    if (!text)
        return;
    fputs(prefix, stdout);
    while (*text) {
        int length = (int)strcspn(text, m->escaped);
        cli_print(stdout, "%.*s", length, text);
        text += length;
        if (*text)
            printf("\\%c", *text++);
    }
}

static void print_code(const marks *m, const char *prefix, const char *text) {
    cli_print(stdout, "%s%s%s%s", prefix, m->code, text, m->code);
}

static void print_section(const marks *m, const char *name) {
    printf("\n%s%s", name, m->section_end);
}

static void print_operand(const marks *m, const tk_operand *operand, const char *role) {
    print_code(m, m->item, operand->name);
    printf(" (%s%s%s%s%s)", operand->presence == TK_REQUIRED ? "" : presences[operand->presence],
           operand->presence == TK_REQUIRED ? "" : " ", role, operand->promoted ? ", promoted" : "",
           operand->value_dependent ? ", read on the host" : "");
    print_prose(m, ": ", operand->summary);
    putchar('\n');
}

static void print_signatures(const marks *m, const tk_op *op, const char *platform) {
    printf("\nSignatures");
    print_prose(m, " on ", platform);
    fputs(m->section_end, stdout);
    char text[TEXT_SIZE];
    for (size_t i = 0; tk_op_signature_text(op, platform, i, text, sizeof text); i++) {
        print_code(m, m->item, text);
        putchar('\n');
    }
}

static void print_attr(const marks *m, const tk_attr_desc *desc) {
    char text[TEXT_SIZE];
    print_code(m, m->item, desc->attr.name);
    printf(" (%s", tk_attr_kind_name(desc->attr.kind));
    if (is_bound(desc->min))
        printf(", at least %s", tk_scalar_text(TK_FLOAT64, desc->min, text));
    if (is_bound(desc->max))
        printf(", at most %s", tk_scalar_text(TK_FLOAT64, desc->max, text));
    for (size_t i = 0; i < desc->choice_count; i++)
        print_code(m, i ? " | " : ", one of ", desc->choices[i]);
    if (desc->required)
        printf(", required");
    else
        print_code(m, ", default ", *tk_attr_text(&desc->attr, text, sizeof text) ? text : "\"\"");
    putchar(')');
    print_prose(m, ": ", desc->summary);
    putchar('\n');
}

static void print_limits(const marks *m, const tk_op *op) {
    const tk_limit *limit;
    for (size_t i = 0; (limit = tk_catalogue_limit(tk_op_name(op), i)); i++) {
        if (i == 0)
            print_section(m, "Limits");
        print_prose(m, m->item, limit->text);
        putchar('\n');
    }
}

static void print_op(const marks *m, const tk_op *op) {
    print_prose(m, m->title, tk_op_name(op));
    print_prose(m, *m->title ? "\n\n" : ": ", tk_op_summary(op));
    putchar('\n');
    print_section(m, "Tensors");
    for (size_t i = 0; i < tk_op_input_count(op); i++)
        print_operand(m, tk_op_input(op, i), "input");
    for (size_t i = 0; i < tk_op_output_count(op); i++)
        print_operand(m, tk_op_output(op, i),
                      tk_op_output_is_input(op, i, NULL) ? "output, in place" : "output");
    for (size_t set = 0; set == 0 || platform_of_set(op, set); set++)
        print_signatures(m, op, platform_of_set(op, set));
    if (tk_op_attr(op, 0))
        print_section(m, "Attributes");
    for (size_t i = 0; tk_op_attr(op, i); i++)
        print_attr(m, tk_op_attr(op, i));
    print_limits(m, op);
    if (tk_op_determinism(op) != TK_DETERMINISM_UNAFFECTED)
        printf("\nThe deterministic switch is %s.\n", determinisms[tk_op_determinism(op)]);
    if (!tk_op_kernel(op, 0))
        puts("\nOnly a prototype: a call can be planned, but not launched.");
}

static void print_summary(const tk_op *op) {
    int width = cli_print(stdout, "%s", tk_op_name(op));
    if (tk_op_summary(op))
        cli_print(stdout, "%*s  %s", width < 16 ? 16 - width : 0, "", tk_op_summary(op));
    putchar('\n');
}

/* ---- JSON ---- */

static json_t *json_operands(const tk_op *op, const tk_operand *(*operand_at)(const tk_op *, size_t)) {
    json_t *list = json_array();
    const tk_operand *operand;
    for (size_t i = 0; (operand = operand_at(op, i)); i++)
        json_array_append_new(list, json_pack("{so ss sb sb so so}", "name", cli_json_text(operand->name),
                                              "presence", presences[operand->presence], "promoted",
                                              operand->promoted, "value_dependent", operand->value_dependent,
                                              "like", cli_json_text(operand->like), "summary",
                                              cli_json_text(operand->summary)));
    return list;
}

static json_t *json_signatures(const tk_op *op) {
    json_t *list = json_array();
    char text[TEXT_SIZE];
    for (size_t set = 0; set == 0 || platform_of_set(op, set); set++)
        for (size_t i = 0; tk_op_signature_text(op, platform_of_set(op, set), i, text, sizeof text); i++)
            json_array_append_new(list,
                                  json_pack("{so so}", "platform", cli_json_text(platform_of_set(op, set)),
                                            "text", cli_json_text(text)));
    return list;
}

static json_t *json_bound(tk_scalar bound) {
    if (!is_bound(bound))
        return json_null();
    return cli_json_attr(bound.kind == TK_KIND_REAL ? &(tk_attr)TK_FLOAT_ATTR(NULL, (float)bound.real)
                                                    : &(tk_attr)TK_INT_ATTR(NULL, bound.i));
}

static json_t *json_attr_desc(const tk_attr_desc *desc) {
    json_t *choices = json_array();
    for (size_t i = 0; i < desc->choice_count; i++)
        json_array_append_new(choices, cli_json_text(desc->choices[i]));
    return json_pack("{so ss sb so so so so so}", "name", cli_json_text(desc->attr.name), "kind",
                     tk_attr_kind_name(desc->attr.kind), "required", desc->required, "default",
                     desc->required ? json_null() : cli_json_attr(&desc->attr), "min", json_bound(desc->min),
                     "max", json_bound(desc->max), "choices", choices, "summary",
                     cli_json_text(desc->summary));
}

static json_t *json_op(const tk_op *op) {
    json_t *attrs = json_array(), *limits = json_array();
    for (size_t i = 0; tk_op_attr(op, i); i++)
        json_array_append_new(attrs, json_attr_desc(tk_op_attr(op, i)));
    for (size_t i = 0; tk_catalogue_limit(tk_op_name(op), i); i++)
        json_array_append_new(limits, json_string(tk_catalogue_limit(tk_op_name(op), i)->text));
    return json_pack("{so so so so so so so ss sb so}", "name", cli_json_text(tk_op_name(op)), "summary",
                     cli_json_text(tk_op_summary(op)), "inputs", json_operands(op, tk_op_input), "outputs",
                     json_operands(op, tk_op_output), "signatures", json_signatures(op), "attrs", attrs,
                     "limits", limits, "determinism", determinisms[tk_op_determinism(op)], "has_kernel",
                     tk_op_kernel(op, 0) != NULL, "key_count", cli_json_number(key_count_of(op)));
}

/* ---- The command ---- */

/* Frees `previous`, and gives the operator whose name comes next, or NULL. */
static tk_op *next_op(const tk_registry *registry, tk_op *previous) {
    tk_op *op = NULL;
    tk_template *tpl = NULL, *skipped = NULL;
    const char *after = previous ? tk_op_name(previous) : NULL;
    while (tk_registry_next(registry, after, &op, &tpl) && tpl) {
        tk_template_free(skipped);
        skipped = tpl;
        after = tk_template_name(skipped);
    }
    tk_template_free(skipped);
    tk_op_free(previous);
    return op;
}

static int list_operators(cli_operators *operators) {
    bool markdown = cli_has(operators->args, "markdown");
    if (cli_has(operators->args, "json")) {
        if (markdown)
            return cli_usage_error(operators->args, "give --json or --markdown, not both");
        json_t *report = operators->op ? json_op(operators->op) : json_array();
        for (tk_op *op = NULL; !operators->op && (op = next_op(operators->registry, op));)
            json_array_append_new(report, json_op(op));
        return cli_print_json(report);
    }
    if (operators->op) {
        print_op(markdown ? &markdown_marks : &text_marks, operators->op);
        return CLI_OK;
    }
    const char *gap = "";
    for (tk_op *op = NULL; (op = next_op(operators->registry, op)); gap = "\n") {
        if (markdown) {
            fputs(gap, stdout);
            print_op(&markdown_marks, op);
        } else {
            print_summary(op);
        }
    }
    return CLI_OK;
}

static int run(const cli_args *args) {
    return cli_with_operators(args, list_operators);
}

static const cli_flag flags[] = {
    CLI_FLAG_JSON,
    {"markdown", 0, NULL, "print a reference page, with a section for each operator"},
    {"platform", 0, "NAME", "for a folder: the chip to build it for"},
    CLI_LOAD_FLAGS,
    {0},
};

const cli_command cli_ops = {
    .name = "ops",
    .operands = "[NAME]",
    .summary = "list the operators, or show one's signatures, attributes and limits",
    .examples = "tilekey ops\n"
                "tilekey ops ReduceMax\n"
                "tilekey ops --load add.lua AddCustom --json",
    .flags = flags,
    .max_operands = 1,
    .run = run,
};
