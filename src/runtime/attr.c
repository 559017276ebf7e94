/* Attribute values: conversion to the declared kind, ranges, and copies that outlive the call. */
#include "runtime/attr.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "runtime/op.h"

const char *tk_attr_kind_name(tk_attr_kind kind) {
    static const char *const names[] = {"int",      "float",      "bool",      "string",        "dtype",
                                        "list_int", "list_float", "list_bool", "list_list_int", "text"};
    return (size_t)kind < TK_COUNT_OF(names) ? names[kind] : NULL;
}

static bool is_list(tk_attr_kind kind) {
    return kind >= TK_ATTR_LIST_INT && kind <= TK_ATTR_LIST_LIST_INT;
}

tk_attr tk_attr_item(const tk_attr *attr, size_t index) {
    switch (attr->kind) {
    case TK_ATTR_LIST_INT: return (tk_attr)TK_INT_ATTR(attr->name, attr->integers[index]);
    case TK_ATTR_LIST_FLOAT: return (tk_attr)TK_FLOAT_ATTR(attr->name, attr->reals[index]);
    case TK_ATTR_LIST_BOOL: return (tk_attr)TK_BOOL_ATTR(attr->name, attr->booleans[index]);
    case TK_ATTR_LIST_LIST_INT:
        return (tk_attr){.name = attr->name,
                         .kind = TK_ATTR_LIST_INT,
                         .integers = attr->lists[index].items,
                         .count = attr->lists[index].count};
    default: return *attr;
    }
}

/* ---- Copying ---- */

static tk_status keep_items(const void *items, size_t count, size_t item_size, tk_arena *arena, void **copy,
                            tk_error *error) {
    TK_TRY(tk_check_items(items, count, TK_ATTR_MAX_ITEMS, "items", error));
    *copy = tk_arena_copy(arena, items, count, item_size);
    return *copy ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

static tk_status keep_inner_lists(tk_int_list *lists, size_t count, tk_arena *arena, tk_error *error) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        void *copy = NULL;
        TK_TRY(keep_items(lists[i].items, lists[i].count, sizeof(int64_t), arena, &copy, error));
        lists[i].items = copy;
        total += lists[i].count;
        TK_TRY(tk_check_items(lists, total, TK_ATTR_MAX_ITEMS, "items", error));
    }
    return TK_OK;
}

static tk_status keep_value(tk_attr *value, tk_arena *arena, tk_error *error) {
    if (value->kind == TK_ATTR_STRING)
        return tk_keep_string(arena, &value->string) ? TK_OK : TK_FAIL_NO_MEMORY(error);
    if (!is_list(value->kind))
        return TK_OK;

    static const size_t sizes[] = {sizeof(int64_t), sizeof(float), sizeof(bool), sizeof(tk_int_list)};
    void *copy = NULL;
    TK_TRY(
        keep_items(value->lists, value->count, sizes[value->kind - TK_ATTR_LIST_INT], arena, &copy, error));
    value->lists = copy;
    return value->kind == TK_ATTR_LIST_LIST_INT ? keep_inner_lists(copy, value->count, arena, error) : TK_OK;
}

/* ---- Ranges ---- */

static bool is_bound(tk_scalar bound) {
    return bound.kind != TK_KIND_OPAQUE;
}

/* A long double holds every 64-bit integer. A float is compared as one, so 0.1 is not above 0.1. */
static long double bound_for(const tk_attr *number, tk_scalar bound) {
    if (number->kind == TK_ATTR_FLOAT)
        return (float)tk_scalar_to_double(bound);
    if (bound.kind == TK_KIND_SIGNED)
        return bound.i;
    return bound.kind == TK_KIND_UNSIGNED ? (long double)bound.u : bound.real;
}

static tk_status check_bound(const tk_attr *number, tk_scalar bound, bool is_max, tk_error *error) {
    if (!is_bound(bound))
        return TK_OK;
    long double value = number->kind == TK_ATTR_INT ? (long double)number->integer : number->real;
    if (is_max ? value <= bound_for(number, bound) : value >= bound_for(number, bound))
        return TK_OK;
    char value_text[TK_SCALAR_TEXT_SIZE], bound_text[TK_SCALAR_TEXT_SIZE];
    return TK_FAIL(error, TK_OUT_OF_RANGE, "%s is out of range: it must be at %s %s",
                   tk_attr_text(number, value_text, sizeof value_text), is_max ? "most" : "least",
                   tk_scalar_text(bound.kind == TK_KIND_REAL ? TK_FLOAT32 : TK_INT64, bound, bound_text));
}

static tk_status check_choice(const tk_attr_desc *desc, const char *string, tk_error *error) {
    char buffer[1024];
    tk_text choices = tk_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < desc->choice_count; i++) {
        if (strcmp(string, desc->choices[i]) == 0)
            return TK_OK;
        tk_text_add(&choices, "%s\"%s\"", i ? ", " : "", desc->choices[i]);
    }
    if (desc->choice_count == 0)
        return TK_OK;
    return TK_FAIL(error, TK_OUT_OF_RANGE, "\"%s\" is not one of %s", string, buffer);
}

static tk_status check_range(const tk_attr_desc *desc, const tk_attr *value, tk_error *error) {
    if (value->kind == TK_ATTR_STRING)
        return check_choice(desc, value->string, error);
    if (value->kind == TK_ATTR_INT || value->kind == TK_ATTR_FLOAT) {
        TK_TRY(check_bound(value, desc->min, false, error));
        return check_bound(value, desc->max, true, error);
    }
    for (size_t i = 0; is_list(value->kind) && i < value->count; i++) {
        tk_attr item = tk_attr_item(value, i);
        TK_TRY(check_range(desc, &item, error));
    }
    return TK_OK;
}

/* ---- Conversion ---- */

static tk_status convert_to_dtype(int64_t number, tk_attr *value, tk_error *error) {
    if (number < 0 || number >= TK_DTYPE_LIMIT || !tk_dtype_name((tk_dtype)number))
        return TK_FAIL(error, TK_OUT_OF_RANGE, "no dtype has the number %" PRId64, number);
    value->dtype = (tk_dtype)number;
    return TK_OK;
}

static tk_status convert_to_floats(const tk_attr *given, tk_arena *arena, tk_attr *value, tk_error *error) {
    TK_TRY(tk_check_items(given->integers, given->count, TK_ATTR_MAX_ITEMS, "items", error));
    float *reals = tk_arena_alloc(arena, given->count, sizeof *reals);
    if (!reals)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < given->count; i++)
        reals[i] = (float)given->integers[i];
    value->reals = reals;
    value->count = given->count;
    return TK_OK;
}

/* `value` has its name and kind already. */
static tk_status convert(const tk_attr *given, tk_arena *arena, tk_attr *value, tk_error *error) {
    tk_attr_kind from = given->kind, to = value->kind;
    if (!tk_attr_kind_name(from))
        return TK_FAIL(error, TK_INVALID, "%d is not a kind of attribute", (int)from);
    if ((from == TK_ATTR_STRING || from == TK_ATTR_TEXT) && !given->string)
        return TK_FAIL(error, TK_INVALID, "the string is NULL");

    if (from == TK_ATTR_TEXT || (from == TK_ATTR_STRING && to == TK_ATTR_DTYPE))
        return tk_attr_parse(given->string, arena, value, error);
    if (to == TK_ATTR_DTYPE && (from == TK_ATTR_INT || from == TK_ATTR_DTYPE))
        return convert_to_dtype(from == TK_ATTR_INT ? given->integer : given->dtype, value, error);
    if (from == TK_ATTR_LIST_INT && to == TK_ATTR_LIST_FLOAT)
        return convert_to_floats(given, arena, value, error);
    if (from == TK_ATTR_INT && to == TK_ATTR_FLOAT) {
        value->real = (float)given->integer;
        return TK_OK;
    }
    if (from != to)
        return TK_FAIL(error, TK_MISMATCH, "its kind is %s, not %s", tk_attr_kind_name(to),
                       tk_attr_kind_name(from));
    const char *name = value->name;
    *value = *given;
    value->name = name;
    return TK_OK;
}

static tk_status accept(const tk_attr_desc *desc, const tk_attr *given, tk_arena *arena, tk_attr *value,
                        tk_error *error) {
    *value = (tk_attr){.name = desc->attr.name, .kind = desc->attr.kind};
    TK_TRY(convert(given, arena, value, error));
    TK_TRY(keep_value(value, arena, error));
    return check_range(desc, value, error);
}

tk_status tk_attr_accept(const tk_attr_desc *desc, const tk_attr *given, tk_arena *arena, tk_attr *value,
                         tk_error *error) {
    tk_status status = accept(desc, given, arena, value, error);
    if (status != TK_OK && error)
        tk_error_set(error, status, "attribute '%s': %s", desc->attr.name, error->message);
    return status;
}

/* ---- Declarations ---- */

static bool has_numbers(tk_attr_kind kind) {
    return kind == TK_ATTR_INT || kind == TK_ATTR_FLOAT || (is_list(kind) && kind != TK_ATTR_LIST_BOOL);
}

static tk_status check_declaration(const tk_attr_desc *desc, tk_error *error) {
    const char *name = desc->attr.name;
    tk_attr_kind kind = desc->attr.kind;
    if (!tk_attr_kind_name(kind) || kind == TK_ATTR_TEXT)
        return TK_FAIL(error, TK_INVALID, "attribute '%s' has no kind that a prototype can declare", name);
    if ((is_bound(desc->min) || is_bound(desc->max)) && !has_numbers(kind))
        return TK_FAIL(error, TK_INVALID, "attribute '%s' is a %s, which has no min or max", name,
                       tk_attr_kind_name(kind));
    if (is_bound(desc->min) && is_bound(desc->max) &&
        !islessequal(tk_scalar_to_double(desc->min), tk_scalar_to_double(desc->max)))
        return TK_FAIL(error, TK_INVALID, "attribute '%s' has its min above its max", name);
    if (desc->choice_count && kind != TK_ATTR_STRING)
        return TK_FAIL(error, TK_INVALID, "attribute '%s' has choices, which are only for a string", name);
    return tk_check_items(desc->choices, desc->choice_count, TK_ATTR_MAX_ITEMS, "choices", error);
}

tk_status tk_attr_desc_keep(tk_attr_desc *desc, tk_arena *arena, tk_error *error) {
    TK_TRY(check_declaration(desc, error));
    const char **choices = tk_arena_copy(arena, desc->choices, desc->choice_count, sizeof *choices);
    if (!choices || !tk_keep_string(arena, &desc->attr.name) || !tk_keep_string(arena, &desc->summary))
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < desc->choice_count; i++) {
        if (!choices[i])
            return TK_FAIL(error, TK_INVALID, "attribute '%s' has a NULL choice", desc->attr.name);
        if (!tk_keep_string(arena, &choices[i]))
            return TK_FAIL_NO_MEMORY(error);
    }
    desc->choices = choices;

    tk_attr given = desc->attr;
    desc->attr = (tk_attr){.name = given.name, .kind = given.kind};
    return desc->required ? TK_OK : tk_attr_accept(desc, &given, arena, &desc->attr, error);
}
