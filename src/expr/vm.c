/* The VM for one key. Each handler jumps straight to the next, so that the processor learns a program's
 * sequence of handlers; and since programs have no branches, keys cannot spoil that. */
#include "expr/arithmetic.h"
#include "expr/program.h"

#define NEXT() goto *handlers[(++pc)->opcode]

#define FUNCTION_LABEL(mode, argument, result, name)                                                         \
    [TK_OP_FUNCTION(TK_FUNCTION_##name, TK_MODE_##mode)] = &&name##_##mode,
#define FUNCTION_LABELS(name, ...) TK_MODES(FUNCTION_LABEL, name)
#define OPERATOR_LABEL(name, ...) [TK_OP_##name] = &&name,

/* The value of depth n waits in stack[n + 1], so that the first push needs no special case. */
#define FUNCTION_HANDLER(mode, argument, result, name, formula)                                              \
    name##_##mode : {                                                                                        \
        TK_UNPACK_CONSTANTS(pc);                                                                             \
        if (TK_MODE_##mode == TK_MODE_PUSH)                                                                  \
            stack[pc->depth] = acc;                                                                          \
        word x = (argument), y = (formula);                                                                  \
        acc = (result);                                                                                      \
        NEXT();                                                                                              \
    }
#define FUNCTION_HANDLERS(name, formula, ...) TK_MODES(FUNCTION_HANDLER, name, formula)

#define FAULTING_HANDLER(name, formula, faults, status)                                                      \
    name : {                                                                                                 \
        word x = stack[pc->depth + 1], y = acc;                                                              \
        if (__builtin_expect(truth(faults) & guards[pc->guard], 0)) {                                        \
            *value = 0;                                                                                      \
            return status;                                                                                   \
        }                                                                                                    \
        acc = (formula);                                                                                     \
        NEXT();                                                                                              \
    }
#define OPERATOR_HANDLER(name, formula) FAULTING_HANDLER(name, formula, false, TK_OK)

static tk_status run(const tk_instruction *pc, uint64_t key, uint64_t *value) {
    /* clang-format off */
    static const void *const handlers[TK_OP_COUNT] = {
        TK_FUNCTIONS(FUNCTION_LABELS, )
        TK_OPERATORS(OPERATOR_LABEL)
        TK_FAULTING_OPERATORS(OPERATOR_LABEL)
        OPERATOR_LABEL(SELECT, ) OPERATOR_LABEL(GUARD, ) OPERATOR_LABEL(RETURN, )
    };
    word acc = 0, stack[TK_VM_SLOTS];
    uint8_t guards[TK_VM_SLOTS];
    guards[0] = 1;
    goto *handlers[pc->opcode];

    TK_FUNCTIONS(FUNCTION_HANDLERS, )
    TK_OPERATORS(OPERATOR_HANDLER)
    TK_FAULTING_OPERATORS(FAULTING_HANDLER)
SELECT:
    acc ^= (acc ^ stack[pc->depth + 2]) & -stack[pc->depth + 1];
    NEXT();
GUARD:
    guards[pc->a] = guards[pc->guard] & acc;
    guards[pc->a + 1] = guards[pc->guard] & ~acc;
    NEXT();
RETURN:
    *value = acc;
    return TK_OK;
    /* clang-format on */
}

tk_status tk_expr_eval(const tk_expr *expr, uint64_t key, uint64_t *value) {
    return run(expr->code, key, value);
}
