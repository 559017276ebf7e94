#include "runtime/rig.h"

#include <stdlib.h>

typedef enum kind { OP, PLAN, RUNTIME, TENSOR_HANDLE, STRUCT, TEMPLATE, RULES, MEMORY } kind;

static struct {
    kind kind;
    void *object;
} kept[8192];
static size_t kept_count;

static void free_kept(void) {
    while (kept_count) {
        void *object = kept[--kept_count].object;
        switch (kept[kept_count].kind) {
        case OP: tk_op_free(object); break;
        case PLAN: tk_plan_free(object); break;
        case RUNTIME: tk_runtime_free(object); break;
        case TENSOR_HANDLE: tk_tensor_free(object); break;
        case STRUCT: tk_struct_free(object); break;
        case TEMPLATE: tk_template_free(object); break;
        case RULES: tk_rules_free(object); break;
        case MEMORY: free(object); break;
        }
    }
}

static void *keep(kind of, void *object) {
    if (kept_count == 0)
        atexit(free_kept);
    ck_assert(object && kept_count < TK_COUNT_OF(kept));
    kept[kept_count].kind = of;
    return kept[kept_count++].object = object;
}

const tk_op *rig_op(tk_op_desc desc) {
    tk_error error;
    tk_op *op;
    if (!desc.name && !desc.prototype)
        desc.name = "Op";
    ASSERT_OK(tk_op_new(&desc, NULL, &op, &error));
    return keep(OP, op);
}

const tk_plan *rig_plan(const tk_op *op, tk_call call) {
    tk_error error;
    tk_plan *plan;
    ASSERT_OK(tk_plan_new(op, &call, NULL, &plan, &error));
    return keep(PLAN, plan);
}

tk_runtime *rig_runtime(size_t threads) {
    tk_error error;
    tk_runtime *runtime;
    ASSERT_OK(tk_runtime_new(&(tk_runtime_options){.threads = threads}, &runtime, &error));
    return keep(RUNTIME, runtime);
}

tk_tensor *rig_tensor(const tk_tensor_info *info) {
    tk_error error;
    tk_tensor *tensor;
    ASSERT_OK(tk_tensor_new(info, NULL, &tensor, &error));
    return keep(TENSOR_HANDLE, tensor);
}

const tk_tensor_info *rig_info(tk_dtype dtype, tk_format format, const int64_t *dims, size_t rank) {
    tk_tensor_info *info = keep(MEMORY, malloc(sizeof *info));
    *info = tk_tensor_info_nd(dtype, rank, dims);
    info->format = info->origin_format = format;
    return info;
}

const tk_struct *rig_struct(const char *name, size_t words) {
    tk_error error;
    tk_struct *layout;
    tk_struct_desc desc = {
        .name = name,
        .fields = TK_ITEMS(tk_field, {.name = "words", .type = TK_FIELD_UINT32, .count = words})};
    ASSERT_OK(tk_struct_new(&desc, NULL, &layout, &error));
    return keep(STRUCT, layout);
}

const tk_template *rig_template(tk_template_desc desc) {
    tk_error error;
    tk_template *key_template;
    ASSERT_OK(tk_template_new(&desc, NULL, &key_template, &error));
    return keep(TEMPLATE, key_template);
}

const tk_rules *rig_rules(tk_rules_desc desc) {
    tk_error error;
    tk_rules *rules;
    ASSERT_OK(tk_rules_new(&desc, NULL, &rules, &error));
    return keep(RULES, rules);
}

static tk_status set_blocks(tk_tiling *tiling, tk_error *error) {
    (void)error;
    tiling->blocks = *(const size_t *)tiling->context;
    tiling->workspace = 64 * tiling->blocks;
    return TK_OK;
}

const tk_plan *rig_blocks(tk_kernel kernel, size_t blocks, const tk_tensor *x, bool deterministic) {
    size_t *count = keep(MEMORY, malloc(sizeof *count));
    *count = blocks;
    const tk_op *op = rig_op((tk_op_desc){X_TO_Y, .tiling = set_blocks, .kernel = kernel, .context = count});
    return rig_plan(op, (tk_call){.inputs = INPUTS({.tensor = x}), .deterministic = deterministic});
}

const char *rig_output_text(const tk_plan *plan, size_t output) {
    char *text = keep(MEMORY, malloc(TK_TENSOR_INFO_TEXT_SIZE));
    return tk_tensor_info_text(tk_tiling_output(tk_plan_tiling(plan), output), text);
}
