/* Enums: a type, and constants. */
#include "source/declare/scope.h"

typedef struct enumeration {
    tk_scope *outer, *inner;
    bool is_scoped, is_fixed;
    tk_type type;
    tk_value next;
} enumeration;

/* Without a stated type, an enum is an int until a value needs more. */
static void widen_for(enumeration *list, tk_value value) {
    if (value.cause.what) {
        list->type.cause = list->type.cause.what ? list->type.cause : value.cause;
        return;
    }
    if (tk_value_convert(value, TK_FIELD_INT32).bits != value.bits)
        list->type.field =
            TK_MAX(list->type.field, value.bits <= UINT32_MAX ? TK_FIELD_UINT32 : TK_FIELD_INT64);
}

static void declare(tk_unit *unit, tk_scope *scope, const tk_token *name, tk_value value) {
    tk_entity *entity = tk_scope_declare(unit, scope, name, ENTITY_CONSTANT);
    if (entity)
        entity->value = value;
}

static void read_enumerator(tk_unit *unit, enumeration *list, tk_phrase item) {
    if (!tk_word_is_plain_name(tk_phrase_word(item, 0)))
        return;
    const tk_token *name = item.at++;
    tk_take_attributes(unit, list->inner, &item, &(tk_attributes){0});
    tk_value value = list->next;
    if (tk_phrase_accept(&item, '='))
        value = tk_whole_constant(unit, list->inner, item);
    else if (item.at < item.end)
        value.cause = (tk_cause){"unknown macro", name, true};

    if (!list->is_fixed)
        widen_for(list, value);
    if (list->type.field != TK_FIELD_STRUCT)
        value = tk_value_convert(value, list->type.field);
    declare(unit, list->inner, name, value);
    if (!list->is_scoped)
        declare(unit, list->outer, name, value);
    list->next = value;
    list->next.bits++;
}

bool tk_take_enum(tk_unit *unit, tk_scope *scope, tk_phrase *span, tk_type *type) {
    tk_phrase rest = *span, body;
    if (!tk_phrase_accept(&rest, W_ENUM))
        return false;
    enumeration list = {.outer = scope, .type.field = TK_FIELD_INT32, .next.type = TK_FIELD_INT32};
    list.is_fixed = list.is_scoped = tk_phrase_accept(&rest, W_CLASS) || tk_phrase_accept(&rest, W_STRUCT);
    tk_attributes attributes = {0};
    tk_take_attributes(unit, scope, &rest, &attributes);
    const tk_token *name = tk_word_is_plain_name(tk_phrase_word(rest, 0)) ? rest.at++ : NULL;
    if (tk_phrase_accept(&rest, ':'))
        list.is_fixed = tk_take_type(unit, scope, &rest, TK_STRUCT_PLAIN, &list.type);
    if (!tk_phrase_take_group(unit, &rest, '{', &body) || !(list.inner = tk_scope_new(unit, scope, NULL)))
        return false;

    do
        read_enumerator(unit, &list, tk_phrase_take_until(unit, &body, ","));
    while (tk_phrase_accept(&body, ','));
    tk_take_attributes(unit, scope, &rest, &attributes);
    if (attributes.packed && !list.is_fixed)
        list.type.cause = (tk_cause){"cannot lay out a packed", span->at, false};
    list.type.members = list.inner;
    if (name)
        tk_scope_declare_type(unit, scope, name, list.type);
    *type = list.type;
    *span = rest;
    return true;
}
