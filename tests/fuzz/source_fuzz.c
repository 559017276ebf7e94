/* The preprocessor, the readers and the lints. The input is checked as a file, and then loaded. */
#include <unistd.h>

#include <tilekey/tilekey.h>

#include "fuzz.h"

static char folder[] = "/tmp/tilekey-fuzz-XXXXXX";
static char path[sizeof folder + sizeof "/input.cpp"];

static void remove_input(void) {
    unlink(path);
    rmdir(folder);
}

static void write_input(const uint8_t *bytes, size_t length) {
    if (!*path) {
        REQUIRE(mkdtemp(folder));
        snprintf(path, sizeof path, "%s/input.cpp", folder);
        atexit(remove_input);
    }
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

static void require_listed(void *context, const tk_diagnostic *diagnostic) {
    (void)context;
    char text[4096];
    REQUIRE(tk_diagnostic_format(diagnostic, text, sizeof text) > 0 && !strchr(text, '\033'));
    size_t index = 0;
    while (tk_lint_at(index) && strcmp(tk_lint_at(index)->name, diagnostic->name) != 0)
        index++;
    REQUIRE(tk_lint_at(index));
}

/* Each part is either there or explained. */
static void require_parts(const tk_source *source) {
    tk_error error = {0};
    const tk_template *tpl;
    const tk_rules *rules;
    REQUIRE(tk_source_template(source, &tpl, &error) == TK_OK ? tpl && tk_template_key_count(tpl) > 0
                                                              : *error.message);
    REQUIRE(tk_source_rules(source, &rules, &error) == TK_OK ? rules != NULL : *error.message);
    REQUIRE(tk_source_keys_known(source, &error) != TK_OK || tk_source_key(source, 0));
    const tk_struct_info *info;
    for (size_t i = 0; (info = tk_source_struct(source, i)); i++)
        REQUIRE(info->layout ? tk_struct_size(info->layout) % tk_struct_alignment(info->layout) == 0
                             : *info->cause);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    write_input(bytes, length);
    tk_source_options options = {.on_diagnostic = require_listed};
    REQUIRE(tk_check((const char *[]){path}, 1, &options, NULL, NULL) == TK_OK);

    tk_source *source;
    options.defines = (const char *[]){"ORIG_DTYPE_X=DT_FLOAT16"};
    options.define_count = 1;
    if (tk_source_parse(path, (const char *)bytes, length, &options, &source, NULL) == TK_OK) {
        require_parts(source);
        tk_source_free(source);
    }
    return 0;
}
