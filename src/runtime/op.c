/* Making an operator from its description, and looking inside one. */
#include "runtime/op.h"

#include <tilekey/catalogue.h>

#include "base/error.h"
#include "base/options.h"

tk_status tk_check_items(const void *items, size_t count, size_t limit, const char *what, tk_error *error) {
    if (count > limit)
        return TK_FAIL(error, TK_LIMIT, "%zu %s are past the limit of %zu", count, what, limit);
    if (count && !items)
        return TK_FAIL(error, TK_INVALID, "%zu %s are counted, but their array is NULL", count, what);
    return TK_OK;
}

bool tk_keep_string(tk_arena *arena, const char **text) {
    return !*text || (*text = tk_arena_string(arena, *text)) != NULL;
}

tk_status tk_op_blame(const tk_op *op, tk_status status, tk_error *error) {
    if (status != TK_OK && error)
        tk_error_set(error, status, "%s: %s", op->name, error->message);
    return status;
}

tk_status tk_op_check_switch(const tk_op *op, bool deterministic, tk_error *error) {
    if (deterministic && op->determinism == TK_DETERMINISM_UNSUPPORTED)
        return TK_FAIL(error, TK_UNSUPPORTED,
                       "it does not support deterministic computing: turn the deterministic switch off");
    return TK_OK;
}

/* ---- Making ---- */

static tk_status borrow_prototype(tk_op *op, const tk_op_desc *desc, tk_error *error) {
    if (desc->input_count || desc->output_count || desc->attr_count || desc->platform_count ||
        desc->optional_value_count)
        return TK_FAIL(error, TK_INVALID,
                       "it takes its inputs, outputs, attributes and platforms from the prototype %s, and "
                       "cannot declare its own",
                       desc->prototype->name);
    op->base = tk_op_retain(desc->prototype);
    op->prototype = op->base->prototype;
    if (!op->summary)
        op->summary = op->base->summary;
    if (op->determinism == TK_DETERMINISM_UNAFFECTED)
        op->determinism = op->base->determinism;
    if (!op->infer) {
        op->infer = op->base->infer;
        op->infer_context = op->base->infer_context;
    }
    return TK_OK;
}

static tk_status check_outputs_have_shapes(const tk_op *op, tk_error *error) {
    for (size_t i = 0; !op->infer && i < op->prototype.output_count; i++) {
        const tk_operand *output = tk_op_output(op, i);
        if (!(output->follow & TK_FOLLOW_SHAPE))
            return TK_FAIL(error, TK_INVALID,
                           "nothing gives output '%s' a shape: make it `like` an input, or add `infer`",
                           output->name);
    }
    return TK_OK;
}

static tk_status read_catalogue(tk_op *op, tk_error *error) {
    const tk_limit *limit;
    for (size_t i = 0; (limit = tk_catalogue_limit(op->name, i)); i++) {
        op->catalogued = true;
        if (limit->kind == TK_LIMIT_DETERMINISTIC && op->determinism == TK_DETERMINISM_UNAFFECTED)
            op->determinism = TK_DETERMINISM_SUPPORTED;
        if (limit->kind != TK_LIMIT_NOT_DETERMINISTIC)
            continue;
        if (op->determinism == TK_DETERMINISM_SUPPORTED)
            return TK_FAIL(error, TK_CONFLICT,
                           "the specification lists this name as not supporting deterministic computing: "
                           "drop the claim, or rename the operator");
        op->determinism = TK_DETERMINISM_UNSUPPORTED;
    }
    return TK_OK;
}

static tk_status build(tk_op *op, const tk_op_desc *desc, const tk_options *options, tk_error *error) {
    if (!tk_keep_string(&op->arena, &op->name) || !tk_keep_string(&op->arena, &op->summary))
        return TK_FAIL_NO_MEMORY(error);
    if ((unsigned)op->determinism > TK_DETERMINISM_UNSUPPORTED)
        return TK_FAIL(error, TK_INVALID, "%d is not a tk_determinism", (int)op->determinism);
    if ((unsigned)op->auto_sync > TK_AUTO_SYNC_OFF)
        return TK_FAIL(error, TK_INVALID, "%d is not a tk_auto_sync", (int)op->auto_sync);
    if (op->allows >= 2 * TK_ALLOW_NO_OUTPUTS)
        return TK_FAIL(error, TK_INVALID, "%u is not a set of tk_allowance bits", op->allows);
    TK_TRY(desc->prototype ? borrow_prototype(op, desc, error)
                           : tk_prototype_build(desc, &op->arena, &op->prototype, error));
    if (!(op->allows & TK_ALLOW_DESCRIBED_OUTPUTS))
        TK_TRY(check_outputs_have_shapes(op, error));
    TK_TRY(read_catalogue(op, error));
    return tk_dispatch_build(op, desc, options, error);
}

tk_status tk_op_new(const tk_op_desc *given, const tk_options *given_options, tk_op **out, tk_error *error) {
    *out = NULL;
    tk_op_desc desc;
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&desc, given, release, error));
    TK_TRY(TK_READ_OPTIONS(&options, given_options, diagnostic_context, error));
    const char *name = !desc.name && desc.prototype ? desc.prototype->name : desc.name;
    if (!name || !name[0])
        return TK_FAIL(error, TK_INVALID, "an operator needs a name");

    tk_arena arena = tk_arena_new(options.allocator);
    tk_op *op = tk_arena_alloc(&arena, 1, sizeof *op);
    if (!op)
        return TK_FAIL_NO_MEMORY(error);
    *op = (tk_op){.arena = arena,
                  .name = name,
                  .summary = desc.summary,
                  .determinism = desc.determinism,
                  .auto_sync = desc.auto_sync,
                  .allows = desc.allows,
                  .infer = desc.infer,
                  .tiling = desc.tiling,
                  .infer_context = desc.context,
                  .context = desc.context};
    tk_status status = build(op, &desc, &options, error);
    if (status != TK_OK) {
        op->name = name;
        tk_op_blame(op, status, error);
        tk_op_free(op);
        return status;
    }
    op->release = desc.release;
    *out = op;
    return TK_OK;
}

tk_op *tk_op_retain(const tk_op *op) {
    if (op)
        tk_refcount_retain(&op->references);
    return (tk_op *)op;
}

void tk_op_free(tk_op *op) {
    while (op && tk_refcount_release(&op->references)) {
        tk_op *base = op->base;
        if (op->release)
            op->release(op->context);
        tk_template_free(op->key_template);
        tk_rules_free(op->rules);
        for (size_t i = 0; i < op->struct_count; i++)
            tk_struct_free(op->structs[i]);
        tk_arena_free(&op->arena);
        op = base;
    }
}

size_t tk_op_reference_count(const tk_op *op) {
    return op->references.extra + 1;
}

/* ---- Contents ---- */

const char *tk_op_name(const tk_op *op) {
    return op->name;
}

const char *tk_op_summary(const tk_op *op) {
    return op->summary;
}

tk_determinism tk_op_determinism(const tk_op *op) {
    return op->determinism;
}

size_t tk_op_input_count(const tk_op *op) {
    return op->prototype.input_count;
}

size_t tk_op_output_count(const tk_op *op) {
    return op->prototype.output_count;
}

const tk_operand *tk_op_input(const tk_op *op, size_t index) {
    return index < op->prototype.input_count ? &op->prototype.usual.operands[index] : NULL;
}

const tk_operand *tk_op_output(const tk_op *op, size_t index) {
    const tk_prototype *prototype = &op->prototype;
    return index < prototype->output_count ? &prototype->usual.operands[prototype->input_count + index]
                                           : NULL;
}

const tk_attr_desc *tk_op_attr(const tk_op *op, size_t index) {
    return index < op->prototype.attr_count ? &op->prototype.attrs[index] : NULL;
}

bool tk_op_output_is_input(const tk_op *op, size_t output, size_t *input) {
    const tk_prototype *prototype = &op->prototype;
    bool in_place = prototype->in_place && output < prototype->output_count && prototype->in_place[output];
    if (in_place && input)
        *input = prototype->followed[prototype->input_count + output];
    return in_place;
}

bool tk_op_values_are_optional(const tk_op *op, size_t input) {
    return input < op->prototype.input_count && op->prototype.optional_values[input];
}

const char *tk_op_platform(const tk_op *op, size_t index) {
    return index < op->prototype.platform_count ? op->prototype.platforms[index].platform : NULL;
}

const tk_operand *tk_op_operand(const tk_op *op, const char *platform, size_t index) {
    if (index >= op->prototype.input_count + op->prototype.output_count)
        return NULL;
    return &tk_prototype_signatures(&op->prototype, platform)->operands[index];
}

const tk_template *tk_op_template(const tk_op *op) {
    return op->key_template;
}

const tk_rules *tk_op_rules(const tk_op *op) {
    return op->rules;
}

const tk_struct *tk_op_struct(const tk_op *op, size_t index) {
    return index < op->struct_count ? op->structs[index] : NULL;
}

const tk_kernel *tk_op_kernel(const tk_op *op, size_t index) {
    return index < op->kernel_count ? &op->kernels[index] : NULL;
}

const uint64_t *tk_op_keys(const tk_op *op, size_t *count) {
    *count = op->key_count;
    return op->keys;
}
