#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

void tk_text_add(tk_text *text, const char *format, ...) {
    size_t room = text->size - text->length;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text->bytes + text->length, room, format, arguments);
    va_end(arguments);
    if (length > 0)
        text->length += TK_MIN((size_t)length, room - 1);
}

void tk_output_string(tk_output *output, const char *text) {
    output->failed = output->failed || !output->write(output->context, text, strlen(text));
}

void tk_output_format(tk_output *output, const char *format, ...) {
    char piece[1024];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    output->failed = output->failed || length < 0 || length >= (int)sizeof piece;
    tk_output_string(output, piece);
}

tk_status tk_output_status(const tk_output *output, tk_error *error) {
    return output->failed ? TK_FAIL(error, TK_IO, "the output could not be written") : TK_OK;
}
