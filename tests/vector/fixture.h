/* A core to call, and plain long double arithmetic to say what the calls should give. */
#ifndef TK_TESTS_VECTOR_FIXTURE_H
#define TK_TESTS_VECTOR_FIXTURE_H

#include <math.h>

#include <tilekey/vector.h>

#include "core/grid.h"
#include "support/test.h"

/* ---- The core ---- */

extern tk_core *core;
extern test_log findings;

/* Begins a block, in place of any earlier one. */
void begin(const char *platform, bool checked);

/* Zeroed, which checked mode knows. */
tk_view buffer(tk_dtype dtype, size_t count);

tk_view buffer_of(tk_dtype dtype, const long double *values, size_t count);
#define LIST(...)                                                                                            \
    (const long double[]){__VA_ARGS__}, sizeof((const long double[]){__VA_ARGS__}) / sizeof(long double)
#define BUFFER(dtype, ...) buffer_of(dtype, LIST(__VA_ARGS__))

/* 0, 1, 2 and so on. */
tk_view counting(tk_dtype dtype, size_t count);

#define ASSERT_RUNNING() ck_assert_msg(tk_core_status(core) == TK_OK, "%s", tk_core_error(core)->message)

#define ASSERT_FAULT(part)                                                                                   \
    do {                                                                                                     \
        ck_assert_msg(tk_core_status(core) == TK_KERNEL_FAULT, "no fault, but wanted \"%s\"", part);         \
        ASSERT_CONTAINS(tk_core_error(core)->message, part);                                                 \
    } while (0)

void assert_holds(int line, tk_view view, const long double *values, size_t count);
#define ASSERT_HOLDS(view, ...) assert_holds(__LINE__, view, LIST(__VA_ARGS__))

#define RUN(op, ...) tk_vector_run(core, TK_VECTOR_##op, (&(tk_vector_args){__VA_ARGS__}))
#define REPEATS(...) .repeats = (&(tk_repeats){.times = __VA_ARGS__})

/* ---- Values ---- */

enum { NUMBER_DTYPES = 12 };
extern const tk_dtype number_dtypes[NUMBER_DTYPES];

static inline bool is_float(tk_dtype dtype) {
    return tk_dtype_kind_of(dtype) == TK_KIND_REAL;
}

/* Tells the zeros apart, and no two NaNs. */
static inline bool same(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

long double value_at(tk_dtype dtype, const void *elements, size_t index);

static inline long double get(tk_view view, size_t index) {
    return value_at(view.dtype, view.data, index);
}

long double whole(long double x, tk_rounding mode);

/* The value of `dtype` that `x` rounds to. An integer dtype saturates. */
long double fit(tk_dtype dtype, long double x, tk_rounding mode);

/* The distance between the values of a float dtype around `x`. */
long double ulp(tk_dtype dtype, long double x);

/* Random bits, small numbers, ties, and the edges of every dtype. */
void fill_randomly(tk_dtype dtype, void *elements, size_t count, uint64_t *seed);

#endif
