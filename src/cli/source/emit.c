/* tilekey emit: a registration's template, rules and structs as Ascend C headers. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "loader.h"
#include "operator/drafts.h"

static tk_status draft_header(const char *folder, const tk_header *file, tk_error *error) {
    char *path = cli_format("%s/%s", folder, file->name);
    tk_draft *draft;
    tk_status status = cli_open_draft(path, &draft, error);
    free(path);
    if (status == TK_OK)
        tk_draft_write(draft, file->text, strlen(file->text));
    return status;
}

/* Sets `*is_kept` for a file that a user has added to, and to which there is nothing new to say. */
static int judge(const char *folder, const tk_header *header, bool *is_kept) {
    char *path = cli_format("%s/%s", folder, header->name);
    size_t length;
    char *text = cli_read_file(path, &length);
    int status = text || errno == ENOENT || errno == EISDIR || errno == ENOTDIR
                     ? CLI_OK
                     : cli_fail("cannot read %s, so it is not replaced: %s", path, strerror(errno));
    tk_header_state state = text ? tk_header_judge(header, text, length) : TK_HEADER_UNEDITED;
    if (state == TK_HEADER_FOREIGN)
        status = cli_fail("%s holds text that emit did not write, so no header was written\n"
                          "note: move it away, or emit into another folder and merge the two",
                          path);
    if ((*is_kept = state == TK_HEADER_EDITED))
        cli_print(stderr, "note: %s keeps its edits, since its part of the registration is unchanged\n",
                  path);
    free(text);
    free(path);
    return status;
}

/* No header is replaced until all are written. */
static int save(const tk_headers *headers, const char *folder) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return cli_fail("cannot create %s: %s", folder, strerror(errno));
    tk_error error;
    int status = CLI_OK;
    for (size_t i = 0; status == CLI_OK && i < headers->count; i++) {
        bool is_kept;
        status = judge(folder, &headers->items[i], &is_kept);
        if (status == CLI_OK && !is_kept && draft_header(folder, &headers->items[i], &error) != TK_OK)
            status = cli_fail_with(&error);
    }
    if (status == CLI_OK && cli_commit_drafts(&error) != TK_OK)
        status = cli_fail_with(&error);
    cli_close_drafts();
    return status;
}

static int print_headers(const cli_args *args, const tk_headers *headers) {
    json_t *files = json_array();
    for (const tk_header *file = headers->items; file < headers->items + headers->count; file++) {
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

static int report(const cli_args *args, const tk_outline *outline) {
    const char *folder = cli_value(args, "out");
    tk_headers *headers;
    tk_error error;
    if (tk_outline_emit(outline, folder || cli_has(args, "json"), &cli_options, &headers, &error) != TK_OK)
        return cli_fail_with(&error);
    int status = folder ? save(headers, folder) : CLI_OK;
    if (status == CLI_OK)
        status = print_headers(args, headers);
    tk_headers_free(headers);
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
        "holds the rules and a branch for each listed key. Without --out they are printed as one text.\n"
        "A file that was edited, or that emit did not write, is never replaced.",
    .examples = "tilekey emit add_custom.lua --out op_kernel\n"
                "tilekey emit add_custom.lua > add_custom.h",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
