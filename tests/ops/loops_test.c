/* Every loop of every instruction set against the portable one, on each length up to a few vectors and at
 * unaligned addresses. Whole buffers are compared, so a write past the end shows too. */
#include <math.h>

#include "ops/convert.h"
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

static void check_map(tk_map_fn *portable, tk_map_fn *tested, const tk_dtype from[INPUTS], tk_dtype to,
                      tk_isa isa, int function) {
    ck_assert((portable == NULL) == (tested == NULL));
    EACH_LENGTH(length, 0) {
        const void *x[INPUTS];
        for (size_t k = 0; k < INPUTS; k++)
            x[k] = at(&inputs[k], from[k], length + 3 * k);
        for (int side = 0; side < 2 && portable; side++)
            (side ? tested : portable)(fresh_output(side, 0, to, length), x, length);
        if (portable)
            compare(0, to, length, isa, "map", function);
    }
}

static bool computes(tk_dtype dtype) {
    return tk_binary_loops_portable.loops[TK_BINARY_SELECT][dtype] != NULL;
}

TEST_EACH(element_wise_loops_match, TK_LOOP_DTYPES) {
    tk_dtype dtype = (tk_dtype)_i;
    if (!computes(dtype))
        return;
    for (size_t k = 0; k < INPUTS; k++)
        fill_input(k, dtype, true);
    EACH_ISA(isa) {
        for (int f = 0; f < TK_BINARY_COUNT; f++) {
            const tk_dtype from[] = {f == TK_BINARY_SELECT ? TK_BOOL : dtype, dtype, dtype};
            check_map(tk_binary_loops_portable.loops[f][dtype],
                      TK_VARIANT_FOR(tk_binary_loops, isa)->loops[f][dtype], from,
                      f == TK_BINARY_EQUAL || f == TK_BINARY_LESS ? TK_BOOL : dtype, isa, f);
        }
        for (int f = 0; f < TK_UNARY_COUNT; f++)
            check_map(tk_unary_loops_portable.loops[f][dtype],
                      TK_VARIANT_FOR(tk_unary_loops, isa)->loops[f][dtype], (tk_dtype[]){dtype, dtype, dtype},
                      dtype, isa, TK_BINARY_COUNT + f);
    }
}

TEST_EACH(conversions_match, TK_LOOP_DTYPES) {
    tk_dtype from = (tk_dtype)_i;
    if (!computes(from))
        return;
    fill_input(0, from, true);
    EACH_ISA(isa) for (tk_dtype to = 0; to < TK_LOOP_DTYPES; to++) {
        tk_convert_fn *loops[] = {tk_convert_loops_portable.loops[from][to],
                                  TK_VARIANT_FOR(tk_convert_loops, isa)->loops[from][to]};
        if (!loops[0])
            continue;
        EACH_LENGTH(length, 0) {
            for (int side = 0; side < 2; side++)
                loops[side](fresh_output(side, 0, to, length), at(&inputs[0], from, length), length);
            compare(0, to, length, isa, "conversion from", from);
        }
    }
}

TEST_EACH(fill_and_stream_move_exactly_their_bytes, TK_ISA_COUNT) {
    if (!tk_cpu_has((tk_isa)_i))
        return;
    const tk_convert_table *table = TK_VARIANT_FOR(tk_convert_loops, _i);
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
