/* The solver walks up through candidate keys, and lets the VM judge each.
 *
 * A decision diagram of both pieces says which keys are candidates. For equalities, ranges and masks it is
 * exact, so the first candidate is a witness, or there is none. Tests of decimal digits have no diagram, and
 * take turns with it in skipping ahead. The walk is a proof if it runs out of keys, or covers a whole period
 * of two pieces that repeat. */
#include "rules/solver.h"

#include "expr/program.h"

enum {
    SMALL_STORE = 1 << 12,
    LARGE_STORE = 1 << 18,
    STEPS_A_NODE = 8,
    MOST_OVERFLOWS = 16,
    FEW_TRIES = 64,
    MANY_TRIES = 1 << 16,
    TRIES_IN_ALL = 1 << 22,
    EFFORT_IN_ALL = 1 << 29
};

/* ---- Periods. Here 0 means that there is none below 2^64. ---- */

static uint64_t product_or_zero(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? 0 : product;
}

static uint64_t common_period(uint64_t a, uint64_t b) {
    uint64_t divisor = a;
    for (uint64_t rest = b; rest;) {
        uint64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a && b ? product_or_zero(a / divisor, b) : 0;
}

/* The period of `function`, which may be NULL, in its first operand. */
static uint64_t function_period(const tk_term *function) {
    switch (function ? function->kind : TK_TERM_KEY) {
    case TK_TERM_FIELD: return tk_fill_down(function->mask << function->shift) + 1;
    case TK_TERM_REMAINDER: return function->divisor;
    case TK_TERM_TEST:
        return function->test.probe.modulus ? function->test.probe.modulus
                                            : tk_fill_down(function->test.probe.mask) + 1;
    default: return 0;
    }
}

static uint64_t period_of(const tk_term *term) {
    term = tk_term_descend(term);
    uint64_t period = 1;
    if (term->kind == TK_TERM_KEY && term->user && term->user->kind == TK_TERM_QUOTIENT)
        period = product_or_zero(term->user->divisor, function_period(term->user->user));
    else if (term->kind == TK_TERM_KEY)
        period = function_period(term->user);

    for (; term && period; term = term->user) {
        if (term->kind >= TK_TERM_BINARY)
            period = common_period(period, period_of(term->second));
        if (term->kind == TK_TERM_CHOICE)
            period = common_period(period, period_of(term->third));
    }
    return period;
}

/* ---- Candidates ---- */

static tk_bdd diagram_of_both(tk_solver *solver, const tk_piece *a, const tk_piece *b, uint32_t capacity) {
    tk_bdd_store *store = &solver->store;
    if (store->gave_up || store->capacity < capacity || store->count > store->capacity / 2) {
        solver->glances += capacity / 16;
        solver->out_of_memory |= !tk_bdd_reset(store, capacity, &solver->allocator);
        if (solver->out_of_memory)
            return TK_BDD_UNKNOWN;
    }
    store->step_limit = store->steps + (uint64_t)STEPS_A_NODE * store->capacity;
    tk_bdd first = tk_bdd_of(store, a->term);
    return tk_bdd_apply(store, TK_OP_AND, first, a == b ? first : tk_bdd_of(store, b->term));
}

static tk_bdd candidates_for(tk_solver *solver, const tk_piece *a, const tk_piece *b) {
    tk_bdd both = diagram_of_both(solver, a, b, SMALL_STORE);
    if (!solver->store.gave_up || both == TK_BDD_FALSE || solver->overflows == MOST_OVERFLOWS)
        return both;
    both = diagram_of_both(solver, a, b, LARGE_STORE);
    solver->overflows += solver->store.gave_up;
    return both;
}

/* Raises `*key` past what each test of digits rules out. False if that passes the last key. */
static bool skip_by_digits(const tk_piece *piece, uint64_t *key) {
    for (const tk_range_test *test = piece->tests; test < piece->tests + piece->test_count; test++) {
        uint64_t modulus = test->probe.modulus, remainder = modulus ? *key % modulus : 0;
        if (!modulus || (remainder - test->low <= test->high - test->low) != test->negated)
            continue;
        uint64_t wanted = test->negated ? test->high + 1 : test->low;
        if (__builtin_add_overflow(*key, (wanted + modulus - remainder) % modulus, key))
            return false;
    }
    return true;
}

static bool holds(const tk_expr *program, uint64_t key) {
    uint64_t value;
    return tk_expr_eval(program, key, &value) == TK_OK && value;
}

static tk_overlap_verdict walk(tk_solver *solver, tk_bdd candidates, const tk_piece *a, const tk_piece *b,
                               tk_expr *const programs[2], uint64_t *witness) {
    uint64_t last = common_period(period_of(a->term), period_of(b->term)) - 1, key = 0;
    uint64_t tries = solver->tries < TRIES_IN_ALL ? MANY_TRIES : FEW_TRIES;
    for (uint64_t limit = solver->tries + tries; solver->tries < limit;) {
        if (!tk_bdd_seek(&solver->store, candidates, &key) || !skip_by_digits(a, &key) ||
            !skip_by_digits(b, &key) || key > last)
            return TK_APART;
        if (holds(programs[0], key) && holds(programs[1], key)) {
            *witness = key;
            return TK_OVERLAP;
        }
        if (key++ == last)
            return TK_APART;
        solver->tries += 1 + (programs[0]->length + programs[1]->length) / 32;
    }
    return TK_UNDECIDED;
}

tk_overlap_verdict tk_solve(tk_solver *solver, const tk_piece *a, const tk_piece *b, uint64_t *witness) {
    solver->glances += 1 + a->test_count * b->test_count;
    if (tk_pieces_are_apart(a, b))
        return TK_APART;
    if (tk_solver_is_spent(solver))
        return TK_UNDECIDED;
    tk_bdd candidates = candidates_for(solver, a, b);
    if (candidates == TK_BDD_FALSE)
        return TK_APART;

    tk_arena scratch = tk_arena_new(&solver->allocator);
    tk_expr *programs[2] = {0};
    solver->out_of_memory |= tk_generate(a->term, &scratch, &programs[0], NULL) != TK_OK ||
                             tk_generate(b->term, &scratch, &programs[1], NULL) != TK_OK;
    tk_overlap_verdict verdict =
        solver->out_of_memory ? TK_UNDECIDED : walk(solver, candidates, a, b, programs, witness);
    tk_expr_free(programs[0]);
    tk_expr_free(programs[1]);
    tk_arena_free(&scratch);
    return verdict;
}

bool tk_solver_is_spent(const tk_solver *solver) {
    return solver->out_of_memory || solver->glances + solver->store.steps + 8 * solver->tries > EFFORT_IN_ALL;
}

void tk_solver_free(tk_solver *solver) {
    tk_bdd_free(&solver->store, &solver->allocator);
}
