/* Single values in and out of arrays of any dtype. Every element, or each half of a complex one, is a field
 * of at most 64 bits in a little-endian stream of bits. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "types/half.h"
#include "types/minifloat.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are little-endian, as on the device");

tk_scalar tk_scalar_signed(int64_t value) {
    return (tk_scalar){.kind = TK_KIND_SIGNED, .i = value};
}

tk_scalar tk_scalar_unsigned(uint64_t value) {
    return (tk_scalar){.kind = TK_KIND_UNSIGNED, .u = value};
}

tk_scalar tk_scalar_real(double value) {
    return (tk_scalar){.kind = TK_KIND_REAL, .real = value};
}

tk_scalar tk_scalar_complex(double real, double imag) {
    return (tk_scalar){.kind = TK_KIND_COMPLEX, .real = real, .imag = imag};
}

static bool is_floating(tk_scalar value) {
    return value.kind == TK_KIND_REAL || value.kind == TK_KIND_COMPLEX;
}

static bool is_negative_integer(tk_scalar value) {
    return value.kind == TK_KIND_SIGNED && value.i < 0;
}

double tk_scalar_to_double(tk_scalar value) {
    return is_floating(value) ? value.real : is_negative_integer(value) ? (double)value.i : (double)value.u;
}

/* ---- Fields ---- */

static uint64_t low_bits(unsigned bits) {
    return UINT64_MAX >> (64 - bits);
}

static uint64_t read_field(const unsigned char *bytes, size_t index, unsigned bits) {
    uint64_t field = 0;
    /* Sizes that the compiler can see make each of these one load. */
    switch (bits) {
    case 8: return bytes[index];
    case 16: memcpy(&field, bytes + index * 2, 2); return field;
    case 32: memcpy(&field, bytes + index * 4, 4); return field;
    case 64: memcpy(&field, bytes + index * 8, 8); return field;
    default:
        for (size_t i = 0, at = index * bits; i < bits; i++, at++)
            field |= (uint64_t)(bytes[at / 8] >> at % 8 & 1) << i;
        return field;
    }
}

static void write_field(unsigned char *bytes, size_t index, unsigned bits, uint64_t field) {
    if (bits % 8 == 0) {
        memcpy(bytes + index * (bits / 8), &field, bits / 8);
        return;
    }
    for (size_t i = 0, at = index * bits; i < bits; i++, at++)
        bytes[at / 8] = (unsigned char)((bytes[at / 8] & ~(1u << at % 8)) | (field >> i & 1) << at % 8);
}

/* ---- Reals ---- */

/* The dtype of each half of a complex dtype, or the dtype itself. */
static tk_dtype part_dtype(tk_dtype dtype) {
    switch (dtype) {
    case TK_COMPLEX32: return TK_FLOAT16;
    case TK_COMPLEX64: return TK_FLOAT32;
    case TK_COMPLEX128: return TK_FLOAT64;
    default: return dtype;
    }
}

static double decode_real(tk_dtype dtype, uint64_t field) {
    double value;
    switch (dtype) {
    case TK_FLOAT64: memcpy(&value, &field, sizeof value); return value;
    case TK_FLOAT32: return tk_float_from_bits((uint32_t)field);
    case TK_FLOAT16: return tk_float16_to_float((uint16_t)field);
    case TK_BFLOAT16: return tk_bfloat16_to_float((uint16_t)field);
    default: return tk_minifloat_value(dtype, (unsigned)field);
    }
}

static bool encode_real(tk_dtype dtype, double value, uint64_t *field) {
    unsigned code = 0;
    switch (dtype) {
    case TK_FLOAT64: memcpy(field, &value, sizeof value); return true;
    case TK_FLOAT32: *field = tk_float_bits((float)value); return true;
    case TK_FLOAT16: *field = tk_float16_from_double(value); return true;
    case TK_BFLOAT16: *field = tk_bfloat16_from_double(value); return true;
    default:
        if (!tk_minifloat_code(dtype, value, &code))
            return false;
        *field = code;
        return true;
    }
}

/* A double that rounds to `dtype` as `value` itself would. A long integer is rounded to odd, since rounding
 * to the nearest twice can land on the wrong side of a tie. */
static double real_part_for(tk_dtype dtype, tk_scalar value) {
    if (is_floating(value) || dtype == TK_FLOAT64)
        return tk_scalar_to_double(value);
    uint64_t magnitude = is_negative_integer(value) ? -value.u : value.u;
    if (magnitude >> 53 && (magnitude & 0x7FF))
        magnitude = (magnitude & ~(uint64_t)0x7FF) | 0x800;
    return is_negative_integer(value) ? -(double)magnitude : (double)magnitude;
}

/* ---- Loading and storing ---- */

tk_scalar tk_scalar_load(tk_dtype dtype, const void *elements, size_t index) {
    unsigned bits = tk_dtype_bits(dtype);
    switch (tk_dtype_kind_of(dtype)) {
    case TK_KIND_OPAQUE: break;
    case TK_KIND_BOOL: return tk_scalar_unsigned(read_field(elements, index, bits) != 0);
    case TK_KIND_UNSIGNED: return tk_scalar_unsigned(read_field(elements, index, bits));
    case TK_KIND_SIGNED:
        return tk_scalar_signed((int64_t)(read_field(elements, index, bits) << (64 - bits)) >> (64 - bits));
    case TK_KIND_REAL: return tk_scalar_real(decode_real(dtype, read_field(elements, index, bits)));
    case TK_KIND_COMPLEX:
        return tk_scalar_complex(
            decode_real(part_dtype(dtype), read_field(elements, 2 * index, bits / 2)),
            decode_real(part_dtype(dtype), read_field(elements, 2 * index + 1, bits / 2)));
    }
    return tk_scalar_real(NAN);
}

static tk_status refuse(tk_dtype dtype, tk_scalar value, tk_error *error) {
    char text[TK_SCALAR_TEXT_SIZE];
    return TK_FAIL(error, TK_OUT_OF_RANGE, "%s does not fit in %s", tk_scalar_text(TK_FLOAT64, value, text),
                   tk_dtype_name(dtype));
}

/* Leaves a value that is not a whole number of 64 bits as it is. */
static tk_scalar as_integer(tk_scalar value) {
    if (!is_floating(value) || value.real != trunc(value.real) || value.real < -0x1p63 ||
        value.real >= 0x1p64)
        return value;
    return value.real < 0 ? tk_scalar_signed((int64_t)value.real) : tk_scalar_unsigned((uint64_t)value.real);
}

static tk_status store_integer(tk_dtype dtype, void *elements, size_t index, tk_scalar value,
                               tk_error *error) {
    unsigned bits = tk_dtype_bits(dtype);
    bool is_signed = tk_dtype_kind_of(dtype) == TK_KIND_SIGNED;
    uint64_t highest = dtype == TK_BOOL ? 1 : low_bits(bits) >> is_signed;
    int64_t lowest = is_signed ? -(int64_t)highest - 1 : 0;

    tk_scalar whole = as_integer(value);
    if (is_floating(whole) || (is_negative_integer(whole) ? whole.i < lowest : whole.u > highest)) {
        char text[TK_SCALAR_TEXT_SIZE];
        return TK_FAIL(error, TK_OUT_OF_RANGE,
                       "%s does not fit in %s, which holds whole numbers from %" PRId64 " to %" PRIu64,
                       tk_scalar_text(TK_FLOAT64, value, text), tk_dtype_name(dtype), lowest, highest);
    }
    write_field(elements, index, bits, whole.u);
    return TK_OK;
}

tk_status tk_scalar_store(tk_dtype dtype, void *elements, size_t index, tk_scalar value, tk_error *error) {
    tk_dtype_kind kind = tk_dtype_kind_of(dtype);
    if (kind == TK_KIND_OPAQUE)
        return TK_FAIL(error, TK_UNSUPPORTED, "%s does not hold numbers",
                       tk_dtype_name(dtype) ? tk_dtype_name(dtype) : "an unknown dtype");
    double imag = value.kind == TK_KIND_COMPLEX ? value.imag : 0;
    if (kind != TK_KIND_COMPLEX && imag != 0)
        return refuse(dtype, value, error);
    if (kind != TK_KIND_COMPLEX && kind != TK_KIND_REAL)
        return store_integer(dtype, elements, index, value, error);

    tk_dtype part = part_dtype(dtype);
    double parts[] = {real_part_for(part, value), imag};
    size_t part_count = kind == TK_KIND_COMPLEX ? 2 : 1;
    for (size_t i = 0; i < part_count; i++) {
        uint64_t field;
        if (!encode_real(part, parts[i], &field))
            return refuse(dtype, value, error);
        write_field(elements, index * part_count + i, tk_dtype_bits(part), field);
    }
    return TK_OK;
}

/* ---- Text ---- */

static bool reads_back(tk_dtype dtype, const char *digits, double value) {
    uint64_t field;
    return encode_real(dtype, strtod(digits, NULL), &field) && decode_real(dtype, field) == value;
}

static void add_real(tk_text *text, tk_dtype dtype, double value) {
    if (isnan(value)) {
        tk_text_add(text, "nan");
        return;
    }
    /* 65500 would read back as float16's 65504, but would mislead. */
    if (value == trunc(value) && fabs(value) < 1e9) {
        tk_text_add(text, "%.0f", value);
        return;
    }
    char digits[32];
    for (int precision = 1; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (reads_back(dtype, digits, value))
            break;
    }
    tk_text_add(text, "%s", digits);
}

const char *tk_scalar_text(tk_dtype dtype, tk_scalar value, char out[TK_SCALAR_TEXT_SIZE]) {
    tk_text text = tk_text_in(out, TK_SCALAR_TEXT_SIZE);
    tk_dtype part = tk_dtype_kind_of(part_dtype(dtype)) == TK_KIND_REAL ? part_dtype(dtype) : TK_FLOAT64;
    if (is_floating(value))
        add_real(&text, part, value.real);
    else if (dtype == TK_BOOL)
        tk_text_add(&text, "%s", value.u ? "true" : "false");
    else
        tk_text_add(&text, "%s%" PRIu64, is_negative_integer(value) ? "-" : "",
                    is_negative_integer(value) ? -value.u : value.u);

    if (value.kind == TK_KIND_COMPLEX) {
        tk_text_add(&text, "%c", signbit(value.imag) ? '-' : '+');
        add_real(&text, part, fabs(value.imag));
        tk_text_add(&text, "i");
    }
    return out;
}
