#include "base/diagnostic.h"
#include "support/test.h"

static const struct {
    const char *text, *shown;
} printables[] = {
    {"plain\ttext\n", "plain\ttext\n"},
    {"\x1b[2J", "?[2J"},
    {"分块", "分块"},
    {"\xb7\xd6\x20", "?? "},
    {"\xc2\x9b", "??"},
    {"\xc0\xaf", "??"},
    {"\xed\xa0\x80", "???"},
    {"cut \xe5\x88", "cut ??"},
};

TEST_EACH(only_printable_utf8_is_kept, TK_COUNT_OF(printables)) {
    char out[32];
    tk_printable(out, sizeof out, printables[_i].text, strlen(printables[_i].text));
    ck_assert_str_eq(out, printables[_i].shown);
}

TEST(a_diagnostic_shows_its_line_and_a_caret) {
    const char *line = "\tK é = 1\r\n";
    tk_diagnostic diagnostic = {TK_WARNING, "name", "what", "remedy", {"a.cpp", 12, 7}, line, strlen(line)};
    char out[256];
    tk_diagnostic_format(&diagnostic, out, sizeof out);
    ck_assert_str_eq(out, "a.cpp:12:7: warning: what [name]\n\tK é = 1\n\t    ^\nnote: remedy");
}

TEST(a_long_line_is_shown_around_its_caret) {
    char line[5000];
    memset(line, 'x', sizeof line);
    line[3000] = '@';
    tk_diagnostic diagnostic = {TK_ERROR, NULL, "stray", NULL, {NULL, 1, 3001}, line, sizeof line};
    tk_error error;
    ck_assert_int_eq(tk_report_failure(&(tk_reporter){0}, &diagnostic, TK_SYNTAX, &error), TK_SYNTAX);
    const char *excerpt = strchr(error.message, '\n'), *carets = strrchr(error.message, '\n');
    ck_assert_int_eq(strchr(excerpt, '@') - excerpt, strchr(carets, '^') - carets);
}

TEST(an_error_can_wrap_itself_and_is_cut_visibly) {
    tk_error error;
    tk_error_set(&error, TK_IO, "inner");
    tk_error_set(&error, TK_INVALID, "outer: %s", error.message);
    ck_assert_str_eq(error.message, "outer: inner");
    tk_error_set(&error, TK_INVALID, "%5000d", 1);
    ck_assert_str_eq(error.message + sizeof error.message - 5, " ...");
}

TEST(each_status_has_its_own_words) {
    for (tk_status a = TK_OK; a <= TK_SYSTEM; a++)
        for (tk_status b = a + 1; b <= TK_SYSTEM + 1; b++)
            ck_assert_str_ne(tk_status_text(a), tk_status_text(b));
}

TEST(keys_are_decimal_or_hex) {
    tk_error error;
    uint64_t key;
    ASSERT_OK(tk_key_parse(" 18446744073709551615UL\r\n", &key, &error));
    ck_assert_uint_eq(key, UINT64_MAX);
    ASSERT_OK(tk_key_parse("0XfF", &key, &error));
    ck_assert_uint_eq(key, 255);
    ASSERT_OK(tk_key_parse("010", &key, &error));
    ck_assert_uint_eq(key, 10);
    ASSERT_FAILS(tk_key_parse("18446744073709551616", &key, &error), TK_OUT_OF_RANGE, "64 bits");
    const char *bad[] = {"", "-1", "+1", "0x", "1.0", "1e3", "12 3", "key"};
    for (size_t i = 0; i < TK_COUNT_OF(bad); i++)
        ASSERT_FAILS(tk_key_parse(bad[i], &key, &error), TK_SYNTAX, "is not a key");
}

TEST(the_nearest_likely_name_is_suggested) {
    const char *known[] = {"blocks", "block", "workspace"}, *best = NULL;
    for (size_t i = 0; i < TK_COUNT_OF(known); i++)
        best = tk_nearer_name("BOLCK", best, known[i]);
    ck_assert_str_eq(best, "block");
    ck_assert_ptr_null(tk_nearer_name("dtype", NULL, "workspace"));
}
