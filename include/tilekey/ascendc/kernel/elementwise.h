// The calls that give one result for each lane, each with a count, a mask of lanes and a mask of bits.
#ifndef TILEKEY_ASCENDC_KERNEL_ELEMENTWISE_H
#define TILEKEY_ASCENDC_KERNEL_ELEMENTWISE_H

#include <tilekey/ascendc/kernel/vector.h>

namespace AscendC {

// The 950 lets a kernel trade precision for speed. The host always gives the precise result.
#define TK_PRECISION(Name, NAME, ...)                                                                        \
    enum class Name##Algo{INTRINSIC, __VA_ARGS__};                                                           \
    struct Name##Config {                                                                                    \
        Name##Algo algo = Name##Algo::INTRINSIC;                                                             \
        TK_IS_PRECISION                                                                                      \
    };                                                                                                       \
    inline constexpr Name##Config DEFAULT_##NAME##_CONFIG;

#if __NPU_ARCH__ == 3510
TK_PRECISION(Div, DIV, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE,
             PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
TK_PRECISION(Sqrt, SQRT, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
             PRECISION_1ULP_FTZ_FALSE)
TK_PRECISION(Rsqrt, RSQRT, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
             PRECISION_1ULP_FTZ_FALSE)
TK_PRECISION(Exp, EXP, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
TK_PRECISION(Ln, LN, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
TK_PRECISION(Reciprocal, RECIPROCAL, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
#endif
#undef TK_PRECISION

// ---- Two sources ----

#define TK_BINARY_REPEATS(Mask, Name, op)                                                                    \
    template <typename T, bool isSetMask = true, tilekey::Precision...>                                      \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,     \
                      Mask mask, uint8_t times, const BinaryRepeatParams &strides) {                         \
        tilekey::compute(op, {&dst.view(), &src0.view(), &src1.view()},                                      \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }

#define TK_BINARY(Name, op)                                                                                  \
    TK_EACH_PLAIN_MASK(TK_BINARY_REPEATS, Name, op)                                                          \
    template <typename T, tilekey::Precision...>                                                             \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,     \
                      const int32_t &count) {                                                                \
        tilekey::compute(op, {&dst.view(), &src0.view(), &src1.view()}, count);                              \
    }

TK_BINARY(Add, TK_VECTOR_ADD)
TK_BINARY(Sub, TK_VECTOR_SUB)
TK_BINARY(Mul, TK_VECTOR_MUL)
TK_BINARY(Div, TK_VECTOR_DIV)
TK_BINARY(Max, TK_VECTOR_MAX)
TK_BINARY(Min, TK_VECTOR_MIN)
TK_BINARY(And, TK_VECTOR_BIT_AND)
TK_BINARY(Or, TK_VECTOR_BIT_OR)
TK_BINARY(AddRelu, TK_VECTOR_ADD_RELU)
TK_BINARY(SubRelu, TK_VECTOR_SUB_RELU)
TK_BINARY(FusedMulAdd, TK_VECTOR_FUSED_MUL_ADD)
TK_BINARY(FusedMulAddRelu, TK_VECTOR_FUSED_MUL_ADD_RELU)
TK_BINARY(MulAddRelu, TK_VECTOR_FUSED_MUL_ADD_RELU)

// ---- One source ----

#define TK_UNARY_REPEATS(Mask, Name, op)                                                                     \
    template <typename T, bool isSetMask = true, tilekey::Precision...>                                      \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, Mask mask, uint8_t times,        \
                      const UnaryRepeatParams &strides) {                                                    \
        tilekey::compute(op, {&dst.view(), &src.view()},                                                     \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }

#define TK_UNARY(Name, op)                                                                                   \
    TK_EACH_PLAIN_MASK(TK_UNARY_REPEATS, Name, op)                                                           \
    template <typename T, tilekey::Precision...>                                                             \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const int32_t &count) {          \
        tilekey::compute(op, {&dst.view(), &src.view()}, count);                                             \
    }

TK_UNARY(Abs, TK_VECTOR_ABS)
TK_UNARY(Neg, TK_VECTOR_NEG)
TK_UNARY(Relu, TK_VECTOR_RELU)
TK_UNARY(Not, TK_VECTOR_BIT_NOT)
TK_UNARY(Sqrt, TK_VECTOR_SQRT)
TK_UNARY(Rsqrt, TK_VECTOR_RSQRT)
TK_UNARY(Reciprocal, TK_VECTOR_RECIPROCAL)
TK_UNARY(Exp, TK_VECTOR_EXP)
TK_UNARY(Ln, TK_VECTOR_LN)

// ---- A source and a scalar ----

#define TK_WITH_SCALAR_REPEATS(Mask, Name, op)                                                               \
    template <typename T, bool isSetMask = true>                                                             \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const tilekey::Same<T> &scalar,  \
                      Mask mask, uint8_t times, const UnaryRepeatParams &strides) {                          \
        tilekey::compute(op, {&dst.view(), &src.view(), nullptr, tilekey::scalar_of(scalar)},                \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }

// Without isSetMask, the older chips take the current mask in place of the count.
#define TK_WITH_SCALAR(Name, op)                                                                             \
    TK_EACH_PLAIN_MASK(TK_WITH_SCALAR_REPEATS, Name, op)                                                     \
    template <typename T, bool isSetMask = true>                                                             \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const tilekey::Same<T> &scalar,  \
                      const int32_t &count) {                                                                \
        if constexpr (isSetMask || tilekey::has_registers)                                                   \
            tilekey::compute(op, {&dst.view(), &src.view(), nullptr, tilekey::scalar_of(scalar)}, count);    \
        else                                                                                                 \
            Name<T, false>(dst, src, scalar, MASK_PLACEHOLDER, 1, {});                                       \
    }

TK_WITH_SCALAR(Adds, TK_VECTOR_ADDS)
TK_WITH_SCALAR(Subs, TK_VECTOR_SUBS)
TK_WITH_SCALAR(Muls, TK_VECTOR_MULS)
TK_WITH_SCALAR(Divs, TK_VECTOR_DIVS)
TK_WITH_SCALAR(Maxs, TK_VECTOR_MAXS)
TK_WITH_SCALAR(Mins, TK_VECTOR_MINS)
TK_WITH_SCALAR(ShiftLeft, TK_VECTOR_SHIFT_LEFT)
TK_WITH_SCALAR(ShiftRight, TK_VECTOR_SHIFT_RIGHT)
TK_WITH_SCALAR(LeakyRelu, TK_VECTOR_LEAKY_RELU)
TK_WITH_SCALAR(Ands, TK_VECTOR_BIT_ANDS)
TK_WITH_SCALAR(Ors, TK_VECTOR_BIT_ORS)

template <typename T, bool isSetMask = true, typename Mask>
TK_CALL void ShiftRight(const LocalTensor<T> &dst, const LocalTensor<T> &src, const tilekey::Same<T> &shift,
                        Mask mask, uint8_t times, const UnaryRepeatParams &strides, bool rounds) {
    if (rounds && std::is_signed_v<T>)
        tilekey::fail("ShiftRight with roundEn is not modelled");
    tilekey::compute(TK_VECTOR_SHIFT_RIGHT, {&dst.view(), &src.view(), nullptr, tilekey::scalar_of(shift)},
                     tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));
}

// ---- Calls whose dst has a type of its own ----

// The same numbers as tk_rounding.
enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID,
    CAST_EVEN = CAST_RINT, // SIMT's names
    CAST_ZERO = CAST_TRUNC,
    UNKNOWN = 0xFF
};

#define TK_MIXED_REPEATS(Mask, ...)                                                                          \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    TK_CALL void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, const RoundMode &mode,           \
                      Mask mask, uint8_t times, const UnaryRepeatParams &strides) {                          \
        tilekey::compute(TK_VECTOR_CAST, {&dst.view(), &src.view(), nullptr, {}, unsigned(mode)},            \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }                                                                                                        \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    TK_CALL void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const tilekey::Same<U> &scalar,  \
                      Mask mask, uint8_t times, const UnaryRepeatParams &strides) {                          \
        tilekey::compute(TK_VECTOR_AXPY, {&dst.view(), &src.view(), nullptr, tilekey::scalar_of(scalar)},    \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }

TK_EACH_MASK(TK_MIXED_REPEATS, )

template <typename T, typename U>
TK_CALL void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, const RoundMode &mode,
                  uint32_t count) {
    tilekey::compute(TK_VECTOR_CAST, {&dst.view(), &src.view(), nullptr, {}, unsigned(mode)}, count);
}

template <typename T, typename U>
TK_CALL void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const tilekey::Same<U> &scalar,
                  const int32_t &count) {
    tilekey::compute(TK_VECTOR_AXPY, {&dst.view(), &src.view(), nullptr, tilekey::scalar_of(scalar)}, count);
}

#define TK_TWO_INTO_ANOTHER_REPEATS(Mask, Name, op)                                                          \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,     \
                      Mask mask, uint8_t times, const BinaryRepeatParams &strides) {                         \
        tilekey::compute(op, {&dst.view(), &src0.view(), &src1.view()},                                      \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }

#define TK_TWO_INTO_ANOTHER(Name, op)                                                                        \
    TK_EACH_MASK(TK_TWO_INTO_ANOTHER_REPEATS, Name, op)                                                      \
    template <typename T, typename U>                                                                        \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,     \
                      const int32_t &count) {                                                                \
        tilekey::compute(op, {&dst.view(), &src0.view(), &src1.view()}, count);                              \
    }

TK_TWO_INTO_ANOTHER(MulAddDst, TK_VECTOR_MUL_ADD_DST)
TK_TWO_INTO_ANOTHER(AddReluCast, TK_VECTOR_ADD_RELU_CAST)
TK_TWO_INTO_ANOTHER(SubReluCast, TK_VECTOR_SUB_RELU_CAST)
TK_TWO_INTO_ANOTHER(AddDeqRelu, TK_VECTOR_ADD_DEQ_RELU)
TK_TWO_INTO_ANOTHER(MulCast, TK_VECTOR_MUL_CAST)

TK_CALL void SetDeqScale(half scale) {
    tilekey::call(tk_set_deq_scale, static_cast<float>(scale));
}

#undef TK_BINARY
#undef TK_BINARY_REPEATS
#undef TK_UNARY
#undef TK_UNARY_REPEATS
#undef TK_WITH_SCALAR
#undef TK_WITH_SCALAR_REPEATS
#undef TK_TWO_INTO_ANOTHER
#undef TK_TWO_INTO_ANOTHER_REPEATS
#undef TK_MIXED_REPEATS

} // namespace AscendC

#endif
