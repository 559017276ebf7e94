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
    STRIDE = LANES > 1 ? 4 : 1, /* every row's length is a multiple of this many words */
    SCRATCH_WORDS = 24 * 1024 / sizeof(word),
    LONGEST_ROW = 1024 / LANES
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
        _Pragma("GCC unroll 4") for (size_t step = 0, i = start; step < STRIDE; step++, i++) {               \
            __VA_ARGS__;                                                                                     \
        }

/* ---- Operators ---- */

/* The `|` of all lanes. */
static uint64_t bits_seen(const word *row, size_t length) {
    word seen = {0};
    MAP_UNROLLED(seen |= row[i])
    uint64_t lanes[LANES], any = 0;
    memcpy(lanes, &seen, sizeof lanes);
    for (size_t lane = 0; lane < LANES; lane++)
        any |= lanes[lane];
    return any;
}

/* Vectors cannot divide integers, but doubles do for those that they hold exactly. False for others. */
static bool divide_small(tk_opcode opcode, const word *row, loose_word *out, size_t length) {
    if (LANES == 1 || tk_opcode_is_shift(opcode) || bits_seen(row, 2 * length) >> 52)
        return false;
    if (opcode == TK_OP_DIV || opcode == TK_OP_SDIV)
        MAP(out[i] = small_quotient(row[i], row[length + i]))
    else
        MAP(word x = row[i], y = row[length + i]; out[i] = x - small_quotient(x, y) * y)
    return true;
}

static void operate(tk_opcode opcode, const word *row, loose_word *out, size_t length) {
#define OPERATOR_CASE(name, formula, ...)                                                                    \
    case TK_OP_##name: MAP(word x = row[i], y = row[length + i]; out[i] = (formula)) break;
    switch (opcode) {
        TK_OPERATORS(OPERATOR_CASE, )
        OPERATOR_CASE(SHL, x << (y & 63), )
        OPERATOR_CASE(SHR, x >> (y & 63), )
    case TK_OP_SELECT:
        MAP(word condition = row[i], x = row[length + i], y = row[2 * length + i]; out[i] = TK_SELECT_FORMULA)
        break;
    default:
        if (!divide_small(opcode, row, out, length))
            tk_batch_by_lane(opcode, (const uint64_t *)row, (uint64_t *)out, length * LANES);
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

/* The commonest functions mostly have constants that let them skip half their work. Such a form is so cheap
 * that a second pass would double its cost, so it also joins the accumulator in the modes listed below. */
typedef enum short_form {
    FORM_NONE,
    FORM_BITS,
    FORM_RAISE,
    FORM_NARROW_SCALE,
    FORM_EQUALS,
    FORM_TEST
} short_form;

#define BITS_FORMULA ((x >> shift) & a)
#define RAISE_FORMULA (BITS_FORMULA << b)
#define NARROW_SCALE_FORMULA (narrow_product(BITS_FORMULA, (word){0} + b) + c)
#define EQUALS_FORMULA truth((x & a) == b)
#define TEST_FORMULA TK_TEST_FORMULA

static short_form short_form_of(const tk_instruction *instruction) {
    switch (tk_opcode_function(instruction->opcode)) {
    case TK_FUNCTION_FIELD: return instruction->b | instruction->c ? FORM_NONE : FORM_BITS;
    case TK_FUNCTION_RAISE: return instruction->c ? FORM_NONE : FORM_RAISE;
    case TK_FUNCTION_SCALE: return (instruction->a | instruction->b) >> 32 ? FORM_NONE : FORM_NARROW_SCALE;
    case TK_FUNCTION_TEST: return instruction->c ? FORM_TEST : FORM_EQUALS;
    default: return FORM_NONE;
    }
}

/* False if there is no loop for this form in this mode. PUSH stands for any that ignores the accumulator. */
static bool apply_short(const tk_instruction *instruction, tk_operand_mode mode, const loose_word *in,
                        const word *acc, loose_word *out, size_t length) {
    TK_UNPACK_CONSTANTS(instruction);
#define SHORT_CASE(mode, result, form)                                                                       \
    case FORM_##form *TK_MODE_COUNT + TK_MODE_##mode:                                                        \
        MAP_UNROLLED(word x = in[i], y = form##_FORMULA; x = acc[i]; out[i] = (result))                      \
        return true;
#define PUSH_CASE(form)                                                                                      \
    case FORM_##form *TK_MODE_COUNT + TK_MODE_PUSH:                                                          \
        MAP_UNROLLED(word x = in[i]; out[i] = form##_FORMULA)                                                \
        return true;
    switch (short_form_of(instruction) * TK_MODE_COUNT + mode) {
        PUSH_CASE(BITS)
        PUSH_CASE(RAISE)
        PUSH_CASE(NARROW_SCALE)
        PUSH_CASE(EQUALS)
        PUSH_CASE(TEST)
        TK_OPERATORS(SHORT_CASE, BITS)
        SHORT_CASE(ADD, x + y, RAISE)
        SHORT_CASE(OR, x | y, RAISE)
        SHORT_CASE(ADD, x + y, NARROW_SCALE)
        SHORT_CASE(AND, x & y, EQUALS)
        SHORT_CASE(OR, x | y, EQUALS)
        SHORT_CASE(AND, x & y, TEST)
        SHORT_CASE(OR, x | y, TEST)
    default: return false;
    }
}

static bool is_bits(const tk_instruction *instruction) {
    return instruction->opcode >= TK_OP_FUNCTIONS && short_form_of(instruction) == FORM_BITS;
}

/* Whether this instruction and the next are an operator on two fields of the key, which takes one pass. */
static bool starts_pair(const tk_instruction *pc) {
    return pc->then == TK_THEN_MORE && is_bits(pc) && tk_opcode_mode(pc->opcode) == TK_MODE_PUSH &&
           is_bits(pc + 1) && tk_opcode_mode(pc[1].opcode) < TK_MODE_SELECT;
}

static void apply_pair(const tk_instruction *pair, const loose_word *keys, loose_word *out, size_t length) {
    const uint64_t x_shift = pair[0].shift, x_mask = pair[0].a, y_shift = pair[1].shift, y_mask = pair[1].a;
#define PAIR_CASE(mode, result, ...)                                                                         \
    case TK_MODE_##mode:                                                                                     \
        MAP_UNROLLED(word x = keys[i] >> x_shift & x_mask, y = keys[i] >> y_shift & y_mask;                  \
                     out[i] = (result))                                                                      \
        break;
    switch (tk_opcode_mode(pair[1].opcode)) {
        TK_OPERATORS(PAIR_CASE, )
    default: break;
    }
}

static void apply(const tk_instruction *instruction, const loose_word *in, loose_word *out, size_t length) {
    if (apply_short(instruction, TK_MODE_PUSH, in, NULL, out, length))
        return;
    TK_UNPACK_CONSTANTS(instruction);
#define FUNCTION_CASE(name, formula, ...)                                                                    \
    case TK_FUNCTION_##name: MAP(word x = in[i]; out[i] = (formula)) break;
    switch (tk_opcode_function(instruction->opcode)) {
        TK_FUNCTIONS(FUNCTION_CASE, )
    default: break;
    }
}

/* What the other VM does at once can take two passes here: the operand goes in the next free row. */
static void execute_function(const tk_instruction *instruction, const block *rows, word *row,
                             loose_word *out) {
    size_t length = rows->length;
    tk_operand_mode mode = tk_opcode_mode(instruction->opcode);
    if (mode == TK_MODE_APPLY || mode == TK_MODE_PUSH) {
        apply(instruction, mode == TK_MODE_APPLY ? row : rows->keys, out, length);
    } else if (!apply_short(instruction, mode, rows->keys, row, out, length)) {
        apply(instruction, rows->keys, row + (mode == TK_MODE_SELECT ? 2 : 1) * length, length);
        operate((tk_opcode)mode, row, out, length);
    }
}

static void execute_operator(const tk_instruction *instruction, const block *rows, word *row,
                             loose_word *out) {
    size_t length = rows->length;
    tk_opcode opcode = tk_opcode_operator(instruction->opcode);
    if (opcode != instruction->opcode) {
        tk_instruction field = *instruction;
        field.opcode = TK_OP_FUNCTION(TK_FUNCTION_FIELD, TK_MODE_PUSH);
        apply(&field, rows->keys, row + length, length);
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
    if (!bits_seen(faults, length))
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
        bool is_pair = starts_pair(pc);
        pc += is_pair;
        loose_word *out = pc->then == TK_THEN_NOTHING ? results : row;
        if (is_pair)
            apply_pair(pc - 1, rows->keys, out, rows->length);
        else if (pc->opcode >= TK_OP_FUNCTIONS)
            execute_function(pc, rows, row, out);
        else if (pc->opcode == TK_OP_GUARD)
            split_guard(pc, rows);
        else
            execute_operator(pc, rows, row, out);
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
