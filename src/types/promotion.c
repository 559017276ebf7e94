/* The vendor's promotion table, as the rule behind it: the result is of the higher kind (bool, integer, real,
 * complex), and integers never widen a floating type. The tests hold the table itself. */
#include <tilekey/types.h>

#include "base/error.h"
#include "base/memory.h"

/* A dtype's place in the order of promotion, or 0 if it promotes only with itself. */
static int rank_of(tk_dtype dtype) {
    static const tk_dtype order[] = {TK_BOOL,      TK_UINT8,     TK_INT8,      TK_INT16,   TK_INT32,
                                     TK_INT64,     TK_BFLOAT16,  TK_FLOAT16,   TK_FLOAT32, TK_FLOAT64,
                                     TK_COMPLEX32, TK_COMPLEX64, TK_COMPLEX128};
    for (size_t i = 0; i < TK_COUNT_OF(order); i++)
        if (order[i] == dtype)
            return (int)i + 1;
    return 0;
}

/* The pairs in which the higher dtype cannot hold the lower one. */
static const struct {
    tk_dtype lower, higher, promoted;
} widened[] = {
    {TK_UINT8, TK_INT8, TK_INT16},
    {TK_BFLOAT16, TK_FLOAT16, TK_FLOAT32},
    {TK_FLOAT32, TK_COMPLEX32, TK_COMPLEX64},
    {TK_FLOAT64, TK_COMPLEX32, TK_COMPLEX128},
    {TK_FLOAT64, TK_COMPLEX64, TK_COMPLEX128},
};

tk_status tk_dtype_promote(tk_dtype a, tk_dtype b, tk_dtype *promoted, tk_error *error) {
    if (!tk_dtype_name(a) || !tk_dtype_name(b))
        return TK_FAIL(error, TK_INVALID, "%d is not a dtype", (int)(tk_dtype_name(a) ? b : a));
    if (a != b && (!rank_of(a) || !rank_of(b)))
        return TK_FAIL(error, TK_MISMATCH,
                       "%s and %s cannot be promoted to one dtype; cast one of them first", tk_dtype_name(a),
                       tk_dtype_name(b));

    tk_dtype lower = rank_of(a) < rank_of(b) ? a : b, higher = lower == a ? b : a;
    *promoted = higher;
    for (size_t i = 0; i < TK_COUNT_OF(widened); i++)
        if (widened[i].lower == lower && widened[i].higher == higher)
            *promoted = widened[i].promoted;
    return TK_OK;
}

bool tk_dtype_needs_ai_cpu(tk_dtype promoted) {
    return promoted == TK_FLOAT64 || promoted == TK_COMPLEX128;
}
