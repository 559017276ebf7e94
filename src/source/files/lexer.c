/* Cuts a file into preprocessing tokens.
 *
 * Nothing here is an error: the text of a branch that is never taken need not be C++. A file with line
 * continuations is lexed from a copy without them, and its tokens are located in the original. */
#include <string.h>

#include "source/files/workspace.h"

/* A line continuation, which was removed at `offset` of the copy. */
typedef struct splice {
    uint32_t offset, length;
} splice;

typedef struct lexer {
    tk_workspace *workspace;
    tk_file *file;
    const char *text;
    TK_ARRAY(splice) splices;
    size_t splices_passed;
    uint32_t bytes_removed;  /* by the splices passed */
    const char *plain_until; /* the end of the last line whose marks were made plain */
} lexer;

static bool is_digit(char c) {
    return (unsigned)(c - '0') < 10;
}

static bool continues_name(char c) {
    return (unsigned)((c | 0x20) - 'a') < 26 || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

/* In GBK the second byte of a character can be a backslash. It is one if the bytes above ASCII that come
 * before it are odd in number, and are not whole UTF-8 characters. */
static bool ends_gbk_character(const char *start, const char *backslash) {
    const char *run = backslash;
    while (run > start && (run[-1] & 0x80))
        run--;
    if ((backslash - run) % 2 == 0)
        return false;
    int owed = 0;
    for (; run < backslash; run++) {
        unsigned char byte = (unsigned char)*run;
        if ((byte < 0xC0) != (owed > 0))
            return true;
        owed = byte < 0xC0 ? owed - 1 : 1 + (byte >= 0xE0) + (byte >= 0xF0);
    }
    return owed > 0;
}

/* ---- Single tokens: each function returns the end of one ---- */

static const char *end_of_number(const char *at) {
    for (;; at++) {
        bool is_exponent_sign =
            (*at == '+' || *at == '-') && ((at[-1] | 0x20) == 'e' || (at[-1] | 0x20) == 'p');
        bool is_separator = *at == '\'' && continues_name(at[1]);
        if (!continues_name(*at) && *at != '.' && !is_exponent_sign && !is_separator)
            return at;
    }
}

/* One that is not closed ends with its line. */
static const char *end_of_quote(const char *start, bool *closed) {
    const char *at = start + 1;
    while (*at && *at != '\n' && *at != *start)
        at += *at == '\\' && at[1] && at[1] != '\n' && !ends_gbk_character(start, at) ? 2 : 1;
    *closed = *at == *start;
    return at + *closed;
}

/* R"delimiter(text)delimiter" */
static const char *end_of_raw_string(const char *quote) {
    const char *delimiter = quote + 1;
    size_t length = 0;
    while (length < 16 && delimiter[length] && !strchr("( \n", delimiter[length]))
        length++;
    for (const char *at = delimiter + length; (at = strchr(at, ')')); at++)
        if (strncmp(at + 1, delimiter, length) == 0 && at[length + 1] == '"')
            return at + length + 2;
    return quote + strlen(quote);
}

static int operator_word(const char *at) {
    switch (at[0]) {
    case ':': return at[1] == ':' ? W_SCOPE : ':';
    case '#': return at[1] == '#' ? W_PASTE : '#';
    case '.': return at[1] == '.' && at[2] == '.' ? W_ELLIPSIS : '.';
    case '-': return at[1] == '>' ? W_ARROW : '-';
    case '<': return at[1] == '<' ? W_SHIFT_LEFT : at[1] == '=' ? W_LESS_EQUAL : '<';
    case '>': return at[1] == '>' ? W_SHIFT_RIGHT : at[1] == '=' ? W_GREATER_EQUAL : '>';
    case '=': return at[1] == '=' ? W_EQUAL : '=';
    case '!': return at[1] == '=' ? W_NOT_EQUAL : '!';
    case '&': return at[1] == '&' ? W_AND : '&';
    case '|': return at[1] == '|' ? W_OR : '|';
    default: return at[0];
    }
}

static tk_symbol *scan_token(tk_workspace *workspace, const char *start) {
    const char *end = start + 1;
    int word = W_OTHER;
    if (is_digit(*start) || (*start == '.' && is_digit(*end))) {
        end = end_of_number(end);
        word = W_NUMBER;
    } else if (*start == 'R' && *end == '"') {
        end = end_of_raw_string(end);
    } else if (continues_name(*start)) {
        while (continues_name(*end))
            end++;
        word = W_NAME;
    } else if (*start == '"' || *start == '\'') {
        bool closed;
        end = end_of_quote(start, &closed);
        word = !closed ? W_OTHER : *start == '"' ? W_STRING : W_CHARACTER;
    } else if (workspace->words[operator_word(start)]) {
        return workspace->words[operator_word(start)];
    }
    return tk_workspace_intern(workspace, start, (size_t)(end - start), word);
}

tk_symbol *tk_lex_symbol(tk_workspace *workspace, const char *text, size_t length) {
    tk_symbol *symbol = length ? scan_token(workspace, text) : NULL;
    return symbol && symbol->length == length ? symbol : NULL;
}

/* ---- Pasted text ---- */

/* What a character stands for; 0 for one of no width, and -1 if it is no such mark. */
static int plain_mark(unsigned code) {
    static const struct {
        unsigned first, last;
        char plain;
    } marks[] = {{0xA0, 0xA0, ' '},     {0x2000, 0x200A, ' '}, {0x200B, 0x200D, 0},   {0x201C, 0x201D, '"'},
                 {0x202F, 0x202F, ' '}, {0x205F, 0x205F, ' '}, {0x2060, 0x2060, 0},   {0x3000, 0x3000, ' '},
                 {0x3008, 0x3008, '<'}, {0x3009, 0x3009, '>'}, {0x300A, 0x300A, '<'}, {0x300B, 0x300B, '>'},
                 {0x3010, 0x3010, '['}, {0x3011, 0x3011, ']'}, {0xFEFF, 0xFEFF, 0}};
    enum { FULL_WIDTH_OFFSET = 0xFEE0 };
    if (code >= FULL_WIDTH_OFFSET + '!' && code <= FULL_WIDTH_OFFSET + '~')
        return (int)(code - FULL_WIDTH_OFFSET);
    for (size_t i = 0; i < TK_COUNT_OF(marks); i++)
        if (code >= marks[i].first && code <= marks[i].last)
            return marks[i].plain;
    return -1;
}

char *tk_lex_plain_marks(char *text, const char *end) {
    for (const char *at = text; at < end;) {
        unsigned lead = (unsigned char)*at, code = lead & 0x0F;
        ptrdiff_t length = lead == 0xC2 ? 2 : (lead & 0xF0) == 0xE0 ? 3 : 0;
        for (ptrdiff_t i = 1; i < length; i++)
            code = i < end - at && (at[i] & 0xC0) == 0x80 ? code << 6 | (at[i] & 0x3F) : 0;
        int plain = length ? plain_mark(code) : -1;
        if (plain != 0)
            *text++ = (char)(plain < 0 ? *at : plain);
        at += plain < 0 ? 1 : length;
    }
    return text;
}

/* Comments and strings are full of such marks, so only a line that has one in its code is rewritten. */
static void make_line_plain(lexer *lex, const char *at) {
    lex->plain_until = strchrnul(at, '\n');
    char *end = tk_lex_plain_marks((char *)at, lex->plain_until);
    memset(end, ' ', (size_t)(lex->plain_until - end));
}

/* ---- Files ---- */

/* The length of the line continuation at a backslash, or 0. Like gcc, allows blanks before the newline. */
static size_t splice_length(const char *text, const char *backslash) {
    const char *end = backslash + 1 + strspn(backslash + 1, " \t\r");
    return *end == '\n' && !ends_gbk_character(text, backslash) ? (size_t)(end - backslash) + 1 : 0;
}

static bool find_splices(lexer *lex) {
    uint32_t removed = 0;
    for (const char *at = lex->text; (at = strchr(at, '\\')); at++) {
        splice found = {(uint32_t)(at - lex->text) - removed, (uint32_t)splice_length(lex->text, at)};
        if (found.length && !TK_APPEND(lex->workspace, &lex->splices, found))
            return false;
        removed += found.length;
    }
    return true;
}

static char *copy_without_splices(lexer *lex) {
    char *copy = tk_alloc(&lex->workspace->arena.allocator, lex->file->length + 1, 1);
    if (!tk_workspace_got(lex->workspace, copy))
        return NULL;
    uint32_t done = 0, removed = 0;
    for (size_t i = 0; i < lex->splices.count; i++) {
        splice next = lex->splices.items[i];
        memcpy(copy + done, lex->text + done + removed, next.offset - done);
        done = next.offset;
        removed += next.length;
    }
    memcpy(copy + done, lex->text + done + removed, lex->file->length - done - removed);
    return copy;
}

/* `at` never moves back between calls. */
static tk_location locate(lexer *lex, const char *at) {
    uint32_t offset = (uint32_t)(at - lex->text);
    while (lex->splices_passed < lex->splices.count &&
           lex->splices.items[lex->splices_passed].offset <= offset)
        lex->bytes_removed += lex->splices.items[lex->splices_passed++].length;
    return lex->file->start + offset + lex->bytes_removed;
}

static const char *skip_space(lexer *lex, const char *at, unsigned *flags) {
    for (;; *flags |= TOKEN_AFTER_SPACE) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            *flags |= *at++ == '\n' ? TOKEN_STARTS_LINE : 0;
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                lex->file->open_comment = locate(lex, at);
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static bool scan_tokens(lexer *lex) {
    tk_tokens *tokens = &lex->file->tokens;
    unsigned flags = TOKEN_STARTS_LINE;
    lex->plain_until = lex->text;
    for (const char *at = lex->text; *(at = skip_space(lex, at, &flags));) {
        if (tokens->count == TK_SOURCE_MAX_TOKENS)
            return tk_workspace_fail(lex->workspace, TK_LIMIT, "%s has more than %d tokens", lex->file->shown,
                                     TK_SOURCE_MAX_TOKENS);
        tk_token token = {scan_token(lex->workspace, at), locate(lex, at), .flags = flags};
        if (token.symbol && token.symbol->is_past_ascii && at >= lex->plain_until) {
            make_line_plain(lex, at);
            continue;
        }
        if (!token.symbol || !TK_APPEND(lex->workspace, tokens, token))
            return false;
        lex->file->mentions_chip |= token.symbol->is_chip_macro;
        flags = 0;
        at += token.symbol->length;
    }
    return true;
}

bool tk_lex_file(tk_workspace *workspace, tk_file *file) {
    if (file->is_lexed)
        return true;
    file->tokens.count = 0;
    lexer lex = {.workspace = workspace, .file = file, .text = file->text};
    char *copy = NULL;
    bool ok = find_splices(&lex);
    if (ok && lex.splices.count)
        ok = (lex.text = copy = copy_without_splices(&lex)) != NULL;
    file->is_lexed = ok && scan_tokens(&lex);
    workspace->file_bytes += file->tokens.capacity * sizeof(tk_token);
    tk_free(&workspace->arena.allocator, copy);
    TK_DISCARD(workspace, &lex.splices);
    return file->is_lexed;
}
