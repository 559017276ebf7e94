/* C++ templates of structs, as far as TilingData uses them: with types and numbers, and no specialisation. */
#include <string.h>

#include "source/declare/scope.h"

tk_phrase tk_take_template_item(tk_unit *unit, tk_phrase *list) {
    const tk_token *start = list->at;
    for (tk_phrase_take_until(unit, list, ",<"); tk_phrase_word(*list, 0) == '<';
         tk_phrase_take_until(unit, list, ",<"))
        if (!tk_phrase_take_angles(unit, list))
            list->at++;
    tk_phrase item = {start, list->at};
    if (!tk_phrase_accept(list, ','))
        list->at = list->end;
    return item;
}

const tk_token *tk_template_item_name(tk_unit *unit, tk_phrase param) {
    tk_phrase declared = tk_phrase_take_until(unit, &param, "=");
    return tk_phrase_length(declared) > 1 && declared.end[-1].symbol->word == W_NAME &&
                   declared.end[-2].symbol->word != W_ELLIPSIS
               ? declared.end - 1
               : NULL;
}

/* An argument that is unknown spoils only the members that use it. */
static bool bind(tk_unit *unit, tk_scope *inner, tk_phrase param, tk_scope *outer, tk_phrase argument) {
    const tk_token *name = tk_template_item_name(unit, param);
    if (name && argument.at == argument.end && name + 2 < param.end) {
        argument = (tk_phrase){name + 2, param.end};
        outer = inner;
    }
    if (!name || argument.at == argument.end)
        return false;
    bool is_type = tk_phrase_word(param, 0) == W_TYPENAME || tk_phrase_word(param, 0) == W_CLASS;
    tk_type type = is_type ? tk_whole_type(unit, outer, argument, TK_STRUCT_PLAIN)
                           : tk_whole_type(unit, inner, (tk_phrase){param.at, name}, TK_STRUCT_PLAIN);
    tk_value value = is_type ? (tk_value){0} : tk_whole_constant(unit, outer, argument);
    tk_entity *entity = tk_scope_declare(unit, inner, name, is_type ? ENTITY_TYPE : ENTITY_CONSTANT);
    if (!entity)
        return false;
    entity->written = argument;
    entity->written_in = outer;
    if (is_type)
        entity->type = type;
    else
        entity->value = tk_type_is_integer(&type) ? tk_value_convert(value, type.field) : value;
    return true;
}

tk_type tk_instantiate(tk_unit *unit, tk_scope *scope, tk_struct_template *pattern, tk_phrase arguments) {
    tk_type type = {.cause = {"cannot lay out the C++ template", pattern->name, false}};
    tk_scope *inner = pattern->is_in_use ? NULL : tk_scope_new(unit, pattern->scope, NULL);
    if (!inner || !tk_unit_enter(unit, pattern->name->location))
        return type;
    inner->instance_name = tk_unit_format(unit, "%s%s<%s>", pattern->scope->prefix,
                                          pattern->name->symbol->text, tk_phrase_text(unit, arguments));
    bool is_bound = true;
    for (tk_phrase params = pattern->params; is_bound && params.at < params.end;)
        is_bound = bind(unit, inner, tk_take_template_item(unit, &params), scope,
                        tk_take_template_item(unit, &arguments));

    /* The definition's sites were noted when it was first passed. */
    unit->instances++;
    pattern->is_in_use = true;
    tk_phrase definition = pattern->definition;
    if (is_bound && arguments.at == arguments.end && tk_take_struct(unit, inner, &definition, false, &type))
        tk_unit_spend(unit, (size_t)(definition.at - pattern->definition.at), pattern->name->location);
    pattern->is_in_use = false;
    unit->instances--;
    tk_unit_leave(unit);
    return type;
}

/* Whether the name and what follows its arguments are `conditional_t` alone, or `conditional` and `::type`.
 */
static bool names_choice(const tk_token *name, tk_phrase after) {
    if (strcmp(name->symbol->text, "conditional") == 0 && tk_phrase_accept(&after, W_SCOPE) &&
        after.at < after.end && strcmp(after.at++->symbol->text, "type") == 0)
        return tk_phrase_word(after, 0) != W_SCOPE;
    return strcmp(name->symbol->text, "conditional_t") == 0 && tk_phrase_word(after, 0) != W_SCOPE;
}

bool tk_choose_type(tk_unit *unit, tk_scope *scope, const tk_token *name, tk_phrase arguments,
                    tk_phrase after, tk_type *type) {
    if (!names_choice(name, after))
        return false;
    tk_phrase condition = tk_take_template_item(unit, &arguments);
    tk_phrase then = tk_take_template_item(unit, &arguments),
              otherwise = tk_take_template_item(unit, &arguments);
    if (arguments.at < arguments.end || then.at == then.end || otherwise.at == otherwise.end ||
        !tk_unit_enter(unit, name->location))
        return false;
    tk_value holds = tk_whole_constant(unit, scope, condition);
    if (!holds.cause.what)
        *type = tk_whole_type(unit, scope, holds.bits ? then : otherwise, TK_STRUCT_PLAIN);
    tk_unit_leave(unit);
    return !holds.cause.what;
}
