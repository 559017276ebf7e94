#include "vector/fixture.h"

#include <stdlib.h>

/* ---- The core ---- */

tk_core *core;
test_log findings;
static tk_grid grid;

static void finish(void) {
    if (core) {
        tk_grid_end(&grid, TK_CANCELLED, NULL);
        tk_core_free(core);
    }
    core = NULL;
}

void begin(const char *platform, bool checked) {
    if (!core)
        ck_assert_int_eq(atexit(finish), 0);
    finish();
    findings.length = findings.diagnostics = 0;
    findings.text[0] = '\0';
    grid = (tk_grid){.blocks = 1, .checked = checked, .reporter = {test_log_diagnostic, &findings}};
    core = tk_core_new(NULL);
    if (!core || tk_platform_find(platform, &grid.platform, NULL) != TK_OK ||
        tk_grid_begin(&grid, NULL) != TK_OK)
        ck_abort_msg("cannot begin on %s", platform);
    tk_core_begin(core, &grid, 0, NULL);
}

tk_view buffer(tk_dtype dtype, size_t count) {
    tk_view view = tk_init_buffer(core, dtype, count);
    tk_duplicate(core, tk_view_as(view, TK_UINT16), tk_scalar_signed(0), (view.size + 1) / 2);
    return view;
}

static void put(tk_dtype dtype, void *elements, size_t index, long double value) {
    tk_scalar scalar = is_float(dtype) ? tk_scalar_real((double)value)
                       : value < 0     ? tk_scalar_signed((int64_t)value)
                                       : tk_scalar_unsigned((uint64_t)value);
    if (tk_scalar_store(dtype, elements, index, scalar, NULL) != TK_OK)
        ck_abort_msg("%Lg is no %s", value, tk_dtype_name(dtype));
}

tk_view buffer_of(tk_dtype dtype, const long double *values, size_t count) {
    tk_view view = buffer(dtype, TK_MAX(count, TK_REPEAT_BYTES));
    for (size_t i = 0; i < count; i++)
        put(dtype, view.data, i, values[i]);
    return view;
}

tk_view counting(tk_dtype dtype, size_t count) {
    tk_view view = buffer(dtype, count);
    for (size_t i = 0; i < count; i++)
        put(dtype, view.data, i, i);
    return view;
}

void assert_holds(int line, tk_view view, const long double *values, size_t count) {
    ASSERT_RUNNING();
    for (size_t i = 0; i < count; i++)
        if (!same(get(view, i), values[i]))
            ck_abort_msg("line %d: element %zu is %.21Lg, not %.21Lg", line, i, get(view, i), values[i]);
}

/* ---- Values ---- */

const tk_dtype number_dtypes[NUMBER_DTYPES] = {TK_FLOAT32, TK_FLOAT16, TK_BFLOAT16, TK_FLOAT64,
                                               TK_INT8,    TK_UINT8,   TK_INT16,    TK_UINT16,
                                               TK_INT32,   TK_UINT32,  TK_INT64,    TK_UINT64};

long double value_at(tk_dtype dtype, const void *elements, size_t index) {
    tk_scalar scalar = tk_scalar_load(dtype, elements, index);
    if (scalar.kind == TK_KIND_REAL)
        return scalar.real;
    return scalar.kind == TK_KIND_SIGNED ? (long double)scalar.i : (long double)scalar.u;
}

long double whole(long double x, tk_rounding mode) {
    switch (mode) {
    case TK_CAST_FLOOR: return floorl(x);
    case TK_CAST_CEIL: return ceill(x);
    case TK_CAST_ROUND: return roundl(x);
    case TK_CAST_TRUNC: return truncl(x);
    case TK_CAST_ODD: return fmodl(floorl(x), 2) != 0 ? floorl(x) : ceill(x);
    default: return rintl(x);
    }
}

static int digits_of(tk_dtype dtype) {
    return dtype == TK_FLOAT64 ? 53 : dtype == TK_FLOAT32 ? 24 : dtype == TK_FLOAT16 ? 11 : 8;
}

static int top_exponent_of(tk_dtype dtype) {
    return dtype == TK_FLOAT64 ? 1023 : dtype == TK_FLOAT16 ? 15 : 127;
}

long double ulp(tk_dtype dtype, long double x) {
    int lowest = 1 - top_exponent_of(dtype);
    return ldexpl(1, (x == 0 ? lowest : TK_MAX(ilogbl(x), lowest)) - digits_of(dtype) + 1);
}

long double fit(tk_dtype dtype, long double x, tk_rounding mode) {
    if (dtype == TK_BOOL)
        return x != 0;
    if (!is_float(dtype)) {
        bool is_signed = tk_dtype_kind_of(dtype) == TK_KIND_SIGNED;
        long double past = ldexpl(1, (int)tk_dtype_bits(dtype) - is_signed);
        return isnan(x) ? 0 : fminl(fmaxl(whole(x, mode), is_signed ? -past : 0), past - 1) + 0;
    }
    if (!isfinite(x))
        return x;
    long double unit = ulp(dtype, x), rounded = whole(x / unit, mode) * unit;
    long double largest = ldexpl(2 - ldexpl(1, 1 - digits_of(dtype)), top_exponent_of(dtype));
    bool overflows = fabsl(whole(copysignl(1.75L, x), mode)) == 2;
    return fabsl(rounded) <= largest ? rounded : copysignl(overflows ? INFINITY : largest, x);
}

static long double awkward_value(uint64_t *seed) {
    static const long double edges[] = {
        0,      INFINITY, NAN,     0.5,      65504,       65520,          65519,
        0x1p31, 0x1p63,   0x1p-24, 0x1p-149, 0x1.ffp127L, 0x1.ffffffp127L};
    uint64_t choice = test_random(seed), digits = test_random(seed);
    long double sign = choice & 1 ? -1 : 1;
    switch (choice >> 1 & 3) {
    case 0: return sign * edges[digits % TK_COUNT_OF(edges)];
    case 1: return sign * (long double)(digits % 1200) / 4;
    case 2: return sign * (ldexpl(1, (int)(digits % 65)) - (long double)(choice >> 8 & 1));
    default: {
        /* One digit more than a float dtype has, so half of these are ties. */
        int length = digits_of(number_dtypes[choice >> 8 & 3]) + 1;
        return sign * ldexpl((long double)(digits >> (64 - length)), (int)((choice >> 16) % 48) - 36);
    }
    }
}

void fill_randomly(tk_dtype dtype, void *elements, size_t count, uint64_t *seed) {
    size_t size = tk_dtype_size(dtype);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = test_random(seed);
        if (test_random(seed) % 3 == 0 && size > 0 && dtype != TK_BOOL)
            memcpy((char *)elements + i * size, &bits, size);
        else
            put(dtype, elements, i, fit(dtype, awkward_value(seed), TK_CAST_RINT));
    }
}
