/* The VM for one key. Each handler jumps straight to the next, so that the processor learns a program's
 * sequence of handlers; and since programs have no branches, keys cannot spoil that. */
#include "base/assert.h"
#include "expr/arithmetic.h"
#include "expr/program.h"

/* The empty assembly differs in each handler, which stops the compiler from merging their jumps into one. */
#define NEXT()                                                                                               \
    if (__builtin_expect(pc->then == TK_THEN_NOTHING, 0))                                                    \
        goto finish;                                                                                         \
    if (__builtin_expect(pc->then > TK_THEN_NOTHING, 0))                                                     \
        goto final_test;                                                                                     \
    next = handlers[(++pc)->opcode];                                                                         \
    __asm__ volatile("" : "+r"(next) : "i"(__COUNTER__));                                                    \
    goto *next

#define FUNCTION_LABEL(mode, result, name)                                                                   \
    [TK_OP_FUNCTION(TK_FUNCTION_##name, TK_MODE_##mode)] = &&name##_##mode,
#define FUNCTION_LABELS(name, ...) TK_MODES(FUNCTION_LABEL, name)
#define OPERATOR_LABEL(name, ...) [TK_OP_##name] = &&name,
#define FAULTING_LABELS(name, ...)                                                                           \
    OPERATOR_LABEL(name, )[TK_OP_FAULTING_WITH_FIELD(TK_OP_##name)] = &&name##_WITH_FIELD,

/* The value of depth n waits in stack[n + 1], so that the first push needs no special case. */
#define FUNCTION_HANDLER(mode, result, name, formula)                                                        \
    name##_##mode : {                                                                                        \
        TK_UNPACK_CONSTANTS(pc);                                                                             \
        TK_ASSERT(pc->depth < TK_VM_SLOTS);                                                                  \
        if (TK_MODE_##mode == TK_MODE_PUSH)                                                                  \
            stack[pc->depth] = acc;                                                                          \
        if (TK_MODE_##mode == TK_MODE_SELECT)                                                                \
            condition = stack[pc->depth + 1];                                                                \
        x = TK_MODE_##mode == TK_MODE_APPLY ? acc : key;                                                     \
        y = (formula);                                                                                       \
        x = acc;                                                                                             \
        acc = (result);                                                                                      \
        NEXT();                                                                                              \
    }
#define FUNCTION_HANDLERS(name, formula, ...) TK_MODES(FUNCTION_HANDLER, name, formula)

#define OPERATOR_HANDLER(label, first, second, formula, faults, status)                                      \
    label : {                                                                                                \
        x = (first), y = (second);                                                                           \
        if (__builtin_expect(truth(faults) & guards[pc->guard], 0)) {                                        \
            *value = 0;                                                                                      \
            return status;                                                                                   \
        }                                                                                                    \
        acc = (formula);                                                                                     \
        NEXT();                                                                                              \
    }
#define FAULTING_HANDLERS(name, ...)                                                                         \
    OPERATOR_HANDLER(name, stack[pc->depth + 1], acc, __VA_ARGS__)                                           \
    OPERATOR_HANDLER(name##_WITH_FIELD, acc, field_of(key, pc), __VA_ARGS__)
#define STACK_HANDLER(name, formula, ...)                                                                    \
    OPERATOR_HANDLER(name, stack[pc->depth + 1], acc, formula, false, TK_OK)

static inline word field_of(word x, const tk_instruction *instruction) {
    TK_UNPACK_CONSTANTS(instruction);
    return TK_FIELD_FORMULA;
}

tk_status tk_expr_eval(const tk_expr *expr, uint64_t key, uint64_t *value) {
    if (__builtin_expect(expr->shape > TK_SHAPE_BYTECODE, 0))
        return expr->shortcut.evaluate(expr->shortcut.constants, key, value);
    if (__builtin_expect(expr->shape == TK_SHAPE_ONE_TEST, 1)) {
        word part = fraction(key & expr->one_test.mask, expr->one_test.factor, expr->code->d);
        *value = within(part, expr->code->b, expr->code->c);
        return TK_OK;
    }

    /* clang-format off */
    static const void *const handlers[TK_OP_COUNT] = {
        TK_FUNCTIONS(FUNCTION_LABELS, )
        TK_OPERATORS(OPERATOR_LABEL, )
        TK_FAULTING_OPERATORS(FAULTING_LABELS)
        [TK_OP_SELECT] = &&SELECT,
        [TK_OP_GUARD] = &&GUARD,
    };
    const tk_instruction *pc = expr->code;
    const void *next;
    word acc = 0, x, y, condition, stack[TK_VM_SLOTS];
    uint8_t guards[TK_VM_SLOTS];
    guards[0] = 1;

    /* The commonest first instruction is reached without a dispatch. */
    if (__builtin_expect(pc->opcode != TK_OP_FUNCTION(TK_FUNCTION_FIELD, TK_MODE_PUSH), 0))
        goto *handlers[pc->opcode];
    acc = field_of(key, pc);
    NEXT();

    TK_FUNCTIONS(FUNCTION_HANDLERS, )
    TK_OPERATORS(STACK_HANDLER, )
    TK_FAULTING_OPERATORS(FAULTING_HANDLERS)
SELECT:
    condition = stack[pc->depth + 1], x = stack[pc->depth + 2], y = acc;
    acc = TK_SELECT_FORMULA;
    NEXT();
GUARD:
    TK_ASSERT(pc->a + 1 < TK_VM_SLOTS);
    guards[pc->a] = guards[pc->guard] & acc;
    guards[pc->a + 1] = guards[pc->guard] & ~acc;
    NEXT();
final_test: {
    TK_UNPACK_CONSTANTS(pc + 1);
    x = acc;
    *value = TK_TEST_FORMULA;
    return TK_OK;
}
finish:
    *value = acc;
    return TK_OK;
    /* clang-format on */
}
