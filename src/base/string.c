#include <stdarg.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/text.h"

void tk_string_add(tk_string *string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t start = string->bytes.count;
    string->failed = string->failed || length < 0 ||
                     !TK_RESERVE(string->allocator, &string->bytes, start + (size_t)length + 1);
    if (string->failed)
        return;
    va_start(arguments, format);
    string->bytes.count +=
        (size_t)vsnprintf(string->bytes.items + start, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

char *tk_string_take(tk_string *string, tk_arena *arena) {
    char *copy =
        string->failed ? NULL : tk_arena_string(arena, string->bytes.items ? string->bytes.items : "");
    tk_free(string->allocator, string->bytes.items);
    *string = (tk_string){.allocator = string->allocator};
    return copy;
}
