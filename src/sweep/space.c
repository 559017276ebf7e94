/* What a sweep may vary: patterns for inputs, and platforms. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sweep/sweeper.h"

/* A shape whose dimensions may be capital letters, such as Mx16xN. False if `text` has another form. */
static bool parse_lettered_shape(const char *text, tk_shape *shape) {
    *shape = (tk_shape){0};
    do {
        char *end = (char *)text + 1;
        if (shape->rank == TK_SHAPE_MAX_RANK ||
            !(isupper((unsigned char)*text) || isdigit((unsigned char)*text)))
            return false;
        shape->dims[shape->rank++] =
            isupper((unsigned char)*text) ? 'A' - 1 - *text : strtoll(text, &end, 10);
        text = end;
    } while ((*text == 'x' || *text == ',') && text++);
    return *text == '\0';
}

static bool parse_part(const char *part, tk_sweep_input *input) {
    if (tk_dtype_parse(part, &input->dtype, NULL) == TK_OK)
        return true;
    if (tk_format_parse(part, &input->format, NULL) == TK_OK)
        return input->has_format = true;
    return !input->has_shape && (input->has_shape = tk_shape_parse(part, &input->shape, NULL) == TK_OK ||
                                                    parse_lettered_shape(part, &input->shape));
}

tk_status tk_sweep_input_parse(const char *text, tk_sweep_input *input, tk_error *error) {
    *input = (tk_sweep_input){.operand = input->operand, .dtype = TK_DTYPE_UNDEFINED};
    do {
        char part[256];
        size_t length = strcspn(text, ":");
        snprintf(part, sizeof part, "%.*s", (int)TK_MIN(length, sizeof part), text);
        if (length >= sizeof part || !parse_part(part, input))
            return TK_FAIL(error, TK_SYNTAX,
                           "cannot read '%s'; write DTYPE:SHAPE:FORMAT or any of them, such as "
                           "float16:Mx16xN, where each capital letter is a length that varies",
                           part);
        text += length;
    } while (*text++);
    return TK_OK;
}

static bool is_first_of_its_kind(size_t index) {
    const tk_platform *named = tk_platform_at(index);
    for (size_t i = 0; i < index; i++) {
        const tk_platform *earlier = tk_platform_at(i);
        if (earlier->family == named->family && earlier->vector_cores == named->vector_cores &&
            earlier->ub_size == named->ub_size)
            return false;
    }
    return true;
}

const tk_platform *tk_sweep_platform_at(size_t index, bool of_every_family) {
    const tk_platform *named;
    for (size_t i = 0; (named = tk_platform_at(i)); i++)
        if ((of_every_family || named->family == tk_platform_default()->family) && is_first_of_its_kind(i) &&
            index-- == 0)
            break;
    return named;
}
