#include "sources.h"

#include <inttypes.h>

#include "base/text.h"

test_log findings;

static tk_source_options logging_options(const char *const *define) {
    memset(&findings, 0, sizeof findings);
    return (tk_source_options){.on_diagnostic = test_log_diagnostic,
                               .diagnostic_context = &findings,
                               .defines = define,
                               .define_count = *define != NULL};
}

tk_source *parse(const char *text, const char *define) {
    tk_source_options options = logging_options(&define);
    tk_source *source;
    tk_error error;
    ASSERT_OK(tk_source_parse("op.cpp", text, strlen(text), &options, &source, &error));
    return source;
}

tk_source *load(const char *path, const char *define) {
    tk_source_options options = logging_options(&define);
    tk_source *source;
    tk_error error;
    ASSERT_OK(tk_source_load(path, &options, &source, &error));
    return source;
}

void write_text(const char *path, const char *text) {
    test_write_file(path, text, strlen(text));
}

static void add_name(void *context, const tk_diagnostic *diagnostic) {
    tk_text_add(context, "%s ", diagnostic->name);
    test_log_diagnostic(&findings, diagnostic);
}

const char *check_path(const char *path) {
    static char names[1024];
    tk_text text = tk_text_in(names, sizeof names);
    memset(&findings, 0, sizeof findings);
    tk_source_options options = {.on_diagnostic = add_name, .diagnostic_context = &text};
    tk_error error;
    ASSERT_OK(tk_check(&path, 1, &options, NULL, &error));
    return names;
}

const char *keys_of(tk_source *source) {
    static char buffer[1024];
    tk_text text = tk_text_in(buffer, sizeof buffer);
    const tk_template *tpl;
    tk_keys *keys;
    if (tk_source_template(source, &tpl, NULL) == TK_OK && tk_keys_new(tpl, NULL, &keys, NULL) == TK_OK) {
        for (uint64_t key; tk_keys_next(keys, &key);)
            tk_text_add(&text, "%" PRIu64 " ", key);
        tk_keys_free(keys);
    }
    const tk_kernel_key *key;
    for (size_t i = 0; (key = tk_source_key(source, i)); i++)
        tk_text_add(&text, "%" PRIu64 " ", key->key);
    tk_source_free(source);
    return buffer;
}
