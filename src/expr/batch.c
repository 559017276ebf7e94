#include "expr/batch.h"

#include "expr/arithmetic.h"

void tk_batch_by_lane(tk_opcode opcode, const uint64_t *row, uint64_t *out, size_t count) {
#define LANE_CASE(name, formula, ...)                                                                        \
    case TK_OP_##name:                                                                                       \
        for (size_t i = 0; i < count; i++) {                                                                 \
            uint64_t x = row[i], y = row[count + i];                                                         \
            out[i] = (formula);                                                                              \
        }                                                                                                    \
        break;
    switch (opcode) {
        TK_FAULTING_OPERATORS(LANE_CASE)
    default: break;
    }
}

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
