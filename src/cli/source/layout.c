/* tilekey layout: where a struct's fields lie, and what a dump of it says. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "loader.h"
#include "log_line.h"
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

static int name_by_key(const tk_outline *outline, const char *text, const char **name) {
    uint64_t key;
    tk_error error;
    if (!outline->key_template && outline->template_error.status != TK_NOT_FOUND)
        return cli_fail_with(&outline->template_error);
    if (cli_find_key(text, &key, &error) != TK_OK ||
        (outline->key_template &&
         tk_template_decode(outline->key_template, key, NULL, NULL, &error) != TK_OK) ||
        tk_outline_struct_of(outline, key, name, &error) != TK_OK)
        return cli_fail_with(&error);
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

static int print_layouts(const cli_args *args, const tk_struct_info *structs, size_t count) {
    json_t *list = json_array();
    size_t shown = 0;
    for (size_t i = 0; i < count; i++) {
        if (!structs[i].layout) {
            cli_print(stderr, "tilekey: warning: struct %s cannot be laid out: %s\n", structs[i].name,
                      structs[i].cause);
        } else if (cli_has(args, "json")) {
            json_array_append_new(list, cli_json_struct(structs[i].layout));
        } else {
            printf("%s", shown ? "\n" : "");
            cli_print_struct(structs[i].layout);
        }
        shown += structs[i].layout != NULL;
    }
    if (shown > 0 && cli_has(args, "json"))
        return cli_print_json(json_pack("{so}", "structs", list));
    json_decref(list);
    return shown > 0 ? CLI_OK : cli_fail("%s has no struct that can be laid out", args->operands[0]);
}

static int dump_count(const cli_args *args) {
    return cli_has(args, "file") + cli_has(args, "hex") + cli_has(args, "words");
}

static int report(const cli_args *args, const tk_outline *outline) {
    const char *name = args->operand_count > 1 ? args->operands[1] : NULL;
    int status = CLI_OK;
    if (cli_has(args, "key"))
        status = name_by_key(outline, cli_value(args, "key"), &name);
    else if (!name && dump_count(args) > 0)
        status = name_for_dump(outline, &name);
    else if (!name)
        return print_layouts(args, outline->structs, outline->struct_count);
    if (status != CLI_OK)
        return status;

    tk_struct_info chosen = {0};
    tk_error error;
    if (tk_outline_find_struct(outline, name, &chosen.layout, &error) != TK_OK)
        return cli_fail_with(&error);
    return dump_count(args) > 0 ? decode(args, chosen.layout) : print_layouts(args, &chosen, 1);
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
        "With no STRUCT, --key or dump, it shows every struct. A FILE or TEXT of - is standard input.\n\n" CLI_SOURCE_HELP,
    .examples = "tilekey layout op_kernel/add_tiling_data.h\n"
                "tilekey layout add_custom --key 1537 --words '2048 32 10912'",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 2,
    .run = run,
};
