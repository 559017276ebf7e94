/* The shortcut for parts of the key that are scaled, added or compared with each other. They make one sum and
 * at most one range test: `K % 10 < (K >> 4 & 7)` asks whether a difference is negative. */
#include "expr/arithmetic.h"
#include "expr/program.h"

enum { MOST_PARTS = 4 }; /* of each kind */

typedef struct field_part {
    uint64_t shift, mask, factor;
} field_part;

typedef struct digits_part {
    uint64_t a, c, d; /* as in an instruction */
    uint64_t factor;
} digits_part;

/* A part that is not in use is all zeros, and adds nothing. */
typedef struct key_sum {
    bool is_tested; /* the value is whether the total is at most `span` */
    uint64_t offset, span;
    field_part fields[MOST_PARTS];
    digits_part digits[MOST_PARTS];
} key_sum;

/* ---- Adding ---- */

static inline __attribute__((always_inline)) uint64_t add_up(const key_sum *sum, uint64_t key, int fields,
                                                             int digit_parts) {
    uint64_t total = sum->offset;
#pragma GCC unroll 4
    for (const field_part *part = sum->fields; part < sum->fields + fields; part++)
        total += (key >> part->shift & part->mask) * part->factor;
#pragma GCC unroll 4
    for (const digits_part *part = sum->digits; part < sum->digits + digit_parts; part++)
        total += digits(key, part->a, part->d, part->c) * part->factor;
    return sum->is_tested ? total <= sum->span : total;
}

/* Fields, and parts of digits. A sum takes the first that has room for it. */
#define SHAPES(X) X(2, 0) X(1, 1) X(0, 2) X(4, 0) X(0, 3) X(2, 2) X(4, 4)

#define DEFINE_ADDER(fields, digit_parts)                                                                    \
    static tk_status add_##fields##_and_##digit_parts(const void *sum, uint64_t key, uint64_t *value) {      \
        *value = add_up(sum, key, fields, digit_parts);                                                      \
        return TK_OK;                                                                                        \
    }
SHAPES(DEFINE_ADDER)

static tk_shortcut_fn *adder_for(int fields, int digit_parts) {
#define RETURN_ADDER(its_fields, its_digit_parts)                                                            \
    if (fields <= (its_fields) && digit_parts <= (its_digit_parts))                                          \
        return add_##its_fields##_and_##its_digit_parts;
    SHAPES(RETURN_ADDER)
    return NULL;
}

/* ---- Building ---- */

typedef struct survey {
    key_sum sum;
    int fields, digit_parts;
    int terms_left; /* bounds the recursion */
} survey;

static bool add_part(survey *found, const tk_term *term, uint64_t factor) {
    tk_instruction part;
    if (!tk_encode_direct(term, &part))
        return false;
    if (part.opcode == TK_FUNCTION_FIELD && !part.b && found->fields < MOST_PARTS)
        found->sum.fields[found->fields++] = (field_part){part.shift, part.a, factor};
    else if (part.opcode == TK_FUNCTION_DIGITS && found->digit_parts < MOST_PARTS)
        found->sum.digits[found->digit_parts++] = (digits_part){part.a, part.c, part.d, factor};
    else
        return false;
    return true;
}

/* Whether `high` is a multiple of a power of two that `low` stays under. */
static bool lies_above(const tk_term *high, const tk_term *low) {
    return high->kind == TK_TERM_AFFINE && low->max >> __builtin_ctzll(high->factor | high->offset) == 0;
}

/* Nothing carries in `high << 8 | low`, so that is a sum too. */
static bool is_addition(const tk_term *term) {
    if (tk_term_is_binary(term, TK_OP_OR))
        return lies_above(term->first, term->second) || lies_above(term->second, term->first);
    return tk_term_is_binary(term, TK_OP_ADD);
}

static bool add_term(survey *found, const tk_term *term, uint64_t factor) {
    if (--found->terms_left < 0)
        return false;
    if (term->kind == TK_TERM_AFFINE) {
        found->sum.offset += term->offset * factor;
        return add_term(found, term->first, term->factor * factor);
    }
    bool subtracts = tk_term_is_binary(term, TK_OP_SUB);
    if (!subtracts && !is_addition(term))
        return add_part(found, term, factor);
    return add_term(found, term->first, factor) &&
           add_term(found, term->second, subtracts ? -factor : factor);
}

/* The differences for which a comparison holds are low, low + 1, ..., low + span. */
static const struct {
    uint64_t low, span;
} differences[] = {
    [TK_OP_EQ] = {0, 0},
    [TK_OP_NE] = {1, UINT64_MAX - 1},
    [TK_OP_LT] = {-INT64_MAX, INT64_MAX - 1},
    [TK_OP_LE] = {-INT64_MAX, INT64_MAX},
    [TK_OP_GT] = {1, INT64_MAX - 1},
    [TK_OP_GE] = {0, INT64_MAX},
};

/* A difference tells the order only of operands under 2^63. */
static bool compares_difference(const tk_term *term) {
    return term->kind == TK_TERM_BINARY && term->opcode >= TK_OP_EQ && term->opcode <= TK_OP_GE &&
           (term->opcode <= TK_OP_NE || (term->first->max | term->second->max) <= INT64_MAX);
}

static void test_total(key_sum *sum, uint64_t low, uint64_t span) {
    sum->is_tested = true;
    sum->offset = -low;
    sum->span = span;
}

static bool add_root(survey *found, const tk_term *term) {
    if (compares_difference(term)) {
        test_total(&found->sum, differences[term->opcode].low, differences[term->opcode].span);
        return add_term(found, term->first, 1) && add_term(found, term->second, UINT64_MAX);
    }
    if (term->kind == TK_TERM_TEST && tk_probe_equals(term->test.probe, (tk_probe){.mask = UINT64_MAX})) {
        tk_instruction test = tk_encode_test(&term->test);
        test_total(&found->sum, test.b, test.c);
        term = term->first;
    }
    return add_term(found, term, 1);
}

TK_COMPACT tk_shortcut tk_shortcut_sum(tk_term_builder *builder, const tk_term *term) {
    survey found = {.terms_left = 8 * MOST_PARTS};
    key_sum *sum = add_root(&found, term) ? tk_term_alloc(builder, sizeof *sum) : NULL;
    if (!sum)
        return (tk_shortcut){0};
    *sum = found.sum;
    return (tk_shortcut){adder_for(found.fields, found.digit_parts), sum, sizeof *sum};
}
