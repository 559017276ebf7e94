#include "structs.h"

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    tk_dump_form form;
    const char *text, *bytes;
    size_t size;
} dumps[] = {
    {TK_DUMP_HEX, "0a00Ff", BYTES("\x0a\x00\xff")},
    {TK_DUMP_HEX, " 0x0a00ff\n", BYTES("\x0a\x00\xff")},
    {TK_DUMP_HEX,
     "\xEF\xBB\xBF"
     "0a 00\r\nff\r\n",
     BYTES("\x0a\x00\xff")},
    {TK_DUMP_HEX, "{0xa, 0x00, 0XFF};", BYTES("\x0a\x00\xff")},
    {TK_DUMP_HEX, "", BYTES("")},
    {TK_DUMP_WORDS, "\"258 -2 \"", BYTES("\2\1\0\0\0\0\0\0\xfe\xff\xff\xff\xff\xff\xff\xff")},
    {TK_DUMP_WORDS, "[18446744073709551615, 0x10]",
     BYTES("\xff\xff\xff\xff\xff\xff\xff\xff\x10\0\0\0\0\0\0\0")},
    {TK_DUMP_WORDS, "-9223372036854775808", BYTES("\0\0\0\0\0\0\0\x80")},
};

TEST_EACH(dumps_are_read_as_people_paste_them, TK_COUNT_OF(dumps)) {
    char data[16];
    size_t size;
    tk_error error;
    ASSERT_OK(tk_dump_parse(dumps[_i].text, strlen(dumps[_i].text), dumps[_i].form, data, sizeof data, &size,
                            &error));
    ck_assert_uint_eq(size, dumps[_i].size);
    ck_assert_mem_eq(data, dumps[_i].bytes, size);
}

static const struct {
    tk_dump_form form;
    const char *text;
    size_t length;
    const char *message;
} wrong_dumps[] = {
    {TK_DUMP_HEX, BYTES("00 0g"), "item 2 of the dump, '0g', is not hex"},
    {TK_DUMP_HEX, BYTES("0a0"), "two hex digits each"},
    {TK_DUMP_HEX, BYTES("0x0800 0x0020"), "is not one byte"},
    {TK_DUMP_HEX, BYTES("\033[2J"), "'?'"},
    {TK_DUMP_WORDS, BYTES("1 2.5"), "'2.5', is not a 64-bit integer"},
    {TK_DUMP_WORDS, BYTES("18446744073709551616"), "not a 64-bit integer"},
    {TK_DUMP_WORDS, BYTES("-9223372036854775809"), "not a 64-bit integer"},
    {TK_DUMP_WORDS, BYTES("-"), "not a 64-bit integer"},
    {TK_DUMP_WORDS, BYTES("1\0002"), "'1?2'"},
    {TK_DUMP_WORDS, BYTES("111111111111111111111111111111111111111111111111"), "1...'"},
};

TEST_EACH(a_wrong_item_is_named, TK_COUNT_OF(wrong_dumps)) {
    size_t size;
    tk_error error;
    ASSERT_FAILS(tk_dump_parse(wrong_dumps[_i].text, wrong_dumps[_i].length, wrong_dumps[_i].form, NULL, 0,
                               &size, &error),
                 TK_SYNTAX, wrong_dumps[_i].message);
}

TEST(nothing_is_written_past_the_capacity) {
    char data[9] = "........";
    size_t size;
    tk_error error;
    ASSERT_OK(tk_dump_parse(BYTES("65 66"), TK_DUMP_WORDS, NULL, 0, &size, &error));
    ck_assert_uint_eq(size, 16);
    ASSERT_FAILS(tk_dump_parse(BYTES("414243"), TK_DUMP_HEX, data, 2, &size, &error), TK_OUT_OF_RANGE,
                 "has 3 bytes, but there is room for 2");
    ck_assert_str_eq(data, "AB......");
    ASSERT_FAILS(tk_dump_parse(BYTES("41"), 7, data, 2, &size, &error), TK_INVALID, "no tk_dump_form");
}
