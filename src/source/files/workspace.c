#include "source/files/workspace.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

bool tk_workspace_fail(tk_workspace *workspace, tk_status status, const char *format, ...) {
    if (!tk_workspace_ok(workspace))
        return false;
    char message[sizeof workspace->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tk_error_set(&workspace->error, status, "%s", message);
    return false;
}

void tk_workspace_fail_no_memory(tk_workspace *workspace) {
    tk_workspace_fail(workspace, TK_NO_MEMORY, "out of memory");
}

tk_name *tk_workspace_enter(tk_workspace *workspace, tk_names *names, const char *text, size_t length) {
    tk_name *entry = tk_names_enter(names, &workspace->arena.allocator, text, length);
    if (!tk_workspace_got(workspace, entry))
        return NULL;
    if (entry->value)
        return entry;
    const char *copy = tk_arena_substring(&workspace->arena, text, length);
    if (!copy)
        entry->length = UINT32_MAX; /* so that the caller's text is never read again */
    else
        entry->text = copy;
    return tk_workspace_got(workspace, copy) ? entry : NULL;
}

tk_symbol *tk_workspace_intern(tk_workspace *workspace, const char *text, size_t length, int word) {
    tk_name *entry = tk_workspace_enter(workspace, &workspace->symbols_by_text, text, length);
    if (!entry || entry->value)
        return entry ? entry->value : NULL;
    tk_symbol *symbol = tk_arena_alloc(&workspace->arena, 1, sizeof *symbol);
    if (!tk_workspace_got(workspace, symbol) || !TK_APPEND(workspace, &workspace->symbols, symbol))
        return NULL;
    *symbol = (tk_symbol){.text = entry->text,
                          .length = entry->length,
                          .id = (uint32_t)workspace->symbols.count,
                          .word = (uint8_t)word,
                          .is_name = word == W_NAME || word > W_OR,
                          .is_chip_macro = text[0] == '_' && tk_is_chip_macro(entry->text)};
    for (size_t i = 0; i < length && (word == W_NAME || word == W_NUMBER); i++)
        symbol->is_past_ascii |= (text[i] & 0x80) != 0;
    return entry->value = symbol;
}

static void intern_words(tk_workspace *workspace) {
#define SPELLING(name, spelling) [W_##name] = spelling,
    static const char *const spellings[W_COUNT] = {TK_KNOWN_WORDS(SPELLING)};
#undef SPELLING
    for (const char *mark = "!#%&()*+,-./:;<=>?[]^{|}~"; *mark; mark++)
        workspace->words[(int)*mark] = tk_workspace_intern(workspace, mark, 1, *mark);
    for (int word = W_SCOPE; word < W_COUNT; word++)
        workspace->words[word] =
            tk_workspace_intern(workspace, spellings[word], strlen(spellings[word]), word);
}

tk_status tk_workspace_new(tk_header_index *headers, bool relative, tk_workspace **out, tk_error *error) {
    tk_arena arena = tk_arena_new(&headers->arena.allocator);
    tk_workspace *workspace = tk_arena_alloc(&arena, 1, sizeof *workspace);
    if (!workspace)
        return TK_FAIL_NO_MEMORY(error);
    workspace->arena = arena;
    workspace->headers = headers;

    char here[PATH_MAX];
    if (relative && getcwd(here, sizeof here)) {
        workspace->here = tk_arena_string(&workspace->arena, here);
        tk_workspace_got(workspace, workspace->here);
    }
    intern_words(workspace);
    if (!tk_workspace_ok(workspace) || !tk_vendor_declare(workspace)) {
        tk_workspace_free(workspace);
        return TK_FAIL_NO_MEMORY(error);
    }
    *out = workspace;
    return TK_OK;
}

void tk_workspace_free(tk_workspace *workspace) {
    if (!workspace)
        return;
    const tk_allocator *allocator = &workspace->arena.allocator;
    for (size_t i = 0; i < workspace->files.count; i++) {
        tk_file *file = workspace->files.items[i];
        tk_free(allocator, file->text);
        TK_DISCARD(workspace, &file->tokens);
        TK_DISCARD(workspace, &file->lines);
    }
    for (size_t i = 0; i < TK_VENDOR_STRUCT_SLOTS; i++) {
        tk_struct_free(workspace->vendor_structs[i][TK_STRUCT_PLAIN]);
        tk_struct_free(workspace->vendor_structs[i][TK_STRUCT_TILING_DEF]);
    }
    TK_DISCARD(workspace, &workspace->files);
    TK_DISCARD(workspace, &workspace->symbols);
    tk_names *tables[] = {&workspace->symbols_by_text, &workspace->files_by_path, &workspace->files_by_shown,
                          &workspace->folders, &workspace->real_paths};
    for (size_t i = 0; i < TK_COUNT_OF(tables); i++)
        tk_names_free(tables[i], allocator);
    tk_arena_free(&workspace->arena);
}
