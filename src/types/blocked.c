/* The shapes in which formats store a tensor. The name of a plain format lists its axes, so "NHWC" is also
 * the key to a shape in that format. */
#include <inttypes.h>
#include <string.h>

#include <tilekey/types.h>

#include "base/error.h"
#include "base/memory.h"

enum { FRACTAL_ROWS = 16, BLOCK_BITS = 256 };

static int64_t named_c0(tk_format format) {
    switch (format) {
    case TK_FORMAT_FRACTAL_NZ_C0_2: return 2;
    case TK_FORMAT_FRACTAL_NZ_C0_4: return 4;
    case TK_FORMAT_FRACTAL_NZ_C0_8: return 8;
    case TK_FORMAT_FRACTAL_NZ_C0_16: return 16;
    case TK_FORMAT_FRACTAL_NZ_C0_32: return 32;
    default: return 0;
    }
}

int64_t tk_format_c0(tk_format format, tk_dtype dtype) {
    unsigned bits = tk_dtype_bits(dtype);
    if (named_c0(format))
        return named_c0(format);
    return bits ? TK_MAX(BLOCK_BITS / bits, 16) : 0;
}

static bool is_plain(tk_format format) {
    const char *name = tk_format_name(format);
    return format != TK_FORMAT_ND && name[strspn(name, "NCDHWL")] == '\0';
}

static int64_t blocks_of(int64_t length, int64_t block) {
    return length / block + (length % block != 0);
}

/* The dimensions of `origin` in the order of `axes`. */
static tk_status arrange(const tk_shape *origin, tk_format origin_format, const char *axes, tk_format format,
                         tk_shape *arranged, tk_error *error) {
    const char *origin_axes = origin_format == TK_FORMAT_ND ? axes : tk_format_name(origin_format);
    size_t rank = strlen(axes);
    if (strlen(origin_axes) != rank || strspn(axes, origin_axes) != rank)
        return TK_FAIL(error, TK_MISMATCH, "%s cannot be stored as %s, which needs the axes %s",
                       tk_format_name(origin_format), tk_format_name(format), axes);
    char text[TK_SHAPE_TEXT_SIZE];
    if (origin->rank != rank)
        return TK_FAIL(error, TK_MISMATCH, "%s needs an origin shape of %zu dimensions (%s), not %s",
                       tk_format_name(format), rank, origin_axes, tk_shape_text(origin, text));

    *arranged = (tk_shape){.rank = rank};
    for (size_t i = 0; i < rank; i++)
        arranged->dims[i] = origin->dims[strchr(origin_axes, axes[i]) - origin_axes];
    return TK_OK;
}

static tk_status fractal_nz_shape(const tk_shape *origin, int64_t c0, tk_shape *storage, tk_error *error) {
    char text[TK_SHAPE_TEXT_SIZE];
    if (origin->rank < 2 || origin->rank > TK_SHAPE_MAX_RANK - 2)
        return TK_FAIL(error, TK_MISMATCH, "FRACTAL_NZ needs an origin shape of 2 to %d dimensions, not %s",
                       TK_SHAPE_MAX_RANK - 2, tk_shape_text(origin, text));
    size_t batch = origin->rank - 2;
    int64_t rows = origin->dims[batch], columns = origin->dims[batch + 1];
    int64_t fractals[] = {blocks_of(columns, c0), blocks_of(rows, FRACTAL_ROWS), FRACTAL_ROWS, c0};
    *storage = *origin;
    storage->rank += 2;
    memcpy(storage->dims + batch, fractals, sizeof fractals);
    return TK_OK;
}

static tk_status stored_shape(const tk_shape *origin, tk_format origin_format, tk_format format, int64_t c0,
                              tk_shape *storage, tk_error *error) {
    tk_shape plain;
    const int64_t *d = plain.dims;
    switch (named_c0(format) ? TK_FORMAT_FRACTAL_NZ : format) {
    case TK_FORMAT_ND: *storage = *origin; return TK_OK;
    case TK_FORMAT_FRACTAL_NZ: return fractal_nz_shape(origin, c0, storage, error);
    case TK_FORMAT_NC1HWC0:
        TK_TRY(arrange(origin, origin_format, "NCHW", format, &plain, error));
        *storage = (tk_shape){5, {d[0], blocks_of(d[1], c0), d[2], d[3], c0}};
        return TK_OK;
    case TK_FORMAT_NDC1HWC0:
        TK_TRY(arrange(origin, origin_format, "NCDHW", format, &plain, error));
        *storage = (tk_shape){6, {d[0], d[2], blocks_of(d[1], c0), d[3], d[4], c0}};
        return TK_OK;
    case TK_FORMAT_FRACTAL_Z:
        TK_TRY(arrange(origin, origin_format, "NCHW", format, &plain, error));
        *storage = (tk_shape){
            4, {blocks_of(d[1], c0) * d[2] * d[3], blocks_of(d[0], FRACTAL_ROWS), FRACTAL_ROWS, c0}};
        return TK_OK;
    default:
        if (!is_plain(format))
            return TK_FAIL(
                error, TK_UNSUPPORTED,
                "the shape of %s is not known; those of NC1HWC0, NDC1HWC0, FRACTAL_Z and FRACTAL_NZ are",
                tk_format_name(format));
        if (origin_format == TK_FORMAT_ND && (origin->rank == 4 || origin->rank == 5))
            origin_format = origin->rank == 4 ? TK_FORMAT_NCHW : TK_FORMAT_NCDHW;
        return arrange(origin, origin_format, tk_format_name(format), format, storage, error);
    }
}

tk_status tk_storage_shape(const tk_shape *origin, tk_format origin_format, tk_format format, tk_dtype dtype,
                           int64_t c0, tk_shape *storage, tk_error *error) {
    size_t bytes;
    TK_TRY(tk_shape_bytes(origin, dtype, &bytes, error));
    if (!tk_format_name(origin_format) || !tk_format_name(format))
        return TK_FAIL(error, TK_INVALID, "%d is not a format",
                       (int)(tk_format_name(format) ? origin_format : format));
    if (origin_format != TK_FORMAT_ND && !is_plain(origin_format))
        return TK_FAIL(error, TK_MISMATCH, "an origin format is a plain one such as ND or NCHW, not %s",
                       tk_format_name(origin_format));
    if (c0 < 0 || (c0 && named_c0(format) && c0 != named_c0(format)))
        return TK_FAIL(error, TK_INVALID, "C0 cannot be %" PRId64 " in %s", c0, tk_format_name(format));

    tk_shape stored;
    TK_TRY(
        stored_shape(origin, origin_format, format, c0 ? c0 : tk_format_c0(format, dtype), &stored, error));
    TK_TRY(tk_shape_bytes(&stored, dtype, &bytes, error));
    *storage = stored;
    return TK_OK;
}
