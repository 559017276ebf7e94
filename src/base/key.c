#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define SPACE " \t\r\n"

tk_status tk_key_parse(const char *text, uint64_t *key, tk_error *error) {
    const char *digits = text + strspn(text, SPACE);
    bool hex = digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x';

    char *end;
    errno = 0;
    uint64_t value = strtoull(digits, &end, hex ? 16 : 10);
    size_t suffix = strspn(end, "uUlL");
    const char *rest = end + suffix;
    if (!isdigit((unsigned char)digits[0]) || suffix > strlen("ULL") || rest[strspn(rest, SPACE)] != '\0')
        return TK_FAIL(error, TK_SYNTAX,
                       "'%.64s' is not a key: write an unsigned decimal number, or hex after 0x", text);
    if (errno == ERANGE)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "key %.64s does not fit in 64 bits", digits);
    *key = value;
    return TK_OK;
}
