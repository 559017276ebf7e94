// The calls on tensors that only the 950 has, and its further forms of the others.
#ifndef TILEKEY_ASCENDC_KERNEL_NEWER_H
#define TILEKEY_ASCENDC_KERNEL_NEWER_H

#include <tilekey/ascendc/kernel/elementwise.h>
#include <tilekey/ascendc/kernel/fill.h>
#include <tilekey/ascendc/kernel/high/scratch.h>
#include <tilekey/ascendc/kernel/select.h>

namespace AscendC {

// ---- A scalar that comes first, or is a tensor's first element ----

struct BinaryDefaultType {};

// Of two tensors, this is the one that stands for a scalar.
struct BinaryConfig {
    int8_t scalarTensorIndex = 1;
    constexpr operator int8_t() const { return scalarTensorIndex; } // see Precision
};

inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;

} // namespace AscendC

namespace tilekey {

struct WithScalar {
    const tk_view *src;
    tk_scalar scalar;
    bool scalar_is_first;
};

template <int8_t, typename T>
WithScalar with_scalar(const Same<T> &scalar, const AscendC::LocalTensor<T> &src) {
    return {&src.view(), scalar_of(scalar), true};
}

template <int8_t scalar_index, typename T>
TK_CALL WithScalar with_scalar(const AscendC::LocalTensor<T> &first, const AscendC::LocalTensor<T> &second) {
    constexpr bool is_first = scalar_index == 0;
    return {&(is_first ? second : first).view(), first_element((is_first ? first : second).view()), is_first};
}

constexpr AscendC::CMPMODE mirrored(AscendC::CMPMODE mode) {
    using AscendC::CMPMODE;
    constexpr CMPMODE mirrors[] = {CMPMODE::GT, CMPMODE::LT, CMPMODE::EQ,
                                   CMPMODE::GE, CMPMODE::LE, CMPMODE::NE};
    return mirrors[unsigned(mode) % 6];
}

// In the dtype of dst, which may be wider.
template <typename T, typename U>
TK_CALL void subtract(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<U> &src0,
                      const AscendC::LocalTensor<U> &src1, uint32_t count) {
    if constexpr (std::is_same_v<T, U>) {
        Sub(dst, src0, src1, count);
    } else {
        Cast(dst, src0, AscendC::RoundMode::CAST_NONE, count);
        pipe_barrier(PIPE_V);
        Axpy(dst, src1, U(-1), count);
    }
    pipe_barrier(PIPE_V);
}

// From a count, or from a mask, repeats and strides.
template <bool is_set>
size_t extent_of(size_t count) {
    return count;
}

template <bool is_set, typename Mask>
tk_repeats extent_of(Mask mask, uint8_t times, const AscendC::UnaryRepeatParams &strides) {
    return repeats_of(mask_of<is_set>(mask), times, strides);
}

} // namespace tilekey

namespace AscendC {

#define TK_EITHER_SIDE_FORM(Name, op, reversed_op, parameters, arguments, ...)                               \
    template <typename = BinaryDefaultType, bool isSetMask = true, int8_t scalar_index = 1, typename T,      \
              typename First __VA_ARGS__>                                                                    \
    TK_CALL void Name(const LocalTensor<T> &dst, const First &first, const LocalTensor<T> &second,           \
                      TK_UNWRAP parameters) {                                                                \
        tilekey::WithScalar given = tilekey::with_scalar<scalar_index, T>(first, second);                    \
        tilekey::compute(given.scalar_is_first ? reversed_op : op,                                           \
                         {&dst.view(), given.src, nullptr, given.scalar},                                    \
                         tilekey::extent_of<isSetMask> arguments);                                           \
    }

#define TK_EITHER_SIDE(...)                                                                                  \
    TK_EITHER_SIDE_FORM(__VA_ARGS__, (const int32_t &count), (count), )                                      \
    TK_EITHER_SIDE_FORM(__VA_ARGS__, (Mask mask, uint8_t times, const UnaryRepeatParams &strides),           \
                        (mask, times, strides), , typename Mask)

// NOLINTBEGIN(bugprone-branch-clone): most are the same either way round
TK_EITHER_SIDE(Adds, TK_VECTOR_ADDS, TK_VECTOR_ADDS)
TK_EITHER_SIDE(Subs, TK_VECTOR_SUBS, TK_VECTOR_RSUBS)
TK_EITHER_SIDE(Muls, TK_VECTOR_MULS, TK_VECTOR_MULS)
TK_EITHER_SIDE(Divs, TK_VECTOR_DIVS, TK_VECTOR_RDIVS)
TK_EITHER_SIDE(Maxs, TK_VECTOR_MAXS, TK_VECTOR_MAXS)
TK_EITHER_SIDE(Mins, TK_VECTOR_MINS, TK_VECTOR_MINS)
TK_EITHER_SIDE(Ands, TK_VECTOR_BIT_ANDS, TK_VECTOR_BIT_ANDS)
TK_EITHER_SIDE(Ors, TK_VECTOR_BIT_ORS, TK_VECTOR_BIT_ORS)
// NOLINTEND(bugprone-branch-clone)

#undef TK_EITHER_SIDE
#undef TK_EITHER_SIDE_FORM

// These forms do not look at the types that they are given, so kernels also give that of dst.
#define TK_COMPARE_EITHER_SIDE(Name)                                                                         \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,             \
              int8_t scalar_index = 1, typename T, typename Bits, typename First>                            \
    TK_CALL void Name(const LocalTensor<Bits> &dst, const First &first, const LocalTensor<T> &second,        \
                      CMPMODE mode, uint32_t count) {                                                        \
        tilekey::WithScalar given = tilekey::with_scalar<scalar_index, T>(first, second);                    \
        mode = given.scalar_is_first ? tilekey::mirrored(mode) : mode;                                       \
        tilekey::compute(TK_VECTOR_COMPARE_SCALAR,                                                           \
                         {&dst.view(), given.src, nullptr, given.scalar, unsigned(mode)}, count);            \
    }                                                                                                        \
    template <typename Named, typename = BinaryDefaultType, typename T, typename Bits>                       \
    TK_CALL std::enable_if_t<!std::is_same_v<Named, T>> Name(                                                \
        const LocalTensor<Bits> &dst, const LocalTensor<T> &src, tilekey::Same<T> scalar, CMPMODE mode,      \
        uint32_t count) {                                                                                    \
        Name<T, Bits>(dst, src, scalar, mode, count);                                                        \
    }

TK_COMPARE_EITHER_SIDE(Compares)
TK_COMPARE_EITHER_SIDE(CompareScalar)
#undef TK_COMPARE_EITHER_SIDE

template <typename T>
TK_CALL void Duplicate(const LocalTensor<T> &dst, const LocalTensor<T> &src, const int32_t &count) {
    tilekey::compute(TK_VECTOR_BROADCAST_ROWS, {&dst.view(), &src.view()}, {1, 1, size_t(count)}, {});
}

// ---- Two steps in one ----

template <typename T>
TK_CALL void Prelu(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &slopes,
                   uint32_t count) {
    tilekey::compute(TK_VECTOR_PRELU, {&dst.view(), &src.view(), &slopes.view()}, count);
}

#define TK_TWO_STEPS(prefix)                                                                                 \
    template <typename T>                                                                                    \
    TK_CALL void prefix##AbsSub(const LocalTensor<T> &dst, const LocalTensor<T> &src0,                       \
                                const LocalTensor<T> &src1, uint32_t count) {                                \
        Sub(dst, src0, src1, count);                                                                         \
        PipeBarrier<PIPE_V>();                                                                               \
        Abs(dst, dst, count);                                                                                \
    }                                                                                                        \
    template <typename T, typename U>                                                                        \
    TK_CALL void prefix##ExpSub(const LocalTensor<T> &dst, const LocalTensor<U> &src0,                       \
                                const LocalTensor<U> &src1, uint32_t count) {                                \
        tilekey::subtract(dst, src0, src1, count);                                                           \
        Exp(dst, dst, count);                                                                                \
    }                                                                                                        \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, int8_t = 1>                        \
    TK_CALL void prefix##MulsCast(const LocalTensor<half> &dst, const LocalTensor<float> &src, float scalar, \
                                  uint32_t count) {                                                          \
        tilekey::compute(TK_VECTOR_MULS_CAST,                                                                \
                         {&dst.view(), &src.view(), nullptr, tilekey::scalar_of(scalar)}, count);            \
    }

TK_TWO_STEPS()
TK_TWO_STEPS(Fused)
#undef TK_TWO_STEPS

template <typename T, RoundMode mode>
TK_CALL void Truncate(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count) {
    static_assert(std::is_same_v<T, float>, "Truncate of the 16-bit floats is not modelled");
    Cast(dst, src, mode, count);
}

// ---- By turns ----

#define TK_BY_TURNS(Name, op)                                                                                \
    template <typename T>                                                                                    \
    TK_CALL void Name(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1, const LocalTensor<T> &src0,    \
                      const LocalTensor<T> &src1, int32_t count) {                                           \
        tilekey::compute(op, {&dst0.view(), &src0.view(), &src1.view(), {}, TK_FIRST_HALF}, count);          \
        tilekey::compute(op, {&dst1.view(), &src0.view(), &src1.view(), {}, TK_SECOND_HALF}, count);         \
    }

TK_BY_TURNS(Interleave, TK_VECTOR_INTERLEAVE)
TK_BY_TURNS(DeInterleave, TK_VECTOR_DEINTERLEAVE)
#undef TK_BY_TURNS

// The half that is written over the source comes last.
template <typename T>
TK_CALL void DeInterleave(const LocalTensor<T> &even, const LocalTensor<T> &odd, const LocalTensor<T> &src,
                          int32_t count) {
    bool odd_is_first = even.view().data == src.view().data;
    for (bool is_odd : {odd_is_first, !odd_is_first})
        tilekey::compute(TK_VECTOR_GATHER_MASK,
                         {&(is_odd ? odd : even).view(),
                          &src.view(),
                          nullptr,
                          {},
                          is_odd ? TK_PATTERN_ODD : TK_PATTERN_EVEN},
                         count);
}

} // namespace AscendC

#endif
