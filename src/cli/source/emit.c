/* tilekey emit: a registration's template, rules and structs as Ascend C headers. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <tilekey/draft.h>

#include "ascend.h"
#include "meaning.h"

/* In the order in which each may need those before it. */
typedef enum part { TILING_DATA, TILING_KEY, ENTRY, PART_COUNT } part;

static const char *const suffixes[PART_COUNT] = {"tiling_data", "tiling_key", "entry"};

typedef struct header {
    char *name, *text; /* NULL if the source has nothing for it */
    size_t length;
} header;

typedef struct emission {
    const cli_source *source;
    const char *op_name;
    char *stem;
    bool separate; /* the headers are files that include one another */
    header headers[PART_COUNT];
} emission;

static bool has_part(const cli_source *source, part which) {
    return which == TILING_DATA  ? source->struct_count > 0
           : which == TILING_KEY ? source->tpl != NULL
                                 : cli_needs_entry(source);
}

static void write_part(FILE *out, const emission *work, part which) {
    char *guard = cli_format("%s_%s_H", work->stem, suffixes[which]);
    for (char *letter = guard; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    fprintf(out, "// Written by tilekey emit.\n#ifndef %s\n#define %s\n\n", guard, guard);
    free(guard);

    for (part earlier = 0; work->separate && earlier < which; earlier++)
        if (work->headers[earlier].name)
            fprintf(out, "#include \"%s\"\n", work->headers[earlier].name);
    if (which == TILING_DATA)
        cli_write_structs(out, work->source, work->op_name);
    else if (which == TILING_KEY)
        cli_write_template(out, work->source->tpl);
    else
        cli_write_entry(out, work->source, work->stem);
    fputs("\n#endif\n", out);
}

static int compose(emission *work) {
    for (part which = 0; which < PART_COUNT; which++) {
        header *file = &work->headers[which];
        if (!has_part(work->source, which))
            continue;
        file->name = cli_format("%s_%s.h", work->stem, suffixes[which]);
        FILE *out = open_memstream(&file->text, &file->length);
        if (out)
            write_part(out, work, which);
        if (!out || fclose(out) != 0)
            return cli_fail("out of memory");
    }
    return CLI_OK;
}

static tk_status draft_header(const char *folder, const header *file, tk_draft **draft, tk_error *error) {
    char *path = cli_format("%s/%s", folder, file->name);
    tk_status status = tk_draft_new(path, &cli_options, draft, error);
    free(path);
    if (status != TK_OK)
        return status;
    tk_draft_write(*draft, file->text, file->length);
    return tk_draft_finish(*draft, error);
}

/* No header is replaced until all are written. */
static int save(const emission *work, const char *folder) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return cli_fail("cannot create %s: %s", folder, strerror(errno));
    tk_draft *drafts[PART_COUNT] = {0};
    tk_error error;
    tk_status status = TK_OK;
    for (part which = 0; status == TK_OK && which < PART_COUNT; which++)
        if (work->headers[which].name)
            status = draft_header(folder, &work->headers[which], &drafts[which], &error);
    for (part which = 0; which < PART_COUNT; which++) {
        if (status == TK_OK && drafts[which])
            status = tk_draft_commit(drafts[which], &error);
        tk_draft_free(drafts[which]);
    }
    return status == TK_OK ? CLI_OK : cli_fail_with(&error);
}

static int print_headers(const cli_args *args, const emission *work) {
    json_t *files = json_array();
    for (const header *file = work->headers; file < work->headers + PART_COUNT; file++) {
        if (!file->name)
            continue;
        if (!cli_has(args, "json") && cli_has(args, "out"))
            cli_print(stdout, "%s/%s\n", cli_value(args, "out"), file->name);
        else if (!cli_has(args, "json"))
            printf("%s%s", json_array_size(files) > 0 ? "\n" : "", file->text);
        json_array_append_new(files, json_pack("{ss ss}", "name", file->name, "text", file->text));
    }
    if (cli_has(args, "json"))
        return cli_print_json(json_pack("{so}", "files", files));
    json_decref(files);
    return CLI_OK;
}

/* Rules and structs alone belong to no operator, so the first struct lends its name. */
static const char *name_of(const cli_source *source) {
    if (source->op || source->tpl)
        return source->op ? tk_op_name(source->op) : tk_template_name(source->tpl);
    const char *name =
        source->default_struct ? source->default_struct : source->structs[source->struct_count - 1].name;
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

static int report(const cli_args *args, const cli_source *source) {
    if (source->cpp)
        return cli_fail("%s is C++ already; emit takes a Lua registration", source->path);
    if (!has_part(source, TILING_DATA) && !has_part(source, TILING_KEY) && !has_part(source, ENTRY))
        return cli_fail("%s has no template, rules, keys or structs to write", source->path);
    emission work = {.source = source,
                     .op_name = name_of(source),
                     .stem = cli_snake_case(name_of(source)),
                     .separate = cli_has(args, "out") || cli_has(args, "json")};
    int status = cli_check_ascend_names(source, work.op_name);
    if (status == CLI_OK)
        status = compose(&work);
    if (status == CLI_OK && cli_has(args, "out"))
        status = save(&work, cli_value(args, "out"));
    if (status == CLI_OK)
        status = print_headers(args, &work);

    for (part which = 0; which < PART_COUNT; which++) {
        free(work.headers[which].name);
        free(work.headers[which].text);
    }
    free(work.stem);
    return status;
}

static int run(const cli_args *args) {
    return cli_with_source(args, report);
}

static const cli_flag flags[] = {
    {"out", 'o', "DIR", "write the headers into this folder, and print their paths"},
    CLI_FLAG_JSON,
    CLI_FLAG_OP,
    CLI_LUA_FLAGS,
    {0},
};

const cli_command cli_emit = {
    .name = "emit",
    .operands = "FILE.lua",
    .summary = "write a Lua registration as Ascend C headers",
    .details =
        "There is a header for the structs, one for the template, and one for the kernel's entry point, which\n"
        "holds the rules and a branch for each listed key. Without --out they are printed as one text.",
    .examples = "tilekey emit add_custom.lua --out op_kernel\n"
                "tilekey emit add_custom.lua > add_custom.h",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
