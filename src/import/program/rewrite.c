#include "import/program/rewrite.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "import/program/editor.h"
#include "source/files/workspace.h"

static void survey(const tk_editor *e, tk_rewritten *result) {
    static const char *const thread_words[] = {"threadIdx", "asc_vf_call", "VF_CALL"};
    for (ptrdiff_t at = 0; at < e->count; at++) {
        result->has_changed |= e->edits[at].before || e->edits[at].instead;
        result->has_kernels |= result->has_changed || tk_word_at(e, at) == W_GLOBAL;
        for (size_t i = 0; i < TK_COUNT_OF(thread_words); i++)
            result->has_threads |= tk_is_spelt(e, at, thread_words[i]);
    }
}

/* `text` is the file's, from before the lexer made its marks plain. */
static const char *apply(const tk_editor *e, const tk_file *file, const char *text) {
    tk_string out = {.allocator = &e->scratch->allocator};
    tk_string_add(&out, "#line 1 %s\n", tk_scratch_literal(e->scratch, file->path));
    size_t copied = 0;
    for (ptrdiff_t at = 0; at < e->count; at++) {
        tk_edit edit = e->edits[at];
        size_t offset = TK_MAX(e->tokens[at].location - file->start, copied);
        if (!edit.before && !edit.instead)
            continue;
        tk_string_add(&out, "%.*s%s%s", (int)(offset - copied), text + copied, edit.before ? edit.before : "",
                      edit.instead ? edit.instead : "");
        copied = TK_MIN(offset + (edit.instead ? e->tokens[at].symbol->length : 0), file->length);
    }
    tk_string_add(&out, "%s", text + copied);
    return out.bytes.items;
}

static tk_status rewrite_file(tk_scratchpad *scratch, tk_workspace *workspace, const char *path,
                              tk_rewritten *result) {
    tk_file *file = tk_file_open(workspace, path);
    const char *text = file ? tk_scratch_copy(scratch, file->text, file->length) : NULL;
    if (!file || !tk_lex_file(workspace, file))
        return workspace->error.status;
    tk_editor e = {scratch, file->tokens.items,
                   tk_alloc(&scratch->allocator, file->tokens.count + 1, sizeof(tk_edit)),
                   (ptrdiff_t)file->tokens.count};
    if (!e.edits || scratch->ran_out)
        return TK_OK; /* the scratchpad remembers */
    tk_rewrite_launches(&e);
    tk_rewrite_entries(&e);
    tk_rewrite_buffers(&e);
    survey(&e, result);
    result->text = apply(&e, file, text);
    tk_free(&scratch->allocator, e.edits);
    return TK_OK;
}

tk_status tk_rewrite(tk_scratchpad *scratch, const char *path, tk_rewritten *result, tk_error *error) {
    tk_header_index index;
    tk_workspace *workspace = NULL;
    *result = (tk_rewritten){0};
    tk_status status =
        tk_header_index_open(&index, &(tk_source_options){.allocator = &scratch->allocator}, error);
    if (status == TK_OK)
        status = tk_workspace_new(&index, false, &workspace, error);
    if (status == TK_OK && rewrite_file(scratch, workspace, path, result) != TK_OK)
        status = TK_FAIL(error, workspace->error.status, "%s", workspace->error.message);
    tk_workspace_free(workspace);
    tk_header_index_close(&index);
    return status == TK_OK && scratch->ran_out ? TK_FAIL_NO_MEMORY(error) : status;
}
