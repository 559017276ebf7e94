/* The errors that docs/vector-calls.md states, against libm in double, on each instruction set. */
#include "loops/convert.h"

#include "types/half.h"
#include "vector/fixture.h"

static double sigmoid(double x) {
    return x < 0 ? exp(x) / (1 + exp(x)) : 1 / (1 + exp(-x));
}

static double rsqrt(double x) {
    return 1 / sqrt(x);
}

static double reciprocal(double x) {
    return 1 / x;
}

static const struct function {
    tk_loop_kind kind;
    double (*exact)(double);
    double ulps; /* in float32 */
} functions[] = {
    {TK_LOOP_EXP, exp, 1},
    {TK_LOOP_LOG, log, 1},
    {TK_LOOP_TANH, tanh, 1.5},
    {TK_LOOP_SIGMOID, sigmoid, 2.5},
    {TK_LOOP_SQRT, sqrt, 0.5},
    {TK_LOOP_RSQRT, rsqrt, 1.5},
    {TK_LOOP_RECIPROCAL, reciprocal, 0.5},
};

enum { BATCH = 1 << 16 };

static void check(const struct function *f, tk_dtype dtype, const void *x, double ulps) {
    static float y[TK_ISA_COUNT][BATCH];
    bool has[TK_ISA_COUNT];
    for (tk_isa isa = 0; isa < TK_ISA_COUNT; isa++) {
        has[isa] = tk_cpu_has(isa);
        if (has[isa])
            tk_loop_for(isa, f->kind, dtype)(&(tk_lanes){.dst = y[isa], .a = x, .count = BATCH});
    }
    int digits = dtype == TK_FLOAT32   ? 24
                 : dtype == TK_FLOAT16 ? 11
                                       : 8,
        lowest = dtype == TK_FLOAT16 ? -14 : -126;
    for (size_t i = 0; i < BATCH; i++) {
        double given = tk_scalar_load(dtype, x, i).real, want = f->exact(given),
               first = tk_scalar_load(dtype, y[0], i).real;
        bool plain = isfinite(first) && isfinite(want) && want != 0;
        bool right = plain ? fabs(first - want) <= ldexp(ulps, TK_MAX(ilogb(want), lowest) - digits + 1)
                           : same(first, fit(dtype, want, TK_CAST_RINT));
        for (tk_isa isa = 1; isa < TK_ISA_COUNT; isa++) {
            size_t size = digits > 16 ? 4 : 2;
            right &= !has[isa] || memcmp((char *)y[isa] + i * size, (char *)y[0] + i * size, size) == 0 ||
                     (isnan(first) && isnan(tk_scalar_load(dtype, y[isa], i).real));
        }
        if (!right)
            ck_abort_msg("loop %d of the %s %a gives %a, not %a, or the sets differ", f->kind,
                         tk_dtype_name(dtype), given, first, want);
    }
}

TEST_EACH(every_16_bit_float_is_within_its_bound, TK_COUNT_OF(functions)) {
    static uint16_t all[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        all[i] = (uint16_t)i;
    check(&functions[_i], TK_FLOAT16, all, 0.501);
    check(&functions[_i], TK_BFLOAT16, all, 0.501);
}

/* Each batch has every sign, exponent and leading fraction; the first holds the zeros and infinities. The
 * last ones crowd into the range where the functions bend. */
TEST_EACH(a_dense_sample_of_float32_is_within_its_bound, TK_COUNT_OF(functions)) {
    static float x[BATCH];
    uint64_t seed = _i;
    for (int batch = 0; batch < 12; batch++) {
        for (uint32_t i = 0; i < BATCH; i++) {
            uint32_t random = (uint32_t)test_random(&seed);
            uint32_t crowded = (random & 0x807FFFFF) | (122 + i % 12) << 23;
            x[i] = tk_float_from_bits(batch >= 4 ? crowded : i << 16 | (batch ? random >> 16 : 0));
        }
        check(&functions[_i], TK_FLOAT32, x, functions[_i].ulps);
    }
}
