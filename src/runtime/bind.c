/* Putting a call's tensors and attributes where the prototype has them. */
#include <string.h>

#include <tilekey/tensor_list.h>

#include "base/error.h"
#include "base/text.h"
#include "runtime/attr.h"
#include "runtime/plan.h"

/* ---- Tensors ---- */

static bool is_given(const tk_input *input) {
    return input->tensor || input->info;
}

typedef const tk_operand *operand_at_fn(const tk_op *op, size_t index);

/* Such as "x, bias?, rest...". */
static const char *names_text(const tk_op *op, operand_at_fn *operand_at, char *buffer, size_t size) {
    static const char *const marks[] = {[TK_REQUIRED] = "", [TK_OPTIONAL] = "?", [TK_DYNAMIC] = "..."};
    tk_text text = tk_text_in(buffer, size);
    const tk_operand *operand;
    for (size_t i = 0; (operand = operand_at(op, i)); i++)
        tk_text_add(&text, "%s%s%s", i ? ", " : "", operand->name, marks[operand->presence]);
    return text.length ? buffer : "none";
}

/* The next two give each entry its operand. Outputs count on from the inputs. */
static tk_status place_by_name(const tk_op *op, bool are_inputs, const tk_input *entries, size_t count,
                               size_t *places, tk_error *error) {
    operand_at_fn *operand_at = are_inputs ? tk_op_input : tk_op_output;
    size_t first = are_inputs ? 0 : op->prototype.input_count;
    for (size_t i = 0; i < count; i++) {
        const char *name = entries[i].name, *role = are_inputs ? "input" : "output";
        if (!name)
            return TK_FAIL(error, TK_INVALID,
                           are_inputs ? "some inputs are named and others are not: name all or none"
                                      : "an output of the call has no name");
        const tk_operand *operand;
        size_t index = 0;
        while ((operand = operand_at(op, index)) && strcmp(operand->name, name) != 0)
            index++;
        char names[1024];
        if (!operand)
            return TK_FAIL(error, TK_MISMATCH, "no %s is named '%s'; its %ss are %s", role, name, role,
                           names_text(op, operand_at, names, sizeof names));
        places[i] = first + index;
    }
    return TK_OK;
}

static tk_status place_in_order(const tk_op *op, const tk_call *call, size_t *places, tk_error *error) {
    size_t input_count = op->prototype.input_count, needed_end = input_count, next = 0;
    while (needed_end > 0 && tk_op_input(op, needed_end - 1)->presence == TK_OPTIONAL)
        needed_end--;

    for (size_t input = 0; input < input_count && next < call->input_count; input++) {
        size_t taken = 1;
        if (tk_op_input(op, input)->presence == TK_DYNAMIC) {
            size_t left = call->input_count - next, needed_later = needed_end - input - 1;
            taken = left > needed_later ? left - needed_later : 1;
        }
        while (taken--)
            places[next++] = input;
    }
    char names[1024];
    if (next < call->input_count)
        return TK_FAIL(error, TK_MISMATCH, "%zu inputs are too many; its inputs are %s", call->input_count,
                       names_text(op, tk_op_input, names, sizeof names));
    return TK_OK;
}

static tk_status check_member_count(const tk_op *op, size_t index, size_t count, tk_error *error) {
    const tk_operand *operand = &op->prototype.usual.operands[index];
    char names[1024];
    if (count == 0 && operand->presence != TK_OPTIONAL && index < op->prototype.input_count)
        return TK_FAIL(error, TK_MISMATCH, "input '%s' is missing; its inputs are %s", operand->name,
                       names_text(op, tk_op_input, names, sizeof names));
    if (count > 1 && operand->presence != TK_DYNAMIC)
        return TK_FAIL(error, TK_MISMATCH, "%s '%s' takes one tensor, not %zu", tk_op_role(op, index),
                       operand->name, count);
    if (count > TK_LIST_MAX_TENSORS)
        return TK_FAIL(error, TK_LIMIT, "%s '%s' has %zu tensors, past the limit of %d",
                       tk_op_role(op, index), operand->name, count, TK_LIST_MAX_TENSORS);
    return TK_OK;
}

/* Turns the number of times that the call names an output into the number of its tensors. */
static tk_status count_output(const tk_plan *plan, const tk_call *call, size_t index, size_t *count,
                              tk_error *error) {
    const tk_prototype *prototype = &plan->op->prototype;
    const tk_operand *output = &prototype->usual.operands[index];
    size_t followed = output->like ? tk_plan_member_count(plan, prototype->followed[index]) : 1;
    if (tk_op_output_is_input(plan->op, index - prototype->input_count, NULL)) {
        if (*count && *count != followed)
            return TK_FAIL(error, TK_MISMATCH,
                           "output '%s' is the input of that name, so it has %zu tensors and not %zu",
                           output->name, followed, *count);
        *count = followed;
    } else if (*count == 0) {
        *count =
            output->presence == TK_DYNAMIC ? followed : output->presence == TK_REQUIRED || !call->outputs;
    }
    return TK_OK;
}

static tk_status lay_out_instances(tk_plan *plan, const tk_call *call, const size_t *places,
                                   tk_error *error) {
    const tk_prototype *prototype = &plan->op->prototype;
    size_t operand_count = prototype->input_count + prototype->output_count;
    size_t *starts = plan->starts = tk_arena_alloc(&plan->arena, operand_count + 1, sizeof *starts);
    if (!starts)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < call->input_count + call->output_count; i++)
        starts[places[i] + 1] += i >= call->input_count || is_given(&call->inputs[i]);
    for (size_t i = 0; i < operand_count; i++) {
        TK_TRY(check_member_count(plan->op, i, starts[i + 1], error));
        if (i >= prototype->input_count)
            TK_TRY(count_output(plan, call, i, &starts[i + 1], error));
        starts[i + 1] += starts[i];
    }
    plan->instance_count = starts[operand_count];
    plan->instances = tk_arena_alloc(&plan->arena, plan->instance_count, sizeof *plan->instances);
    if (!plan->instances)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t operand = 0; operand < operand_count; operand++)
        for (size_t i = starts[operand]; i < starts[operand + 1]; i++) {
            plan->instances[i].operand = operand;
            plan->instances[i].entry = TK_NO_ENTRY;
        }
    return TK_OK;
}

static tk_status fill_instance(tk_plan *plan, tk_instance *instance, const tk_input *given, tk_error *error) {
    const tk_operand *input = tk_op_input(plan->op, instance->operand);
    if (given->tensor) {
        instance->info = *tk_tensor_get_info(given->tensor);
        instance->bytes = tk_tensor_bytes(given->tensor);
    } else {
        instance->info = *given->info;
        tk_status status = tk_tensor_info_check(given->info, &instance->bytes, error);
        if (status != TK_OK)
            return TK_FAIL(error, status, "input '%s': %s", input->name, error->message);
    }
    if (!input->value_dependent || (!given->tensor && tk_op_values_are_optional(plan->op, instance->operand)))
        return TK_OK;
    if (!given->tensor)
        return TK_FAIL(error, TK_MISMATCH,
                       "planning reads the values of input '%s', so give its data and not only its shape",
                       input->name);
    instance->data = tk_arena_copy(&plan->arena, tk_tensor_data(given->tensor), instance->bytes, 1);
    return instance->data ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

tk_status tk_bind_tensors(tk_plan *plan, const tk_call *call, tk_error *error) {
    const tk_op *op = plan->op;
    size_t *places = tk_arena_alloc(&plan->arena, call->input_count + call->output_count, sizeof *places);
    size_t *filled =
        tk_arena_alloc(&plan->arena, op->prototype.input_count + op->prototype.output_count, sizeof *filled);
    if (!places || !filled)
        return TK_FAIL_NO_MEMORY(error);
    bool named = false;
    for (size_t i = 0; i < call->input_count; i++)
        named |= call->inputs[i].name != NULL;
    TK_TRY(named ? place_by_name(op, true, call->inputs, call->input_count, places, error)
                 : place_in_order(op, call, places, error));
    size_t *output_places = places + call->input_count;
    TK_TRY(place_by_name(op, false, call->outputs, call->output_count, output_places, error));
    TK_TRY(lay_out_instances(plan, call, places, error));

    for (size_t i = 0; i < call->input_count; i++) {
        if (!is_given(&call->inputs[i]))
            continue;
        tk_instance *instance = &plan->instances[plan->starts[places[i]] + filled[places[i]]++];
        instance->entry = i;
        TK_TRY(fill_instance(plan, instance, &call->inputs[i], error));
    }
    for (size_t i = 0; i < call->output_count; i++)
        plan->instances[plan->starts[output_places[i]] + filled[output_places[i]]++].entry = i;
    return TK_OK;
}

/* ---- Attributes ---- */

static tk_status find_attr(const tk_prototype *prototype, const char *name, size_t *index, tk_error *error) {
    if (!name)
        return TK_FAIL(error, TK_INVALID, "an attribute of the call has no name");
    for (*index = 0; *index < prototype->attr_count; ++*index)
        if (strcmp(prototype->attrs[*index].attr.name, name) == 0)
            return TK_OK;

    char buffer[1024];
    tk_text names = tk_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < prototype->attr_count; i++)
        tk_text_add(&names, "%s%s", i ? ", " : "its attributes are ", prototype->attrs[i].attr.name);
    return TK_FAIL(error, TK_MISMATCH, "no attribute is named '%s'; %s", name,
                   names.length ? buffer : "it has none");
}

tk_status tk_bind_attrs(tk_plan *plan, const tk_call *call, tk_error *error) {
    const tk_prototype *prototype = &plan->op->prototype;
    plan->attrs = tk_arena_alloc(&plan->arena, prototype->attr_count, sizeof *plan->attrs);
    if (!plan->attrs)
        return TK_FAIL_NO_MEMORY(error);
    for (const tk_attr *given = call->attrs; given && given < call->attrs + call->attr_count; given++) {
        size_t index;
        TK_TRY(find_attr(prototype, given->name, &index, error));
        if (plan->attrs[index].name)
            return TK_FAIL(error, TK_MISMATCH, "attribute '%s' is given twice", given->name);
        TK_TRY(tk_attr_accept(&prototype->attrs[index], given, &plan->arena, &plan->attrs[index], error));
    }
    for (size_t i = 0; i < prototype->attr_count; i++) {
        const tk_attr_desc *desc = &prototype->attrs[i];
        if (!plan->attrs[i].name && desc->required)
            return TK_FAIL(error, TK_MISMATCH, "attribute '%s' (%s) is required", desc->attr.name,
                           tk_attr_kind_name(desc->attr.kind));
        if (!plan->attrs[i].name)
            plan->attrs[i] = desc->attr;
    }
    return TK_OK;
}
