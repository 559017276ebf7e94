#include "expr/batch.h"

tk_status tk_expr_eval_many_on(tk_isa isa, const tk_expr *expr, const uint64_t *keys, size_t count,
                               uint64_t *values) {
    size_t done = count;
    tk_status first_fault = TK_VARIANT_FOR(tk_batch_vm, isa)->run(expr, keys, &done, values);
    for (size_t i = done; i < count; i++) {
        tk_status status = tk_expr_eval(expr, keys[i], &values[i]);
        if (first_fault == TK_OK)
            first_fault = status;
    }
    return first_fault;
}

tk_status tk_expr_eval_many(const tk_expr *expr, const uint64_t *keys, size_t count, uint64_t *values) {
    return tk_expr_eval_many_on(tk_cpu_isa(), expr, keys, count, values);
}
