/* Terms for arithmetic with a constant. Each kind absorbs an operand of its own kind, so `K >> 8 & 0xF` is
 * one field and `K * 2 + 1 - 5` one affine term. */
#include "expr/term.h"

void *tk_term_alloc(tk_term_builder *builder, size_t size) {
    void *memory = tk_arena_alloc(builder->arena, 1, size);
    builder->out_of_memory |= !memory;
    return memory;
}

const tk_term *tk_term_new(tk_term_builder *builder, const tk_term *term) {
    static const tk_term stand_in = {.kind = TK_TERM_CONSTANT};
    tk_term *stored = tk_term_alloc(builder, sizeof *stored);
    if (!stored)
        return &stand_in;
    *stored = *term;
    stored->may_fault |= term->first && term->first->may_fault;
    return stored;
}

const tk_term *tk_term_descend(const tk_term *term) {
    for (const tk_term *user = NULL;; user = term, term = term->first) {
        ((tk_term *)term)->user = user;
        if (!term->first)
            return term;
    }
}

const tk_term *tk_term_constant(tk_term_builder *builder, uint64_t value) {
    return tk_term_new(builder, &(tk_term){.kind = TK_TERM_CONSTANT, .max = value, .value = value});
}

const tk_term *tk_term_key(tk_term_builder *builder) {
    return tk_term_new(builder, &(tk_term){.kind = TK_TERM_KEY, .max = UINT64_MAX});
}

static bool is_key_field(const tk_term *term) {
    return (term->kind == TK_TERM_FIELD ? term->first : term)->kind == TK_TERM_KEY;
}

static bool combines_key_fields(const tk_term *term) {
    return term->kind == TK_TERM_BINARY && term->opcode >= TK_OP_AND && term->opcode <= TK_OP_XOR &&
           is_key_field(term->first) && is_key_field(term->second);
}

TK_COMPACT const tk_term *tk_term_field(tk_term_builder *builder, const tk_term *x, unsigned shift,
                                        uint64_t mask, uint64_t flip) {
    if (tk_term_is_constant(x))
        return tk_term_constant(builder, (x->value >> shift & mask) ^ flip);
    if (x->kind == TK_TERM_FIELD) {
        flip ^= x->flip >> shift & mask;
        mask &= x->mask >> shift;
        shift = mask ? shift + x->shift : 0;
        x = x->first;
    }

    uint64_t possible = tk_fill_down(x->max) >> shift;
    mask &= possible;
    if (mask == 0 && !x->may_fault)
        return tk_term_constant(builder, flip);
    if (shift == 0 && mask == possible && flip == 0)
        return x;
    /* In (K ^ K >> 7) & 0xFF, each side can take the mask for nothing. */
    if (flip == 0 && combines_key_fields(x))
        return tk_term_binary(builder, x->opcode, tk_term_field(builder, x->first, shift, mask, 0),
                              tk_term_field(builder, x->second, shift, mask, 0));
    uint64_t max = flip ? mask | flip : TK_MIN(mask, x->max >> shift);
    return tk_term_new(
        builder,
        &(tk_term){
            .kind = TK_TERM_FIELD, .max = max, .first = x, .mask = mask, .flip = flip, .shift = shift});
}

static uint64_t affine_max(uint64_t max, uint64_t factor, uint64_t offset) {
    uint64_t reach, result;
    if (!__builtin_mul_overflow(max, factor, &reach) && !__builtin_add_overflow(reach, offset, &result))
        return result;
    bool counts_down_to_zero = !__builtin_mul_overflow(max, -factor, &reach) && reach <= offset;
    return counts_down_to_zero ? offset : UINT64_MAX;
}

TK_COMPACT const tk_term *tk_term_affine(tk_term_builder *builder, const tk_term *x, uint64_t factor,
                                         uint64_t offset) {
    if (tk_term_is_constant(x))
        return tk_term_constant(builder, x->value * factor + offset);
    if (x->kind == TK_TERM_AFFINE) {
        offset += x->offset * factor;
        factor *= x->factor;
        x = x->first;
    }

    if (factor == 0)
        return tk_term_after(builder, x, offset);
    if (factor == 1 && offset == 0)
        return x;
    uint64_t max = affine_max(x->max, factor, offset);
    return tk_term_new(
        builder,
        &(tk_term){.kind = TK_TERM_AFFINE, .max = max, .first = x, .factor = factor, .offset = offset});
}

TK_COMPACT const tk_term *tk_term_quotient(tk_term_builder *builder, const tk_term *x, uint64_t divisor) {
    if (divisor == 1)
        return x;
    if (divisor > x->max)
        return tk_term_after(builder, x, 0);
    /* Digits have one form, x / n % m, however they were written. */
    if (x->kind == TK_TERM_REMAINDER && x->divisor % divisor == 0 && x->first->kind != TK_TERM_REMAINDER)
        return tk_term_remainder(builder, tk_term_quotient(builder, x->first, divisor), x->divisor / divisor);
    if (x->kind == TK_TERM_QUOTIENT) {
        divisor *= x->divisor; /* cannot overflow, since divisor <= x->max */
        x = x->first;
    }

    if (tk_is_power_of_two(divisor))
        return tk_term_field(builder, x, __builtin_ctzll(divisor), UINT64_MAX, 0);
    return tk_term_new(
        builder,
        &(tk_term){.kind = TK_TERM_QUOTIENT, .max = x->max / divisor, .first = x, .divisor = divisor});
}

TK_COMPACT const tk_term *tk_term_remainder(tk_term_builder *builder, const tk_term *x, uint64_t divisor) {
    if (divisor > x->max)
        return x;
    if (x->kind == TK_TERM_REMAINDER && x->divisor % divisor == 0)
        x = x->first;
    if (tk_is_power_of_two(divisor))
        return tk_term_field(builder, x, 0, divisor - 1, 0);
    return tk_term_new(
        builder, &(tk_term){.kind = TK_TERM_REMAINDER, .max = divisor - 1, .first = x, .divisor = divisor});
}

/* ---- Operators on two terms ---- */

static uint64_t binary_max(tk_opcode opcode, uint64_t x, uint64_t y) {
    uint64_t max;
    switch (opcode) {
    case TK_OP_ADD: return __builtin_add_overflow(x, y, &max) ? UINT64_MAX : max;
    case TK_OP_MUL: return __builtin_mul_overflow(x, y, &max) ? UINT64_MAX : max;
    case TK_OP_AND: return TK_MIN(x, y);
    case TK_OP_OR:
    case TK_OP_XOR: return tk_fill_down(x | y);
    case TK_OP_SHR:
    case TK_OP_DIV:
    case TK_OP_REM: return x;
    default: return opcode >= TK_OP_EQ && opcode <= TK_OP_GE ? 1 : UINT64_MAX;
    }
}

static bool can_fault(tk_opcode opcode, const tk_term *y) {
    if (tk_opcode_is_shift(opcode))
        return y->max > 63;
    bool is_nonzero =
        (tk_term_is_constant(y) && y->value) || (y->kind == TK_TERM_FIELD && y->flip & ~y->mask);
    return tk_opcode_can_fault(opcode) && !is_nonzero;
}

/* Whether the term is the key under at most two functions, which one instruction can often compute. */
static bool is_short(const tk_term *term) {
    for (int functions = 0; functions < 2 && term->first && term->kind < TK_TERM_BINARY; functions++)
        term = term->first;
    return term->kind == TK_TERM_KEY;
}

TK_COMPACT const tk_term *tk_term_binary(tk_term_builder *builder, tk_opcode opcode, const tk_term *x,
                                         const tk_term *y) {
    /* A short second operand needs no stack. */
    bool swap = opcode <= TK_OP_GE && opcode != TK_OP_SUB && is_short(x) && !is_short(y);
    return tk_term_new(builder, &(tk_term){.kind = TK_TERM_BINARY,
                                           .opcode = swap ? tk_opcode_mirrored(opcode) : opcode,
                                           .may_fault = y->may_fault || can_fault(opcode, y),
                                           .max = binary_max(opcode, x->max, y->max),
                                           .first = swap ? y : x,
                                           .second = swap ? x : y});
}
