/* The batch VM, in one variant for each instruction set. */
#ifndef TK_EXPR_BATCH_H
#define TK_EXPR_BATCH_H

#include "expr/program.h"
#include "simd/cpu.h"

/* Evaluates the first `*count` keys, and leaves there how many it took: the rest are for the other VM. */
typedef struct tk_batch_vm {
    tk_status (*run)(const tk_expr *expr, const uint64_t *keys, size_t *count, uint64_t *values);
} tk_batch_vm;

TK_DECLARE_VARIANTS(tk_batch_vm, tk_batch_vm);

/* Applies an operator that vectors lack to the `count` values of `row`, and the `count` after them. */
void tk_batch_by_lane(tk_opcode opcode, const uint64_t *row, uint64_t *out, size_t count);

/* tk_expr_eval_many, on a given instruction set. */
tk_status tk_expr_eval_many_on(tk_isa isa, const tk_expr *expr, const uint64_t *keys, size_t count,
                               uint64_t *values);

#endif
