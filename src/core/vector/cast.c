/* Casting between any two dtypes, with one rounding.
 *
 * Most pairs go through float32 on the vector unit. A source that does not fit it is first rounded to odd,
 * which a second rounding to fewer digits cannot tell from the exact value. The rest go one by one. */
#include "core/vector/loops.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { CHUNK = 512 };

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

/* ---- Through float32 ---- */

static void int4_to_float(const tk_lanes *lanes) {
    for (size_t i = 0; i < lanes->count; i++) {
        float value = (float)(((((const uint8_t *)lanes->a)[i / 2] >> i % 2 * 4 & 0xF) ^ 8) - 8);
        memcpy((char *)lanes->dst + i * sizeof value, &value, sizeof value);
    }
}

static uint8_t nibble(int8_t value) {
    return TK_MAX(-8, TK_MIN(value, 7)) & 0xF;
}

/* An odd count spares the other half of its last byte. */
static void pack_int4(uint8_t *dst, const int8_t *values, size_t count) {
    for (size_t i = 0; i < count; i += 2)
        dst[i / 2] = nibble(values[i]) | (i + 1 < count ? nibble(values[i + 1]) << 4 : dst[i / 2] & 0xF0);
}

static void to_float(tk_isa isa, tk_dtype from, const tk_lanes *lanes) {
    tk_loop *loop = tk_loop_for(isa, TK_LOOP_TO_F32, from);
    if (loop && (tk_dtype_bits(from) < 64 || tk_is_nearest(lanes->mode)))
        loop(lanes);
    else if (from == TK_FLOAT32)
        memcpy(lanes->dst, lanes->a, lanes->count * sizeof(float));
    else if (from == TK_INT4)
        int4_to_float(lanes);
    else
        convert_each(from, TK_FLOAT32, lanes);
}

static void scale_floats(tk_isa isa, float *floats, size_t count, float scale) {
    float copies[TK_SCALAR_BYTES / sizeof(float)];
    for (size_t i = 0; i < TK_COUNT_OF(copies); i++)
        copies[i] = scale;
    tk_loop_for(isa, TK_LOOP_MUL,
                TK_FLOAT32)(&(tk_lanes){.dst = floats, .a = floats, .b = copies, .count = count});
}

static void through_float(const tk_conversion *c, tk_loop *from_float, const tk_lanes *all) {
    _Alignas(TK_SCALAR_BYTES) float floats[CHUNK];
    int8_t unpacked[CHUNK];
    size_t src_bits = tk_dtype_bits(c->from), dst_bits = tk_dtype_bits(c->to);
    tk_lanes in = {.dst = floats, .mode = c->scale ? TK_CAST_RINT : TK_CAST_ODD};
    tk_lanes out = {.a = floats, .mode = c->scale ? TK_CAST_RINT : c->mode};
    for (size_t done = 0; done < all->count; done += CHUNK) {
        in.count = out.count = TK_MIN(all->count - done, (size_t)CHUNK);
        in.a = (const char *)all->a + done / 8 * src_bits;
        uint8_t *dst = (uint8_t *)all->dst + done / 8 * dst_bits;
        out.dst = c->to == TK_INT4 ? (void *)unpacked : dst;
        to_float(c->isa, c->from, &in);
        if (c->scale)
            scale_floats(c->isa, floats, in.count, *c->scale);
        from_float(&out);
        if (c->to == TK_INT4)
            pack_int4(dst, unpacked, out.count);
    }
}

static tk_loop *direct_loop(const tk_conversion *c) {
    if (c->from == TK_FLOAT32)
        return tk_loop_for(c->isa, TK_LOOP_FROM_F32, c->to);
    if (c->from == TK_INT32)
        return tk_loop_for(c->isa, TK_LOOP_FROM_I32, c->to);
    return c->to == TK_INT32 ? tk_loop_for(c->isa, TK_LOOP_TO_I32, c->from) : NULL;
}

void tk_convert(const tk_conversion *conversion, void *dst, const void *src, size_t count) {
    tk_dtype from = conversion->from, to = conversion->to;
    tk_lanes lanes = {.dst = dst, .a = src, .count = count, .mode = conversion->mode};
    tk_loop *direct = direct_loop(conversion);
    tk_loop *from_float = tk_loop_for(conversion->isa, TK_LOOP_FROM_F32, to == TK_INT4 ? TK_INT8 : to);
    bool rounds_in_place = (to == TK_FLOAT32 || to == TK_FLOAT64) && conversion->mode != TK_CAST_NONE;
    if (from == to && !rounds_in_place && tk_dtype_size(to) > 0)
        memmove(dst, src, count * tk_dtype_size(to));
    else if (direct)
        direct(&lanes);
    else if (to == TK_FLOAT32)
        to_float(conversion->isa, from, &lanes);
    else if (from_float && (tk_dtype_bits(from) < 32 || tk_dtype_bits(to) < 32))
        through_float(conversion, from_float, &lanes);
    else
        convert_each(from, to, &lanes);
}
