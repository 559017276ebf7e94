/* Building kernels that no launch has asked for: each signature, with each key that the kernel then has. */
#include "base/error.h"
#include "import/module.h"
#include "import/variant.h"

typedef struct survey {
    tk_builder *builder;
    tk_variant variant;
    tk_operand_type *types;
    uint64_t left; /* of the variants that are wanted */
} survey;

static tk_status build_key(survey *s, uint64_t key) {
    tk_tiling tiling = {.op = s->variant.op, .platform = s->variant.platform, .key = key};
    tk_reporter reporter = TK_REPORTER(s->builder->options);
    const tk_kernel *kernel;
    s->left--;
    return tiling.op->find_kernel(&tiling, s->types, false, &reporter, &kernel, s->builder->error);
}

/* Whether the key's parameters that are bound to tensors have the signature's values. */
static bool suits_signature(const survey *s, const tk_template *tpl, uint64_t key) {
    const tk_op *op = s->variant.op;
    const tk_param *param;
    for (size_t i = 0; (param = tk_template_param(tpl, i)); i++) {
        size_t operand = param->tensor_index + (param->binding == TK_FROM_OUTPUT ? tk_op_input_count(op) : 0);
        uint64_t value;
        if (param->binding != TK_UNBOUND && operand < tk_op_operand_count(op) &&
            tk_template_value(tpl, i, key, &value) &&
            value != (param->kind == TK_PARAM_FORMAT ? s->types[operand].format : s->types[operand].dtype))
            return false;
    }
    return true;
}

static tk_status build_keys(survey *s, const tk_outline *outline) {
    tk_status status = TK_OK;
    if (!outline || !outline->key_template) {
        if (!outline || outline->key_count == 0)
            return build_key(s, 0);
        for (size_t i = 0; i < outline->key_count && s->left && status == TK_OK; i++)
            status = build_key(s, outline->keys[i]);
        return status;
    }
    tk_keys *keys;
    TK_TRY(tk_keys_new(outline->key_template, &(tk_options){.allocator = s->builder->options->allocator},
                       &keys, s->builder->error));
    for (uint64_t key; s->left && status == TK_OK && tk_keys_next(keys, &key);)
        if (suits_signature(s, outline->key_template, key))
            status = build_key(s, key);
    tk_keys_free(keys);
    return status;
}

/* Settles the operands from `operand` on. A set of dtypes crosses with every signature. */
static tk_status build_signature(survey *s, const tk_signatures *signatures, size_t signature,
                                 size_t operand) {
    if (operand == tk_op_operand_count(s->variant.op)) {
        tk_outline *outline = s->variant.file ? tk_variant_outline(s->builder, &s->variant) : NULL;
        tk_status status = build_keys(s, outline);
        tk_outline_free(outline);
        return status;
    }
    const tk_operand *declared = &signatures->operands[operand];
    s->types[operand] =
        tk_signature_type(&s->variant.op->prototype, signatures, signature, operand, s->types);
    if (declared->dtype_count || !declared->dtype_set)
        return build_signature(s, signatures, signature, operand + 1);
    for (tk_dtype_set rest = declared->dtype_set; rest && s->left; rest &= rest - 1) {
        s->types[operand].dtype = (tk_dtype)__builtin_ctzll(rest);
        TK_TRY(build_signature(s, signatures, signature, operand + 1));
    }
    return TK_OK;
}

tk_status tk_module_build_kernels(const tk_op *op, tk_builder *builder, const tk_platform *platform,
                                  uint64_t most) {
    const tk_kernel *any = tk_op_kernel(op, 0);
    tk_operand_type types[TK_OP_MAX_OPERANDS];
    survey s = {builder, {op, any ? any->name : NULL, platform, types, 0, false}, types, most};
    const tk_signatures *signatures = tk_prototype_signatures(&op->prototype, platform->name);
    tk_status status = TK_OK;
    for (size_t i = 0; status == TK_OK && i < signatures->count && s.left; i++)
        status = build_signature(&s, signatures, i, 0);
    if (status == TK_OK && s.left == most)
        status = TK_FAIL(builder->error, TK_NO_KERNEL, "no key of its template suits any of its signatures");
    return tk_op_blame(op, status, builder->error);
}
