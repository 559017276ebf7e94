#include "import/compile/glance.h"

#include <ctype.h>
#include <string.h>

static char *skip_literal(char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += 1 + (at[0] == '\\' && at[1]);
    return at + (*at == quote);
}

static void blank_comments(char *at) {
    while ((at = strpbrk(at, "/\"'"))) {
        if (*at != '/') {
            at = skip_literal(at);
        } else if (at[1] == '/' || at[1] == '*') {
            char *end = at[1] == '/' ? strchr(at, '\n') : strstr(at + 2, "*/");
            end = !end ? at + strlen(at) : *end == '*' ? end + 2 : end;
            for (; at < end; at++)
                *at = *at == '\n' ? '\n' : ' ';
        } else {
            at++;
        }
    }
}

char *tk_glance_read(tk_scratchpad *scratch, const char *path, const char *word) {
    char *text = tk_scratch_read(scratch, path, NULL);
    if (text && word && !strstr(text, word)) {
        tk_free(&scratch->allocator, text);
        return NULL;
    }
    if (text)
        blank_comments(text);
    return text;
}

bool tk_glance_is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

const char *tk_glance_find(const char *text, const char *from, const char *word) {
    size_t length = strlen(word);
    for (const char *at = from; length && (at = strstr(at, word)); at++)
        if ((at == text || !tk_glance_is_word_byte(at[-1])) && !tk_glance_is_word_byte(at[length]))
            return at;
    return NULL;
}

size_t tk_glance_word_length(const char *at) {
    size_t length = 0;
    while (tk_glance_is_word_byte(at[length]))
        length++;
    return length;
}

const char *tk_glance_skip_space(const char *at) {
    return at + strspn(at, " \t\r\n\\");
}

const char *tk_glance_space_before(const char *text, const char *at) {
    while (at > text && isspace((unsigned char)at[-1]))
        at--;
    return at;
}

const char *tk_glance_word_before(const char *text, const char *at) {
    while (at > text && tk_glance_is_word_byte(at[-1]))
        at--;
    return at;
}
