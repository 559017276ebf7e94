/* tilekey keys: which kernels exist? Every form is streamed, since there may be 2^60 of them. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "key_filters.h"
#include "loader.h"
#include "meaning.h"

/* A template's keys after the filters, or else the source's list. */
typedef struct listing {
    const tk_outline *outline;
    tk_keys *cursor;
    size_t position;
    uint64_t count;
} listing;

static bool next_key(listing *keys, uint64_t *key) {
    if (ferror(stdout))
        return false;
    if (keys->cursor)
        return tk_keys_next(keys->cursor, key);
    if (keys->position == keys->outline->key_count)
        return false;
    *key = keys->outline->keys[keys->position++];
    return true;
}

static const char *struct_of(const tk_outline *outline, uint64_t key) {
    const char *name;
    return tk_outline_struct_of(outline, key, &name, NULL) == TK_OK ? name : NULL;
}

static const char *struct_cell(const tk_outline *outline, uint64_t key) {
    const char *name;
    tk_status status = tk_outline_struct_of(outline, key, &name, NULL);
    return status == TK_CONFLICT ? "(conflict)" : status != TK_OK ? "(unknown)" : name ? name : "-";
}

static const char *name_of(const tk_outline *outline, uint64_t key) {
    const tk_kernel_key *branch = tk_outline_branch(outline, key);
    return branch ? branch->name : NULL;
}

/* ---- As a table ---- */

static int digits(uint64_t number) {
    return snprintf(NULL, 0, "%" PRIu64, number);
}

static int wider(int width, const char *text) {
    return text && (int)strlen(text) > width ? (int)strlen(text) : width;
}

static int widest_in_list(const tk_template *tpl, size_t param, const tk_value_list *list, int width) {
    for (size_t i = 0; i < list->value_count + list->range_count; i++) {
        uint64_t value = i < list->value_count ? list->values[i] : list->ranges[i - list->value_count].last;
        width =
            wider(digits(value) > width ? digits(value) : width, tk_template_value_name(tpl, param, value));
    }
    return width;
}

static int column_width(const tk_template *tpl, size_t param) {
    int width = wider(0, tk_template_param(tpl, param)->name);
    const tk_selection *selection;
    for (size_t i = 0; (selection = tk_template_selection(tpl, i)); i++)
        width = widest_in_list(tpl, param, &selection->choices[param].list, width);
    return width;
}

static void print_template_table(listing *keys) {
    const tk_template *tpl = keys->outline->key_template;
    size_t count = tk_template_param_count(tpl);
    const tk_param *top = tk_template_param(tpl, count - 1);
    int key_width = wider(digits(UINT64_MAX >> (64 - top->shift - top->bits)), "key");
    int widths[TK_TEMPLATE_MAX_PARAMS];
    printf("%*s", key_width, "key");
    for (size_t i = 0; i < count; i++) {
        widths[i] = column_width(tpl, i);
        cli_print(stdout, "  %-*s", widths[i], tk_template_param(tpl, i)->name);
    }
    puts("  struct");

    for (uint64_t key; next_key(keys, &key);) {
        printf("%*" PRIu64, key_width, key);
        for (size_t i = 0; i < count; i++) {
            char *value = cli_param_text(tpl, i, key);
            cli_print(stdout, "  %-*s", widths[i], value);
            free(value);
        }
        cli_print(stdout, "  %s\n", struct_cell(keys->outline, key));
    }
}

static void print_list_table(listing *keys) {
    const tk_outline *outline = keys->outline;
    int key_width = wider(digits(outline->keys[outline->key_count - 1]), "key"),
        name_width = wider(0, "name");
    for (size_t i = 0; i < outline->key_count; i++)
        name_width = wider(name_width, name_of(outline, outline->keys[i]));
    printf("%*s  %-*s  struct\n", key_width, "key", name_width, "name");
    for (uint64_t key; next_key(keys, &key);) {
        const char *name = name_of(outline, key);
        cli_print(stdout, "%*" PRIu64 "  %-*s  %s\n", key_width, key, name_width, name ? name : "-",
                  struct_cell(outline, key));
    }
}

/* ---- As JSON, a key a line ---- */

static json_t *key_json(const tk_outline *outline, uint64_t key) {
    return json_pack("{so so so}", "key", cli_json_key(key), outline->key_template ? "values" : "name",
                     outline->key_template ? cli_json_values(outline->key_template, key)
                                           : cli_json_text(name_of(outline, key)),
                     "struct", cli_json_text(struct_of(outline, key)));
}

static void print_json(listing *keys) {
    const char *quote = keys->count > INT64_MAX ? "\"" : "", *separator = "";
    printf("{\n  \"count\": %s%" PRIu64 "%s,\n  \"keys\": [", quote, keys->count, quote);
    for (uint64_t key; next_key(keys, &key); separator = ",") {
        json_t *entry = key_json(keys->outline, key);
        printf("%s\n    ", separator);
        json_dumpf(entry, stdout, JSON_ENSURE_ASCII);
        json_decref(entry);
    }
    puts("\n  ]\n}");
}

/* ---- The command ---- */

static int print_keys(const cli_args *args, listing *keys) {
    if (cli_has(args, "count") && cli_has(args, "json"))
        return cli_print_json(json_pack("{so}", "count", cli_json_number(keys->count)));
    if (cli_has(args, "count")) {
        printf("%" PRIu64 "\n", keys->count);
        return CLI_OK;
    }
    if (keys->count == 0)
        return cli_fail("none of the %" PRIu64 " keys of %s passes the filters",
                        tk_template_key_count(keys->outline->key_template),
                        tk_template_name(keys->outline->key_template));

    if (cli_has(args, "json"))
        print_json(keys);
    else if (cli_has(args, "table") || isatty(STDOUT_FILENO))
        (keys->cursor ? print_template_table : print_list_table)(keys);
    else
        for (uint64_t key; next_key(keys, &key);)
            printf("%" PRIu64 "\n", key);
    return CLI_OK;
}

static int list_keys(const cli_args *args, const tk_outline *outline) {
    int status = cli_require_keys(outline);
    if (status != CLI_OK)
        return status;
    listing keys = {.outline = outline, .count = outline->key_count};
    if (!outline->key_template)
        return cli_has_key_filters(args)
                   ? cli_fail("filters need a template, and %s only lists its keys", outline->name)
                   : print_keys(args, &keys);

    tk_error error;
    if (tk_keys_new(outline->key_template, &cli_options, &keys.cursor, &error) != TK_OK)
        return cli_fail_with(&error);
    status = cli_apply_key_filters(args, outline->key_template, keys.cursor);
    keys.count = tk_keys_count(keys.cursor);
    if (status == CLI_OK)
        status = print_keys(args, &keys);
    tk_keys_free(keys.cursor);
    return status;
}

static int report(const cli_args *args, const tk_outline *outline) {
    int status = list_keys(args, outline);
    cli_review(outline, NULL);
    return status;
}

static int run(const cli_args *args) {
    return cli_with_source(args, report);
}

static const cli_flag flags[] = {
    {"count", 0, NULL, "print only how many there are"},
    CLI_KEY_FILTER_FLAGS,
    {"table", 0, NULL, "print the table even when piped"},
    CLI_FLAG_JSON,
    CLI_SOURCE_FLAGS,
    {0},
};

const cli_command cli_keys = {
    .name = "keys",
    .operands = "SOURCE",
    .summary = "list the keys for which an operator has a kernel",
    .details =
        "Keys come in ascending order: as a table with the values' names on a terminal, and in decimal,\n"
        "one a line, when piped. A key must pass every filter, and each filter takes a list of values.\n\n" CLI_SOURCE_HELP,
    .examples = "tilekey keys op_kernel/add_tiling_key.h\n"
                "tilekey keys add_custom --where TILES=1,8 --dtype float16 --count",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
