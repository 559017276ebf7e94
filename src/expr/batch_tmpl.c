/* The batch VM runs each instruction over a block of keys before the next, so dispatch costs next to nothing.
 * Each slot of the stack and each guard is a row of the block's length, and all rows fit in the first cache.
 */
#include <string.h>

#include "expr/batch.h"

/* Narrower vectors lose to the scalar multiplier. */
#if defined(TK_FOR_AVX2) || defined(TK_FOR_AVX512)
#include "expr/vector_word.h"
#endif
#include "expr/arithmetic.h"

enum {
    LANES = sizeof(word) / sizeof(uint64_t),
    SCRATCH_WORDS = 24 * 1024 / sizeof(word),
    LONGEST_ROW = 256 / LANES
};

/* The caller's arrays are aligned only for one key. */
typedef word loose_word __attribute__((aligned(sizeof(uint64_t)), may_alias));

typedef struct block {
    size_t length; /* in words, of the keys and of each row */
    const loose_word *keys;
    loose_word *result; /* where the instruction under way writes */
    word *values, *guards, *faults;
} block;

#define EACH_WORD(i) _Pragma("GCC unroll 2") for (size_t i = 0; i < length; i++)

#define FUNCTION_CASE(mode, argument, outcome, name, formula)                                                \
    case TK_OP_FUNCTION(TK_FUNCTION_##name, TK_MODE_##mode):                                                 \
        EACH_WORD(i) {                                                                                       \
            __attribute__((unused)) word acc = row[i], key = keys[i];                                        \
            word x = (argument), y = (formula);                                                              \
            result[i] = (outcome);                                                                           \
        }                                                                                                    \
        break;
#define FUNCTION_CASES(name, formula, ...) TK_MODES(FUNCTION_CASE, name, formula)

#define OPERATOR_CASE(name, formula)                                                                         \
    case TK_OP_##name:                                                                                       \
        EACH_WORD(i) {                                                                                       \
            word x = row[i], y = row[length + i];                                                            \
            result[i] = (formula);                                                                           \
        }                                                                                                    \
        break;

/* A key keeps its first fault. */
#define FAULTING_CASE(name, formula, is_fault, status)                                                       \
    case TK_OP_##name:                                                                                       \
        for (size_t i = 0; i < length; i++) {                                                                \
            word x = row[i], y = row[length + i];                                                            \
            if (faults)                                                                                      \
                faults[i] |= -(truth(is_fault) & guard[i] & truth(faults[i] == 0)) & (uint64_t)(status);     \
            result[i] = (formula);                                                                           \
        }                                                                                                    \
        break;

static void execute(const tk_instruction *instruction, const block *rows) {
    TK_UNPACK_CONSTANTS(instruction);
    const size_t length = rows->length;
    const loose_word *keys = rows->keys;
    loose_word *result = rows->result;
    const word *row = rows->values + instruction->depth * length;
    const word *guard = rows->guards + instruction->guard * length;
    word *faults = rows->faults;

    switch (instruction->opcode) {
        TK_FUNCTIONS(FUNCTION_CASES, )
        TK_OPERATORS(OPERATOR_CASE)
        TK_FAULTING_OPERATORS(FAULTING_CASE)
        OPERATOR_CASE(SELECT, row[2 * length + i] ^ ((row[2 * length + i] ^ y) & -x))
    case TK_OP_GUARD:
        for (size_t i = 0; i < length; i++) {
            rows->guards[a * length + i] = guard[i] & row[i];
            rows->guards[(a + 1) * length + i] = guard[i] & ~row[i];
        }
        break;
    }
}

static void run_block(const tk_expr *expr, block *rows, loose_word *results) {
    const tk_instruction *last = &expr->code[expr->length - 2];
    for (const tk_instruction *instruction = expr->code; instruction <= last; instruction++) {
        rows->result = instruction == last ? results : rows->values + instruction->depth * rows->length;
        execute(instruction, rows);
    }
}

/* Gives the keys that faulted the value 0, and returns the first fault. */
static tk_status run_block_with_faults(const tk_expr *expr, block *rows, loose_word *results) {
    const word zero = {0};
    rows->guards = rows->values + expr->value_slots * rows->length;
    rows->faults = rows->guards + expr->guard_slots * rows->length;
    for (size_t i = 0; i < rows->length; i++) {
        rows->guards[i] = zero + 1;
        rows->faults[i] = zero;
    }
    run_block(expr, rows, results);

    word any = zero;
    for (size_t i = 0; i < rows->length; i++)
        any |= rows->faults[i];
    if (memcmp(&any, &zero, sizeof any) == 0)
        return TK_OK;
    for (size_t i = 0; i < rows->length; i++)
        results[i] &= -truth(rows->faults[i] == 0);
    const uint64_t *fault = (const uint64_t *)rows->faults;
    while (!*fault)
        fault++;
    return (tk_status)*fault;
}

static tk_status run(const tk_expr *expr, const uint64_t *keys, size_t *count, uint64_t *values) {
    word scratch[SCRATCH_WORDS];
    size_t row_count = expr->value_slots + (expr->may_fault ? expr->guard_slots + 1 : 0);
    size_t longest = TK_MIN(SCRATCH_WORDS / row_count, (size_t)LONGEST_ROW);
    size_t words = longest ? *count / LANES : 0;
    *count = words * LANES;

    tk_status first_fault = TK_OK;
    block rows = {.values = scratch, .guards = scratch};
    for (size_t done = 0; done < words; done += rows.length) {
        rows.length = TK_MIN(longest, words - done);
        rows.keys = (const loose_word *)keys + done;
        tk_status status = TK_OK;
        if (expr->may_fault)
            status = run_block_with_faults(expr, &rows, (loose_word *)values + done);
        else
            run_block(expr, &rows, (loose_word *)values + done);
        first_fault = first_fault == TK_OK ? status : first_fault;
    }
    return first_fault;
}

const tk_batch_vm TK_VARIANT(tk_batch_vm) = {run};
