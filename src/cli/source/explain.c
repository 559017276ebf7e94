/* tilekey explain: what does this key mean? */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "loader.h"
#include "log_line.h"
#include "meaning.h"
#include "operator/call.h"

enum { MOST_NEAREST = 5 };

typedef struct explanation {
    const tk_outline *outline;
    uint64_t key;
    bool exists;

    /* Of a key that exists. What is not known is NULL. */
    const tk_selection *selection;
    size_t selection_index;
    const tk_kernel_key *branch;
    const char *struct_name, *kernel_type;

    /* Of one that does not. */
    tk_error reason;
    uint64_t nearest[MOST_NEAREST];
    size_t nearest_count;
} explanation;

/* The listed keys on either side, the nearest first. */
static void find_neighbours(explanation *about) {
    const uint64_t *keys = about->outline->keys;
    size_t count = about->outline->key_count, above = 0;
    while (above < count && keys[above] < about->key)
        above++;
    for (size_t below = above; about->nearest_count < MOST_NEAREST && (below > 0 || above < count);) {
        bool down = below > 0 && (above == count || about->key - keys[below - 1] <= keys[above] - about->key);
        about->nearest[about->nearest_count++] = down ? keys[--below] : keys[above++];
    }
}

static void work_out(explanation *about) {
    const tk_outline *outline = about->outline;
    if (outline->key_template) {
        about->exists = tk_template_decode(outline->key_template, about->key, NULL, &about->selection_index,
                                           &about->reason) == TK_OK;
        if (about->exists)
            about->selection = tk_template_selection(outline->key_template, about->selection_index);
        else
            about->nearest_count =
                tk_template_nearest(outline->key_template, about->key, about->nearest, MOST_NEAREST);
    } else {
        about->exists = tk_outline_has_key(outline, about->key);
        about->branch = tk_outline_branch(outline, about->key);
        if (!about->exists) {
            tk_error_set(&about->reason, TK_NO_KERNEL, "%s has no kernel for key %" PRIu64, outline->name,
                         about->key);
            find_neighbours(about);
        }
    }
    if (about->exists) {
        tk_outline_struct_of(outline, about->key, &about->struct_name, NULL);
        about->kernel_type = tk_outline_kernel_type(outline, about->key);
    }
}

/* ---- As text ---- */

static void print_fact(const char *label, const char *text) {
    if (text)
        cli_print(stdout, "%-14s %s\n", label, text);
}

static void print_place(const char *label, const char *what, tk_position position) {
    char *text = NULL;
    if (what)
        cli_append(&text, "", "%s", what);
    if (position.file)
        cli_append(&text, ", at ", "%s:%" PRIu32, position.file, position.line);
    print_fact(label, text);
    free(text);
}

static void print_kernel(const explanation *about) {
    if (about->selection) {
        char *number = cli_format("%zu of %zu", about->selection_index + 1,
                                  tk_template_selection_count(about->outline->key_template));
        print_place("selection", number, about->selection->position);
        free(number);
    }
    if (about->branch)
        print_place("branch", about->branch->name, about->branch->position);
    print_fact("struct", about->struct_name);
    print_fact("kernel type", about->kernel_type);
    print_fact("deterministic", about->selection && about->selection->deterministic ? "yes" : NULL);
}

/* A bit for each parameter in which `key` differs from the one explained. */
static uint64_t params_off(const explanation *about, uint64_t key) {
    const tk_param *param;
    uint64_t off = 0;
    for (size_t i = 0; (param = tk_template_param(about->outline->key_template, i)); i++)
        off |= (uint64_t)(cli_field_of(param, key ^ about->key) != 0) << i;
    return off;
}

/* Where changing any one of several parameters would mend the key, none is the culprit, so all are named. */
static void print_params_off(const explanation *about) {
    uint64_t off = params_off(about, about->nearest[0]);
    bool one_will_do = __builtin_popcountll(off) == 1;
    for (size_t i = 1; one_will_do && i < about->nearest_count; i++)
        if (__builtin_popcountll(params_off(about, about->nearest[i])) == 1)
            off |= params_off(about, about->nearest[i]);

    char *text = NULL;
    for (; off; off &= off - 1)
        cli_append(&text, one_will_do ? " or " : ", ", "%s",
                   tk_template_param(about->outline->key_template, (size_t)__builtin_ctzll(off))->name);
    print_fact("off", text);
    free(text);
}

static void print_nearest(const explanation *about) {
    const tk_template *tpl = about->outline->key_template;
    if (tpl)
        print_params_off(about);
    for (size_t i = 0; i < about->nearest_count; i++) {
        uint64_t key = about->nearest[i];
        const tk_kernel_key *branch = tpl ? NULL : tk_outline_branch(about->outline, key);
        char *change = tpl ? cli_values_text(tpl, key, key ^ about->key)
                           : cli_format("%s", branch && branch->name ? branch->name : "");
        cli_print(stdout, "%-14s %" PRIu64 "%s%s\n", i == 0 ? "nearest keys" : "", key, change[0] ? ": " : "",
                  change);
        free(change);
    }
}

static void print_text(const explanation *about) {
    const tk_template *tpl = about->outline->key_template;
    cli_print(stdout, "key %" PRIu64 " (0x%" PRIx64 ") of %s%s\n", about->key, about->key,
              tpl ? tk_template_name(tpl) : about->outline->name, about->exists ? "" : " has no kernel");
    if (tpl)
        cli_print_key_meaning(tpl, about->key, 2);
    if (about->exists)
        print_kernel(about);
    else
        print_nearest(about);
}

/* ---- As JSON ---- */

static json_t *nearest_json(const explanation *about) {
    const tk_template *tpl = about->outline->key_template;
    json_t *list = json_array();
    for (size_t i = 0; i < about->nearest_count; i++) {
        json_t *changes = json_object();
        uint64_t key = about->nearest[i], value;
        for (size_t p = 0; tpl && p < tk_template_param_count(tpl); p++)
            if (cli_field_of(tk_template_param(tpl, p), key ^ about->key) &&
                tk_template_value(tpl, p, key, &value))
                cli_json_set(changes, tk_template_param(tpl, p)->name, cli_json_number(value));
        json_array_append_new(list, json_pack("{so so}", "key", cli_json_key(key), "changes", changes));
    }
    return list;
}

static json_t *explanation_json(const explanation *about) {
    const tk_template *tpl = about->outline->key_template;
    json_t *document = json_pack("{so sb so so}", "key", cli_json_key(about->key), "exists", about->exists,
                                 "op", cli_json_text(tpl ? tk_template_name(tpl) : NULL), "params",
                                 tpl ? cli_json_key_meaning(tpl, about->key) : json_array());
    if (!about->exists) {
        json_object_set_new(document, "reason", cli_json_text(about->reason.message));
        json_object_set_new(document, "nearest", nearest_json(about));
        return document;
    }
    tk_position position = about->selection ? about->selection->position
                           : about->branch  ? about->branch->position
                                            : (tk_position){0};
    json_object_update_new(
        document, json_pack("{so so so so so sb}", "selection",
                            about->selection ? cli_json_number(about->selection_index + 1) : json_null(),
                            "name", cli_json_text(about->branch ? about->branch->name : NULL), "position",
                            cli_json_position(position), "struct", cli_json_text(about->struct_name),
                            "kernel_type", cli_json_text(about->kernel_type), "deterministic",
                            about->selection && about->selection->deterministic));
    return document;
}

/* ---- The command ---- */

static int explain(const cli_args *args, explanation *about) {
    const tk_outline *outline = about->outline;
    /* A key that is listed can be explained even if others could not be worked out. */
    if (!(outline->template_error.status == TK_NOT_FOUND && tk_outline_has_key(outline, about->key)))
        CLI_TRY(cli_require_keys(outline));
    work_out(about);
    int status = CLI_OK;
    if (cli_has(args, "json"))
        status = cli_print_json(explanation_json(about));
    else
        print_text(about);
    fflush(stdout);
    /* Of a listed key, the report has said all that there is. */
    if (!about->exists && (outline->key_template || cli_has(args, "json")))
        cli_fail("%.*s", (int)strcspn(about->reason.message, "\n"), about->reason.message);
    return about->exists ? status : CLI_FAILED;
}

static int report(const cli_args *args, const tk_outline *outline) {
    /* A pasted line that was not quoted arrives as several words. */
    char *line = NULL;
    for (size_t i = 1; i < args->operand_count; i++)
        cli_append(&line, " ", "%s", args->operands[i]);
    explanation about = {.outline = outline};
    int status = cli_read_key(line, outline, &about.key);
    free(line);
    if (status != CLI_OK)
        return status;
    status = explain(args, &about);
    cli_review(outline, &about.key);
    return status;
}

static int run(const cli_args *args) {
    return cli_with_source(args, report);
}

static const cli_flag flags[] = {CLI_FLAG_JSON, CLI_SOURCE_FLAGS, {0}};

const cli_command cli_explain = {
    .name = "explain",
    .operands = "SOURCE KEY",
    .summary = "say what a key means, or why no kernel has it",
    .details =
        "KEY is decimal, hex, or a log line pasted whole. For a key with no kernel, the report names the\n"
        "parameters that are off and the nearest keys that exist, and the exit status is 1.\n\n" CLI_SOURCE_HELP,
    .examples = "tilekey explain op_kernel/add_tiling_key.h 0x601\n"
                "tilekey explain add_custom 'Launch failed, funcEntry=15380 is invalid'",
    .flags = flags,
    .min_operands = 2,
    .max_operands = CLI_ANY_NUMBER,
    .dash_operands = true,
    .run = run,
};
