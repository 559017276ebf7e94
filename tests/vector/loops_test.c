/* Every loop of every instruction set against the portable one: each tail length, at odd addresses. */
#include "core/vector/loops.h"

#include <stdlib.h>

#include "vector/fixture.h"

enum { LONGEST = 2 * TK_SCALAR_BYTES + 3, ROOM = 8 * LONGEST + 16 };

typedef struct trial {
    tk_loop_kind kind;
    tk_dtype dtype, from, to;
    size_t count, skew;
    unsigned mode;
    bool scalar;
} trial;

static uint64_t values[TK_DTYPE_LIMIT][3][LONGEST];

static trial trial_of(tk_loop_kind kind, tk_dtype dtype, size_t count) {
    trial t = {kind, dtype, dtype, dtype, count, .skew = count % 7, .scalar = count % 5 == 0};
    switch (kind) {
    case TK_LOOP_COMPARE:
        t.count = count % 5 * 32, t.mode = count % 6, t.scalar = count % 4 == 0, t.to = TK_UINT8;
        break;
    case TK_LOOP_EXTREME:
        t.count = TK_MAX(count, 1), t.mode = count / 3 % 2, t.skew = 0, t.to = TK_UINT8;
        break;
    case TK_LOOP_AXPY_INTO_F32:
    case TK_LOOP_TO_F32: t.to = TK_FLOAT32, t.mode = count % 7; break;
    case TK_LOOP_FROM_F32: t.from = TK_FLOAT32, t.mode = count % 7; break;
    case TK_LOOP_FROM_I32: t.from = TK_INT32; break;
    case TK_LOOP_TO_I32: t.to = TK_INT32; break;
    default: t.mode = count % (tk_dtype_bits(dtype) + 1);
    }
    return t;
}

static size_t results_of(const trial *t) {
    switch (t->kind) {
    case TK_LOOP_COMPARE: return t->count / 8;
    case TK_LOOP_EXTREME: return sizeof(tk_extreme);
    case TK_LOOP_PAIR_SUMS: return (t->count + 1) / 2;
    default: return t->count;
    }
}

/* Ends with its last element, so that a sanitizer sees any read beyond. */
static char *exact_copy(const void *from, size_t size, size_t skew) {
    char *block = malloc(TK_MAX(size + skew, 1));
    memcpy(block + skew, from, size);
    return block;
}

static void run(const trial *t, tk_isa isa, char out[ROOM]) {
    size_t size = tk_dtype_size(t->from), skew = t->count % 3;
    char *a = exact_copy(values[t->from][0], t->count * size, skew);
    char *b = exact_copy(values[t->from][1], t->scalar ? TK_SCALAR_BYTES : t->count * size, 1);
    char *bits = exact_copy(values[TK_UINT64][2], (t->count + 7) / 8, 0);
    for (size_t at = size; t->scalar && at < TK_SCALAR_BYTES; at += size)
        memcpy(b + 1 + at, b + 1, size);
    memset(out, 0x5A, ROOM);
    memcpy(out + t->skew, values[t->to][2], results_of(t) * tk_dtype_size(t->to));
    tk_loop_for(isa, t->kind, t->dtype)(&(tk_lanes){out + t->skew, a + skew, b + 1, t->scalar ? 0 : SIZE_MAX,
                                                    (uint8_t *)bits, t->count, t->mode});
    free(a), free(b), free(bits);
}

static void compare(const trial *t, tk_isa isa) {
    _Alignas(16) char want[ROOM], got[ROOM];
    size_t size = tk_dtype_size(t->to), end = t->skew + results_of(t) * size;
    run(t, TK_ISA_PORTABLE, want);
    run(t, isa, got);
    for (size_t at = 0; at < ROOM; at++) {
        size_t i = (at - t->skew) / size;
        bool wrong = at < t->skew || at >= end
                         ? got[at] != 0x5A || want[at] != 0x5A
                         : got[at] != want[at] && !(isnan(value_at(t->to, got + t->skew, i)) &&
                                                    isnan(value_at(t->to, want + t->skew, i)));
        if (wrong)
            ck_abort_msg("%s: loop %d on %zu %s differs at element %zu", tk_isa_name(isa), t->kind, t->count,
                         tk_dtype_name(t->dtype), i);
    }
}

TEST_EACH(loops_agree_with_the_portable_ones, NUMBER_DTYPES) {
    uint64_t seed = _i;
    for (int d = 0; d < NUMBER_DTYPES; d++)
        for (int operand = 0; operand < 3; operand++)
            fill_randomly(number_dtypes[d], values[number_dtypes[d]][operand], LONGEST, &seed);
    for (tk_isa isa = TK_ISA_PORTABLE + 1; isa < TK_ISA_COUNT; isa++)
        for (tk_loop_kind kind = tk_cpu_has(isa) ? 0 : TK_LOOP_KINDS; kind < TK_LOOP_KINDS; kind++)
            for (size_t count = 0; tk_loop_for(isa, kind, number_dtypes[_i]) && count <= LONGEST; count++) {
                trial t = trial_of(kind, number_dtypes[_i], count);
                compare(&t, isa);
            }
}
