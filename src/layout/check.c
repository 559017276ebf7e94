/* What a struct's description must get right before it is laid out. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "layout/struct.h"

tk_status tk_struct_fault(const tk_struct_judge *judge, tk_status status, const tk_lint *kind,
                          tk_position position, const char *format, ...) {
    tk_message room;
    va_list arguments;
    va_start(arguments, format);
    tk_diagnostic diagnostic =
        tk_diagnose(&room, kind, position.file ? position : judge->desc->position, format, arguments);
    va_end(arguments);
    return tk_report_failure(&judge->reporter, &diagnostic, status, judge->error);
}

static tk_status check_alignment(const tk_struct_judge *judge, uint32_t bytes, const char *what,
                                 const char *owner, tk_position position) {
    if (bytes && judge->desc->style == TK_STRUCT_TILING_DEF)
        return tk_struct_fault(judge, TK_INVALID, TK_FINDING(BAD_ALIGNMENT), position,
                               "%s has a %s, which the style tiling_def does not take; use plain", owner,
                               what);
    if ((bytes & (bytes - 1)) != 0 || bytes > TK_STRUCT_MAX_ALIGN)
        return tk_struct_fault(judge, TK_INVALID, TK_FINDING(BAD_ALIGNMENT), position,
                               "%s has a %s of %" PRIu32 ", which must be a power of two up to %d", owner,
                               what, bytes, TK_STRUCT_MAX_ALIGN);
    return TK_OK;
}

static tk_status check_depth(const tk_struct_judge *judge, const tk_struct *inner, tk_position position) {
    if (inner->depth < TK_STRUCT_MAX_DEPTH)
        return TK_OK;
    return tk_struct_fault(judge, TK_LIMIT, TK_FINDING(STRUCT_LIMIT), position,
                           "%s nests structs deeper than the limit of %d", judge->desc->name,
                           TK_STRUCT_MAX_DEPTH);
}

static tk_status check_field(const tk_struct_judge *judge, size_t index) {
    const tk_field *field = &judge->desc->fields[index];
    if (!field->name || !field->name[0] || strpbrk(field->name, ".[]"))
        return tk_struct_fault(judge, TK_INVALID, TK_FINDING(BAD_FIELD), field->position,
                               "field %zu of %s needs a name, with no dot or bracket in it", index + 1,
                               judge->desc->name);

    char owner[256];
    snprintf(owner, sizeof owner, "field %.100s of %.100s", field->name, judge->desc->name);
    bool is_struct = field->type == TK_FIELD_STRUCT;
    if (is_struct ? !field->nested : field->nested || !tk_field_type_name(field->type))
        return tk_struct_fault(judge, TK_INVALID, TK_FINDING(BAD_FIELD), field->position,
                               "%s needs either a scalar type or a nested struct", owner);
    TK_TRY(check_alignment(judge, field->align, "stated alignment", owner, field->position));
    TK_TRY(check_alignment(judge, field->packed, "packing", owner, field->position));
    return is_struct ? check_depth(judge, field->nested, field->position) : TK_OK;
}

static tk_status check_base(const tk_struct_judge *judge, size_t index) {
    const tk_struct_desc *desc = judge->desc;
    const tk_struct *base = desc->bases ? desc->bases[index] : NULL;
    if (!base || base->desc.style != TK_STRUCT_PLAIN || desc->style != TK_STRUCT_PLAIN)
        return tk_struct_fault(judge, TK_INVALID, TK_FINDING(BAD_FIELD), desc->position,
                               "%s has a base, so both must be structs of the style plain", desc->name);
    return check_depth(judge, base, desc->position);
}

tk_status tk_struct_check(const tk_struct_judge *judge) {
    const tk_struct_desc *desc = judge->desc;
    if (!desc->name || !desc->name[0] || !tk_struct_style_name(desc->style))
        return tk_struct_fault(judge, TK_INVALID, TK_FINDING(BAD_NAME), desc->position,
                               "a struct needs a name, and the style plain or tiling_def");
    if (desc->field_count && !desc->fields)
        return tk_struct_fault(judge, TK_INVALID, TK_FINDING(BAD_FIELD), desc->position,
                               "%s counts %zu fields, but gives none", desc->name, desc->field_count);
    TK_TRY(check_alignment(judge, desc->pack, "packing", desc->name, desc->position));
    TK_TRY(check_alignment(judge, desc->align, "stated alignment", desc->name, desc->position));

    /* An empty base counts as one field, so that bases are limited too. */
    size_t field_count = desc->field_count;
    for (size_t i = 0; i < desc->base_count && field_count <= TK_STRUCT_MAX_FIELDS; i++) {
        TK_TRY(check_base(judge, i));
        field_count += TK_MAX(desc->bases[i]->field_count, 1);
    }
    if (field_count > TK_STRUCT_MAX_FIELDS)
        return tk_struct_fault(judge, TK_LIMIT, TK_FINDING(STRUCT_LIMIT), desc->position,
                               "%s has more fields than the limit of %d", desc->name, TK_STRUCT_MAX_FIELDS);
    for (size_t i = 0; i < desc->field_count; i++)
        TK_TRY(check_field(judge, i));
    return TK_OK;
}
