#include "import/compile/definitions.h"

#include <string.h>

#include "import/compile/glance.h"
#include "import/compile/layout.h"

/* ---- Symbols ---- */

/* The words of a qualified name, outermost first. A class's tables lie with its functions, so for "vtable for
 * a::B" the last word is empty, and stands for any member. */
static tk_paths words_of(tk_scratchpad *scratch, const char *symbol) {
    tk_paths words = {0};
    int depth = 0;
    for (const char *at = symbol; *at && (depth || *at != '(');) {
        size_t length = depth ? 0 : tk_glance_word_length(at);
        if (length)
            TK_ADD(scratch, &words, tk_scratch_copy(scratch, at, length));
        if (length == strlen("operator") && strncmp(at, "operator", length) == 0)
            break;
        if (*at == ' ' && !depth)
            words.count = 0; /* that was the type of the result, or "vtable for" */
        depth += (*at == '<' || *at == '[') - (*at == '>' || *at == ']');
        at += length ? length : 1;
    }
    if (strstr(symbol, " for "))
        TK_ADD(scratch, &words, "");
    return words;
}

/* ---- Recognising a definition ---- */

static const char *skip_brackets(const char *at, char opening, char closing) {
    for (int depth = 0; *at && (depth += (*at == opening) - (*at == closing)); at++)
        continue;
    return tk_glance_skip_space(at + (*at != '\0'));
}

/* Whether what follows a name is a function's body or a variable's value. */
static bool goes_on_to_define(const char *at, bool is_function) {
    at = tk_glance_skip_space(at);
    if (!is_function)
        return *at && strchr("=;[{(", *at) && at[1] != '=';
    if (*at == '<')
        at = skip_brackets(at, '<', '>');
    if (*at != '(')
        return false;
    at = skip_brackets(at, '(', ')');
    while (tk_glance_word_length(at)) /* const, noexcept */
        at = tk_glance_skip_space(at + tk_glance_word_length(at));
    return *at == '{' || *at == ':' || *at == '=';
}

static bool is_word(const char *start, const char *end, const char *word) {
    return (size_t)(end - start) == strlen(word) && strncmp(start, word, strlen(word)) == 0;
}

/* Whether the name at `at` follows a type, as in a definition that other files can see. */
static bool follows_type(const char *text, const char *at) {
    const char *end = tk_glance_space_before(text, at), *start = end;
    while (start > text && !strchr(";{}#()=", start[-1]))
        start--;
    if (start > text && start[-1] == '#')
        start = strchrnul(start, '\n');
    for (const char *word = start; word < end; word += TK_MAX(tk_glance_word_length(word), 1))
        if (is_word(word, word + tk_glance_word_length(word), "static") ||
            is_word(word, word + tk_glance_word_length(word), "return") || *word == '?' || *word == '.')
            return false;
    return end > start && (tk_glance_is_word_byte(end[-1]) || strchr("*&>", end[-1]));
}

/* Whether the name at `at` follows "SCOPE::" or "SCOPE<...>::", or the same and a tilde. */
static bool follows_scope(const char *text, const char *at, const char *scope) {
    at = tk_glance_space_before(text, at - (at > text && at[-1] == '~'));
    if (at - text < 3 || at[-1] != ':' || at[-2] != ':')
        return false;
    at -= 2;
    if (at[-1] == '>')
        at = memrchr(text, '<', (size_t)(at - text));
    return at && is_word(tk_glance_word_before(text, at), at, scope);
}

enum { NO_SIGN, IN_NAMESPACE, WITH_SCOPE };

static int judge_text(const char *text, const tk_paths *words, bool is_function) {
    const char *name = words->items[words->count - 1];
    const char *scope = words->count > 1 ? words->items[words->count - 2] : "";
    int verdict = NO_SIGN;
    for (const char *at = text; !*name && (at = tk_glance_find(text, at, scope)); at++) {
        const char *member = at + strlen(scope);
        if (strncmp(member, "::", 2) != 0)
            continue;
        member += 2 + (member[2] == '~');
        if (goes_on_to_define(member + tk_glance_word_length(member), true))
            return WITH_SCOPE;
    }
    for (const char *at = text; (at = tk_glance_find(text, at, name)); at++) {
        const char *after = strcmp(name, "operator") == 0 ? strchrnul(at, '(') : at + strlen(name);
        if (!goes_on_to_define(after, is_function))
            continue;
        if (follows_scope(text, at, scope))
            return WITH_SCOPE;
        if (follows_type(text, at) && (!*scope || tk_glance_find(text, text, scope)))
            verdict = IN_NAMESPACE;
    }
    return verdict;
}

static int judge(tk_builder *builder, const char *source, const char *symbol, const tk_paths *words) {
    if (words->count == 0)
        return NO_SIGN;
    const char *name = words->items[words->count - 1];
    char *text = tk_glance_read(&builder->scratch, source,
                                *name || words->count < 2 ? name : words->items[words->count - 2]);
    int verdict = text ? judge_text(text, words, strchr(symbol, '(') || words->count == 1) : NO_SIGN;
    tk_free(&builder->scratch.allocator, text);
    return verdict;
}

bool tk_definitions_suggest(tk_definitions *definitions, const char *source, const char *symbol) {
    tk_paths words = words_of(&definitions->builder->scratch, symbol);
    return judge(definitions->builder, source, symbol, &words) != NO_SIGN;
}

/* ---- Choosing among sources ---- */

typedef struct choice {
    const char *symbol;
    tk_paths words;
    const tk_paths *ruled_out;
    const char *source;
    size_t score;
} choice;

/* How near a source is to a header of its own name that has been included. 0 if there is none. */
static size_t nearness_to_header(const tk_definitions *definitions, const char *source) {
    const char *name = tk_path_name(source);
    size_t stem = (size_t)(strrchr(name, '.') - name) + 1, best = 0;
    for (size_t i = 0; i < definitions->headers.count; i++)
        if (strncmp(tk_path_name(definitions->headers.items[i]), name, stem) == 0)
            best = TK_MAX(best, 1 + tk_path_shared_length(definitions->headers.items[i], source));
    return best;
}

static void consider_folder(tk_definitions *definitions, const char *folder, choice *best) {
    tk_scratchpad *scratch = &definitions->builder->scratch;
    bool is_known;
    tk_paths *sources = tk_scratch_list(scratch, &definitions->sources_by_folder, folder, &is_known);
    if (!is_known)
        tk_layout_sources(scratch, NULL, folder, sources);
    for (size_t i = 0; sources && i < sources->count; i++) {
        const char *source = sources->items[i];
        if (tk_paths_have(best->ruled_out, source))
            continue;
        size_t verdict = (size_t)judge(definitions->builder, source, best->symbol, &best->words);
        size_t score = !verdict ? 0
                                : verdict << 24 | nearness_to_header(definitions, source) << 2 |
                                      tk_layout_fit(source, definitions->target->family);
        if (score > best->score) {
            best->source = source;
            best->score = score;
        }
    }
}

/* The folders whose sources go with the included headers: an operator's, or where PROJECT/include is, the
 * sources of PROJECT. */
static tk_paths folders_near_headers(tk_definitions *definitions, const char *root) {
    tk_builder *builder = definitions->builder;
    tk_scratchpad *scratch = &builder->scratch;
    tk_paths folders = {0};
    TK_ADD(scratch, &folders, definitions->target->folder);
    for (size_t i = 0; i < definitions->headers.count; i++) {
        const char *header = definitions->headers.items[i];
        const char *common =
            tk_path_is_within(header, root) ? strstr(header + strlen(root), "/common/") : NULL;
        if (common)
            tk_paths_add_once(
                scratch, &folders,
                tk_scratch_copy(scratch, header, (size_t)(common - header) + strlen("/common")));
        else if (tk_layout_is_test(header))
            tk_paths_add_once(scratch, &folders, tk_path_parent(scratch, header));
        else if (tk_path_is_within(header, root))
            tk_paths_add_once(scratch, &folders, tk_layout_home(scratch, header));
        for (size_t j = 0; j < builder->checkouts.count; j++)
            if (tk_path_is_within(header, builder->checkouts.items[j]))
                tk_paths_add_once(scratch, &folders, builder->checkouts.items[j]);
        for (size_t j = 0; j < builder->include_folders.count; j++)
            if (tk_path_is_within(header, builder->include_folders.items[j]))
                tk_paths_add_once(scratch, &folders, builder->include_folders.items[j]);
    }
    return folders;
}

const char *tk_definitions_find(tk_definitions *definitions, const char *symbol, const tk_paths *ruled_out) {
    tk_builder *builder = definitions->builder;
    const char *folder = definitions->target->folder;
    const char *root = folder ? tk_layout_root(&builder->stamps, folder) : NULL;
    /* The checkouts' libraries keep to their namespaces. A plain name there is some tool's, such as main. */
    if (!folder && !memmem(symbol, strcspn(symbol, "("), "::", 2))
        return NULL;
    choice best = {.symbol = symbol, .words = words_of(&builder->scratch, symbol), .ruled_out = ruled_out};
    tk_paths near = folder ? folders_near_headers(definitions, root) : (tk_paths){0};
    for (size_t i = 0; i < near.count; i++)
        consider_folder(definitions, near.items[i], &best);
    while (!best.source && folder && strcmp(folder, root) != 0 && *folder)
        consider_folder(definitions, folder = tk_path_parent(&builder->scratch, folder), &best);
    for (size_t i = 0; !best.source && i < builder->checkouts.count; i++)
        consider_folder(definitions, builder->checkouts.items[i], &best);
    return best.source;
}
