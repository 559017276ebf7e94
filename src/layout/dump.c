/* TilingData as people paste it: hex bytes, or the 64-bit words of the vendor's unit tests. */
#include <ctype.h>
#include <string.h>

#include <tilekey/layout.h>

#include "base/error.h"
#include "base/memory.h"

enum { WORD_BYTES = 8, LONGEST_WORD = 40 };

typedef struct token {
    const char *text;
    size_t length;
    size_t number; /* from 1 */
} token;

/* Counts every byte, and keeps those that there is room for. */
typedef struct sink {
    unsigned char *data;
    size_t capacity, size;
} sink;

static void put(sink *out, unsigned char byte) {
    if (out->data && out->size < out->capacity)
        out->data[out->size] = byte;
    out->size++;
}

static bool separates(char byte) {
    return byte && strchr(" \t\r\n,;\"'[]{}()", byte);
}

static tk_status refuse(token item, const char *wanted, tk_error *error) {
    char shown[LONGEST_WORD + 1];
    tk_printable(shown, sizeof shown, item.text, item.length);
    return TK_FAIL(error, TK_SYNTAX, "item %zu of the dump, '%s%s', is not %s", item.number, shown,
                   item.length > LONGEST_WORD ? "..." : "", wanted);
}

static unsigned hex_digit(char digit) {
    return isdigit((unsigned char)digit) ? (unsigned)(digit - '0') : (unsigned)((digit | 0x20) - 'a' + 10);
}

static tk_status read_hex(token item, bool alone, sink *out, tk_error *error) {
    bool prefixed = item.length > 2 && item.text[0] == '0' && tolower((unsigned char)item.text[1]) == 'x';
    const char *digits = item.text + (prefixed ? 2 : 0);
    size_t count = item.length - (prefixed ? 2 : 0);
    for (size_t i = 0; i < count; i++)
        if (!isxdigit((unsigned char)digits[i]))
            return refuse(item, "hex", error);

    /* In a list, 0x0102 is a number, whose bytes in memory are the other way round. */
    if (prefixed && !alone && count > 2)
        return refuse(item, "one byte; drop the 0x if its bytes are in memory order", error);
    if (prefixed && count == 1) {
        put(out, (unsigned char)hex_digit(digits[0]));
        return TK_OK;
    }
    if (count % 2 != 0)
        return refuse(item, "whole bytes, of two hex digits each", error);
    for (size_t i = 0; i < count; i += 2)
        put(out, (unsigned char)(hex_digit(digits[i]) << 4 | hex_digit(digits[i + 1])));
    return TK_OK;
}

static tk_status read_word(token item, sink *out, tk_error *error) {
    bool negative = item.text[0] == '-';
    char digits[LONGEST_WORD + 1] = "";
    if (item.length <= LONGEST_WORD && !memchr(item.text, '\0', item.length))
        memcpy(digits, item.text + negative, item.length - negative);
    uint64_t word;
    if (tk_key_parse(digits, &word, NULL) != TK_OK || (negative && word > (uint64_t)INT64_MAX + 1))
        return refuse(item, "a 64-bit integer", error);
    word = negative ? -word : word;
    for (unsigned i = 0; i < WORD_BYTES; i++)
        put(out, (unsigned char)(word >> 8 * i));
    return TK_OK;
}

static const char *skip(const char *at, const char *end, bool separators) {
    while (at < end && separates(*at) == separators)
        at++;
    return at;
}

tk_status tk_dump_parse(const char *text, size_t length, tk_dump_form form, void *data, size_t capacity,
                        size_t *size, tk_error *error) {
    static const char byte_order_mark[3] = "\xEF\xBB\xBF";
    if (form != TK_DUMP_HEX && form != TK_DUMP_WORDS)
        return TK_FAIL(error, TK_INVALID, "%d is no tk_dump_form", (int)form);
    const char *end = text + length;
    if (length >= sizeof byte_order_mark && memcmp(text, byte_order_mark, sizeof byte_order_mark) == 0)
        text += sizeof byte_order_mark;

    sink out = {.data = data, .capacity = capacity};
    token item = {0};
    for (const char *at = skip(text, end, true); at < end;) {
        item = (token){at, (size_t)(skip(at, end, false) - at), item.number + 1};
        at = skip(at + item.length, end, true);
        TK_TRY(form == TK_DUMP_HEX ? read_hex(item, item.number == 1 && at == end, &out, error)
                                   : read_word(item, &out, error));
    }
    *size = out.size;
    if (data && out.size > capacity)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "the dump has %zu bytes, but there is room for %zu", out.size,
                       capacity);
    return TK_OK;
}
