/* Registering the built-in operators, all or none. */
#include <tilekey/builtins.h>

#include "ops/builtin.h"

static const tk_builtin_family *const families[] = {
    &tk_arithmetic_family, &tk_add_n_family,       &tk_unary_family, &tk_sum_family,
    &tk_extreme_family,    &tk_softmax_family,     &tk_norm_family,  &tk_scatter_family,
    &tk_trans_data_family, &tk_convolution_family,
};

static const tk_builtin *builtin_at(size_t index) {
    for (size_t i = 0; i < TK_COUNT_OF(families); index -= families[i++]->count) {
        if (index < families[i]->count)
            return &families[i]->members[index];
    }
    return NULL;
}

static tk_status add(tk_registry *registry, const tk_builtin *builtin, const tk_options *options,
                     tk_error *error) {
    tk_op *op;
    TK_TRY(tk_builtin_new(builtin, options, &op, error));
    tk_status status = tk_registry_add_op(registry, op, false, error);
    tk_op_free(op);
    return status;
}

tk_status tk_registry_add_builtins(tk_registry *registry, const tk_options *options, tk_error *error) {
    for (size_t added = 0; builtin_at(added); added++) {
        tk_status status = add(registry, builtin_at(added), options, error);
        if (status != TK_OK) {
            while (added > 0)
                tk_registry_remove(registry, builtin_at(--added)->desc.name, NULL);
            return status;
        }
    }
    return TK_OK;
}
