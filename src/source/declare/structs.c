/* Structs, both plain and BEGIN_TILING_DATA_DEF. A member that is not understood spoils the whole struct,
 * because leaving it out would give wrong offsets. */
#include <string.h>

#include "source/declare/scope.h"

typedef struct record {
    tk_unit *unit;
    tk_scope *scope; /* of its members */
    const tk_token *name;
    tk_struct_desc desc;
    tk_attributes attributes;
    TK_ARRAY(tk_field) fields;
    TK_ARRAY(const tk_struct *) bases;
    tk_type type;
    bool is_private; /* at the member that is being read */
    bool has_methods;
} record;

static void spoil(record *body, tk_cause cause, bool is_not_data) {
    if (!body->type.cause.what)
        body->type.cause = cause;
    body->type.is_not_data |= is_not_data;
}

static void add_field(record *body, const tk_token *name, const tk_type *type, tk_phrase spelling,
                      tk_attributes attributes) {
    spoil(body, type->cause, type->is_not_data);
    spoil(body, attributes.cause, false);
    if (body->type.cause.what)
        return;
    tk_field field = {.name = name->symbol->text,
                      .type = type->field,
                      .nested = type->layout,
                      .count = type->count,
                      .is_array = type->is_array,
                      .packed = attributes.packed,
                      .align = attributes.align,
                      .spelling = spelling.at < spelling.end ? tk_phrase_text(body->unit, spelling) : NULL,
                      .position = tk_unit_position(body->unit, name)};
    TK_APPEND(body->unit->workspace, &body->fields, field);
}

/* A plain struct that we cannot lay out is most likely something else. */
static bool is_meant_for_tiling(const record *body) {
    return body->desc.style == TK_STRUCT_TILING_DEF ||
           (!body->type.is_not_data && !body->has_methods && strcasestr(body->name->symbol->text, "tiling"));
}

static void keep_message(void *context, const tk_diagnostic *diagnostic) {
    record *body = context;

    spoil(body, (tk_cause){tk_unit_format(body->unit, "%s, in", diagnostic->message), body->name, false},
          false);
    if (is_meant_for_tiling(body) && !body->unit->instances)
        tk_unit_pass_on(body->unit, diagnostic);
}

static tk_struct *lay_out(record *body, const tk_scope *outer) {
    tk_unit *unit = body->unit;
    body->desc.name = outer->instance_name ? outer->instance_name
                                           : tk_unit_format(unit, "%s%s", outer->prefix ? outer->prefix : "",
                                                            body->name->symbol->text);
    body->desc.fields = body->fields.items;
    body->desc.field_count = body->fields.count;
    body->desc.bases = body->bases.items;
    body->desc.base_count = body->bases.count;
    body->desc.align = body->attributes.align;
    body->desc.position = tk_unit_position(unit, body->name);
    for (size_t i = 0; i < body->fields.count; i++)
        body->fields.items[i].packed |= body->attributes.packed;

    tk_options options = {
        .allocator = unit->options->allocator, .on_diagnostic = keep_message, .diagnostic_context = body};
    tk_struct *layout = NULL;
    tk_status status = tk_struct_new(&body->desc, &options, &layout, NULL);
    if (status != TK_OK)
        spoil(body, (tk_cause){"cannot lay out", body->name, false}, false);
    tk_workspace_got(unit->workspace, status != TK_NO_MEMORY);
    /* A struct takes memory out of all proportion to its text, and copies the fields that it inherits. */
    enum { COST_OF_STRUCT = 48, COST_OF_FIELD = 8 };
    size_t inherited = layout ? tk_struct_field_count(layout) - body->fields.count : 0;
    tk_unit_spend(unit, COST_OF_STRUCT + COST_OF_FIELD * inherited, body->name->location);
    return layout;
}

static bool may_be_tiling_data(const record *body) {
    /* A class of the kernel's has methods or private members, and members of types that we do not know. */
    if (body->type.cause.what)
        return is_meant_for_tiling(body) ||
               (!body->type.is_not_data && (!(body->has_methods || body->desc.non_pod) ||
                                            strcmp(body->type.cause.what, "unknown constant") == 0));
    return body->fields.count || body->bases.count || !body->has_methods;
}

static tk_type finish(record *body, tk_scope *outer) {
    tk_unit *unit = body->unit;
    spoil(body, body->attributes.cause, false);
    tk_struct *layout = body->type.cause.what || !tk_unit_ok(unit) ? NULL : lay_out(body, outer);
    body->type.layout = layout;
    body->type.members = body->scope;
    tk_entity *entity = tk_scope_declare_type(unit, outer, body->name, body->type);
    if (entity) {
        entity->owned_layout = layout;
        entity->is_definition =
            outer->prefix && body->name->symbol->word == W_NAME && may_be_tiling_data(body);
    } else {
        tk_struct_free(layout);
        body->type = (tk_type){.cause = {"cannot lay out", body->name, false}};
    }
    TK_DISCARD(unit->workspace, &body->fields);
    TK_DISCARD(unit->workspace, &body->bases);
    return body->type;
}

/* ---- Plain structs ---- */

typedef enum member_kind { MEMBER_FIELD, MEMBER_METHOD, MEMBER_OTHER, MEMBER_NOT_DATA } member_kind;

/* A method is told from a field by a parenthesis before its end. */
static member_kind classify(record *body, tk_phrase span) {
    for (tk_phrase skipped; span.at < span.end && tk_unit_step(body->unit, 1);) {
        int word = tk_phrase_word(span, 0);
        switch (word) {
        case W_VIRTUAL: return MEMBER_NOT_DATA;
        case W_OPERATOR:
        case W_TEMPLATE:
        case W_STATIC: return MEMBER_METHOD;
        case W_FRIEND:
        case W_STATIC_ASSERT:
        case W_TYPEDEF:
        case W_USING: return MEMBER_OTHER;
        case '(':
            return tk_phrase_word(span, 1) == '*' || tk_phrase_word(span, 1) == '&' ? MEMBER_NOT_DATA
                                                                                    : MEMBER_METHOD;
        case ';':
        case '=':
        case '{':
        case '}':
        case ':': return MEMBER_FIELD;
        case '<':
        case '[':
            if (word == '<' ? tk_phrase_take_angles(body->unit, &span)
                            : tk_phrase_take_group(body->unit, &span, '[', &skipped))
                continue;
            return MEMBER_NOT_DATA;
        default: span.at++;
        }
        if (word == W_ALIGNAS || word == W_ATTRIBUTE)
            tk_phrase_take_group(body->unit, &span, '(', &skipped);
    }
    return MEMBER_FIELD;
}

static void take_method(record *body, tk_phrase *span) {
    tk_phrase head = *span, parameters;
    head = tk_phrase_take_until(body->unit, &head, "(;");
    tk_phrase rest = {head.end, span->end};
    bool is_special = head.at < head.end && head.end[-1].symbol == body->name->symbol;
    if (!is_special && tk_phrase_length(head) == 1 && head.at->symbol->word == W_NAME)
        spoil(body, (tk_cause){"unknown macro", head.at, true}, false);
    tk_phrase_take_group(body->unit, &rest, '(', &parameters);
    body->desc.non_pod |=
        is_special && !(tk_phrase_word(rest, 0) == '=' && tk_phrase_word(rest, 1) == W_DEFAULT);
    body->has_methods |= !is_special;

    /* A constructor's "a{1}, b{2} {}" looks like several statements. */
    do
        tk_take_statement(body->unit, body->scope, span);
    while (is_special && tk_unit_ok(body->unit) &&
           (tk_phrase_word(*span, 0) == ',' || tk_phrase_word(*span, 0) == '{'));
}

static void take_declarators(record *body, tk_phrase *span, tk_type base, tk_phrase spelling,
                             tk_attributes shared) {
    tk_unit *unit = body->unit;
    do {
        tk_type type = base;
        tk_attributes attributes = shared;
        const tk_token *name = tk_take_declarator(unit, body->scope, span, &type);
        tk_take_attributes(unit, body->scope, span, &attributes);
        int next = tk_phrase_word(*span, 0);
        if (name && next == ':')
            spoil(body, (tk_cause){"cannot lay out the bit-field", name, false}, false);
        else if (!name || (next != ';' && next != ',' && next != '=' && next != '{'))
            spoil(body,
                  type.cause.what ? type.cause : (tk_cause){"cannot read the member at", span->at - 1, false},
                  type.is_not_data);
        else
            add_field(body, name, &type, spelling, attributes);
        body->desc.non_pod |= next == '=' || next == '{' || body->is_private;
        tk_phrase_take_until(unit, span, ",;");
    } while (tk_phrase_accept(span, ','));
}

static void take_fields(record *body, tk_phrase *span) {
    tk_unit *unit = body->unit;
    tk_attributes attributes = {0};
    tk_take_attributes(unit, body->scope, span, &attributes);
    const tk_token *first = span->at;
    int word = tk_phrase_word(*span, 0);
    bool is_anonymous = (word == W_STRUCT || word == W_UNION) && tk_phrase_word(*span, 1) == '{';
    tk_type type = {.cause = {"cannot read the member after", first - 1, false}};
    bool defines =
        tk_take_struct(unit, body->scope, span, false, &type) || tk_take_enum(unit, body->scope, span, &type);
    if (!defines)
        tk_take_type(unit, body->scope, span, TK_STRUCT_PLAIN, &type);
    tk_phrase spelling = {first, defines ? first : span->at};
    tk_take_attributes(unit, body->scope, span, &attributes);

    bool declares_only_type = word == W_STRUCT || word == W_CLASS || word == W_UNION || word == W_ENUM;
    if (!declares_only_type || tk_phrase_word(*span, 0) != ';')
        take_declarators(body, span, type, spelling, attributes);
    else if (is_anonymous)
        spoil(body, (tk_cause){"cannot lay out an anonymous", first, false}, false);
}

static void take_member(record *body, tk_phrase *span) {
    int word = tk_phrase_word(*span, 0);
    if ((word == W_PUBLIC || word == W_PRIVATE || word == W_PROTECTED) && tk_phrase_word(*span, 1) == ':') {
        body->is_private = word != W_PUBLIC;
        span->at += 2;
        return;
    }
    member_kind kind = word == ';' ? MEMBER_OTHER : classify(body, *span);
    if (kind == MEMBER_NOT_DATA)
        spoil(body, (tk_cause){"no TilingData holds the member at", span->at, false}, true);
    if (kind == MEMBER_FIELD)
        take_fields(body, span);
    else if (kind == MEMBER_METHOD)
        take_method(body, span);
    else
        tk_take_statement(body->unit, body->scope, span);
}

static void read_bases(record *body, tk_scope *outer, tk_phrase list) {
    while (list.at < list.end) {
        const tk_token *first = list.at;
        int word = tk_phrase_word(list, 0);
        list.at += word == W_PUBLIC || word == W_PRIVATE || word == W_PROTECTED;
        tk_type base;
        if (!tk_take_type(body->unit, outer, &list, TK_STRUCT_PLAIN, &base) ||
            (!base.layout && !base.cause.what)) {
            spoil(body, (tk_cause){"cannot lay out the base at", first, false}, true);
            return;
        }
        spoil(body, base.cause, base.is_not_data);
        if (base.members)
            tk_scope_use(body->unit, body->scope, base.members);
        if (base.layout)
            TK_APPEND(body->unit->workspace, &body->bases, base.layout);
        tk_phrase_accept(&list, ',');
    }
}

/* Takes what comes between the keyword and the '{'. Of several names, all but the last are unknown macros. */
static bool take_head(record *body, tk_scope *outer, tk_phrase *span, tk_phrase *bases) {
    tk_take_attributes(body->unit, outer, span, &body->attributes);
    for (int count = 0; count < 8 && tk_word_is_plain_name(tk_phrase_word(*span, 0)); count++, span->at++) {
        if (count && strcmp(span->at->symbol->text, "final") == 0)
            continue;
        if (count && tk_phrase_word(*span, 1) != ':')
            return false;
        if (count)
            spoil(body, (tk_cause){"unknown macro", body->name, true}, false);
        body->name = span->at;
    }
    if (tk_phrase_accept(span, ':'))
        *bases = tk_phrase_take_until(body->unit, span, "{;");
    return tk_phrase_word(*span, 0) == '{';
}

bool tk_take_struct(tk_unit *unit, tk_scope *scope, tk_phrase *span, bool in_typedef, tk_type *type) {
    int word = tk_phrase_word(*span, 0);
    if (word != W_STRUCT && word != W_CLASS && word != W_UNION)
        return false;
    const tk_token *keyword = span->at;
    record body = {.unit = unit, .name = keyword, .is_private = word == W_CLASS};
    tk_phrase rest = {keyword + 1, span->end}, bases = {0};
    if (!take_head(&body, scope, &rest, &bases) ||
        !(body.scope = tk_scope_new(unit, scope, body.name->symbol)) ||
        !tk_unit_enter(unit, keyword->location))
        return false;
    if (word == W_UNION)
        spoil(&body, (tk_cause){"cannot lay out a", keyword, false}, false);
    read_bases(&body, scope, bases);
    body.desc.pack = tk_unit_mark_at(unit, rest.at++).pack;

    while (rest.at < rest.end && tk_phrase_word(rest, 0) != '}' && tk_unit_ok(unit)) {
        const tk_token *start = rest.at;
        take_member(&body, &rest);
        rest.at += rest.at == start;
    }
    if (!tk_phrase_accept(&rest, '}'))
        spoil(&body, (tk_cause){"no '}' closes", body.name, false}, false);
    tk_unit_leave(unit);

    tk_take_attributes(unit, scope, &rest, &body.attributes);
    if (body.name == keyword && in_typedef && tk_phrase_word(rest, 0) == W_NAME &&
        tk_phrase_word(rest, 1) != '[')
        body.name = rest.at;
    *type = finish(&body, scope);
    *span = rest;
    return true;
}

/* ---- BEGIN_TILING_DATA_DEF ---- */

static void take_def_field(record *body, tk_phrase *span) {
    tk_unit *unit = body->unit;
    const tk_token *macro = span->at++;
    size_t wanted = macro->symbol->word == W_FIELD_ARRAY ? 3 : 2;
    tk_phrase inside, parts[3];
    if (!tk_phrase_take_group(unit, span, '(', &inside) ||
        tk_phrase_split(unit, inside, parts, wanted) != wanted || parts[0].at == parts[0].end ||
        tk_phrase_length(parts[wanted - 1]) != 1) {
        tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(BAD_ARGUMENTS), macro->location},
                       "%s takes a type, %sand a name", macro->symbol->text, wanted == 3 ? "a count " : "");
        spoil(body, (tk_cause){"wrong arguments to", macro, false}, false);
        return;
    }
    tk_type type = tk_whole_type(unit, body->scope, parts[0], TK_STRUCT_TILING_DEF);
    if (wanted == 3)
        tk_type_repeat(&type, tk_whole_constant(unit, body->scope, parts[1]), parts[2].at);
    add_field(body, parts[wanted - 1].at, &type, parts[0], (tk_attributes){0});
}

bool tk_take_tiling_def(tk_unit *unit, tk_scope *scope, tk_phrase *span) {
    if (tk_phrase_word(*span, 1) != '(' || tk_phrase_word(*span, 2) != W_NAME ||
        tk_phrase_word(*span, 3) != ')')
        return false;
    record body = {.unit = unit, .scope = scope, .name = span->at + 2, .desc.style = TK_STRUCT_TILING_DEF};
    span->at += 4;
    for (int word; (word = tk_phrase_word(*span, 0)) != W_END && word != W_END_DEF && word != W_BEGIN_DEF &&
                   word != '}';) {
        tk_phrase skipped;
        if (word == W_FIELD || word == W_FIELD_ARRAY || word == W_FIELD_STRUCT) {
            take_def_field(&body, span);
        } else if (!tk_phrase_take_group(unit, span, '{', &skipped)) {
            int before = span->at[-1].symbol->word;
            if (word == W_NAME && tk_phrase_word(*span, 1) == '(' && (before == ';' || before == ')'))
                spoil(&body, (tk_cause){"unknown macro", span->at, true}, false);
            span->at++;
        }
    }
    if (!tk_phrase_accept(span, W_END_DEF))
        tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(UNCLOSED), body.name->location},
                       "%s has no END_TILING_DATA_DEF", body.name->symbol->text);
    finish(&body, scope);
    return true;
}
