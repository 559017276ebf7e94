#include "loops/overflow.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "types/half.h"
#include "types/minifloat.h"

enum { CHUNK = 256 };

static bool is_minifloat(tk_dtype dtype) {
    return dtype >= TK_HIFLOAT8 && dtype <= TK_FLOAT4_E1M2;
}

static void convert(const tk_conversion *c, void *dst, tk_dtype to, const void *src, tk_dtype from,
                    size_t count) {
    tk_convert(&(tk_conversion){.isa = c->isa, .from = from, .to = to, .mode = c->mode}, dst, src, count);
}

static void put_low_bits(uint8_t *elements, size_t index, unsigned bits, uint64_t word) {
    unsigned shift = index % 2 * 4;
    if (bits == 4)
        elements[index / 2] = (uint8_t)((elements[index / 2] & (0xF0 >> shift)) | (word & 0xF) << shift);
    else
        memcpy(elements + index * (bits / 8), &word, bits / 8);
}

/* ---- Integers that wrap ---- */

/* An infinity clamps all the same. A float past int64 has no low bits. */
static void wrap(const tk_conversion *c, void *dst, const void *src, size_t count) {
    uint64_t wholes[CHUNK];
    float floats[CHUNK] = {0};
    convert(c, wholes, c->from == TK_UINT64 ? TK_UINT64 : TK_INT64, src, c->from, count);
    if (!tk_is_integer(c->from))
        tk_cast_elements(floats, TK_FLOAT32, src, c->from, count);
    convert(c, dst, c->to, src, c->from, count);
    for (size_t i = 0; i < count; i++)
        if (!isinf(floats[i]))
            put_low_bits(dst, i, tk_dtype_bits(c->to), fabsf(floats[i]) < 0x1p63f ? wholes[i] : 0);
}

/* ---- Floats of 8 and 4 bits ---- */

/* The device moves an e8m0 in and out of a float's exponent, so its code 0 stands for 0. */
static float minifloat_at(tk_dtype dtype, const uint8_t *codes, size_t index) {
    unsigned code = tk_dtype_bits(dtype) == 4 ? codes[index / 2] >> index % 2 * 4 & 0xF : codes[index];
    return dtype == TK_FLOAT8_E8M0 && code == 0 ? 0 : (float)tk_minifloat_value(dtype, code);
}

/* The hybrid mode rounds as `round` does near 1. Further out it rounds up from a fraction of a step that the
 * source's own lowest bits give, which spreads the errors as chance would. */
static double hybrid_threshold(float value, tk_dtype from) {
    float magnitude = fabsf(value);
    if ((magnitude >= 0x1p-3f && magnitude < 0x1p4f) || magnitude < 0x1p-23f)
        return 0.5;
    return from == TK_FLOAT16 ? (tk_float16_from_float(value) & 1 ? 0.75 : 0.25)
                              : (tk_float_bits(value) & 0x3FFF) * 0x1p-14;
}

static tk_minifloat_rounding rounding_for(const tk_conversion *c, float value) {
    const tk_minifloat_rounding inward = {1, false}, outward = {DBL_MIN, false};
    switch (c->mode) {
    case TK_CAST_FLOOR: return value < 0 ? outward : inward;
    case TK_CAST_CEIL: return value < 0 ? inward : outward;
    case TK_CAST_TRUNC: return inward;
    case TK_CAST_ROUND: return (tk_minifloat_rounding){0.5, false};
    case TK_CAST_HYBRID: return (tk_minifloat_rounding){hybrid_threshold(value, c->from), false};
    default: return (tk_minifloat_rounding){0.5, true};
    }
}

static unsigned minifloat_of(const tk_conversion *c, tk_overflow overflow, float value) {
    if (c->to == TK_FLOAT8_E8M0)
        return tk_float_bits(value) >> 23 & 0xFF;
    if (tk_dtype_bits(c->to) == 4)
        overflow = TK_OVERFLOW_CLAMPS;
    if (isnan(value) && overflow == TK_OVERFLOW_CLAMPS)
        return 0;
    double rounded = tk_minifloat_round(c->to, value, rounding_for(c, value));
    if (isinf(rounded) && overflow != TK_OVERFLOW_ESCAPES)
        rounded = copysign(tk_minifloat_largest(c->to), rounded);
    unsigned code = 0;
    if (!tk_minifloat_exact_code(c->to, rounded, &code))
        tk_minifloat_exact_code(c->to, copysign(NAN, rounded), &code);
    return code;
}

static void convert_minifloats(const tk_conversion *c, tk_overflow overflow, void *dst, const void *src,
                               size_t count) {
    float floats[CHUNK];
    if (is_minifloat(c->from))
        for (size_t i = 0; i < count; i++)
            floats[i] = minifloat_at(c->from, src, i);
    else
        tk_cast_elements(floats, TK_FLOAT32, src, c->from, count);
    if (is_minifloat(c->to))
        for (size_t i = 0; i < count; i++)
            put_low_bits(dst, i, tk_dtype_bits(c->to), minifloat_of(c, overflow, floats[i]));
    else
        tk_cast_elements(dst, c->to, floats, TK_FLOAT32, count);
}

/* ---- Choosing ---- */

static bool wraps(const tk_conversion *c, tk_overflow overflow) {
    return overflow == TK_OVERFLOW_ESCAPES && tk_is_integer(c->to) &&
           (!tk_is_integer(c->from) || tk_dtype_bits(c->to) < tk_dtype_bits(c->from));
}

void tk_convert_as_device(const tk_conversion *c, tk_overflow overflow, void *dst, const void *src,
                          size_t count) {
    bool has_minifloat = is_minifloat(c->from) || is_minifloat(c->to);
    if (has_minifloat || wraps(c, overflow)) {
        for (size_t done = 0; done < count; done += CHUNK) {
            void *to = (char *)dst + done / 8 * tk_dtype_bits(c->to);
            const void *from = (const char *)src + done / 8 * tk_dtype_bits(c->from);
            if (has_minifloat)
                convert_minifloats(c, overflow, to, from, TK_MIN(count - done, (size_t)CHUNK));
            else
                wrap(c, to, from, TK_MIN(count - done, (size_t)CHUNK));
        }
        return;
    }
    if (TK_DTYPE_BIT(c->from) & TK_COMPLEXES && TK_DTYPE_BIT(c->to) & TK_COMPLEXES)
        convert(c, dst, tk_part_dtype(c->to), src, tk_part_dtype(c->from), 2 * count);
    else
        tk_convert(c, dst, src, count);
    tk_loop *clamp = overflow == TK_OVERFLOW_ESCAPES ? NULL : tk_loop_for(c->isa, TK_LOOP_SATURATE, c->to);
    if (clamp)
        clamp(&(tk_lanes){.dst = dst, .a = dst, .count = count});
}
