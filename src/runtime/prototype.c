/* Checking a prototype as it is declared, so that planning can take it for granted. */
#include <string.h>

#include "base/error.h"
#include "runtime/attr.h"
#include "runtime/op.h"

enum { FOLLOW_ALL = TK_FOLLOW_DTYPE | TK_FOLLOW_FORMAT | TK_FOLLOW_SHAPE };

/* The index of the operand named `name`, or `count`. */
static size_t find_operand(const tk_operand *operands, size_t count, const char *name) {
    size_t index = 0;
    while (index < count && !(name && strcmp(operands[index].name, name) == 0))
        index++;
    return index;
}

/* ---- Dtypes and formats ---- */

static tk_status check_formats(const tk_operand *operand, const tk_format *formats, size_t count,
                               tk_error *error) {
    TK_TRY(tk_check_items(formats, count, TK_OP_MAX_SIGNATURES, "formats", error));
    for (size_t i = 0; i < count; i++)
        if (!tk_format_name(formats[i]))
            return TK_FAIL(error, TK_INVALID, "'%s' lists %d, which is not a format", operand->name,
                           (int)formats[i]);
    return TK_OK;
}

static tk_status check_lists(const tk_operand *operand, tk_error *error) {
    if (operand->dtype_count && operand->dtype_set)
        return TK_FAIL(error, TK_INVALID, "'%s' has both a column of dtypes and a set of them: keep one",
                       operand->name);
    if (operand->format_count && operand->format_list_count)
        return TK_FAIL(error, TK_INVALID, "'%s' has both a column of formats and a list of them: keep one",
                       operand->name);
    TK_TRY(tk_check_items(operand->dtypes, operand->dtype_count, TK_OP_MAX_SIGNATURES, "dtypes", error));
    for (size_t i = 0; i < operand->dtype_count; i++)
        if (!tk_dtype_name(operand->dtypes[i]))
            return TK_FAIL(error, TK_INVALID, "'%s' lists %d, which is not a dtype", operand->name,
                           (int)operand->dtypes[i]);
    TK_TRY(check_formats(operand, operand->formats, operand->format_count, error));
    return check_formats(operand, operand->format_list, operand->format_list_count, error);
}

/* Gives `operand` copies of the four lists of `source`. */
static tk_status keep_lists(tk_operand *operand, const tk_operand *source, tk_arena *arena, tk_error *error) {
    TK_TRY(check_lists(source, error));
    operand->dtypes = tk_arena_copy(arena, source->dtypes, source->dtype_count, sizeof(tk_dtype));
    operand->dtype_count = source->dtype_count;
    operand->formats = tk_arena_copy(arena, source->formats, source->format_count, sizeof(tk_format));
    operand->format_count = source->format_count;
    operand->dtype_set = source->dtype_set;
    operand->format_list =
        tk_arena_copy(arena, source->format_list, source->format_list_count, sizeof(tk_format));
    operand->format_list_count = source->format_list_count;
    return operand->dtypes && operand->formats && operand->format_list ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

static tk_status count_columns(tk_signatures *signatures, size_t operand_count, tk_error *error) {
    const char *first = NULL;
    signatures->count = 1;
    for (size_t i = 0; i < 2 * operand_count; i++) {
        const tk_operand *operand = &signatures->operands[i / 2];
        size_t length = i % 2 ? operand->format_count : operand->dtype_count;
        if (length && !first) {
            first = operand->name;
            signatures->count = length;
        } else if (length && length != signatures->count) {
            return TK_FAIL(error, TK_INVALID,
                           "'%s' lists %zu %s where '%s' starts %zu signatures. Entry k of every list forms "
                           "signature k, so all need one length; %s crosses with them instead",
                           operand->name, length, i % 2 ? "formats" : "dtypes", first, signatures->count,
                           i % 2 ? "format_list" : "dtype_set");
        }
    }
    return TK_OK;
}

/* ---- Operands ---- */

static tk_status check_role(const tk_operand *operand, bool is_input, tk_error *error) {
    if ((unsigned)operand->presence > TK_DYNAMIC)
        return TK_FAIL(error, TK_INVALID, "'%s' is neither required, optional nor dynamic", operand->name);
    if (is_input && operand->initial.kind != TK_KIND_OPAQUE)
        return TK_FAIL(error, TK_INVALID, "input '%s' has an initial value, which is for outputs",
                       operand->name);
    if (!is_input && (operand->promoted || operand->value_dependent))
        return TK_FAIL(error, TK_INVALID, "output '%s' is promoted or value-dependent, which is for inputs",
                       operand->name);
    return TK_OK;
}

static tk_status share_input(tk_operand *output, const tk_operand *input, tk_error *error) {
    if ((output->presence == TK_DYNAMIC) != (input->presence == TK_DYNAMIC))
        return TK_FAIL(error, TK_INVALID,
                       "input and output '%s' are the same tensors, so both or neither must be dynamic",
                       input->name);
    if (output->like && strcmp(output->like, input->name) != 0)
        return TK_FAIL(error, TK_INVALID, "output '%s' is the input of that name, so it cannot be like '%s'",
                       input->name, output->like);
    output->like = input->name;
    return TK_OK;
}

/* `earlier` inputs come before `operand`. */
static tk_status resolve_following(tk_operand *operand, const tk_operand *inputs, size_t earlier,
                                   size_t *followed, tk_error *error) {
    if (!operand->like && operand->follow)
        return TK_FAIL(error, TK_INVALID, "'%s' follows nothing: name an input with `like`", operand->name);
    if (!operand->like)
        return TK_OK;
    *followed = find_operand(inputs, earlier, operand->like);
    if (*followed == earlier)
        return TK_FAIL(error, TK_NOT_FOUND, "'%s' is like '%s', which is not an input before it",
                       operand->name, operand->like);
    if (inputs[*followed].presence == TK_OPTIONAL && strcmp(operand->name, operand->like) != 0)
        return TK_FAIL(error, TK_INVALID, "'%s' is like '%s', which may be absent: follow a required input",
                       operand->name, operand->like);
    if (operand->follow & ~(unsigned)FOLLOW_ALL)
        return TK_FAIL(error, TK_INVALID, "'%s' can follow only a dtype, a format and a shape",
                       operand->name);
    operand->like = inputs[*followed].name;
    if (!operand->follow)
        operand->follow = FOLLOW_ALL;
    return TK_OK;
}

static tk_status build_operands(const tk_op_desc *desc, tk_arena *arena, tk_prototype *prototype,
                                tk_error *error) {
    size_t count = desc->input_count + desc->output_count;
    tk_operand *operands = tk_arena_alloc(arena, count, sizeof *operands);
    size_t *followed = tk_arena_alloc(arena, count, sizeof *followed);
    bool *in_place = tk_arena_alloc(arena, desc->output_count, sizeof *in_place);
    if (!operands || !followed || !in_place)
        return TK_FAIL_NO_MEMORY(error);

    for (size_t i = 0; i < count; i++) {
        bool is_input = i < desc->input_count;
        const tk_operand *given = is_input ? &desc->inputs[i] : &desc->outputs[i - desc->input_count];
        tk_operand *operand = &operands[i];
        *operand = *given;
        if (!given->name || !given->name[0])
            return TK_FAIL(error, TK_INVALID, "an %s has no name", is_input ? "input" : "output");
        size_t first = is_input ? 0 : desc->input_count;
        if (find_operand(operands + first, i - first, given->name) < i - first)
            return TK_FAIL(error, TK_EXISTS, "two %s are named '%s'", is_input ? "inputs" : "outputs",
                           given->name);
        size_t namesake = find_operand(operands, first, given->name);
        if (namesake < first) {
            TK_TRY(share_input(operand, &operands[namesake], error));
            in_place[i - first] = true;
            prototype->in_place = in_place;
        }
        TK_TRY(check_role(operand, is_input, error));
        TK_TRY(keep_lists(operand, given, arena, error));
        TK_TRY(resolve_following(operand, operands, TK_MIN(i, desc->input_count), &followed[i], error));
        if (!tk_keep_string(arena, &operand->name) || !tk_keep_string(arena, &operand->summary))
            return TK_FAIL_NO_MEMORY(error);
    }
    prototype->usual.operands = operands;
    prototype->followed = followed;
    return count_columns(&prototype->usual, count, error);
}

static tk_status mark_optional_values(const tk_op_desc *desc, tk_arena *arena, tk_prototype *prototype,
                                      tk_error *error) {
    TK_TRY(tk_check_items(desc->optional_values, desc->optional_value_count, TK_OP_MAX_OPERANDS,
                          "optional values", error));
    bool *optional = tk_arena_alloc(arena, desc->input_count, sizeof *optional);
    if (!optional)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < desc->optional_value_count; i++) {
        size_t input = desc->optional_values[i];
        if (input >= desc->input_count || !desc->inputs[input].value_dependent)
            return TK_FAIL(error, TK_INVALID, "optional_values has %zu, which is no value-dependent input",
                           input);
        optional[input] = true;
    }
    prototype->optional_values = optional;
    return TK_OK;
}

/* ---- Platforms ---- */

static tk_status build_platform(const tk_platform_signatures *given, const tk_prototype *prototype,
                                tk_arena *arena, tk_signatures *signatures, tk_error *error) {
    if (!given->platform || !given->platform[0])
        return TK_FAIL(error, TK_INVALID, "signatures for a platform do not name it");
    TK_TRY(tk_check_items(given->operands, given->operand_count, TK_OP_MAX_OPERANDS, "operands", error));
    size_t count = prototype->input_count + prototype->output_count;
    tk_operand *operands = tk_arena_copy(arena, prototype->usual.operands, count, sizeof *operands);
    *signatures = (tk_signatures){.platform = tk_arena_string(arena, given->platform), .operands = operands};
    if (!operands || !signatures->platform)
        return TK_FAIL_NO_MEMORY(error);

    for (size_t i = 0; i < given->operand_count; i++) {
        const tk_operand *source = &given->operands[i];
        size_t index = find_operand(operands, count, source->name);
        if (index == count)
            return TK_FAIL(error, TK_NOT_FOUND,
                           "the signatures for %s name '%s', which is no input or output", given->platform,
                           source->name ? source->name : "");
        size_t output = prototype->input_count + find_operand(operands + prototype->input_count,
                                                              prototype->output_count, source->name);
        bool is_repeated = find_operand(given->operands, i, source->name) < i;
        if (output < count)
            TK_TRY(keep_lists(&operands[output], source, arena, error));
        if (output == count || (index < output && !is_repeated))
            TK_TRY(keep_lists(&operands[index], source, arena, error));
    }
    tk_status status = count_columns(signatures, count, error);
    if (status != TK_OK && error)
        tk_error_set(error, status, "on %s, %s", given->platform, error->message);
    return status;
}

const tk_signatures *tk_prototype_signatures(const tk_prototype *prototype, const char *platform) {
    for (size_t i = 0; platform && i < prototype->platform_count; i++)
        if (tk_platform_name_matches(prototype->platforms[i].platform, platform))
            return &prototype->platforms[i];
    return &prototype->usual;
}

/* ---- The whole ---- */

static tk_status build_attrs(const tk_op_desc *desc, tk_arena *arena, tk_prototype *prototype,
                             tk_error *error) {
    tk_attr_desc *attrs = tk_arena_copy(arena, desc->attrs, desc->attr_count, sizeof *attrs);
    if (!attrs)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < desc->attr_count; i++) {
        const char *name = attrs[i].attr.name;
        if (!name || !name[0])
            return TK_FAIL(error, TK_INVALID, "an attribute has no name");
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(attrs[earlier].attr.name, name) == 0)
                return TK_FAIL(error, TK_EXISTS, "two attributes are named '%s'", name);
        TK_TRY(tk_attr_desc_keep(&attrs[i], arena, error));
    }
    prototype->attrs = attrs;
    prototype->attr_count = desc->attr_count;
    return TK_OK;
}

tk_status tk_prototype_build(const tk_op_desc *desc, tk_arena *arena, tk_prototype *prototype,
                             tk_error *error) {
    TK_TRY(tk_check_items(desc->inputs, desc->input_count, TK_OP_MAX_OPERANDS, "inputs", error));
    TK_TRY(tk_check_items(desc->outputs, desc->output_count, TK_OP_MAX_OPERANDS, "outputs", error));
    TK_TRY(tk_check_items(desc, desc->input_count + desc->output_count, TK_OP_MAX_OPERANDS,
                          "inputs and outputs", error));
    TK_TRY(tk_check_items(desc->attrs, desc->attr_count, TK_OP_MAX_ATTRS, "attributes", error));
    TK_TRY(tk_check_items(desc->platforms, desc->platform_count, TK_OP_MAX_PLATFORMS, "platforms", error));
    if (desc->output_count == 0 && !(desc->allows & TK_ALLOW_NO_OUTPUTS))
        return TK_FAIL(error, TK_INVALID, "an operator needs at least one output");

    prototype->input_count = desc->input_count;
    prototype->output_count = desc->output_count;
    TK_TRY(build_operands(desc, arena, prototype, error));
    TK_TRY(mark_optional_values(desc, arena, prototype, error));
    TK_TRY(build_attrs(desc, arena, prototype, error));

    tk_signatures *platforms = tk_arena_alloc(arena, desc->platform_count, sizeof *platforms);
    if (!platforms)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < desc->platform_count; i++)
        TK_TRY(build_platform(&desc->platforms[i], prototype, arena, &platforms[i], error));
    prototype->platforms = platforms;
    prototype->platform_count = desc->platform_count;
    return TK_OK;
}
