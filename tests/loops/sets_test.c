/* Every loop of every instruction set against the portable one, on each length up to a few vectors and at
 * unaligned addresses. Whole buffers are compared, so a write past the end shows too. */
#include <math.h>
#include <stdlib.h>

#include "loops/convert.h"
#include "loops/move.h"
#include "loops/rows.h"
#include "support/test.h"

enum { MAX_LENGTH = 140, LONG_LENGTH = 5003, INPUTS = 3, BYTES = 16 * (LONG_LENGTH + 64) };

typedef struct buffer {
    _Alignas(64) char bytes[BYTES];
} buffer;

static buffer inputs[INPUTS], outputs[2][2]; /* of the portable set, then of the one under test */

/* Every set but the portable one, which this processor has. */
#define EACH_ISA(isa)                                                                                        \
    for (tk_isa isa = TK_ISA_PORTABLE + 1; isa < TK_ISA_COUNT; isa++)                                        \
        if (tk_cpu_has(isa))

#define EACH_LENGTH(length, first)                                                                           \
    for (size_t length = (first); length <= LONG_LENGTH;                                                     \
         length += length == MAX_LENGTH ? LONG_LENGTH - MAX_LENGTH : 1)

/* A third are any bits, if `wild`. The rest are small, so that sums stay finite and extremes tie. */
static void fill_input(size_t input, tk_dtype dtype, bool wild) {
    static const double edges[] = {0, -0.0, INFINITY, -INFINITY, NAN, 1e30, 0x1p31, -0x1p63};
    uint64_t seed = 64 * input + dtype;
    tk_dtype part = tk_part_dtype(dtype);
    size_t size = tk_dtype_size(part);
    bool is_float = tk_dtype_kind_of(part) == TK_KIND_REAL;
    for (size_t i = 0; i < (LONG_LENGTH + 64) * tk_dtype_size(dtype) / size; i++) {
        uint64_t bits = test_random(&seed), kind = test_random(&seed) % (wild ? 6 : 4);
        double small = (double)(bits % 2001) / 100 - 10;
        uint64_t whole = bits % 7 - 3;
        memcpy(inputs[input].bytes + i * size, kind < 4 ? &whole : &bits, size);
        if (is_float && kind < 5)
            tk_scalar_store(part, inputs[input].bytes, i, tk_scalar_real(kind < 4 ? small : edges[bits % 8]),
                            NULL);
    }
}

/* An address that moves through the alignments as the length changes. */
static char *at(buffer *memory, tk_dtype dtype, size_t length) {
    return memory->bytes + (length / 3 % 7 + 1) * tk_dtype_size(tk_part_dtype(dtype));
}

static size_t span(tk_dtype dtype, size_t length) {
    return (length + 8) * tk_dtype_size(dtype) + 64;
}

static char *fresh_output(int side, int output, tk_dtype dtype, size_t length) {
    memset(outputs[side][output].bytes, 0x3C, span(dtype, length));
    return at(&outputs[side][output], dtype, length + 5);
}

static void compare(int output, tk_dtype dtype, size_t length, tk_isa isa, const char *loop, int variant) {
    const char *want = outputs[0][output].bytes, *got = outputs[1][output].bytes;
    tk_dtype part = tk_part_dtype(dtype);
    size_t size = tk_dtype_size(part);
    if (memcmp(want, got, span(dtype, length)) == 0)
        return;
    for (size_t i = 0; i < span(dtype, length) / size; i++) {
        double wanted = tk_scalar_to_double(tk_scalar_load(part, want, i));
        double found = tk_scalar_to_double(tk_scalar_load(part, got, i));
        if (memcmp(want + i * size, got + i * size, size) != 0 && !(isnan(wanted) && isnan(found)))
            ck_abort_msg("%s %s %d to %s, length %zu: slot %zu is %.17g, not %.17g", tk_isa_name(isa), loop,
                         variant, tk_dtype_name(dtype), length, i, found, wanted);
    }
}

/* One run of a tk_loop. */
typedef struct trial {
    tk_dtype from, to;
    size_t count, results;
    unsigned mode;
    bool b_is_scalar, takes_bits;
} trial;

/* At any address, and ending with its last byte, so that a sanitizer sees a read beyond. */
static char *exact_copy(const void *from, size_t size, size_t skew) {
    char *block = malloc(TK_MAX(size + skew, 1));
    memcpy(block + skew, from, size);
    return block;
}

static void run_loop(tk_loop *loop, const trial *t, int side) {
    size_t size = tk_dtype_size(t->from), skew = t->count % 3, out_skew = t->count % 7;
    char *a = exact_copy(inputs[0].bytes, t->count * size, skew);
    char *b = exact_copy(inputs[1].bytes, t->b_is_scalar ? TK_SCALAR_BYTES : t->count * size, 1);
    char *choices = exact_copy(inputs[2].bytes, t->takes_bits ? (t->count + 7) / 8 : t->count, 0);
    for (size_t at = size; t->b_is_scalar && at < TK_SCALAR_BYTES; at += size)
        memcpy(b + 1 + at, b + 1, size);
    size_t written = t->results * tk_dtype_size(t->to);
    char *dst = exact_copy(inputs[2].bytes, written + 64, out_skew);
    loop(&(tk_lanes){dst + out_skew, a + skew, b + 1, (uint8_t *)choices, t->count, t->mode, t->b_is_scalar});
    if (memcmp(dst + out_skew + written, inputs[2].bytes + written, 64) != 0)
        ck_abort_msg("a loop wrote past its %zu results", t->results);
    memcpy(fresh_output(side, 0, t->to, t->results), dst + out_skew, written);
    free(a), free(b), free(choices), free(dst);
}

static void check_loop(tk_loop *portable, tk_loop *tested, const trial *t, tk_isa isa, const char *what,
                       int which) {
    if ((portable == NULL) != (tested == NULL))
        ck_abort_msg("%s %s %d exists in one set only", tk_isa_name(isa), what, which);
    if (!portable)
        return;
    run_loop(portable, t, 0);
    run_loop(tested, t, 1);
    compare(0, t->to, t->results, isa, what, which);
}

static trial trial_of(tk_loop_kind kind, tk_dtype dtype, size_t count) {
    trial t = {dtype,
               dtype,
               count,
               count,
               .mode = count % (tk_dtype_bits(dtype) + 1),
               .b_is_scalar = count % 5 == 0 && tk_part_dtype(dtype) == dtype};
    switch (kind) {
    case TK_LOOP_COMPARE:
        t.count = count % 7 * 32, t.results = t.count / 8, t.mode = count % 6, t.to = TK_UINT8;
        break;
    case TK_LOOP_EQUAL:
    case TK_LOOP_LESS: t.to = TK_BOOL, t.b_is_scalar = false; break;
    case TK_LOOP_SELECT_BY_BOOLS: t.b_is_scalar = false; break;
    case TK_LOOP_SELECT_BY_BITS: t.takes_bits = true; break;
    case TK_LOOP_FILL: t.b_is_scalar = true; break;
    case TK_LOOP_PAIR_SUMS: t.results = (count + 1) / 2; break;
    case TK_LOOP_AXPY_INTO_F32: t.to = TK_FLOAT32; break;
    default: break;
    }
    return t;
}

static bool fill_inputs(tk_dtype dtype) {
    bool computes = tk_loop_for(TK_ISA_PORTABLE, TK_LOOP_SELECT_BY_BOOLS, dtype) != NULL;
    for (size_t k = 0; computes && k < INPUTS; k++)
        fill_input(k, dtype, true);
    return computes;
}

TEST_EACH(element_wise_loops_match, TK_LOOP_DTYPES) {
    tk_dtype dtype = (tk_dtype)_i;
    if (!fill_inputs(dtype))
        return;
    EACH_ISA(isa) for (tk_loop_kind kind = 0; kind < TK_LOOP_COUNT; kind++) EACH_LENGTH(length, 0) {
        trial t = trial_of(kind, dtype, length);
        check_loop(tk_loop_for(TK_ISA_PORTABLE, kind, dtype), tk_loop_for(isa, kind, dtype), &t, isa, "kind",
                   kind);
    }
}

TEST_EACH(conversions_match, TK_LOOP_DTYPES) {
    tk_dtype from = (tk_dtype)_i;
    if (!fill_inputs(from))
        return;
    EACH_ISA(isa) for (tk_dtype to = 0; to < TK_LOOP_DTYPES; to++) EACH_LENGTH(length, 0) {
        trial t = {from, to, length, length, .mode = length % 7};
        check_loop(tk_plain_conversions_portable[from][to],
                   (*TK_VARIANT_FOR(tk_plain_conversions, isa))[from][to], &t, isa, "conversion from", from);
        check_loop(tk_rounding_conversions_portable[from][to],
                   (*TK_VARIANT_FOR(tk_rounding_conversions, isa))[from][to], &t, isa, "rounding from", from);
    }
}

TEST_EACH(fill_and_stream_move_exactly_their_bytes, TK_ISA_COUNT) {
    if (!tk_cpu_has((tk_isa)_i))
        return;
    const tk_move_table *table = TK_VARIANT_FOR(tk_move_loops, _i);
    fill_input(0, TK_UINT64, true);
    EACH_LENGTH(length, 0) {
        memcpy(fresh_output(0, 0, TK_UINT8, length), inputs[0].bytes + 1, length);
        table->stream(fresh_output(1, 0, TK_UINT8, length), inputs[0].bytes + 1, length, 0);
        table->end_stream();
        compare(0, TK_UINT8, length, (tk_isa)_i, "stream", 0);

        size_t size = (size_t)1 << length % 5;
        char *y = fresh_output(1, 0, TK_COMPLEX128, length);
        table->fill(y, inputs[0].bytes + length * size % 1024, size, 1, length);
        for (size_t i = 0; i < length; i++) {
            if (memcmp(y + i * size, inputs[0].bytes + length * size % 1024, size) != 0)
                ck_abort_msg("element %zu of %zu is not filled", i, length);
        }
        ck_assert_int_eq(y[length * size + TK_FILL_OVERRUN], 0x3C);
    }
}

TEST_EACH(sums_match, TK_LOOP_DTYPES) {
    tk_dtype dtype = (tk_dtype)_i;
    const tk_sum_loop *portable = &tk_sum_loops_portable.loops[dtype];
    if (!portable->sum_rows)
        return;
    for (size_t k = 0; k < INPUTS; k++)
        fill_input(k, dtype, portable->total == dtype && dtype != TK_FLOAT64);
    EACH_ISA(isa) EACH_LENGTH(length, 0) {
        const void *x[] = {at(&inputs[0], dtype, length), at(&inputs[1], dtype, 3), at(&inputs[2], dtype, 6)};
        size_t rows = length < LONG_LENGTH ? 3 : 1;
        for (int side = 0; side < 2; side++) {
            const tk_sum_loop *loop = side ? &TK_VARIANT_FOR(tk_sum_loops, isa)->loops[dtype] : portable;
            loop->sum_rows(fresh_output(side, 0, loop->total, rows), x[0], rows, length);
            loop->add_rows(fresh_output(side, 1, loop->accumulator, length), x, 1 + length % INPUTS, length);
        }
        compare(0, portable->total, rows, isa, "sum_rows", dtype);
        compare(1, portable->accumulator, length, isa, "add_rows", dtype);
        if (portable->stream_rows) {
            const tk_sum_loop *loop = &TK_VARIANT_FOR(tk_sum_loops, isa)->loops[dtype];
            loop->stream_rows(fresh_output(1, 1, dtype, length), x, 1 + length % INPUTS, length);
            compare(1, dtype, length, isa, "stream_rows", dtype);
        }
    }
}

static void check_extremes(tk_dtype dtype, tk_isa isa, tk_extreme which, size_t length) {
    const tk_extreme_loop *loops[] = {&tk_extreme_loops_portable.loops[dtype][which],
                                      &TK_VARIANT_FOR(tk_extreme_loops, isa)->loops[dtype][which]};
    const char *x = at(&inputs[0], dtype, length);
    size_t rows = LONG_LENGTH / length < 9 ? 1 : 9;
    for (int side = 0; side < 2; side++)
        loops[side]->of_rows(fresh_output(side, 0, dtype, rows),
                             (int32_t *)fresh_output(side, 1, TK_INT32, rows), x, rows, length);
    compare(0, dtype, rows, isa, "extreme of rows", which);
    compare(1, TK_INT32, rows, isa, "index in rows", dtype);

    tk_dtype wide = loops[0]->wide, index = tk_dtype_size(wide) == 8 ? TK_INT64 : TK_INT32;
    for (int side = 0; side < 2; side++) {
        char *values = fresh_output(side, 0, wide, length), *indices = fresh_output(side, 1, index, length);
        loops[side]->of_columns(values, indices, x, 3, 0, 4, length);
        loops[side]->of_columns(values, indices, x + 12 * tk_dtype_size(dtype), 3, 4, 5, length);
    }
    compare(0, wide, length, isa, "extreme of columns", which);
    compare(1, index, length, isa, "index in columns", dtype);
}

TEST_EACH(extremes_match, 2 * TK_LOOP_DTYPES) {
    tk_dtype dtype = (tk_dtype)(_i / 2);
    if (!tk_extreme_loops_portable.loops[dtype][TK_LARGEST].of_rows)
        return;
    fill_input(0, dtype, _i % 2);
    EACH_ISA(isa) EACH_LENGTH(length, 1) {
        check_extremes(dtype, isa, TK_LARGEST, length);
        check_extremes(dtype, isa, TK_SMALLEST, length);
    }
}

TEST_EACH(row_passes_match, 2) {
    tk_dtype dtype = _i ? TK_FLOAT64 : TK_FLOAT32;
    for (size_t k = 0; k < INPUTS; k++)
        fill_input(k, dtype, false);
    EACH_ISA(isa) EACH_LENGTH(length, 1) {
        const char *x = at(&inputs[0], dtype, length), *gamma = at(&inputs[1], dtype, 3);
        for (int side = 0; side < 2; side++) {
            const tk_row_loop *loop =
                &TK_VARIANT_FOR(tk_row_loops, side ? isa : TK_ISA_PORTABLE)->loops[dtype];
            char *y = fresh_output(side, 0, dtype, length);
            double *results = (double *)fresh_output(side, 1, TK_FLOAT64, 3);
            results[0] = -INFINITY;
            loop->raise(&results[0], x, 1, length);
            loop->exponentiate(y, &results[1], x, &results[0], 1, length, 0);
            loop->sum_squares(&results[2], x, &(double){0.25}, 1, length);
            loop->divide(y, &results[1], 1, length);
            loop->normalize(y, y, gamma, length % 2 ? at(&inputs[2], dtype, 6) : NULL, &(double){0.1},
                            &(double){1.7}, 1, length);
        }
        compare(0, dtype, length, isa, "row passes", 0);
        compare(1, TK_FLOAT64, 3, isa, "row totals", 0);
    }
}
