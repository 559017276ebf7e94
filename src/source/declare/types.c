/* The names of types, declarators and attributes. Sizes are those of the 64-bit hosts and devices. */
#include <string.h>

#include "source/declare/scope.h"

static const uint8_t scalar_sizes[] = {
    [TK_FIELD_INT8] = 1,    [TK_FIELD_UINT8] = 1,    [TK_FIELD_INT16] = 2, [TK_FIELD_UINT16] = 2,
    [TK_FIELD_INT32] = 4,   [TK_FIELD_UINT32] = 4,   [TK_FIELD_INT64] = 8, [TK_FIELD_UINT64] = 8,
    [TK_FIELD_FLOAT16] = 2, [TK_FIELD_BFLOAT16] = 2, [TK_FIELD_FLOAT] = 4, [TK_FIELD_DOUBLE] = 8,
    [TK_FIELD_BOOL] = 1,    [TK_FIELD_CHAR] = 1};

bool tk_type_is_integer(const tk_type *type) {
    bool is_real = type->field >= TK_FIELD_FLOAT16 && type->field <= TK_FIELD_DOUBLE;
    return !type->cause.what && !type->is_array && type->field != TK_FIELD_STRUCT && !is_real;
}

size_t tk_type_size(const tk_type *type) {
    size_t element = type->layout ? tk_struct_size(type->layout) : scalar_sizes[type->field];
    return element * (type->is_array ? type->count : 1);
}

size_t tk_type_alignment(const tk_type *type) {
    return type->layout ? tk_struct_alignment(type->layout) : scalar_sizes[type->field];
}

static void spoil(tk_type *type, tk_cause cause) {
    if (!type->cause.what)
        type->cause = cause;
}

/* ---- Names of types ---- */

static void skip_qualifiers(tk_phrase *span) {
    while (tk_phrase_accept(span, W_CONST) || tk_phrase_accept(span, W_VOLATILE) ||
           tk_phrase_accept(span, W_MUTABLE))
        continue;
}

static tk_field_type integer_type(const unsigned counts[W_COUNT]) {
    if (counts[W_CHAR] && !counts[W_SIGNED] && !counts[W_UNSIGNED])
        return TK_FIELD_CHAR;
    tk_field_type is_signed = counts[W_CHAR]    ? TK_FIELD_INT8
                              : counts[W_SHORT] ? TK_FIELD_INT16
                              : counts[W_LONG]  ? TK_FIELD_INT64
                                                : TK_FIELD_INT32;
    return is_signed + (counts[W_UNSIGNED] > 0);
}

static bool is_type_keyword(int word) {
    return word == W_INT || word == W_UNSIGNED || word == W_BOOL || word == W_FLOAT || word == W_DOUBLE ||
           word == W_CHAR || word == W_LONG || word == W_SHORT || word == W_SIGNED;
}

static tk_type take_keyword_type(tk_phrase *span) {
    unsigned counts[W_COUNT] = {0};
    const tk_token *first = span->at;
    for (; is_type_keyword(tk_phrase_word(*span, 0)); skip_qualifiers(span))
        counts[span->at++->symbol->word]++;
    if (counts[W_DOUBLE] && counts[W_LONG])
        return (tk_type){.cause = {"no TilingData holds a double that is", first, false},
                         .is_not_data = true};
    return (tk_type){.field = counts[W_BOOL]     ? TK_FIELD_BOOL
                              : counts[W_FLOAT]  ? TK_FIELD_FLOAT
                              : counts[W_DOUBLE] ? TK_FIELD_DOUBLE
                                                 : integer_type(counts)};
}

static tk_type builtin_type(tk_unit *unit, const tk_token *name, tk_struct_style style) {
    const tk_symbol *symbol = name->symbol;
    if (symbol->builtin == BUILTIN_SCALAR)
        return (tk_type){.field = (tk_field_type)symbol->builtin_value};
    const tk_struct *layout = symbol->builtin == BUILTIN_STRUCT
                                  ? tk_vendor_struct(unit->workspace, symbol->builtin_value, style)
                                  : NULL;
    return layout ? (tk_type){.layout = layout} : (tk_type){.cause = {"unknown type", name, true}};
}

bool tk_take_type(tk_unit *unit, tk_scope *scope, tk_phrase *span, tk_struct_style style, tk_type *type) {
    skip_qualifiers(span);
    if (is_type_keyword(tk_phrase_word(*span, 0))) {
        *type = take_keyword_type(span);
        return true;
    }
    int word = tk_phrase_word(*span, 0);
    span->at +=
        word == W_STRUCT || word == W_CLASS || word == W_ENUM || word == W_UNION || word == W_TYPENAME;
    const tk_token *name;
    const tk_entity *entity = tk_scope_take_name(unit, scope, span, &name);
    if (!name || (entity && entity->kind != ENTITY_TYPE))
        return false;
    *type = entity ? entity->type : builtin_type(unit, name, style);
    const tk_token *opening = span->at;
    if (type->cause.what && tk_phrase_word(*span, 0) == '<' && tk_phrase_take_angles(unit, span)) {
        /* Kernels are full of templates, and reading each again would take long. */
        bool is_closed = span->at[-1].symbol->word == '>';
        tk_phrase arguments = {opening + 1, span->at - 1};
        if (is_closed && type->pattern && tk_phrase_word(*span, 0) != W_SCOPE &&
            (unit->wants_instances || strcasestr(name->symbol->text, "tilingdata")))
            *type = tk_instantiate(unit, scope, type->pattern, arguments);
        else if (!is_closed || entity || !tk_choose_type(unit, scope, name, arguments, *span, type))
            *type =
                (tk_type){.cause = {"cannot lay out the C++ template", name, false}, .is_not_data = !entity};
        if (tk_phrase_word(*span, 0) == W_SCOPE)
            tk_scope_take_name(unit, scope, span, &name);
    }
    skip_qualifiers(span);
    return true;
}

tk_type tk_whole_type(tk_unit *unit, tk_scope *scope, tk_phrase span, tk_struct_style style) {
    const tk_token *first = span.at;
    tk_type type;
    if (tk_take_type(unit, scope, &span, style, &type) && span.at == span.end)
        return type;
    return (tk_type){.cause = {"cannot read the type at", first, false}, .is_not_data = true};
}

/* ---- Declarators ---- */

void tk_type_repeat(tk_type *type, tk_value count, const tk_token *token) {
    size_t before = type->is_array ? type->count : 1;
    spoil(type, count.cause);
    if (count.bits > TK_STRUCT_MAX_SIZE || count.bits * before > TK_STRUCT_MAX_SIZE)
        spoil(type, (tk_cause){"too many elements in", token, false});
    type->is_array = true;
    type->count = type->cause.what ? 0 : before * (size_t)count.bits;
}

const tk_token *tk_take_declarator(tk_unit *unit, tk_scope *scope, tk_phrase *span, tk_type *type) {
    for (int word; (word = tk_phrase_word(*span, 0)) == '*' || word == '&' || word == W_AND;
         skip_qualifiers(span))
        *type = (tk_type){.cause = {"no TilingData holds a pointer or reference:", span->at++, false},
                          .is_not_data = true};
    if (!tk_word_is_plain_name(tk_phrase_word(*span, 0)))
        return NULL;
    const tk_token *name = span->at++;
    for (tk_phrase bound; tk_phrase_word(*span, 1) != '[' && tk_phrase_take_group(unit, span, '[', &bound);)
        tk_type_repeat(type, bound.at < bound.end ? tk_whole_constant(unit, scope, bound) : (tk_value){0},
                       name);
    return name;
}

/* ---- Attributes ---- */

static void add_alignment(tk_unit *unit, tk_scope *scope, tk_phrase operand, tk_attributes *attributes) {
    tk_value value = tk_whole_constant(unit, scope, operand);
    if (value.cause.what && operand.at < operand.end) {
        tk_type type = tk_whole_type(unit, scope, operand, TK_STRUCT_PLAIN);
        value = type.cause.what ? value : (tk_value){.bits = tk_type_alignment(&type)};
    }
    if (value.cause.what)
        attributes->cause = value.cause;
    else
        attributes->align = (uint32_t)TK_MAX(attributes->align, TK_MIN(value.bits, UINT32_MAX));
}

static void add_attribute_list(tk_unit *unit, tk_scope *scope, tk_phrase list, tk_attributes *attributes) {
    enum { LARGEST_NATURAL_ALIGNMENT = 16 };
    while (list.at < list.end) {
        const char *name = list.at++->symbol->text;
        tk_phrase operand;
        bool has_operand = tk_phrase_take_group(unit, &list, '(', &operand);
        bool aligns = strcmp(name, "aligned") == 0 || strcmp(name, "__aligned__") == 0;
        attributes->packed |= strcmp(name, "packed") == 0 || strcmp(name, "__packed__") == 0;
        if (aligns && has_operand)
            add_alignment(unit, scope, operand, attributes);
        else if (aligns)
            attributes->align = TK_MAX(attributes->align, LARGEST_NATURAL_ALIGNMENT);
    }
}

void tk_take_attributes(tk_unit *unit, tk_scope *scope, tk_phrase *span, tk_attributes *attributes) {
    for (;;) {
        int word = tk_phrase_word(*span, 0), opening = word == '[' ? '[' : '(';
        if (word != W_ALIGNAS && word != W_ATTRIBUTE && (word != '[' || tk_phrase_word(*span, 1) != '['))
            return;
        tk_phrase outer, inner;
        span->at += word != '[';
        if (!tk_phrase_take_group(unit, span, opening, &outer))
            return;
        if (word == W_ALIGNAS)
            add_alignment(unit, scope, outer, attributes);
        else if (tk_phrase_take_group(unit, &outer, opening, &inner))
            add_attribute_list(unit, scope, inner, attributes);
    }
}
