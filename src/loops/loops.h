/* The loops under both the vector calls and the built-in operators. Each is compiled once per instruction
 * set, and every set gives the same bits, those of a NaN aside.
 *
 * A loop works on contiguous elements at any address, and checks nothing. Its output may be exactly an input.
 * Integers wrap. The 16-bit floats are computed as float32, which has more than twice their digits, so
 * rounding a sum, product, quotient or root again gives the correctly rounded one. */
#ifndef TK_LOOPS_LOOPS_H
#define TK_LOOPS_LOOPS_H

#include <tilekey/types.h>

#include "simd/cpu.h"

/* Every dtype that has a loop is below this. */
#define TK_LOOP_DTYPES (TK_COMPLEX32 + 1)

/* A table of this folder, for the instruction set in use. */
#define TK_LOOPS(name) TK_VARIANT_FOR(name, tk_cpu_isa())

/* The widest vector of any instruction set. A scalar operand is this many bytes of copies. */
#define TK_SCALAR_BYTES 64

/* A mode after those of tk_relation: TK_CMP_NE, but true of a NaN. */
enum { TK_CMP_NOT_EQUAL = 6 };

typedef struct tk_lanes {
    void *dst;
    const void *a, *b;
    const uint8_t *choices; /* between `a` and `b` */
    size_t count;
    unsigned mode; /* a tk_rounding, a tk_relation, or the size of a shift */
    bool b_is_scalar;
} tk_lanes;

typedef void tk_loop(const tk_lanes *lanes);

/* Each kind has a table by dtype, which stands below its loops in the file named here. */
// clang-format off
#define TK_LOOP_KINDS(X)                                                                                     \
    /* arithmetic_tmpl.c */                                                                                  \
    X(ADD) X(SUB) X(MUL) X(DIV) X(MAX) X(MIN) X(PAIR_SUMS)                                                   \
    X(AXPY) X(AXPY_IN_STEPS) X(SATURATING_AXPY) X(AXPY_INTO_F32) X(SCALE_AND_ADD)                            \
    X(SUB_FROM) X(DIV_INTO) X(LEAKY_RELU)                                                                    \
    /* saturation_tmpl.c */                                                                                  \
    X(SATURATING_ADD) X(SATURATING_SUB) X(SATURATING_MUL) X(SATURATING_ABS) X(SATURATE)                      \
    /* unary_tmpl.c */                                                                                       \
    X(ABS) X(NEG) X(SQUARE) X(RELU) X(FLOOR) X(SQRT) X(RSQRT) X(RECIPROCAL) X(EXP) X(LOG) X(TANH)            \
    X(SIGMOID) X(GELU) X(GELU_TANH) X(SIN) X(COS) X(TAN)                                                     \
    /* elementary_tmpl.c */                                                                                  \
    X(ASIN) X(ACOS) X(ATAN) X(SINH) X(COSH) X(ASINH) X(ACOSH) X(ATANH) X(ERF) X(ERFC) X(LOG2) X(LOG10)       \
    X(CEIL) X(RINT) X(TRUNC) X(FRAC) X(SIGN) X(SILU) X(FASTER_GELU) X(SWISH) X(FMOD) X(POWER) X(POWER_OF)    \
    X(FASTER_GELU_V2)                                                                                        \
    /* bits_tmpl.c */                                                                                        \
    X(AND) X(OR) X(XOR) X(NOT) X(SHIFT_LEFT) X(SHIFT_RIGHT) X(COPY) X(FILL)                                  \
    /* choice_tmpl.c */                                                                                      \
    X(COMPARE) X(SELECT_BY_BITS) X(EQUAL) X(LESS) X(SELECT_BY_BOOLS)
// clang-format on

#define TK_LOOP_ENUMERATOR(kind) TK_LOOP_##kind,
typedef enum tk_loop_kind { TK_LOOP_NONE, TK_LOOP_KINDS(TK_LOOP_ENUMERATOR) TK_LOOP_COUNT } tk_loop_kind;

typedef tk_loop *tk_loops_by_dtype[TK_LOOP_DTYPES];

/* A set that this build lacks has only NULLs. */
extern const tk_loops_by_dtype *const tk_loop_tables[TK_ISA_COUNT][TK_LOOP_COUNT];

/* NULL if there is none for `dtype`. */
static inline tk_loop *tk_loop_for(tk_isa isa, tk_loop_kind kind, tk_dtype dtype) {
    const tk_loops_by_dtype *table = tk_loop_tables[isa][kind];
    return table && (unsigned)dtype < TK_LOOP_DTYPES ? (*table)[dtype] : NULL;
}

/* Such a loop for unsigned integers serves every dtype of their width. */
static inline bool tk_loop_only_moves(tk_loop_kind kind) {
    return kind == TK_LOOP_COPY || kind == TK_LOOP_SELECT_BY_BITS;
}

static inline tk_dtype tk_unsigned_of(unsigned bits) {
    return bits == 8 ? TK_UINT8 : bits == 16 ? TK_UINT16 : bits == 32 ? TK_UINT32 : TK_UINT64;
}

/* Runs a loop that exists. `b` is NULL if it takes one operand. */
static inline void tk_loop_run(tk_loop_kind kind, tk_dtype dtype, void *dst, const void *a, const void *b,
                               size_t count) {
    tk_loop_for(tk_cpu_isa(), kind, dtype)(&(tk_lanes){.dst = dst, .a = a, .b = b, .count = count});
}

#endif
