#include "import/thread_variables.h"

#include <ctype.h>
#include <string.h>

#include "base/error.h"
#include "import/compile/glance.h"
#include "import/compile/search.h"

/* Whether a __ubuf__ is in a statement that declares no pointer, reference or type. */
static bool declares_variable(const char *qualifier) {
    const char *start = qualifier;
    while (tk_glance_is_word_byte(start[-1]) || isspace((unsigned char)start[-1]))
        start--;
    if (!strchr(";{}", start[-1]) || memmem(start, (size_t)(qualifier - start), "typedef", strlen("typedef")))
        return false;
    const char *at = qualifier;
    for (int angles = 0; *at && (angles > 0 || !strchr("*&[;", *at)); at++)
        angles += (*at == '<') - (*at == '>');
    return *at == '[' || *at == ';';
}

/* The end of the body or the declaration that follows `at`. */
static const char *end_of_function(const char *at) {
    for (int depth = 0; *at; at++) {
        depth += (*at == '{') - (*at == '}');
        if (depth == 0 && strchr("};", *at))
            break;
    }
    return at;
}

static const char *find_in_functions(const char *text, const char *mark) {
    for (const char *at = text; (at = tk_glance_find(text, at, mark));) {
        const char *end = end_of_function(at);
        for (at += strcspn(at, "{;"); (at = tk_glance_find(text, at, "__ubuf__")) && at < end; at++)
            if (declares_variable(at))
                return at;
        at = end;
    }
    return NULL;
}

static tk_status check_file(tk_builder *builder, const char *file) {
    static const char *const marks[] = {"__simt_vf__", "__simt_callee__"};
    const char *text = tk_glance_read(&builder->scratch, file, "__ubuf__"), *found = NULL;
    for (size_t i = 0; text && !found && i < TK_COUNT_OF(marks); i++)
        found = find_in_functions(text, marks[i]);
    if (!found)
        return TK_OK;
    unsigned line = 1;
    for (const char *at = text; at < found; at++)
        line += *at == '\n';
    return TK_FAIL(builder->error, TK_UNSUPPORTED,
                   "%s:%u: a __ubuf__ variable in a function of threads is not modelled for operators\n"
                   "note: declare it before the threads start, and pass its address",
                   file, line);
}

tk_status tk_refuse_thread_variables(tk_builder *builder, const char *kernel) {
    TK_TRY(check_file(builder, kernel));
    tk_paths headers = tk_search_includes(builder, kernel).headers;
    for (size_t i = 0; i < headers.count; i++)
        if (tk_builder_is_users(builder, kernel, headers.items[i]))
            TK_TRY(check_file(builder, headers.items[i]));
    return TK_OK;
}
