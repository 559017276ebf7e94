/* From a key to what it selects: the template's values, the TilingData struct and the kernel. */
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/keys.h"
#include "base/names.h"
#include "base/text.h"
#include "rules/choice.h"
#include "runtime/op.h"

static const tk_struct *find_exactly(const tk_op *op, const char *name) {
    for (size_t i = 0; i < op->struct_count; i++)
        if (strcmp(tk_struct_name(op->structs[i]), name) == 0)
            return op->structs[i];
    return NULL;
}

/* A kernel may leave namespaces out of a name, where that is not ambiguous. */
static const tk_struct *find_struct(const tk_op *op, const char *name) {
    const tk_struct *exact = find_exactly(op, name), *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; !exact && i < op->struct_count; i++) {
        if (tk_name_is_short_for(name, tk_struct_name(op->structs[i]))) {
            found = op->structs[i];
            matches++;
        }
    }
    return matches == 1 ? found : exact;
}

/* ---- A kernel's `when` ---- */

typedef struct when_scope {
    const tk_template *key_template;
    uint64_t key;
    const uint64_t *params;
} when_scope;

/* As in a rule, a parameter is signed unless one of its values needs all 64 bits. */
static bool is_unsigned(const tk_param *param) {
    uint64_t bits = 0;
    for (size_t i = 0; i < param->list.range_count; i++)
        bits |= param->list.ranges[i].last;
    for (size_t i = 0; i < param->list.value_count; i++)
        bits |= param->list.values[i];
    return bits > INT64_MAX;
}

/* False unless the parameters that have a value of this name agree on it. */
static bool find_named_value(const tk_template *tpl, const char *name, tk_expr_value *value) {
    bool is_found = false;
    for (size_t i = 0; tpl && i < tk_template_param_count(tpl); i++) {
        uint64_t bits;
        if (tk_template_parse_value(tpl, i, name, &bits, NULL) != TK_OK)
            continue;
        if (is_found && bits != value->bits)
            return false;
        *value = (tk_expr_value){.bits = bits, .is_unsigned = bits > INT64_MAX};
        is_found = true;
    }
    return is_found;
}

/* Besides the key and the parameters there are the dtypes, so that "T == DT_FLOAT16" works, and the names of
 * the template's values. */
static bool resolve_name(void *context, const char *text, size_t length, tk_expr_value *value) {
    const when_scope *scope = context;
    char name[256];
    if (length >= sizeof name)
        return false;
    memcpy(name, text, length);
    name[length] = '\0';

    size_t param;
    tk_dtype dtype;
    if (strcmp(name, "TILING_KEY_VAR") == 0)
        *value = (tk_expr_value){.bits = scope->key, .is_unsigned = true};
    else if (scope->key_template && tk_template_find_param(scope->key_template, name, &param, NULL) == TK_OK)
        *value = (tk_expr_value){.bits = scope->params[param],
                                 .is_unsigned = is_unsigned(tk_template_param(scope->key_template, param))};
    else if (tk_dtype_parse(name, &dtype, NULL) == TK_OK)
        *value = (tk_expr_value){.bits = dtype};
    else
        return find_named_value(scope->key_template, name, value);
    return true;
}

static tk_status check_when(const tk_op *op, const char *when, const tk_options *given, tk_error *error) {
    const uint64_t placeholders[TK_TEMPLATE_MAX_PARAMS] = {0};
    when_scope scope = {.key_template = op->key_template, .params = placeholders};
    tk_expr_options options = {.allocator = given->allocator,
                               .names = {.resolve = resolve_name, .resolve_context = &scope}};
    /* With placeholders for parameters, "always true" and the like would be false alarms. */
    if (!op->key_template) {
        options.on_diagnostic = given->on_diagnostic;
        options.diagnostic_context = given->diagnostic_context;
    }
    tk_expr *expr;
    TK_TRY(tk_expr_compile(when, &options, &expr, error));
    tk_expr_free(expr);
    return TK_OK;
}

static bool lists_key(const tk_kernel *kernel, uint64_t key) {
    return (!kernel->key_count && !kernel->when) || tk_keys_hold(kernel->keys, kernel->key_count, key);
}

static tk_status kernel_takes(const tk_op *op, const tk_kernel *kernel, when_scope *scope, bool *takes,
                              tk_error *error) {
    *takes = lists_key(kernel, scope->key);
    if (*takes || !kernel->when)
        return TK_OK;
    tk_expr_options options = {.allocator = &op->arena.allocator,
                               .names = {.resolve = resolve_name, .resolve_context = scope}};
    tk_expr_value value;
    TK_TRY(tk_expr_calculate(kernel->when, strlen(kernel->when), &options, &value, error));
    *takes = value.bits != 0;
    return TK_OK;
}

/* ---- Building ---- */

static tk_status check_bindings(const tk_op *op, tk_error *error) {
    const tk_param *param;
    for (size_t i = 0; op->key_template && (param = tk_template_param(op->key_template, i)); i++) {
        bool is_input = param->binding == TK_FROM_INPUT;
        size_t count = is_input ? op->prototype.input_count : op->prototype.output_count;
        if (param->binding != TK_UNBOUND && param->tensor_index >= count)
            return TK_FAIL(error, TK_OUT_OF_RANGE,
                           "template parameter %s is bound to %s %" PRIu32
                           ", but there are %zu, counted from 0",
                           param->name, is_input ? "input" : "output", param->tensor_index, count);
    }
    return TK_OK;
}

static tk_status check_struct_is_given(const tk_op *op, const char *name, tk_error *error) {
    if (!name || op->struct_count == 0 || find_struct(op, name))
        return TK_OK;
    char buffer[1024];
    tk_text names = tk_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < op->struct_count; i++)
        tk_text_add(&names, "%s%s", i ? ", " : "", tk_struct_name(op->structs[i]));
    return TK_FAIL(error, TK_NOT_FOUND, "a key selects the struct %s, but its structs are only %s", name,
                   buffer);
}

static tk_status build_structs(tk_op *op, const tk_op_desc *desc, tk_error *error) {
    TK_TRY(tk_check_items(desc->structs, desc->struct_count, TK_OP_MAX_STRUCTS, "structs", error));
    op->structs = tk_arena_alloc(&op->arena, desc->struct_count, sizeof(tk_struct *));
    if (!op->structs)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < desc->struct_count; i++) {
        const tk_struct *layout = desc->structs[i];
        if (!layout)
            return TK_FAIL(error, TK_INVALID, "struct %zu is NULL", i);
        if (find_exactly(op, tk_struct_name(layout)))
            return TK_FAIL(error, TK_EXISTS, "two structs are named %s", tk_struct_name(layout));
        op->structs[op->struct_count++] = tk_struct_retain(layout);
    }

    const tk_selection *selection;
    for (size_t i = 0; op->key_template && (selection = tk_template_selection(op->key_template, i)); i++)
        TK_TRY(check_struct_is_given(op, selection->struct_name, error));
    size_t from_rules = !op->rules ? 0 : op->key_template ? 1 : tk_rules_struct_count(op->rules);
    for (size_t i = 0; i < from_rules; i++)
        TK_TRY(check_struct_is_given(op, tk_rules_struct_name(op->rules, i), error));
    return TK_OK;
}

static tk_status add_kernel(tk_op *op, const tk_kernel *given, const tk_options *options, tk_error *error) {
    const tk_kernel_driver *driver = given->driver;
    if (!given->run == !driver)
        return TK_FAIL(error, TK_INVALID, "a kernel needs either `run` or `driver`");
    if (driver && !(driver->begin && driver->start && driver->resume && driver->destroy && driver->end))
        return TK_FAIL(error, TK_INVALID, "a kernel's driver needs all five of its functions");
    TK_TRY(tk_check_items(given->keys, given->key_count, TK_RULES_MAX_KEYS, "keys", error));
    if (given->when)
        TK_TRY(check_when(op, given->when, options, error));
    for (size_t i = 0; op->key_template && i < given->key_count; i++)
        TK_TRY(tk_template_decode(op->key_template, given->keys[i], NULL, NULL, error));

    tk_kernel *kernel = &op->kernels[op->kernel_count++];
    *kernel = *given;
    uint64_t *keys = tk_arena_copy(&op->arena, given->keys, given->key_count, sizeof *keys);
    if (!keys || !tk_keep_string(&op->arena, &kernel->name) || !tk_keep_string(&op->arena, &kernel->when))
        return TK_FAIL_NO_MEMORY(error);
    kernel->key_count = tk_sort_keys(keys, given->key_count);
    kernel->keys = keys;
    return TK_OK;
}

static tk_status build_kernels(tk_op *op, const tk_op_desc *desc, const tk_options *options,
                               tk_error *error) {
    TK_TRY(tk_check_items(desc->kernels, desc->kernel_count, TK_OP_MAX_KERNELS, "kernels", error));
    op->kernels = tk_arena_alloc(&op->arena, desc->kernel_count + 1, sizeof *op->kernels);
    if (!op->kernels)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < desc->kernel_count; i++)
        TK_TRY(add_kernel(op, &desc->kernels[i], options, error));
    return desc->kernel.run || desc->kernel.driver ? add_kernel(op, &desc->kernel, options, error) : TK_OK;
}

static tk_status collect_keys(tk_op *op, tk_error *error) {
    size_t ruled = 0;
    const uint64_t *rule_keys = op->rules ? tk_rules_keys(op->rules, &ruled) : NULL;
    size_t total = ruled;
    for (size_t i = 0; i < op->kernel_count; i++)
        total += op->kernels[i].key_count;
    op->keys = tk_arena_alloc(&op->arena, total, sizeof *op->keys);
    if (!op->keys)
        return TK_FAIL_NO_MEMORY(error);

    size_t count = 0;
    for (size_t i = 0; i < ruled; i++)
        op->keys[count++] = rule_keys[i];
    for (const tk_kernel *kernel = op->kernels; kernel < op->kernels + op->kernel_count; kernel++)
        for (size_t i = 0; i < kernel->key_count; i++)
            op->keys[count++] = kernel->keys[i];
    op->key_count = tk_sort_keys(op->keys, count);
    return TK_OK;
}

tk_status tk_dispatch_build(tk_op *op, const tk_op_desc *desc, const tk_options *options, tk_error *error) {
    const tk_template *of_rules = desc->rules ? tk_rules_template(desc->rules) : NULL;
    const tk_template *key_template = desc->key_template ? desc->key_template : of_rules;
    if (of_rules && of_rules != key_template)
        return TK_FAIL(error, TK_CONFLICT, "its rules belong to another template than its own");
    op->key_template = key_template ? tk_template_retain(key_template) : NULL;
    op->rules = desc->rules ? tk_rules_retain(desc->rules) : NULL;
    TK_TRY(check_bindings(op, error));
    TK_TRY(build_structs(op, desc, error));
    TK_TRY(build_kernels(op, desc, options, error));
    return collect_keys(op, error);
}

/* ---- Dispatching ---- */

/* Rules can list a key that no kernel does. A prototype has no kernels, and only its rules. */
static bool is_listed_for_kernel(const tk_op *op, uint64_t key) {
    for (size_t i = 0; i < op->kernel_count; i++)
        if (lists_key(&op->kernels[i], key))
            return true;
    return op->kernel_count == 0;
}

static tk_status fail_no_kernel(const tk_op *op, uint64_t key, tk_error *error) {
    if (!error)
        return TK_NO_KERNEL;
    char buffer[1024];
    tk_text known = tk_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < op->key_count; i++)
        if (is_listed_for_kernel(op, op->keys[i]))
            tk_text_add(&known, "%s%" PRIu64, known.length ? ", " : "; there are kernels for ", op->keys[i]);
    for (size_t i = 0; i < op->kernel_count; i++)
        if (op->kernels[i].when)
            tk_text_add(&known, "%s%s", known.length ? ", and for " : "; there are kernels for ",
                        op->kernels[i].when);
    return TK_FAIL(error, TK_NO_KERNEL, "no kernel has the key %" PRIu64 "%s", key, buffer);
}

/* Fails unless the operator has the key. Otherwise gives its template's values, if there is a template. */
static tk_status admit_key(const tk_op *op, uint64_t key, uint64_t *params, bool *is_deterministic,
                           tk_error *error) {
    size_t index, listed = 0;
    if (!op->key_template) {
        if (op->rules)
            tk_rules_keys(op->rules, &listed);
        return !listed || tk_keys_hold(op->keys, op->key_count, key) ? TK_OK : fail_no_kernel(op, key, error);
    }
    TK_TRY(tk_template_decode(op->key_template, key, params, &index, error));
    *is_deterministic = tk_template_selection(op->key_template, index)->deterministic;
    return TK_OK;
}

/* No chip's build has a say in a reference for the host. */
static tk_status admit_deterministic(const tk_tiling *tiling, const tk_kernel *kernel, tk_error *error) {
    if (!tiling->deterministic)
        return TK_FAIL(error, TK_NO_KERNEL,
                       "the key %" PRIu64
                       " is of a deterministic selection, and the deterministic switch is off",
                       tiling->key);
    if (!tiling->platform || tk_platform_allows_deterministic(tiling->platform) ||
        (kernel && kernel->host_only))
        return TK_OK;
    return TK_FAIL(
        error, TK_NO_KERNEL,
        "the key %" PRIu64
        " is of a deterministic selection, which the vendor's tools do not build for %s: choose an unmarked one there",
        tiling->key, tiling->platform->name);
}

tk_status tk_dispatch_key(const tk_tiling *tiling, tk_dispatch *dispatch, tk_error *error) {
    const tk_op *op = tiling->op;
    uint64_t key = tiling->key;
    bool is_deterministic = false;
    dispatch->kernel = NULL;
    TK_TRY(admit_key(op, key, dispatch->params, &is_deterministic, error));
    TK_TRY(tk_choose_struct(op->key_template, op->rules, key, &dispatch->struct_name, error));
    if (!dispatch->struct_name && op->struct_count)
        dispatch->struct_name = tk_struct_name(op->structs[0]);
    dispatch->layout = dispatch->struct_name ? find_struct(op, dispatch->struct_name) : NULL;

    when_scope scope = {op->key_template, key, dispatch->params};
    for (size_t i = 0; i < op->kernel_count && !dispatch->kernel; i++) {
        bool takes;
        TK_TRY(kernel_takes(op, &op->kernels[i], &scope, &takes, error));
        dispatch->kernel = takes ? &op->kernels[i] : NULL;
    }
    if (is_deterministic)
        TK_TRY(admit_deterministic(tiling, dispatch->kernel, error));
    return dispatch->kernel || op->kernel_count == 0 ? TK_OK : fail_no_kernel(op, key, error);
}

static bool data_fits(const tk_op *op, size_t size, size_t read) {
    return op->allows & TK_ALLOW_LONGER_DATA ? size >= read : size == read;
}

tk_status tk_dispatch_check_data(const tk_tiling *tiling, const tk_dispatch *dispatch, size_t size,
                                 tk_error *error) {
    uint64_t key = tiling->key;
    if (dispatch->layout && !data_fits(tiling->op, size, tk_struct_size(dispatch->layout)))
        return TK_FAIL(error, TK_MISMATCH,
                       "the TilingData has %zu bytes, but the key %" PRIu64 " selects %s, which has %zu",
                       size, key, dispatch->struct_name, tk_struct_size(dispatch->layout));
    const tk_kernel *kernel = dispatch->kernel;
    if (kernel && kernel->data_size && !data_fits(tiling->op, size, kernel->data_size))
        return TK_FAIL(error, TK_MISMATCH,
                       "the TilingData has %zu bytes, but the kernel of key %" PRIu64 " reads %zu", size, key,
                       kernel->data_size);
    return TK_OK;
}

tk_status tk_op_struct_of(const tk_op *op, uint64_t key, const tk_struct **layout, tk_error *error) {
    tk_dispatch dispatch;
    TK_TRY(tk_dispatch_key(&(tk_tiling){.op = op, .deterministic = true, .key = key}, &dispatch, error));
    *layout = dispatch.layout;
    return TK_OK;
}
