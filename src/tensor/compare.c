/* Comparing two tensors under the two rules that Ascend C operators are accepted by. */
#include <math.h>
#include <string.h>

#include <tilekey/tensor.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/text.h"

#define SMALLEST_DIVISOR 1e-6

enum { MAX_OVER_MEAN = 10, RUN = 256 };

typedef struct comparer {
    const tk_tensor *got, *want;
    tk_tolerance tolerance;
    bool exact; /* integers, or what holds no numbers */
    double error_sum, worst_badness;
    tk_comparison *result;
} comparer;

static double own_threshold(tk_dtype dtype) {
    switch (dtype) {
    case TK_FLOAT16:
    case TK_COMPLEX32: return 0x1p-10;
    case TK_BFLOAT16: return 0x1p-7;
    case TK_FLOAT8_E4M3FN: return 0x1p-3;
    case TK_FLOAT8_E5M2: return 0x1p-2;
    default: return 0x1p-13;
    }
}

static tk_scalar element(const tk_tensor *tensor, size_t index) {
    return tk_scalar_load(tk_tensor_dtype(tensor), tk_tensor_data(tensor), index);
}

/* Whether `count` elements from `first` are the same bytes. Packed elements are never taken to be. */
static bool same_bytes(const comparer *c, size_t first, size_t count) {
    size_t size = tk_dtype_size(tk_tensor_dtype(c->got));
    const char *got = tk_tensor_data(c->got), *want = tk_tensor_data(c->want);
    return size > 0 && memcmp(got + first * size, want + first * size, count * size) == 0;
}

static double real_distance(double got, double want) {
    if (got == want || (isnan(got) && isnan(want)))
        return 0;
    return isfinite(got) && isfinite(want) ? fabs(got - want) : INFINITY;
}

static double distance(tk_scalar got, tk_scalar want) {
    switch (got.kind) {
    case TK_KIND_REAL: return real_distance(got.real, want.real);
    case TK_KIND_COMPLEX:
        return hypot(real_distance(got.real, want.real), real_distance(got.imag, want.imag));
    default: {
        bool below = got.kind == TK_KIND_SIGNED ? got.i < want.i : got.u < want.u;
        return (double)(below ? want.u - got.u : got.u - want.u);
    }
    }
}

/* Of the finite parts, so that it never makes a bound infinite. */
static double magnitude(tk_scalar value) {
    double real = tk_scalar_to_double(value);
    real = isfinite(real) ? fabs(real) : 0;
    return value.imag != 0 && isfinite(value.imag) ? hypot(real, value.imag) : real;
}

static void compare_element(comparer *c, size_t index) {
    tk_scalar want = element(c->want, index);
    double off = distance(element(c->got, index), want);
    if (tk_dtype_kind_of(tk_tensor_dtype(c->got)) == TK_KIND_OPAQUE)
        off = !same_bytes(c, index, 1);
    if (off == 0)
        return;

    const tk_tolerance *t = &c->tolerance;
    double size = magnitude(want), error = off / TK_MAX(size, SMALLEST_DIVISOR);
    c->error_sum += error;
    c->result->max_error = TK_MAX(c->result->max_error, error);

    bool relative = t->rule == TK_TOLERANCE_RELATIVE;
    double badness = c->exact ? off : relative ? error : off - (t->atol + t->rtol * size);
    c->result->misses += relative && !c->exact ? error >= MAX_OVER_MEAN * t->threshold : badness > 0;
    if (badness > c->worst_badness) {
        c->worst_badness = badness;
        c->result->worst_index = index;
    }
}

static bool passes(const comparer *c, size_t count) {
    const tk_comparison *r = c->result;
    if (c->exact)
        return r->misses == 0;
    if (c->tolerance.rule == TK_TOLERANCE_RELATIVE)
        return r->misses == 0 && r->mean_error < c->tolerance.threshold;
    return r->misses == 0 || (double)r->misses / (double)count <= c->tolerance.misses;
}

static void add_worst_element(const comparer *c, tk_text *text) {
    size_t index = c->result->worst_index, rest = index;
    tk_shape position = *tk_tensor_shape(c->got);
    for (size_t axis = position.rank; axis-- > 0;) {
        size_t length = (size_t)position.dims[axis];
        position.dims[axis] = (int64_t)(rest % length);
        rest /= length;
    }
    tk_dtype dtype = tk_tensor_dtype(c->got);
    char where[TK_SHAPE_TEXT_SIZE], got[TK_SCALAR_TEXT_SIZE], want[TK_SCALAR_TEXT_SIZE];
    tk_text_add(text, "; worst at %s: got %s, expected %s", tk_shape_text(&position, where),
                tk_scalar_text(dtype, element(c->got, index), got),
                tk_scalar_text(dtype, element(c->want, index), want));
}

static void summarise(const comparer *c, size_t count) {
    tk_comparison *r = c->result;
    const tk_tolerance *t = &c->tolerance;
    tk_text text = tk_text_in(r->summary, sizeof r->summary);
    if (c->worst_badness == -INFINITY) {
        tk_text_add(&text, "equal in %zu element%s", count, count == 1 ? "" : "s");
        return;
    }
    tk_text_add(&text, "%s: ", r->passed ? "within tolerance" : "differs");
    if (c->exact)
        tk_text_add(&text, "%zu of %zu elements not equal", r->misses, count);
    else if (t->rule == TK_TOLERANCE_RELATIVE)
        tk_text_add(&text, "mean relative error %.3g (limit %.3g), largest %.3g (limit %.3g)", r->mean_error,
                    t->threshold, r->max_error, MAX_OVER_MEAN * t->threshold);
    else
        tk_text_add(&text, "%zu of %zu elements past rtol %g and atol %g (a share of %g may be)", r->misses,
                    count, t->rtol, t->atol, t->misses);
    add_worst_element(c, &text);
}

static tk_status check_tolerance(const tk_tolerance *t, tk_error *error) {
    if (t->rule != TK_TOLERANCE_RELATIVE && t->rule != TK_TOLERANCE_CLOSE)
        return TK_FAIL(error, TK_INVALID, "%d is not a tolerance rule", (int)t->rule);
    const double bounds[] = {t->threshold, t->rtol, t->atol, t->misses};
    for (size_t i = 0; i < TK_COUNT_OF(bounds); i++)
        if (!isfinite(bounds[i]) || bounds[i] < 0)
            return TK_FAIL(error, TK_INVALID, "a tolerance is a finite number from 0 up, not %g", bounds[i]);
    if (t->misses > 1)
        return TK_FAIL(error, TK_INVALID, "misses is a share of the elements, from 0 to 1, not %g",
                       t->misses);
    if (t->rule == TK_TOLERANCE_RELATIVE ? t->rtol + t->atol + t->misses > 0 : t->threshold > 0)
        return TK_FAIL(
            error, TK_INVALID,
            "a threshold belongs to the relative rule, and rtol, atol and misses to the other; give one rule");
    return TK_OK;
}

tk_status tk_tensor_compare(const tk_tensor *got, const tk_tensor *want, const tk_tolerance *tolerance,
                            tk_comparison *result, tk_error *error) {
    tk_dtype dtype = tk_tensor_dtype(got);
    bool rounds = tk_dtype_kind_of(dtype) == TK_KIND_REAL || tk_dtype_kind_of(dtype) == TK_KIND_COMPLEX;
    comparer c = {.got = got, .want = want, .exact = !rounds, .worst_badness = -INFINITY, .result = result};
    TK_TRY(TK_READ_OPTIONS(&c.tolerance, tolerance, misses, error));
    TK_TRY(check_tolerance(&c.tolerance, error));
    char got_text[TK_TENSOR_INFO_TEXT_SIZE], want_text[TK_TENSOR_INFO_TEXT_SIZE];
    if (dtype != tk_tensor_dtype(want) || !tk_shape_equal(tk_tensor_shape(got), tk_tensor_shape(want)))
        return TK_FAIL(error, TK_MISMATCH, "got %s, but expected %s",
                       tk_tensor_info_text(tk_tensor_get_info(got), got_text),
                       tk_tensor_info_text(tk_tensor_get_info(want), want_text));
    if (c.tolerance.threshold == 0)
        c.tolerance.threshold = own_threshold(dtype);

    *result = (tk_comparison){0};
    size_t count = tk_tensor_count(got);
    for (size_t first = 0; first < count; first += RUN) {
        size_t length = TK_MIN(count - first, RUN);
        if (!same_bytes(&c, first, length))
            for (size_t i = first; i < first + length; i++)
                compare_element(&c, i);
    }
    result->mean_error = count ? c.error_sum / (double)count : 0;
    result->passed = passes(&c, count);
    summarise(&c, count);
    return TK_OK;
}
