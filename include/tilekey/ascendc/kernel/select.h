// Compare, which gives a bit for each lane, and Select, which chooses by such bits.
#ifndef TILEKEY_ASCENDC_KERNEL_SELECT_H
#define TILEKEY_ASCENDC_KERNEL_SELECT_H

#include <tilekey/ascendc/kernel/vector.h>

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE }; // the same numbers as tk_relation
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

} // namespace AscendC

namespace tilekey {

constexpr tk_vector_op selection(AscendC::SELMODE mode) {
    return mode == AscendC::SELMODE::VSEL_CMPMASK_SPR ? TK_VECTOR_SELECT_REPEAT : TK_VECTOR_SELECT;
}

// Copies the 128 bits that the compare mask has, and leaves the vector mask alone.
void copy_compare_bits(const tk_view &dst, const tk_view &src);

// The bits whose address, from GetPhyAddr, has been put in the compare mask.
tk_view bits_at_compare_mask();

} // namespace tilekey

namespace AscendC {

#define TK_COMPARE_SCALAR_REPEATS(Mask, Name)                                                                \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    TK_CALL void Name(const LocalTensor<U> &dst, const LocalTensor<T> &src0, tilekey::Same<T> scalar,        \
                      CMPMODE mode, Mask mask, uint8_t times, const UnaryRepeatParams &strides) {            \
        tilekey::compute(TK_VECTOR_COMPARE_SCALAR,                                                           \
                         {&dst.view(), &src0.view(), nullptr, tilekey::scalar_of(scalar), unsigned(mode)},   \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }

#define TK_COMPARE_SCALAR(Name)                                                                              \
    TK_EACH_MASK(TK_COMPARE_SCALAR_REPEATS, Name)                                                            \
    template <typename T, typename U>                                                                        \
    TK_CALL void Name(const LocalTensor<U> &dst, const LocalTensor<T> &src0, tilekey::Same<T> scalar,        \
                      CMPMODE mode, uint32_t count) {                                                        \
        tilekey::compute(TK_VECTOR_COMPARE_SCALAR,                                                           \
                         {&dst.view(), &src0.view(), nullptr, tilekey::scalar_of(scalar), unsigned(mode)},   \
                         count);                                                                             \
    }

TK_COMPARE_SCALAR(CompareScalar)
TK_COMPARE_SCALAR(Compares)

#define TK_CHOICE_REPEATS(Mask, ...)                                                                         \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    TK_CALL void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,  \
                         CMPMODE mode, Mask mask, uint8_t times, const BinaryRepeatParams &strides) {        \
        tilekey::compute(TK_VECTOR_COMPARE, {&dst.view(), &src0.view(), &src1.view(), {}, unsigned(mode)},   \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }                                                                                                        \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    TK_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &src0,   \
                        const LocalTensor<T> &src1, SELMODE mode, Mask mask, uint8_t times,                  \
                        const BinaryRepeatParams &strides) {                                                 \
        tilekey::compute(tilekey::selection(mode),                                                           \
                         {&dst.view(), &src0.view(), &src1.view(), {}, 0, &bits.view()},                     \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }                                                                                                        \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    TK_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &src0,   \
                        tilekey::Same<T> scalar, SELMODE, Mask mask, uint8_t times,                          \
                        const BinaryRepeatParams &strides) {                                                 \
        tilekey::compute(TK_VECTOR_SELECT_SCALAR,                                                            \
                         {&dst.view(), &src0.view(), nullptr, tilekey::scalar_of(scalar), 0, &bits.view()},  \
                         tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times, strides));            \
    }

TK_EACH_MASK(TK_CHOICE_REPEATS, )

template <typename T, typename U>
TK_CALL void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                     CMPMODE mode, uint32_t count) {
    tilekey::compute(TK_VECTOR_COMPARE, {&dst.view(), &src0.view(), &src1.view(), {}, unsigned(mode)}, count);
}

template <typename T, typename U>
TK_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &src0,
                    const LocalTensor<T> &src1, SELMODE mode, uint32_t count) {
    tilekey::compute(tilekey::selection(mode), {&dst.view(), &src0.view(), &src1.view(), {}, 0, &bits.view()},
                     count);
}

template <typename T, typename U>
TK_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &src0,
                    tilekey::Same<T> scalar, SELMODE, uint32_t count) {
    tilekey::compute(TK_VECTOR_SELECT_SCALAR,
                     {&dst.view(), &src0.view(), nullptr, tilekey::scalar_of(scalar), 0, &bits.view()},
                     count);
}

// ---- Through the compare mask ----

template <typename T, bool isSetMask = true, typename Mask>
TK_CALL void Compare(const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE mode, Mask mask,
                     const BinaryRepeatParams &strides) {
    tk_view bits = tilekey::call(tk_compare_mask);
    tilekey::compute(TK_VECTOR_COMPARE, {&bits, &src0.view(), &src1.view(), {}, unsigned(mode)},
                     tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), 1, strides));
}

template <typename T>
TK_CALL void GetCmpMask(const LocalTensor<T> &dst) {
    tilekey::copy_compare_bits(dst.view(), tilekey::call(tk_compare_mask));
}

template <typename T>
TK_CALL void SetCmpMask(const LocalTensor<T> &src) {
    tilekey::copy_compare_bits(tilekey::call(tk_compare_mask), src.view());
}

template <typename T, SELMODE mode>
TK_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                    uint8_t times, const BinaryRepeatParams &strides) {
    tk_view bits =
        mode == SELMODE::VSEL_CMPMASK_SPR ? tilekey::call(tk_compare_mask) : tilekey::bits_at_compare_mask();
    Select<T, uint8_t, false>(dst, {bits, 0}, src0, src1, mode, MASK_PLACEHOLDER, times, strides);
}

// The compare mask holds the scalar.
template <typename T, typename U>
TK_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &src0,
                    uint8_t times, const BinaryRepeatParams &strides) {
    const T *scalar = static_cast<const T *>(tilekey::call(tk_compare_mask).data);
    Select<T, U, false>(dst, bits, src0, *scalar, SELMODE::VSEL_TENSOR_SCALAR_MODE, MASK_PLACEHOLDER, times,
                        strides);
}

#undef TK_COMPARE_SCALAR
#undef TK_COMPARE_SCALAR_REPEATS
#undef TK_CHOICE_REPEATS

} // namespace AscendC

#endif
