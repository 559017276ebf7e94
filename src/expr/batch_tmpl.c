/* The batch VM runs each instruction over a block of keys before the next, so dispatch costs next to nothing.
 * Each slot of the stack and each guard is a row as long as the block. All rows fit in the first cache. */
#include <string.h>

#include "expr/batch.h"

/* Narrower vectors lose to the scalar multiplier. */
#if defined(TK_FOR_AVX2) || defined(TK_FOR_AVX512)
#include "expr/vector_word.h"
#endif
#include "expr/arithmetic.h"

enum {
    LANES = sizeof(word) / sizeof(uint64_t),
    STRIDE = LANES > 1 ? 2 : 1, /* every row's length is a multiple of this many words */
    SCRATCH_WORDS = 24 * 1024 / sizeof(word),
    LONGEST_ROW = 512 / LANES
};

/* The caller's arrays are aligned only for one key. */
typedef word loose_word __attribute__((aligned(sizeof(uint64_t)), may_alias));

typedef struct block {
    size_t length; /* in words, of the keys and of each row */
    const loose_word *keys;
    word *values, *guards, *faults;
} block;

/* Runs a statement for each `i` below `length`. Unrolling pays only for the cheapest formulas. */
#define MAP(...)                                                                                             \
    for (size_t i = 0; i < length; i++) {                                                                    \
        __VA_ARGS__;                                                                                         \
    }
#define MAP_UNROLLED(...)                                                                                    \
    for (size_t start = 0; start < length; start += STRIDE)                                                  \
        _Pragma("GCC unroll 2") for (size_t step = 0, i = start; step < STRIDE; step++, i++) {               \
            __VA_ARGS__;                                                                                     \
        }

/* ---- Operators ---- */

static void operate(tk_opcode opcode, const word *row, loose_word *out, size_t length) {
#define OPERATOR_CASE(name, formula)                                                                         \
    case TK_OP_##name: MAP(word x = row[i], y = row[length + i]; out[i] = (formula)) break;
    switch (opcode) {
        TK_OPERATORS(OPERATOR_CASE)
        OPERATOR_CASE(SHL, x << (y & 63))
        OPERATOR_CASE(SHR, x >> (y & 63))
        OPERATOR_CASE(SELECT, row[2 * length + i] ^ ((row[2 * length + i] ^ y) & -x))
    default: tk_batch_by_lane(opcode, (const uint64_t *)row, (uint64_t *)out, length * LANES); break;
    }
}

/* A key keeps its first fault. */
static void note_faults(tk_opcode opcode, const word *y, const word *guard, const block *rows) {
    const size_t length = rows->length;
    word *faults = rows->faults;
    if (tk_opcode_is_shift(opcode))
        MAP(faults[i] |= -(guard[i] & truth(faults[i] == 0) & truth(y[i] >> 6 != 0)) & TK_BAD_SHIFT)
    else
        MAP(faults[i] |= -(guard[i] & truth((faults[i] | y[i]) == 0)) & TK_DIVISION_BY_ZERO)
}

static void split_guard(const tk_instruction *instruction, const block *rows) {
    const size_t length = rows->length;
    const word *condition = rows->values + instruction->depth * length;
    const word *guard = rows->guards + instruction->guard * length;
    word *sides = rows->guards + instruction->a * length;
    MAP(sides[i] = guard[i] & condition[i]; sides[length + i] = guard[i] & ~condition[i])
}

/* ---- Functions ---- */

static void apply(tk_function function, const tk_instruction *instruction, const loose_word *in,
                  loose_word *out, size_t length) {
    TK_UNPACK_CONSTANTS(instruction);
#define FUNCTION_CASE(name, formula, ...)                                                                    \
    case TK_FUNCTION_##name:                                                                                 \
        if (TK_FUNCTION_##name == TK_FUNCTION_FIELD || TK_FUNCTION_##name == TK_FUNCTION_TEST)               \
            MAP_UNROLLED(word x = in[i]; out[i] = (formula))                                                 \
        else                                                                                                 \
            MAP(word x = in[i]; out[i] = (formula))                                                          \
        break;
    switch (function) {
        TK_FUNCTIONS(FUNCTION_CASE, )
    default: break;
    }
}

/* The cheapest functions join the accumulator in the same pass. False for the others. */
static bool apply_and_join(const tk_instruction *instruction, const loose_word *keys, const word *acc,
                           loose_word *out, size_t length) {
    TK_UNPACK_CONSTANTS(instruction);
#define JOIN_CASE(function, mode, join)                                                                      \
    case TK_OP_FUNCTION(TK_FUNCTION_##function, TK_MODE_##mode):                                             \
        MAP_UNROLLED(word x = keys[i]; out[i] = acc[i] join(TK_##function##_FORMULA))                        \
        return true;
    switch (instruction->opcode) {
        JOIN_CASE(FIELD, ADD, +)
        JOIN_CASE(FIELD, XOR, ^)
        JOIN_CASE(TEST, AND, &)
        JOIN_CASE(TEST, OR, |)
    default: return false;
    }
}

static void execute(const tk_instruction *instruction, const block *rows, word *row, loose_word *out) {
    size_t length = rows->length;
    tk_opcode opcode = instruction->opcode;
    if (opcode == TK_OP_GUARD) {
        split_guard(instruction, rows);
        return;
    }
    if (apply_and_join(instruction, rows->keys, row, out, length))
        return;

    /* What the other VM does at once takes two passes here: the operand goes in the row above. */
    if (opcode >= TK_OP_FUNCTIONS) {
        tk_operand_mode mode = tk_opcode_mode(opcode);
        apply(tk_opcode_function(opcode), instruction, mode == TK_MODE_APPLY ? row : rows->keys,
              mode < TK_MODE_ADD ? out : row + length, length);
        if (mode < TK_MODE_ADD)
            return;
        opcode = TK_OP_ADD + (mode - TK_MODE_ADD);
    } else if (opcode >= TK_OP_WITH_FIELD) {
        apply(TK_FUNCTION_FIELD, instruction, rows->keys, row + length, length);
        opcode -= TK_OP_WITH_FIELD;
    }
    if (rows->faults && tk_opcode_can_fault(opcode))
        note_faults(opcode, row + length, rows->guards + instruction->guard * length, rows);
    operate(opcode, row, out, length);
}

/* ---- Blocks ---- */

static void open_guards(const tk_expr *expr, block *rows) {
    const size_t length = rows->length;
    rows->guards = rows->values + (expr->value_slots + 1) * length;
    rows->faults = rows->guards + expr->guard_slots * length;
    MAP(rows->guards[i] = (word){0} + 1; rows->faults[i] = (word){0})
}

/* Gives the keys that faulted the value 0, and returns the first fault. */
static tk_status settle_faults(const block *rows, loose_word *results) {
    const size_t length = rows->length;
    const word *faults = rows->faults;
    word seen = {0};
    MAP(seen |= faults[i])
    uint64_t lanes[LANES], any = 0;
    memcpy(lanes, &seen, sizeof lanes);
    for (size_t lane = 0; lane < LANES; lane++)
        any |= lanes[lane];
    if (!any)
        return TK_OK;
    MAP(results[i] &= -truth(faults[i] == 0))
    const uint64_t *fault = (const uint64_t *)faults;
    while (!*fault)
        fault++;
    return (tk_status)*fault;
}

static tk_status run_block(const tk_expr *expr, block *rows, loose_word *results) {
    if (expr->may_fault)
        open_guards(expr, rows);
    for (const tk_instruction *pc = expr->code; pc < expr->code + expr->length; pc++) {
        word *row = rows->values + pc->depth * rows->length;
        execute(pc, rows, row, pc->is_last ? results : row);
    }
    return expr->may_fault ? settle_faults(rows, results) : TK_OK;
}

static tk_status run(const tk_expr *expr, const uint64_t *keys, size_t *count, uint64_t *values) {
    word scratch[SCRATCH_WORDS];
    size_t row_count = expr->value_slots + 1 + (expr->may_fault ? expr->guard_slots + 1 : 0);
    size_t longest = TK_MIN(SCRATCH_WORDS / row_count, (size_t)LONGEST_ROW) / STRIDE * STRIDE;
    size_t words = longest ? *count / LANES / STRIDE * STRIDE : 0;
    *count = words * LANES;
    if (expr->length == 1)
        longest = words; /* it needs no rows */

    tk_status first_fault = TK_OK;
    block rows = {.values = scratch};
    for (size_t done = 0; done < words; done += rows.length) {
        rows.length = TK_MIN(longest, words - done);
        rows.keys = (const loose_word *)keys + done;
        tk_status status = run_block(expr, &rows, (loose_word *)values + done);
        first_fault = first_fault == TK_OK ? status : first_fault;
    }
    return first_fault;
}

const tk_batch_vm TK_VARIANT(tk_batch_vm) = {run};
