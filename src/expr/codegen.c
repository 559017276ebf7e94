/* From terms to bytecode. A chain of first operands stays in the accumulator. A second operand that is one
 * function of the key joins it in the same instruction, and any other goes by way of the stack. */
#include <string.h>

#include "base/error.h"
#include "expr/program.h"

typedef unsigned __int128 wide;

typedef struct generator {
    tk_arena *arena;
    tk_instruction *code;
    size_t count, capacity;
    unsigned value_slots, guard_slots;
    bool out_of_memory;
} generator;

/* Where a term is computed. */
typedef struct place {
    unsigned depth;
    unsigned guard;
    unsigned free_guard;
} place;

static void emit(generator *g, tk_opcode opcode, place at, tk_instruction instruction) {
    if (g->count == g->capacity) {
        tk_instruction *larger = tk_arena_alloc(g->arena, 2 * g->capacity, sizeof *larger);
        if (!larger) {
            g->out_of_memory = true;
            return;
        }
        g->code = memcpy(larger, g->code, g->count * sizeof *larger);
        g->capacity *= 2;
    }
    instruction.opcode = opcode;
    instruction.depth = at.depth;
    instruction.guard = at.guard;
    g->code[g->count++] = instruction;
    g->value_slots = TK_MAX(g->value_slots, at.depth + 1);
}

/* ---- Functions ---- */

/* Each encoder leaves the function in `opcode`. */

static tk_instruction encode_reciprocal(tk_function function, uint64_t modulus) {
    wide reciprocal = ~(wide)0 / modulus + 1;
    return (tk_instruction){.opcode = function, .a = reciprocal >> 64, .d = (uint64_t)reciprocal};
}

/* r / modulus, as a fraction rounded down. */
static uint64_t fraction_of(uint64_t remainder, uint64_t modulus) {
    return (uint64_t)(((wide)remainder << 64) / modulus);
}

TK_COMPACT tk_instruction tk_encode_test(const tk_range_test *test) {
    tk_instruction instruction = {.opcode = TK_FUNCTION_TEST, .a = test->probe.mask};
    uint64_t low = test->low, end = test->high + 1, modulus = test->probe.modulus;
    if (modulus) {
        instruction = encode_reciprocal(TK_FUNCTION_DIGIT_TEST, modulus);
        low = fraction_of(low, modulus) + 1 - TK_FRACTION_SLACK;
        end = fraction_of(end, modulus) + 1 - TK_FRACTION_SLACK;
    }
    instruction.b = test->negated ? end : low;
    instruction.c = (test->negated ? low - end : end - low) - 1;
    return instruction;
}

/* The divisor is not a power of two: those became fields. */
static tk_instruction encode_division(tk_function function, uint64_t divisor) {
    unsigned shift = 63 - __builtin_clzll(divisor);
    uint64_t reciprocal = fraction_of((UINT64_C(2) << shift) - divisor, divisor) + 1;
    return (tk_instruction){.opcode = function, .shift = shift, .a = reciprocal, .b = divisor};
}

static tk_instruction encode_digits(uint64_t divisor, uint64_t modulus) {
    tk_instruction instruction = encode_reciprocal(TK_FUNCTION_DIGITS, divisor * modulus);
    instruction.b = divisor;
    instruction.c = modulus;
    return instruction;
}

static tk_instruction encode_field(unsigned shift, uint64_t mask, uint64_t flip) {
    return (tk_instruction){.opcode = TK_FUNCTION_FIELD, .shift = shift, .a = mask, .b = flip};
}

/* Continues `field`, which has no flip unless the factor is 1 or -1. */
static tk_instruction encode_affine(tk_instruction field, uint64_t factor, uint64_t offset) {
    field.c = offset;
    if (factor == UINT64_MAX) {
        field.b = ~field.b;
        field.c++;
    } else if (factor != 1) {
        field.opcode = tk_is_power_of_two(factor) ? TK_FUNCTION_RAISE : TK_FUNCTION_SCALE;
        field.b = tk_is_power_of_two(factor) ? (uint64_t)__builtin_ctzll(factor) : factor;
    }
    return field;
}

/* Whether one instruction computes both `term` and its operand. */
static bool absorbs_operand(const tk_term *term) {
    const tk_term *operand = term->first;
    if (term->kind == TK_TERM_AFFINE && operand->kind == TK_TERM_FIELD)
        return !operand->flip || term->factor == 1 || term->factor == UINT64_MAX;
    return term->kind == TK_TERM_REMAINDER && operand->kind == TK_TERM_QUOTIENT &&
           term->divisor <= UINT32_MAX && operand->divisor <= TK_LARGEST_MODULUS / term->divisor;
}

static tk_instruction encode_function(const tk_term *term) {
    const tk_term *inner = absorbs_operand(term) ? term->first : NULL;
    tk_instruction identity = encode_field(0, UINT64_MAX, 0);
    switch (term->kind) {
    case TK_TERM_CONSTANT: return encode_field(0, 0, term->value);
    case TK_TERM_FIELD: return encode_field(term->shift, term->mask, term->flip);
    case TK_TERM_AFFINE:
        return encode_affine(inner ? encode_function(inner) : identity, term->factor, term->offset);
    case TK_TERM_QUOTIENT: return encode_division(TK_FUNCTION_QUOTIENT, term->divisor);
    case TK_TERM_REMAINDER:
        if (term->divisor > UINT32_MAX)
            return encode_division(TK_FUNCTION_REMAINDER, term->divisor);
        return encode_digits(inner ? inner->divisor : 1, term->divisor);
    case TK_TERM_TEST: return tk_encode_test(&term->test);
    default: return identity;
    }
}

static void emit_function(generator *g, const tk_term *term, tk_operand_mode mode, place at) {
    tk_instruction instruction = encode_function(term);
    emit(g, TK_OP_FUNCTION(instruction.opcode, mode), at, instruction);
}

/* Whether one instruction computes the term from the key. */
static bool is_direct(const tk_term *term) {
    if (term->kind >= TK_TERM_BINARY)
        return false;
    return !term->first || (absorbs_operand(term) ? term->first : term)->first->kind == TK_TERM_KEY;
}

bool tk_encode_direct(const tk_term *term, tk_instruction *instruction) {
    if (!is_direct(term))
        return false;
    *instruction = encode_function(term);
    return true;
}

/* ---- Operators ---- */

static void generate(generator *g, const tk_term *term, place at);

/* Splits the guard by the condition in the accumulator. Returns the place for the side where it holds. */
static place emit_guard(generator *g, place at) {
    emit(g, TK_OP_GUARD, at, (tk_instruction){.a = at.free_guard});
    g->guard_slots = TK_MAX(g->guard_slots, at.free_guard + 2);
    return (place){at.depth, at.free_guard, at.free_guard + 2};
}

/* False if no instruction both computes the second operand and applies the operator. */
static bool emit_with_operand(generator *g, const tk_term *term, place at) {
    tk_instruction operand;
    if (!tk_encode_direct(term->second, &operand))
        return false;
    if (!tk_opcode_can_fault(term->opcode))
        emit(g, TK_OP_FUNCTION(operand.opcode, term->opcode), at, operand);
    else if (operand.opcode == TK_FUNCTION_FIELD)
        emit(g, TK_OP_FAULTING_WITH_FIELD(term->opcode), at, operand);
    else
        return false;
    return true;
}

static void generate_binary(generator *g, const tk_term *term, place at) {
    if (emit_with_operand(g, term, at))
        return;
    place second = term->short_circuits ? emit_guard(g, at) : at;
    second.depth++;
    second.guard += term->short_circuits && term->opcode == TK_OP_OR;
    generate(g, term->second, second);
    emit(g, term->opcode, at, (tk_instruction){0});
}

static void generate_choice(generator *g, const tk_term *term, place at) {
    bool is_guarded = term->second->may_fault || term->third->may_fault;
    place side = is_guarded ? emit_guard(g, at) : at;
    side.depth++;
    generate(g, term->second, side);
    if (is_direct(term->third)) {
        emit_function(g, term->third, TK_MODE_SELECT, at);
        return;
    }
    side.depth++;
    side.guard += is_guarded;
    generate(g, term->third, side);
    emit(g, TK_OP_SELECT, at, (tk_instruction){0});
}

static void generate(generator *g, const tk_term *term, place at) {
    term = tk_term_descend(term);
    while (term->user && is_direct(term->user))
        term = term->user;
    emit_function(g, term, TK_MODE_PUSH, at);

    while ((term = term->user)) {
        if (term->kind == TK_TERM_BINARY)
            generate_binary(g, term, at);
        else if (term->kind == TK_TERM_CHOICE)
            generate_choice(g, term, at);
        else if (!term->user || !absorbs_operand(term->user))
            emit_function(g, term, TK_MODE_APPLY, at);
    }
}

/* ---- Assembling ---- */

static tk_expr_shape find_shape(tk_term_builder *builder, const tk_term *term, tk_shortcut *shortcut) {
    if (is_direct(term))
        return term->kind == TK_TERM_TEST ? TK_SHAPE_ONE_TEST : TK_SHAPE_BYTECODE;
    if ((*shortcut = tk_shortcut_set(builder, term)).evaluate)
        return TK_SHAPE_SET;
    if ((*shortcut = tk_shortcut_sum(builder, term)).evaluate)
        return TK_SHAPE_SUM;
    if ((*shortcut = tk_shortcut_decision(builder, term)).evaluate)
        return TK_SHAPE_DECISION;
    return TK_SHAPE_BYTECODE;
}

static tk_expr *assemble(const generator *g, const tk_term *term) {
    tk_term_builder builder = {.arena = g->arena};
    tk_shortcut shortcut = {0};
    tk_expr_shape shape = find_shape(&builder, term, &shortcut);
    if (builder.out_of_memory)
        return NULL;
    size_t code_size = g->count * sizeof *g->code;
    tk_expr *expr = tk_alloc(&g->arena->allocator, 1, sizeof *expr + code_size + shortcut.size);
    if (!expr)
        return NULL;
    *expr = (tk_expr){.shape = shape,
                      .may_fault = term->may_fault,
                      .value_slots = g->value_slots,
                      .guard_slots = g->guard_slots,
                      .length = g->count,
                      .allocator = g->arena->allocator};
    memcpy(expr->code, g->code, code_size);
    tk_instruction *last = &expr->code[g->count - 1];
    last->then = TK_THEN_NOTHING;
    if (last->opcode == TK_OP_FUNCTION(TK_FUNCTION_TEST, TK_MODE_APPLY))
        last[-1].then = TK_THEN_FINAL_TEST;

    if (shape == TK_SHAPE_ONE_TEST) {
        expr->one_test.mask = term->test.probe.mask;
        expr->one_test.factor = term->test.probe.modulus ? g->code->a : 1;
    } else if (shortcut.evaluate) {
        expr->shortcut.evaluate = shortcut.evaluate;
        expr->shortcut.constants = memcpy(&expr->code[g->count], shortcut.constants, shortcut.size);
    }
    return expr;
}

TK_COMPACT tk_status tk_generate(const tk_term *term, tk_arena *scratch, tk_expr **out, tk_error *error) {
    tk_instruction first_instructions[32];
    generator g = {scratch, first_instructions, .capacity = TK_COUNT_OF(first_instructions),
                   .guard_slots = 1};
    generate(&g, term, (place){.free_guard = 1});
    *out = g.out_of_memory ? NULL : assemble(&g, term);
    return *out ? TK_OK : TK_FAIL_NO_MEMORY(error);
}
