/* tilekey layout: where a struct's fields lie, and what a dump of it says. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "loader.h"
#include "log_line.h"
#include "operator/call.h"
#include "parts.h"

/* The longest way to write a byte, "0x00, ", takes six. */
enum { WORD_BYTES = 8, LARGEST_INPUT = 8 * TK_STRUCT_MAX_SIZE };

typedef struct dump {
    char *data;
    size_t size;
    bool in_words;
} dump;

/* ---- Reading a dump ---- */

static int read_stream(FILE *stream, const char *name, dump *out) {
    for (size_t room = 0; out->size == room && room <= LARGEST_INPUT;) {
        room = room < LARGEST_INPUT / 2 ? 2 * room + BUFSIZ : LARGEST_INPUT + 1;
        out->data = cli_resize(out->data, room, 1);
        out->size += fread(out->data + out->size, 1, room - out->size, stream);
    }
    if (ferror(stream))
        return cli_fail("cannot read %s: %s", name, strerror(errno));
    return out->size > LARGEST_INPUT
               ? cli_fail("%s is larger than the limit of %d bytes", name, LARGEST_INPUT)
               : CLI_OK;
}

static bool reads_as(const dump *bytes, tk_dump_form form) {
    size_t size;
    return tk_dump_parse(bytes->data, bytes->size, form, NULL, 0, &size, NULL) == TK_OK && size > 0;
}

static int read_raw(const char *path, const tk_struct *layout, dump *out) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return cli_fail("cannot open %s: %s", path, strerror(errno));
    int status = read_stream(file, path, out);
    if (file != stdin)
        fclose(file);
    /* A few raw bytes can be digits by chance, so a small file of just the right size is believed. */
    bool believed = out->size == tk_struct_size(layout) && out->size <= WORD_BYTES;
    if (status == CLI_OK && !believed && (reads_as(out, TK_DUMP_WORDS) || reads_as(out, TK_DUMP_HEX)))
        return cli_fail(
            "%s holds numbers as text, not raw bytes; give it as '--words - < FILE' or '--hex - < FILE'",
            path);
    return status;
}

static int parse_text(const char *text, size_t length, tk_dump_form form, dump *out) {
    tk_error error;
    if (tk_dump_parse(text, length, form, NULL, 0, &out->size, &error) != TK_OK)
        return cli_fail_with(&error);
    out->data = cli_alloc(out->size, 1);
    out->in_words = form == TK_DUMP_WORDS;
    tk_dump_parse(text, length, form, out->data, out->size, &out->size, NULL);
    return CLI_OK;
}

static int read_text(const char *text, tk_dump_form form, dump *out) {
    if (strcmp(text, "-") != 0)
        return parse_text(text, strlen(text), form, out);
    dump input = {0};
    int status = read_stream(stdin, "the input", &input);
    if (status == CLI_OK)
        status = parse_text(input.data, input.size, form, out);
    free(input.data);
    return status;
}

static int read_dump(const cli_args *args, const tk_struct *layout, dump *out) {
    if (cli_has(args, "file"))
        return read_raw(cli_value(args, "file"), layout, out);
    if (cli_has(args, "hex"))
        return read_text(cli_value(args, "hex"), TK_DUMP_HEX, out);
    return read_text(cli_value(args, "words"), TK_DUMP_WORDS, out);
}

/* The vendor's tests print whole words only, and its buffers are rounded up to one. */
static int check_size(const tk_struct *layout, const dump *bytes) {
    size_t size = tk_struct_size(layout);
    if (bytes->size < size && (!bytes->in_words || bytes->size == 0 || size - bytes->size >= WORD_BYTES))
        return cli_fail("the dump has %zu byte%s, but %s takes %zu", bytes->size, cli_plural(bytes->size),
                        tk_struct_name(layout), size);
    if (bytes->size < size)
        cli_print(stderr,
                  "tilekey: warning: the last %zu bytes of %s make no whole word, so the dump lacks them\n",
                  size - bytes->size, tk_struct_name(layout));
    else if (bytes->size - size >= WORD_BYTES)
        cli_print(
            stderr,
            "tilekey: warning: the dump has %zu bytes, but %s takes only %zu; is it the right struct?\n",
            bytes->size, tk_struct_name(layout), size);
    return CLI_OK;
}

static int decode(const cli_args *args, const tk_struct *layout) {
    dump bytes = {0};
    int status = read_dump(args, layout, &bytes);
    if (status == CLI_OK)
        status = check_size(layout, &bytes);
    if (status == CLI_OK && cli_has(args, "json"))
        status = cli_print_json(json_pack("{so so}", "struct", cli_json_text(tk_struct_name(layout)),
                                          "values", cli_json_tiling_dump(layout, bytes.data, bytes.size)));
    else if (status == CLI_OK)
        cli_print_tiling_dump(layout, bytes.data, bytes.size, 0);
    free(bytes.data);
    return status;
}

/* ---- Choosing the struct ---- */

static int name_by_key(const tk_outline *outline, uint64_t key, const char **name) {
    tk_error error;
    if (!outline->key_template && outline->template_error.status != TK_NOT_FOUND)
        return cli_fail_with(&outline->template_error);
    if (outline->key_template && tk_template_decode(outline->key_template, key, NULL, NULL, &error) != TK_OK)
        return cli_fail_with(&error);
    bool is_listed = tk_outline_has_key(outline, key);
    /* The review tells of a fault at a listed key. */
    if (tk_outline_struct_of(outline, key, name, &error) != TK_OK)
        return is_listed ? cli_fail("key %" PRIu64 " has no one struct", key) : cli_fail_with(&error);
    if (!is_listed && tk_outline_keys_known(outline, NULL) == TK_OK)
        cli_print(stderr, "tilekey: warning: %s has no kernel for key %" PRIu64 "\n", outline->name, key);
    return *name ? CLI_OK
                 : cli_fail("%s registers no struct for key %" PRIu64 "; name one", outline->name, key);
}

static bool registers_several(const tk_outline *outline) {
    const tk_selection *selection;
    for (size_t i = 0; outline->key_template && (selection = tk_template_selection(outline->key_template, i));
         i++)
        if (selection->struct_name && strcmp(selection->struct_name, outline->default_struct) != 0)
            return true;
    const char *name;
    for (size_t i = 0; i < outline->key_count; i++)
        if (tk_outline_struct_of(outline, outline->keys[i], &name, NULL) != TK_OK ||
            strcmp(name, outline->default_struct) != 0)
            return true;
    const tk_data_class *class;
    for (size_t i = 0; outline->source && (class = tk_source_data_class(outline->source, i)); i++)
        if (class->has_key)
            return true;
    return outline->rules && !outline->key_template && tk_rules_struct_count(outline->rules) > 1;
}

/* A dump that names no struct is read as the only one that it can be. */
static int name_for_dump(const tk_outline *outline, const char **name) {
    *name = outline->struct_count == 1                               ? outline->structs[0].name
            : outline->default_struct && !registers_several(outline) ? outline->default_struct
                                                                     : NULL;
    if (*name)
        return CLI_OK;
    char *names = NULL;
    for (size_t i = 0; i < outline->struct_count; i++)
        cli_append(&names, ", ", "%s", outline->structs[i].name);
    cli_fail("name the dump's struct, or give its --key; %s has %s", outline->name, names ? names : "none");
    free(names);
    return CLI_FAILED;
}

/* ---- The command ---- */

/* The structs to print, each once. */
typedef struct showing {
    const cli_args *args;
    json_t *list, *seen;
    size_t count, failures;
} showing;

static bool is_shown(const showing *shown, const tk_struct *layout) {
    return json_object_getn(shown->seen, (const char *)&layout, sizeof(void *)) != NULL;
}

static void show(showing *shown, const tk_struct *layout) {
    if (is_shown(shown, layout))
        return;
    json_object_setn_new_nocheck(shown->seen, (const char *)&layout, sizeof(void *), json_true());
    if (cli_has(shown->args, "json")) {
        json_array_append_new(shown->list, cli_json_struct(layout));
    } else {
        printf("%s", shown->count ? "\n" : "");
        cli_print_struct(layout);
    }
    shown->count++;
}

static void show_with_parts(showing *shown, const tk_struct *layout) {
    if (is_shown(shown, layout))
        return;
    show(shown, layout);
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++)
        if (field->nested)
            show_with_parts(shown, field->nested);
}

/* The structs that keys use come first. As text, the others are only counted, unless they are asked for. */
static void show_all(showing *shown, const tk_outline *outline) {
    for (size_t i = 0; i < outline->used_struct_count; i++) {
        const tk_struct *layout;
        if (tk_outline_find_struct(outline, outline->used_structs[i], &layout, NULL) == TK_OK)
            show_with_parts(shown, layout);
    }
    bool shows_others = !shown->count || cli_has(shown->args, "all") || cli_has(shown->args, "json");
    size_t others = 0;
    for (size_t i = 0; i < outline->struct_count; i++) {
        const tk_struct *layout = outline->structs[i].layout;
        if (layout && shows_others)
            show(shown, layout);
        others += layout && !is_shown(shown, layout);
    }
    fflush(stdout);
    json_t *problems = json_array(), *problem;
    size_t index;
    cli_add_struct_problems(problems, outline);
    json_array_foreach(problems, index, problem) cli_print(
        stderr, "tilekey: %s: %s\n", shown->count ? "warning" : "error", json_string_value(problem));
    shown->failures = json_array_size(problems);
    json_decref(problems);
    if (others)
        fprintf(stderr, "note: --all shows %zu more struct%s\n", others, cli_plural(others));
}

/* All of them, if `chosen` is NULL. */
static int print_layouts(const cli_args *args, const tk_outline *outline, const tk_struct *chosen) {
    showing shown = {.args = args, .list = json_array(), .seen = json_object()};
    if (chosen)
        show(&shown, chosen);
    else
        show_all(&shown, outline);
    json_decref(shown.seen);
    if (shown.count > 0 && cli_has(args, "json"))
        return cli_print_json(json_pack("{so}", "structs", shown.list));
    json_decref(shown.list);
    return shown.count      ? CLI_OK
           : shown.failures ? CLI_FAILED
                            : cli_fail("%s has no struct that can be laid out", args->operands[0]);
}

/* A name with no namespace may be meant for another struct than the one that it finds. */
static void mention_namesakes(const tk_outline *outline, const char *name, const tk_struct *chosen) {
    for (size_t i = 0; i < outline->struct_count; i++) {
        const tk_struct_info *info = &outline->structs[i];
        const char *colon = strrchr(info->name, ':');
        if (info->layout == chosen || strcmp(colon ? colon + 1 : info->name, name) != 0)
            continue;
        cli_print(stderr, "note: there is also %s%s", colon ? "" : "::", info->name);
        if (info->position.file)
            cli_print(stderr, ", at %s:%" PRIu32, info->position.file, info->position.line);
        fputc('\n', stderr);
    }
}

static int dump_count(const cli_args *args) {
    return cli_has(args, "file") + cli_has(args, "hex") + cli_has(args, "words");
}

static int lay_out(const cli_args *args, const tk_outline *outline, const uint64_t *key) {
    const char *name = args->operand_count > 1 ? args->operands[1] : NULL;
    if (key)
        CLI_TRY(name_by_key(outline, *key, &name));
    else if (!name && dump_count(args) > 0)
        CLI_TRY(name_for_dump(outline, &name));
    else if (!name)
        return print_layouts(args, outline, NULL);

    const tk_struct *chosen;
    tk_error error;
    if (tk_outline_find_struct(outline, name, &chosen, &error) != TK_OK)
        return cli_fail_with(&error);
    int status = dump_count(args) > 0 ? decode(args, chosen) : print_layouts(args, outline, chosen);
    fflush(stdout);
    if (args->operand_count > 1)
        mention_namesakes(outline, name, chosen);
    return status;
}

static int report(const cli_args *args, const tk_outline *outline) {
    uint64_t key;
    bool has_key = cli_has(args, "key");
    if (has_key)
        CLI_TRY(cli_read_key(cli_value(args, "key"), outline, &key));
    int status = lay_out(args, outline, has_key ? &key : NULL);
    cli_review(outline, has_key ? &key : NULL);
    return status;
}

static int run(const cli_args *args) {
    if (dump_count(args) > 1)
        return cli_usage_error(args, "give one dump: --file, --hex or --words");
    if (cli_has(args, "key") && args->operand_count > 1)
        return cli_usage_error(args, "give a STRUCT or --key, not both");
    return cli_with_source(args, report);
}

static const cli_flag flags[] = {
    {"key", 0, "KEY", "take the struct that this key selects"},
    {"all", 0, NULL, "show the structs that no key uses too"},
    {"file", 0, "FILE", "decode a file of raw bytes"},
    {"hex", 0, "TEXT", "decode bytes in hex, in memory order"},
    {"words", 0, "TEXT", "decode int64 words, as the vendor's unit tests print them"},
    CLI_FLAG_JSON,
    CLI_SOURCE_FLAGS,
    {0},
};

const cli_command cli_layout = {
    .name = "layout",
    .operands = "SOURCE [STRUCT]",
    .summary = "show TilingData offsets and padding, or decode a dump",
    .details =
        "With no STRUCT, --key or dump, it shows the structs that keys use, or all if none is registered.\n"
        "A FILE or TEXT of - is standard input.\n\n" CLI_SOURCE_HELP,
    .examples = "tilekey layout op_kernel/add_tiling_data.h\n"
                "tilekey layout add_custom --key 1537 --words '2048 32 10912'",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 2,
    .run = run,
};
