/* Keeps users' text from acting on a terminal or breaking a JSON document. The C library's decoders
 * follow the host program's locale, which is not ours to set. */
#include <string.h>

#include <tilekey/base.h>

static bool is_control(uint32_t code) {
    bool reorders_line = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0) || reorders_line;
}

/* The length of the printable character that starts `bytes`, or 0. */
static size_t printable_length(const unsigned char *bytes, size_t available) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (bytes[0] < 0x80)
        return !is_control(bytes[0]);

    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > available)
        return 0;
    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    bool is_character = code >= smallest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return is_character && !is_control(code) ? length : 0;
}

size_t tk_printable(char *out, size_t size, const char *text, size_t length) {
    if (size == 0)
        return 0;
    if (length >= size)
        length = size - 1;
    memmove(out, text, length);
    out[length] = '\0';
    for (size_t i = 0; i < length;) {
        size_t step = printable_length((const unsigned char *)out + i, length - i);
        if (step == 0)
            out[i++] = '?';
        i += step;
    }
    return length;
}
