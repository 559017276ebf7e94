/* The loops that see only bits: logic, shifts, copies and fills. */
#include "loops/lanes.h"

/* In two steps, so that a shift by the whole width is defined. */
#define SHIFTED(v, op, by) ((v)op(int)((by) / 2) op(int)((by) - (by) / 2))

/* A signed element keeps its sign bit in a left shift, as on the device. */
#define WIDTH(S, U, sign)                                                                                    \
    BINARY(bit_and, U, x, y, (x & y))                                                                        \
    BINARY(bit_or, U, x, y, x | y)                                                                           \
    BINARY(bit_xor, U, x, y, x ^ y)                                                                          \
    UNARY(bit_not, U, x, ~x)                                                                                 \
    UNARY(copy, U, x, x)                                                                                     \
    CONVERTING(shift_left, U, U, x, by, SHIFTED(x, <<, by))                                                  \
    CONVERTING(shift_left, S, U, x, by, (x & (sign)) | (SHIFTED(x, <<, by) & ((sign)-1)))                    \
    CONVERTING(shift_right, U, U, x, by, SHIFTED(x, >>, by))                                                 \
    CONVERTING(shift_right, S, S, x, by, SHIFTED(x, >>, by))                                                 \
    static void fill_##U(const tk_lanes *given) {                                                            \
        const tk_lanes lanes = *given;                                                                       \
        const U##_vector copies = U##_load(lanes.b, 0, U##_lanes);                                           \
        TK_EACH_VECTOR(i, n, lanes.count, U##_lanes, U##_store(lanes.dst, i, copies, n));                    \
    }

WIDTH(i8, u8, 0x80)
WIDTH(i16, u16, 0x8000)
WIDTH(i32, u32, 0x80000000)
WIDTH(i64, u64, 0x8000000000000000)

LOOPS_OF(AND) = {FOR_EITHER_SIGN(bit_and)};
LOOPS_OF(OR) = {FOR_EITHER_SIGN(bit_or)};
LOOPS_OF(XOR) = {FOR_EITHER_SIGN(bit_xor)};
LOOPS_OF(NOT) = {FOR_WIDTHS(bit_not)};
LOOPS_OF(SHIFT_LEFT) = {FOR_INTEGERS(shift_left)};
LOOPS_OF(SHIFT_RIGHT) = {FOR_INTEGERS(shift_right)};
LOOPS_OF(COPY) = {FOR_WIDTHS(copy)};
LOOPS_OF(FILL) = {FOR_WIDTHS(fill)}; /* with `b`, which is a scalar */
