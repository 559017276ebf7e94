/* Shapes: counting, broadcasting, reading and writing. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include <tilekey/types.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

static tk_status check_rank(size_t rank, tk_error *error) {
    if (rank > TK_SHAPE_MAX_RANK)
        return TK_FAIL(error, TK_LIMIT, "a shape has at most %d dimensions", TK_SHAPE_MAX_RANK);
    return TK_OK;
}

tk_status tk_shape_check(const tk_shape *shape, size_t *count, tk_error *error) {
    TK_TRY(check_rank(shape->rank, error));
    char text[TK_SHAPE_TEXT_SIZE];
    /* Zeros are left out, so that no stride of an empty tensor overflows either. */
    ptrdiff_t product = 1;
    for (size_t i = 0; i < shape->rank; i++) {
        if (shape->dims[i] < 0)
            return TK_FAIL(error, TK_INVALID, "the shape %s has a negative dimension",
                           tk_shape_text(shape, text));
        if (__builtin_mul_overflow(product, TK_MAX(shape->dims[i], 1), &product))
            return TK_FAIL(error, TK_OUT_OF_RANGE, "the shape %s overflows: it has 2^63 elements or more",
                           tk_shape_text(shape, text));
    }
    if (count)
        *count = tk_shape_count(shape);
    return TK_OK;
}

size_t tk_shape_count(const tk_shape *shape) {
    size_t count = 1;
    for (size_t i = 0; i < shape->rank; i++)
        count *= (size_t)shape->dims[i];
    return count;
}

tk_status tk_shape_bytes(const tk_shape *shape, tk_dtype dtype, size_t *bytes, tk_error *error) {
    size_t count, bits = tk_dtype_bits(dtype);
    if (!tk_dtype_name(dtype))
        return TK_FAIL(error, TK_INVALID, "%d is not a dtype", (int)dtype);
    if (bits == 0)
        return TK_FAIL(error, TK_UNSUPPORTED, "a tensor cannot hold %s, which has no fixed size",
                       tk_dtype_name(dtype));
    TK_TRY(tk_shape_check(shape, &count, error));

    ptrdiff_t total_bits;
    char text[TK_SHAPE_TEXT_SIZE];
    if (__builtin_mul_overflow(count, bits, &total_bits))
        return TK_FAIL(error, TK_OUT_OF_RANGE, "%s%s overflows: it takes 2^60 bytes or more",
                       tk_dtype_name(dtype), tk_shape_text(shape, text));
    *bytes = ((size_t)total_bits + 7) / 8;
    return TK_OK;
}

bool tk_shape_equal(const tk_shape *a, const tk_shape *b) {
    return a->rank == b->rank && a->rank <= TK_SHAPE_MAX_RANK &&
           memcmp(a->dims, b->dims, a->rank * sizeof a->dims[0]) == 0;
}

static int64_t dim_from_end(const tk_shape *shape, size_t distance) {
    return distance <= shape->rank ? shape->dims[shape->rank - distance] : 1;
}

tk_status tk_shape_broadcast(const tk_shape *a, const tk_shape *b, tk_shape *out, tk_error *error) {
    tk_shape joint = {.rank = TK_MAX(a->rank, b->rank)};
    TK_TRY(check_rank(joint.rank, error));
    for (size_t distance = 1; distance <= joint.rank; distance++) {
        int64_t of_a = dim_from_end(a, distance), of_b = dim_from_end(b, distance);
        char a_text[TK_SHAPE_TEXT_SIZE], b_text[TK_SHAPE_TEXT_SIZE];
        if (of_a != of_b && of_a != 1 && of_b != 1)
            return TK_FAIL(error, TK_MISMATCH,
                           "the shapes %s and %s do not broadcast: %" PRId64 " and %" PRId64
                           " must be equal, or one of them 1",
                           tk_shape_text(a, a_text), tk_shape_text(b, b_text), of_a, of_b);
        joint.dims[joint.rank - distance] = of_a == 1 ? of_b : of_a;
    }
    TK_TRY(tk_shape_check(&joint, NULL, error));
    *out = joint;
    return TK_OK;
}

/* Moves past space, and then past one of `marks` if it is there. */
static bool take(const char **at, const char *marks) {
    while (isspace((unsigned char)**at))
        ++*at;
    if (**at == '\0' || !strchr(marks, **at))
        return false;
    ++*at;
    return true;
}

static bool at_digit(const char **at) {
    take(at, "");
    return isdigit((unsigned char)**at);
}

tk_status tk_shape_parse(const char *text, tk_shape *shape, tk_error *error) {
    tk_shape read = {0};
    const char *at = strcmp(text, "scalar") == 0 ? "[]" : text;
    bool bracketed = take(&at, "[({"), dangling = false;
    while (at_digit(&at)) {
        TK_TRY(check_rank(read.rank + 1, error));
        char *end;
        errno = 0;
        read.dims[read.rank++] = strtoimax(at, &end, 10);
        if (errno == ERANGE)
            return TK_FAIL(error, TK_OUT_OF_RANGE, "a dimension of '%.200s' overflows 63 bits", text);
        at = end;
        dangling = take(&at, "xX*");
        if (!dangling && !take(&at, ","))
            break;
    }
    bool complete = !dangling && (bracketed ? take(&at, "])}") : read.rank > 0);
    take(&at, "");
    if (!complete || *at)
        return TK_FAIL(error, TK_SYNTAX,
                       "'%.200s' is not a shape; write one such as 8x2048, or [] for rank 0", text);
    TK_TRY(tk_shape_check(&read, NULL, error));
    *shape = read;
    return TK_OK;
}

const char *tk_shape_text(const tk_shape *shape, char out[TK_SHAPE_TEXT_SIZE]) {
    tk_text text = tk_text_in(out, TK_SHAPE_TEXT_SIZE);
    tk_text_add(&text, "[");
    for (size_t i = 0; i < TK_MIN(shape->rank, TK_SHAPE_MAX_RANK); i++)
        tk_text_add(&text, "%s%" PRId64, i ? ", " : "", shape->dims[i]);
    tk_text_add(&text, "]");
    return out;
}
