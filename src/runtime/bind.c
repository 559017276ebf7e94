/* Putting a call's tensors and attributes where the prototype has them. */
#include <string.h>

#include <tilekey/tensor_list.h>

#include "base/error.h"
#include "base/text.h"
#include "runtime/attr.h"
#include "runtime/plan.h"

/* ---- Inputs ---- */

static bool is_given(const tk_input *input) {
    return input->tensor || input->info;
}

/* Such as "x, bias?, rest...". */
static const char *inputs_text(const tk_op *op, char *buffer, size_t size) {
    static const char *const marks[] = {[TK_REQUIRED] = "", [TK_OPTIONAL] = "?", [TK_DYNAMIC] = "..."};
    tk_text text = tk_text_in(buffer, size);
    const tk_operand *input;
    for (size_t i = 0; (input = tk_op_input(op, i)); i++)
        tk_text_add(&text, "%s%s%s", i ? ", " : "", input->name, marks[input->presence]);
    return text.length ? buffer : "none";
}

/* The next two give each of the call's entries the IR index of its input. */
static tk_status place_by_name(const tk_op *op, const tk_call *call, size_t *places, tk_error *error) {
    for (size_t i = 0; i < call->input_count; i++) {
        const char *name = call->inputs[i].name;
        if (!name)
            return TK_FAIL(error, TK_INVALID, "some inputs are named and others are not: name all or none");
        const tk_operand *input;
        places[i] = 0;
        while ((input = tk_op_input(op, places[i])) && strcmp(input->name, name) != 0)
            places[i]++;
        char names[1024];
        if (!input)
            return TK_FAIL(error, TK_MISMATCH, "no input is named '%s'; its inputs are %s", name,
                           inputs_text(op, names, sizeof names));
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
                       inputs_text(op, names, sizeof names));
    return TK_OK;
}

static tk_status check_member_count(const tk_op *op, const tk_operand *input, size_t count, tk_error *error) {
    char names[1024];
    if (count == 0 && input->presence != TK_OPTIONAL)
        return TK_FAIL(error, TK_MISMATCH, "input '%s' is missing; its inputs are %s", input->name,
                       inputs_text(op, names, sizeof names));
    if (count > 1 && input->presence != TK_DYNAMIC)
        return TK_FAIL(error, TK_MISMATCH, "input '%s' takes one tensor, not %zu", input->name, count);
    if (count > TK_LIST_MAX_TENSORS)
        return TK_FAIL(error, TK_LIMIT, "input '%s' has %zu tensors, past the limit of %d", input->name,
                       count, TK_LIST_MAX_TENSORS);
    return TK_OK;
}

static tk_status lay_out_instances(tk_plan *plan, const tk_call *call, const size_t *places,
                                   tk_error *error) {
    const tk_prototype *prototype = &plan->op->prototype;
    size_t operand_count = prototype->input_count + prototype->output_count;
    size_t *starts = plan->starts = tk_arena_alloc(&plan->arena, operand_count + 1, sizeof *starts);
    if (!starts)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < call->input_count; i++)
        starts[places[i] + 1] += is_given(&call->inputs[i]);
    for (size_t i = 0; i < operand_count; i++) {
        if (i < prototype->input_count)
            TK_TRY(check_member_count(plan->op, &prototype->usual.operands[i], starts[i + 1], error));
        starts[i + 1] = starts[i] + (i < prototype->input_count ? starts[i + 1] : 1);
    }
    plan->instance_count = starts[operand_count];
    plan->instances = tk_arena_alloc(&plan->arena, plan->instance_count, sizeof *plan->instances);
    return plan->instances ? TK_OK : TK_FAIL_NO_MEMORY(error);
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
    if (!input->value_dependent)
        return TK_OK;
    if (!given->tensor)
        return TK_FAIL(error, TK_MISMATCH,
                       "planning reads the values of input '%s', so give its data and not only its shape",
                       input->name);
    instance->data = tk_arena_copy(&plan->arena, tk_tensor_data(given->tensor), instance->bytes, 1);
    return instance->data ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

tk_status tk_bind_inputs(tk_plan *plan, const tk_call *call, tk_error *error) {
    const tk_op *op = plan->op;
    size_t *places = tk_arena_alloc(&plan->arena, call->input_count, sizeof *places);
    size_t *filled = tk_arena_alloc(&plan->arena, op->prototype.input_count, sizeof *filled);
    if (!places || !filled)
        return TK_FAIL_NO_MEMORY(error);
    bool named = false;
    for (size_t i = 0; i < call->input_count; i++)
        named |= call->inputs[i].name != NULL;
    TK_TRY(named ? place_by_name(op, call, places, error) : place_in_order(op, call, places, error));
    TK_TRY(lay_out_instances(plan, call, places, error));

    for (size_t i = 0; i < call->input_count; i++) {
        if (!is_given(&call->inputs[i]))
            continue;
        size_t index = plan->starts[places[i]] + filled[places[i]]++;
        plan->instances[index].operand = places[i];
        plan->instances[index].entry = i;
        TK_TRY(fill_instance(plan, &plan->instances[index], &call->inputs[i], error));
    }
    for (size_t i = 0; i < op->prototype.input_count; i++)
        if (tk_op_input(op, i)->presence == TK_DYNAMIC)
            plan->list_bytes += tk_list_desc_capacity(filled[i], tk_plan_first(plan, i)->shape.rank);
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
