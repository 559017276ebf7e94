/* The errors that the manual states for the transcendentals, against libm in long double. */
#include <float.h>
#include <math.h>

#include "loops/convert.h"
#include "support/test.h"

enum { SAMPLES = 12000 };

static long double sigmoid(long double x) {
    return 1 / (1 + expl(-x));
}

static long double gelu(long double x) {
    return x * erfcl(-x / sqrtl(2)) / 2;
}

static const struct {
    tk_loop_kind function;
    tk_dtype dtype;
    long double (*exact)(long double);
    double ulps;
} bounds[] = {
    {TK_LOOP_SIN, TK_FLOAT32, sinl, 3},   {TK_LOOP_SIN, TK_FLOAT64, sinl, 3},
    {TK_LOOP_COS, TK_FLOAT32, cosl, 3},   {TK_LOOP_COS, TK_FLOAT64, cosl, 3},
    {TK_LOOP_TAN, TK_FLOAT32, tanl, 5},   {TK_LOOP_TAN, TK_FLOAT64, tanl, 5},
    {TK_LOOP_EXP, TK_FLOAT64, expl, 1},   {TK_LOOP_LOG, TK_FLOAT64, logl, 2},
    {TK_LOOP_TANH, TK_FLOAT64, tanhl, 3}, {TK_LOOP_SIGMOID, TK_FLOAT64, sigmoid, 3},
    {TK_LOOP_GELU, TK_FLOAT32, gelu, 8},
};

/* Ordinary numbers, numbers of any size, and the neighbours of the zeros of sine and cosine. */
static double sample(uint64_t *seed, size_t i, bool is_single) {
    double unit = (double)(test_random(seed) >> 11) * 0x1p-52 - 1;
    int range = is_single ? FLT_MAX_EXP : DBL_MAX_EXP;
    switch (i % 4) {
    case 0: return unit * 16;
    case 1: return ldexp(unit, (int)(test_random(seed) % 24) - 12);
    case 2: return ldexp(unit, (int)(test_random(seed) % (2 * (uint64_t)range + 20)) - range - 20);
    default: return (double)(test_random(seed) >> (32 + test_random(seed) % 32)) * M_PI_2;
    }
}

static double ulps_from(long double got, long double exact, bool is_single) {
    long double rounded = is_single ? (long double)(float)exact : (long double)(double)exact;
    if (got == rounded || (isnan(got) && isnan(exact)))
        return 0;
    int exponent;
    frexpl(exact, &exponent);
    exponent = is_single ? TK_MAX(exponent, FLT_MIN_EXP) - FLT_MANT_DIG
                         : TK_MAX(exponent, DBL_MIN_EXP) - DBL_MANT_DIG;
    return (double)ldexpl(fabsl(got - exact), -exponent);
}

TEST_EACH(errors_are_within_their_bounds, TK_COUNT_OF(bounds)) {
    static double x[SAMPLES], y[SAMPLES], stored[SAMPLES];
    tk_dtype dtype = bounds[_i].dtype;
    uint64_t seed = 5;
    for (size_t i = 0; i < SAMPLES; i++)
        x[i] = sample(&seed, i, dtype == TK_FLOAT32);
    tk_cast_elements(stored, dtype, x, TK_FLOAT64, SAMPLES);
    tk_cast_elements(x, TK_FLOAT64, stored, dtype, SAMPLES);
    tk_loop_run(bounds[_i].function, dtype, stored, stored, NULL, SAMPLES);
    tk_cast_elements(y, TK_FLOAT64, stored, dtype, SAMPLES);
    for (size_t i = 0; i < SAMPLES; i++) {
        double ulps = ulps_from(y[i], bounds[_i].exact(x[i]), dtype == TK_FLOAT32);
        if (!(ulps <= bounds[_i].ulps))
            ck_abort_msg("f(%a) is %a, which is %.2f ulps off", x[i], y[i], ulps);
    }
}
