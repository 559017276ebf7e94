/* Only the common pairs of dtypes have a loop. Most others go by way of a third dtype, a chunk at a time.
 * That either loses nothing, or is float32 rounded to odd, which a second rounding to fewer digits cannot
 * tell from the exact value. What is left goes one element at a time. */
#include "loops/convert.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/assert.h"
#include "base/memory.h"

enum { CHUNK_BYTES = 4096 };

tk_dtype tk_part_dtype(tk_dtype dtype) {
    switch (dtype) {
    case TK_COMPLEX32: return TK_FLOAT16;
    case TK_COMPLEX64: return TK_FLOAT32;
    case TK_COMPLEX128: return TK_FLOAT64;
    default: return dtype;
    }
}

static bool is_complex(tk_dtype dtype) {
    return tk_part_dtype(dtype) != dtype;
}

static bool is_float(tk_dtype dtype) {
    dtype = tk_part_dtype(dtype);
    return dtype == TK_FLOAT32 || dtype == TK_FLOAT16 || dtype == TK_BFLOAT16 || dtype == TK_FLOAT64;
}

/* ---- One element at a time ---- */

static double whole(double x, tk_rounding mode) {
    switch (mode) {
    case TK_CAST_FLOOR: return floor(x);
    case TK_CAST_CEIL: return ceil(x);
    case TK_CAST_ROUND: return round(x);
    case TK_CAST_TRUNC: return trunc(x);
    case TK_CAST_ODD: return x == trunc(x) ? x : trunc(x / 2) * 2 + copysign(1, x);
    default: return rint(x);
    }
}

/* Rounds an integer to `digits` bits. The last kept bit stays with the dropped ones, since it settles ties.
 */
static double shorten_integer(tk_scalar value, int digits, tk_rounding mode) {
    bool negative = value.kind == TK_KIND_SIGNED && value.i < 0;
    uint64_t magnitude = negative ? 0 - value.u : value.u;
    uint64_t unit = (uint64_t)1 << TK_MAX(0, 64 - __builtin_clzll(magnitude | 1) - digits);
    uint64_t low = magnitude & (2 * unit - 1);
    double sign = negative ? -1 : 1;
    return sign * (double)(magnitude - low) + whole(sign * (double)low / (double)unit, mode) * (double)unit;
}

static double shorten_to_float(double x, tk_rounding mode) {
    if (!isfinite(x) || x == 0)
        return x;
    double unit = ldexp(1, TK_MAX(ilogb(x), FLT_MIN_EXP - 1) - (FLT_MANT_DIG - 1));
    double rounded = whole(x / unit, mode) * unit;
    bool inward =
        mode == TK_CAST_TRUNC || mode == TK_CAST_ODD || mode == (x < 0 ? TK_CAST_CEIL : TK_CAST_FLOOR);
    return inward && fabs(rounded) > FLT_MAX ? copysign(FLT_MAX, x) : rounded;
}

static tk_scalar saturate(tk_scalar value, tk_dtype to, tk_rounding mode) {
    bool is_signed = tk_dtype_kind_of(to) == TK_KIND_SIGNED;
    uint64_t high = UINT64_MAX >> (64 - tk_dtype_bits(to) + is_signed);
    int64_t low = is_signed ? -(int64_t)high - 1 : 0;
    if (value.kind == TK_KIND_REAL) {
        double x = isnan(value.real) ? 0 : whole(value.real, mode);
        if (x < 0)
            return tk_scalar_signed(x <= (double)low ? low : (int64_t)x);
        return tk_scalar_unsigned(x >= (double)high ? high : (uint64_t)x);
    }
    if (value.kind == TK_KIND_SIGNED && value.i < 0)
        return tk_scalar_signed(TK_MAX(value.i, low));
    return tk_scalar_unsigned(TK_MIN(value.u, high));
}

/* The result is a value of `to`, which is not a 16-bit float. */
static tk_scalar convert_one(tk_scalar value, tk_dtype from, tk_dtype to, tk_rounding mode) {
    if (to == TK_BOOL)
        return tk_scalar_unsigned(tk_scalar_to_double(value) != 0);
    if (tk_dtype_kind_of(to) != TK_KIND_REAL)
        return saturate(value, to, mode);
    if (value.kind != TK_KIND_REAL)
        return tk_scalar_real(shorten_integer(value, to == TK_FLOAT32 ? FLT_MANT_DIG : DBL_MANT_DIG, mode));
    return tk_scalar_real(from == to ? whole(value.real, mode) + 0.0 : shorten_to_float(value.real, mode));
}

static void convert_each(tk_dtype from, tk_dtype to, const tk_lanes *lanes) {
    for (size_t i = 0; i < lanes->count; i++) {
        tk_scalar value = convert_one(tk_scalar_load(from, lanes->a, i), from, to, lanes->mode);
        tk_scalar_store(to, lanes->dst, i, value, NULL);
    }
}

/* ---- int4, to and from int8 ---- */

static void unpack_int4(const tk_lanes *lanes) {
    const uint8_t *pairs = lanes->a;
    for (size_t i = 0; i < lanes->count; i++)
        ((int8_t *)lanes->dst)[i] = (int8_t)(((pairs[i / 2] >> i % 2 * 4 & 0xF) ^ 8) - 8);
}

static uint8_t nibble(int8_t value) {
    return TK_MAX(-8, TK_MIN(value, 7)) & 0xF;
}

static void pack_int4(const tk_lanes *lanes) {
    const int8_t *values = lanes->a;
    uint8_t *pairs = lanes->dst;
    for (size_t i = 0, count = lanes->count; i < count; i += 2)
        pairs[i / 2] = nibble(values[i]) | (i + 1 < count ? nibble(values[i + 1]) << 4 : pairs[i / 2] & 0xF0);
}

/* ---- Choosing the way ---- */

static tk_rounding plain_mode(tk_dtype to) {
    return is_float(to) ? TK_CAST_NONE : TK_CAST_TRUNC;
}

/* Whether the mode gives what NumPy's rounding would. */
static bool is_plain(const tk_conversion *c) {
    if (c->mode == plain_mode(c->to))
        return true;
    if (!is_float(c->to))
        return c->to == TK_BOOL || !is_float(c->from);
    if (c->from == c->to)
        return tk_dtype_bits(c->to) == 16;
    return c->mode == TK_CAST_RINT || tk_dtype_bits(c->from) < tk_dtype_bits(c->to);
}

static tk_loop *direct_loop(const tk_conversion *c, bool plain) {
    if (c->from == TK_INT4 || c->to == TK_INT4)
        return c->to == TK_INT8 ? unpack_int4 : c->from == TK_INT8 ? pack_int4 : NULL;
    tk_loop *loop = plain ? (*TK_VARIANT_FOR(tk_plain_conversions, c->isa))[c->from][c->to] : NULL;
    if (loop || (plain && c->from == c->to))
        return loop;
    return (*TK_VARIANT_FOR(tk_rounding_conversions, c->isa))[c->from][c->to];
}

/* The dtype between two that have no loop, or TK_DTYPE_UNDEFINED. At most one of them is complex. */
static tk_dtype stepping_stone(tk_dtype from, tk_dtype to, bool plain) {
    if (from == TK_INT4 || to == TK_INT4)
        return TK_INT8;
    if (is_complex(from) || is_complex(to))
        return tk_part_dtype(is_complex(from) ? from : to);
    bool narrow_from = tk_dtype_bits(from) < 32, narrow_to = tk_dtype_bits(to) < 32;
    if (!plain)
        return narrow_from || narrow_to ? TK_FLOAT32 : TK_DTYPE_UNDEFINED;
    /* An integer that float32 would round is far past float16's range. */
    if (narrow_from || to == TK_FLOAT16)
        return TK_FLOAT32;
    if (to == TK_BFLOAT16)
        return TK_FLOAT64;
    if (narrow_to)
        return TK_INT32;
    return from == TK_FLOAT32 ? TK_FLOAT64 : TK_INT64;
}

static void scale_floats(tk_isa isa, void *floats, size_t count, float scale) {
    float copies[TK_SCALAR_BYTES / sizeof(float)];
    for (size_t i = 0; i < TK_COUNT_OF(copies); i++)
        copies[i] = scale;
    tk_lanes lanes = {.dst = floats, .a = floats, .b = copies, .b_is_scalar = true, .count = count};
    tk_loop_for(isa, TK_LOOP_MUL, TK_FLOAT32)(&lanes);
}

static void convert_in_steps(const tk_conversion *c, tk_dtype stone, bool plain, const tk_lanes *all) {
    _Alignas(TK_SCALAR_BYTES) char between[CHUNK_BYTES];
    tk_conversion first = {.isa = c->isa, .from = c->from, .to = stone, .mode = plain_mode(stone)};
    tk_conversion second = {.isa = c->isa, .from = stone, .to = c->to, .mode = plain_mode(c->to)};
    if (!plain) {
        first.mode = stone == TK_INT8 ? c->mode : TK_CAST_ODD;
        second.mode = c->mode;
    }
    size_t room = sizeof between / tk_dtype_size(stone);
    size_t from_bits = tk_dtype_bits(c->from), to_bits = tk_dtype_bits(c->to);
    for (size_t done = 0; done < all->count; done += room) {
        size_t length = TK_MIN(room, all->count - done);
        tk_convert(&first, between, (const char *)all->a + done / 8 * from_bits, length);
        if (c->scale)
            scale_floats(c->isa, between, length, *c->scale);
        tk_convert(&second, (char *)all->dst + done / 8 * to_bits, between, length);
    }
}

void tk_convert(const tk_conversion *conversion, void *dst, const void *src, size_t count) {
    tk_dtype from = conversion->from, to = conversion->to, stone;
    TK_ASSERT(from < TK_LOOP_DTYPES && to < TK_LOOP_DTYPES);
    TK_ASSERT(!conversion->scale || (from == TK_INT32 && to == TK_FLOAT16));
    tk_lanes lanes = {.dst = dst, .a = src, .count = count, .mode = conversion->mode};
    bool plain = conversion->scale || is_plain(conversion);
    tk_loop *loop = direct_loop(conversion, plain);
    if (loop)
        loop(&lanes);
    else if (plain && from == to && to != TK_INT4)
        memmove(dst, src, count * tk_dtype_size(to));
    else if (is_complex(from) && is_complex(to))
        tk_cast_elements(dst, tk_part_dtype(to), src, tk_part_dtype(from), 2 * count);
    else if ((stone = stepping_stone(from, to, plain)) != TK_DTYPE_UNDEFINED)
        convert_in_steps(conversion, stone, plain, &lanes);
    else
        convert_each(from, to, &lanes);
}

void tk_cast_elements(void *dst, tk_dtype to, const void *src, tk_dtype from, size_t count) {
    tk_convert(&(tk_conversion){.isa = tk_cpu_isa(), .from = from, .to = to, .mode = plain_mode(to)}, dst,
               src, count);
}

void tk_loop_widened(tk_loop *loop, tk_dtype wide, tk_dtype dtype, const tk_lanes *lanes) {
    _Alignas(TK_SCALAR_BYTES) char a[CHUNK_BYTES], b[CHUNK_BYTES];
    size_t size = tk_dtype_size(dtype), chunk = CHUNK_BYTES / tk_dtype_size(wide);
    tk_lanes part = {.dst = a, .a = a, .b = b, .b_is_scalar = lanes->b_is_scalar};
    if (lanes->b_is_scalar)
        tk_cast_elements(b, wide, lanes->b, dtype, TK_SCALAR_BYTES / tk_dtype_size(wide));
    for (size_t done = 0; done < lanes->count; done += chunk) {
        part.count = TK_MIN(chunk, lanes->count - done);
        tk_cast_elements(a, wide, (const char *)lanes->a + done * size, dtype, part.count);
        if (lanes->b && !lanes->b_is_scalar)
            tk_cast_elements(b, wide, (const char *)lanes->b + done * size, dtype, part.count);
        loop(&part);
        tk_cast_elements((char *)lanes->dst + done * size, dtype, a, wide, part.count);
    }
}
