/* The loops behind the vector calls. They work on contiguous elements at any address, and check nothing. */
#ifndef TK_CORE_VECTOR_LOOPS_H
#define TK_CORE_VECTOR_LOOPS_H

#include "core/call.h"

#include <tilekey/vector.h>

#include "simd/cpu.h"

/* The dtypes that have loops, numbered densely. */
typedef enum tk_element {
    TK_ELEMENT_f32,
    TK_ELEMENT_f16,
    TK_ELEMENT_bf16,
    TK_ELEMENT_f64,
    TK_ELEMENT_i8,
    TK_ELEMENT_u8,
    TK_ELEMENT_i16,
    TK_ELEMENT_u16,
    TK_ELEMENT_i32,
    TK_ELEMENT_u32,
    TK_ELEMENT_i64,
    TK_ELEMENT_u64,
    TK_ELEMENT_NONE, /* has no loop of any kind */
    TK_ELEMENT_COUNT
} tk_element;

/* The widest vector of any instruction set. A scalar operand is this many bytes of copies. */
#define TK_SCALAR_BYTES 64

typedef struct tk_lanes {
    void *dst;
    const void *a, *b;
    size_t b_mask; /* on offsets into `b`: all ones, or 0 for a scalar */
    const uint8_t *bits;
    size_t count;
    unsigned mode; /* a tk_rounding, a tk_relation, the size of a shift, or 1 to seek the least */
} tk_lanes;

typedef void tk_loop(const tk_lanes *lanes);

/* An element's place, and a number that orders as its value does. A NaN's is the highest. */
typedef struct tk_extreme {
    int64_t key;
    size_t index;
} tk_extreme;

typedef enum tk_loop_kind {
    /* arithmetic_tmpl.c */
    TK_LOOP_ADD,
    TK_LOOP_SUB,
    TK_LOOP_MUL,
    TK_LOOP_DIV,
    TK_LOOP_MAX,
    TK_LOOP_MIN,
    TK_LOOP_AND,
    TK_LOOP_OR,
    TK_LOOP_AXPY,
    TK_LOOP_AXPY_INTO_F32,
    TK_LOOP_SHIFT_LEFT,
    TK_LOOP_SHIFT_RIGHT,
    TK_LOOP_ABS,
    TK_LOOP_RELU,
    TK_LOOP_NOT,
    TK_LOOP_FLOOR,
    TK_LOOP_SQRT,
    TK_LOOP_RSQRT,
    TK_LOOP_RECIPROCAL,
    TK_LOOP_EXP,
    TK_LOOP_LN,
    TK_LOOP_TANH,
    TK_LOOP_SIGMOID,
    TK_LOOP_COPY,
    TK_LOOP_FILL,
    TK_LOOP_SATURATING_ADD,
    TK_LOOP_SATURATING_SUB,
    TK_LOOP_SATURATING_MUL,
    TK_LOOP_SATURATING_ABS,
    TK_LOOP_SATURATE, /* infinities to the largest finite values, NaN to 0 */
    /* across_tmpl.c */
    TK_LOOP_COMPARE, /* `count` is a multiple of 32 */
    TK_LOOP_SELECT,
    TK_LOOP_PAIR_SUMS, /* dst[i] = a[2i] + a[2i + 1], with a 0 after an odd `count` */
    TK_LOOP_EXTREME,   /* `dst` is a tk_extreme, and `count` from 1 to INT32_MAX / 2 */
    /* cast_tmpl.c */
    TK_LOOP_TO_F32, /* from int64 and float64, only to the nearest */
    TK_LOOP_FROM_F32,
    TK_LOOP_FROM_I32,
    TK_LOOP_TO_I32,
    TK_LOOP_KINDS
} tk_loop_kind;

typedef tk_loop *tk_loops_by_element[TK_ELEMENT_COUNT];
typedef tk_loops_by_element tk_arithmetic_table[TK_LOOP_COMPARE];
typedef tk_loops_by_element tk_across_table[TK_LOOP_TO_F32 - TK_LOOP_COMPARE];
typedef tk_loops_by_element tk_cast_table[TK_LOOP_KINDS - TK_LOOP_TO_F32];

TK_DECLARE_VARIANTS(tk_arithmetic_table, tk_arithmetic_loops);
TK_DECLARE_VARIANTS(tk_across_table, tk_across_loops);
TK_DECLARE_VARIANTS(tk_cast_table, tk_cast_loops);

static inline tk_element tk_element_of(tk_dtype dtype) {
    switch (dtype) {
    case TK_FLOAT32: return TK_ELEMENT_f32;
    case TK_FLOAT16: return TK_ELEMENT_f16;
    case TK_BFLOAT16: return TK_ELEMENT_bf16;
    case TK_FLOAT64: return TK_ELEMENT_f64;
    case TK_INT8: return TK_ELEMENT_i8;
    case TK_UINT8: return TK_ELEMENT_u8;
    case TK_INT16: return TK_ELEMENT_i16;
    case TK_UINT16: return TK_ELEMENT_u16;
    case TK_INT32: return TK_ELEMENT_i32;
    case TK_UINT32: return TK_ELEMENT_u32;
    case TK_INT64: return TK_ELEMENT_i64;
    case TK_UINT64: return TK_ELEMENT_u64;
    default: return TK_ELEMENT_NONE;
    }
}

/* NULL if there is none for `dtype`. */
static inline tk_loop *tk_loop_for(tk_isa isa, tk_loop_kind kind, tk_dtype dtype) {
    tk_element element = tk_element_of(dtype);
    if (kind < TK_LOOP_COMPARE)
        return (*TK_VARIANT_FOR(tk_arithmetic_loops, isa))[kind][element];
    if (kind < TK_LOOP_TO_F32)
        return (*TK_VARIANT_FOR(tk_across_loops, isa))[kind - TK_LOOP_COMPARE][element];
    return (*TK_VARIANT_FOR(tk_cast_loops, isa))[kind - TK_LOOP_TO_F32][element];
}

static inline bool tk_is_nearest(tk_rounding mode) {
    return mode == TK_CAST_NONE || mode == TK_CAST_RINT;
}

/* Casts between any two dtypes that Cast takes. From int32 to float16, a `scale` replaces the mode. */
typedef struct tk_conversion {
    tk_isa isa;
    tk_dtype from, to;
    tk_rounding mode;
    const float *scale;
} tk_conversion;

void tk_convert(const tk_conversion *conversion, void *dst, const void *src, size_t count);

#endif
