#include "ops/call.h"

#include <stdio.h>

static TK_ARRAY(tk_tensor *) tensors;
static TK_ARRAY(tk_plan *) plans;
static tk_registry *registry;
static const tk_allocator heap;

__attribute__((destructor)) static void free_everything(void) {
    for (size_t i = 0; i < tensors.count; i++)
        tk_tensor_free(tensors.items[i]);
    for (size_t i = 0; i < plans.count; i++)
        tk_plan_free(plans.items[i]);
    tk_free(&heap, tensors.items);
    tk_free(&heap, plans.items);
    tk_registry_free(registry);
}

static tk_tensor *keep(tk_tensor *tensor) {
    ck_assert(TK_PUSH(&heap, &tensors, tensor));
    return tensor;
}

static tk_tensor *new_tensor(const tk_tensor_info *info) {
    tk_error error;
    tk_tensor *tensor;
    ASSERT_OK(tk_tensor_new(info, NULL, &tensor, &error));
    return keep(tensor);
}

tk_tensor *make_tensor(const char *dtype, const char *shape, const double *values, size_t count) {
    tk_error error;
    tk_dtype parsed;
    tk_shape dims;
    ASSERT_OK(tk_dtype_parse(dtype, &parsed, &error));
    ASSERT_OK(tk_shape_parse(shape, &dims, &error));
    tk_tensor_info info = tk_tensor_info_nd(parsed, dims.rank, dims.dims);
    tk_tensor *tensor = new_tensor(&info);
    size_t size = tk_dtype_size(parsed), total = tk_tensor_count(tensor);
    char *data = tk_tensor_data(tensor);
    size_t done = 0;
    for (size_t next = 0; done < total && (done < count || size == 0);
         done++, next = next + 1 < count ? next + 1 : 0) {
        if (tk_scalar_store(parsed, data, done, tk_scalar_real(values[next]), &error) != TK_OK)
            ck_abort_msg("%s", error.message);
    }
    for (; done < total; done *= 2)
        memcpy(data + done * size, data, TK_MIN(done, total - done) * size);
    return tensor;
}

tk_tensor *random_tensor(const char *dtype, const char *shape) {
    static double values[10007];
    uint64_t seed = tensors.count;
    for (size_t i = 0; i < TK_COUNT_OF(values); i++)
        values[i] = (double)(test_random(&seed) >> 11) * 0x1p-52 - 1;
    return make_tensor(dtype, shape, values, TK_COUNT_OF(values));
}

tk_tensor *in_format(const tk_tensor *tensor, tk_format format) {
    tk_error error;
    tk_tensor_info info = *tk_tensor_get_info(tensor);
    info.format = info.origin_format = format;
    tk_tensor *view;
    ASSERT_OK(tk_tensor_view(tensor, &info, &view, &error));
    return keep(view);
}

double value_at(const tk_tensor *tensor, size_t index) {
    return tk_scalar_to_double(tk_scalar_load(tk_tensor_dtype(tensor), tk_tensor_data(tensor), index));
}

const tk_op *builtin(const char *name) {
    tk_error error;
    if (!registry) {
        ASSERT_OK(tk_registry_new(NULL, &registry, &error));
        ASSERT_OK(tk_registry_add_builtins(registry, NULL, &error));
    }
    tk_op *op;
    ASSERT_OK(tk_registry_get_op(registry, name, &op, &error));
    const tk_op *held_by_registry = op;
    tk_op_free(op);
    return held_by_registry;
}

tk_status try_plan(call *described, tk_error *error) {
    tk_input inputs[CALL_MAX_INPUTS];
    tk_attr attrs[8];
    tk_call planned = {.inputs = inputs, .attrs = attrs, .deterministic = described->deterministic};
    for (; planned.input_count < CALL_MAX_INPUTS && described->inputs[planned.input_count];
         planned.input_count++)
        inputs[planned.input_count] = (tk_input){.tensor = described->inputs[planned.input_count]};
    char words[256], *rest = words;
    snprintf(words, sizeof words, "%s", described->attrs ? described->attrs : "");
    while (rest && *rest) {
        const char *name = strsep(&rest, "=");
        attrs[planned.attr_count++] = (tk_attr)TK_TEXT_ATTR(name, strsep(&rest, " "));
    }
    if (described->platform)
        ck_assert_int_eq(tk_platform_find(described->platform, &planned.platform, NULL), TK_OK);
    tk_status status = tk_plan_new(builtin(described->op), &planned, NULL, &described->plan, error);
    ck_assert(status != TK_OK || TK_PUSH(&heap, &plans, described->plan));
    return status;
}

tk_status try_call(call *described, tk_error *error) {
    tk_status status = try_plan(described, error);
    if (status != TK_OK)
        return status;
    const tk_tiling *tiling = tk_plan_tiling(described->plan);
    tk_tensor *all[CALL_MAX_INPUTS + 2];
    size_t count = 0;
    for (; count < tk_tiling_instance_count(tiling); count++)
        all[count] = (tk_tensor *)described->inputs[count];
    for (size_t i = 0; tk_tiling_output(tiling, i); i++) {
        tk_tensor *output = all[count++] = described->outputs[i] = new_tensor(tk_tiling_output(tiling, i));
        memset(tk_tensor_data(output), 0xA5, tk_tensor_bytes(output));
    }
    tk_runtime *runtime;
    ck_assert_int_eq(
        tk_runtime_new(&(tk_runtime_options){.threads = TK_MAX(described->threads, 1)}, &runtime, NULL),
        TK_OK);
    status = tk_launch(runtime, described->plan, all, count, described->options, error);
    tk_runtime_free(runtime);
    return status;
}

tk_tensor *run_call(call *described) {
    tk_error error;
    ASSERT_OK(try_call(described, &error));
    return described->outputs[0];
}

const char *mode_of(const tk_plan *plan) {
    return tk_plan_kernel(plan)->name;
}

void assert_close(const tk_tensor *got, const tk_tensor *want, double tolerance) {
    tk_error error;
    tk_comparison result;
    tk_tolerance rule = {.rule = TK_TOLERANCE_CLOSE, .rtol = tolerance, .atol = tolerance};
    ASSERT_OK(tk_tensor_compare(got, want, &rule, &result, &error));
    ck_assert_msg(result.passed, "%s", result.summary);
}
