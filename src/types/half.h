/* float16 and bfloat16, held as their bits. Narrowing rounds to the nearest with ties to even, overflows to
 * infinity and keeps a NaN's sign and leading payload, made quiet: the results of F16C and NEON. */
#ifndef TK_TYPES_HALF_H
#define TK_TYPES_HALF_H

#include <math.h>
#include <stdint.h>
#include <string.h>

static inline uint32_t tk_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float tk_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float tk_float16_to_float(uint16_t half) {
    uint32_t sign = (uint32_t)(half & 0x8000) << 16;
    uint32_t magnitude = half & 0x7FFFu;
    if (magnitude >= 0x7C00)
        return tk_float_from_bits(sign | (magnitude > 0x7C00 ? 0x7FC00000 : 0x7F800000) | magnitude << 13);
    if (magnitude < 0x0400)
        return tk_float_from_bits(sign | tk_float_bits((float)magnitude * 0x1p-24f));
    return tk_float_from_bits(sign | ((magnitude << 13) + ((127 - 15) << 23)));
}

static inline uint16_t tk_float16_from_float(float value) {
    uint32_t sign = tk_float_bits(value) >> 16 & 0x8000;
    uint32_t magnitude = tk_float_bits(value) & 0x7FFFFFFF;
    if (magnitude > 0x7F800000)
        return (uint16_t)(sign | 0x7E00 | (magnitude >> 13 & 0x03FF));
    if (magnitude >= tk_float_bits(65520.0f))
        return (uint16_t)(sign | 0x7C00);
    /* The last bit of 0.5 is worth one subnormal step, so the addition does the rounding. */
    if (magnitude < tk_float_bits(0x1p-14f))
        return (uint16_t)(sign | (tk_float_bits(tk_float_from_bits(magnitude) + 0.5f) - tk_float_bits(0.5f)));
    return (uint16_t)(sign | (magnitude - ((127 - 15) << 23) + 0x0FFF + (magnitude >> 13 & 1)) >> 13);
}

static inline float tk_bfloat16_to_float(uint16_t half) {
    return tk_float_from_bits((uint32_t)half << 16);
}

static inline uint16_t tk_bfloat16_from_float(float value) {
    uint32_t bits = tk_float_bits(value);
    if (isnan(value))
        return (uint16_t)(bits >> 16 | 0x0040);
    return (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

/* Truncates, and sets the last bit if anything was lost. Rounding the result again, to a type at least two
 * bits narrower, gives what rounding `value` directly would. */
static inline float tk_float_round_to_odd(double value) {
    float nearest = (float)value;
    if ((double)nearest == value || isnan(value))
        return nearest;
    return tk_float_from_bits((tk_float_bits(nearest) - (fabs((double)nearest) > fabs(value))) | 1);
}

static inline uint16_t tk_float16_from_double(double value) {
    return tk_float16_from_float(tk_float_round_to_odd(value));
}

static inline uint16_t tk_bfloat16_from_double(double value) {
    return tk_bfloat16_from_float(tk_float_round_to_odd(value));
}

#endif
