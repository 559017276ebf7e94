#include "sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* `head`, `count` of `opening`, `middle`, `count` of `closing`, and `tail`. */
typedef struct pattern {
    const char *head, *opening, *middle, *closing, *tail;
} pattern;

static tk_status parse_pattern(pattern shape, size_t count, tk_error *error) {
    char *text = malloc(count * (strlen(shape.opening) + strlen(shape.closing)) + 1024),
         *end = stpcpy(text, shape.head);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, shape.opening);
    end = stpcpy(end, shape.middle);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, shape.closing);
    end = stpcpy(end, shape.tail);
    tk_source *source = NULL;
    tk_status status = tk_source_parse("op.cpp", text, (size_t)(end - text), NULL, &source, error);
    tk_source_free(source);
    free(text);
    return status;
}

static const pattern nestings[] = {
    {"", "{", "", "}", ""},
    {"", "namespace n {", "", "}", ""},
    {"", "struct S {", "", "};", ""},
    {"", "#if 1\n", "", "#endif\n", ""},
    {"TILING_KEY_IS(", "(", "1", ")", ");"},
    {"TILING_KEY_IS(", "-", "1", "", ");"},
    {"TILING_KEY_IS(", "0 ? 0 : ", "1", "", ");"},
    {"ASCENDC_TPL_SEL(", "ASCENDC_TPL_ARGS_SEL(", "", ")", ");"},
    {"#define F(x) x\n", "F(", "1", ")", ""},
};

TEST_EACH(nesting_is_limited, TK_COUNT_OF(nestings)) {
    tk_error error;
    ASSERT_OK(parse_pattern(nestings[_i], TK_SOURCE_MAX_NESTING - 1, &error));
    ASSERT_FAILS(parse_pattern(nestings[_i], TK_SOURCE_MAX_NESTING + 1, &error), TK_LIMIT,
                 "nested more than 200 deep");
    ck_assert_int_eq(parse_pattern(nestings[_i], 50000, &error), TK_LIMIT);
}

TEST(a_files_size_is_limited) {
    tk_error error;
    pattern spaces = {"", " ", "", "", ""};
    ASSERT_OK(parse_pattern(spaces, TK_SOURCE_MAX_FILE_BYTES, &error));
    ASSERT_FAILS(parse_pattern(spaces, TK_SOURCE_MAX_FILE_BYTES + 1, &error), TK_LIMIT,
                 "a source file may have 8388608");
}

TEST(a_folders_size_is_limited) {
    test_enter_scratch_folder();
    char *spaces = memset(malloc(TK_SOURCE_MAX_FILE_BYTES), ' ', TK_SOURCE_MAX_FILE_BYTES);
    test_write_file("op_host/0.h", spaces, TK_SOURCE_MAX_FILE_BYTES);
    free(spaces);
    for (int i = 1; i < TK_SOURCE_MAX_FOLDER_BYTES / TK_SOURCE_MAX_FILE_BYTES; i++) {
        char path[32];
        snprintf(path, sizeof path, "op_host/%d.h", i);
        ck_assert_int_eq(link("op_host/0.h", path), 0);
    }
    ck_assert_str_eq(keys_of(load(".", NULL)), "");
    write_text("op_host/last.h", " ");
    tk_source *source;
    tk_error error;
    ASSERT_FAILS(tk_source_load(".", NULL, &source, &error), TK_LIMIT, "more than 67108864 bytes");
}

TEST(tokens_are_limited) {
    tk_error error;
    pattern semicolons = {"", ";", "", "", ""};
    ASSERT_OK(parse_pattern(semicolons, TK_SOURCE_MAX_TOKENS, &error));
    ASSERT_FAILS(parse_pattern(semicolons, TK_SOURCE_MAX_TOKENS + 1, &error), TK_LIMIT,
                 "more than 4194304 tokens");
}

static const pattern explosions[] = {
    {"#define F(x) x x\n", "F(", "1", ")", ""},
    {"#define G(x) x##x\n#define F(x) G(x)\n", "F(", "a", ")", ""},
    {"#define G(x) #x\n#define F(x) G(x)\n", "F(", "a", ")", ""},
};

TEST_EACH(a_macro_explosion_is_refused, TK_COUNT_OF(explosions)) {
    tk_error error;
    ASSERT_FAILS(parse_pattern(explosions[_i], 60, &error), TK_LIMIT, "includes and macros give more than");
}

TEST(text_that_would_take_quadratic_time_is_refused) {
    tk_error error;
    ASSERT_FAILS(parse_pattern((pattern){"", "const int a = ", "", "", ""}, 100000, &error), TK_LIMIT,
                 "too tangled");
}

TEST(includes_are_limited_in_depth) {
    test_enter_scratch_folder();
    for (int i = 0; i <= TK_SOURCE_MAX_INCLUDE_DEPTH + 1; i++) {
        char path[16], text[32];
        snprintf(path, sizeof path, "%d.h", i);
        snprintf(text, sizeof text, "#include \"%d.h\"", i + 1);
        write_text(path, i <= TK_SOURCE_MAX_INCLUDE_DEPTH ? text : "TILING_KEY_IS(1);");
    }
    ck_assert_str_eq(keys_of(load("1.h", NULL)), "1 ");
    tk_source *source;
    tk_error error;
    ASSERT_FAILS(tk_source_load("0.h", NULL, &source, &error), TK_LIMIT,
                 "includes are nested more than 200 deep");
}
