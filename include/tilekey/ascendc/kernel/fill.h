// The calls that fill a tensor, or copy one inside the unified buffer, lane by lane.
#ifndef TILEKEY_ASCENDC_KERNEL_FILL_H
#define TILEKEY_ASCENDC_KERNEL_FILL_H

#include <tilekey/ascendc/kernel/pipe.h>
#include <tilekey/ascendc/kernel/vector.h>

namespace AscendC {

struct CopyRepeatParams {
    uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;

    constexpr CopyRepeatParams() = default;
    constexpr CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat,
                               uint16_t src_repeat)
        : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}
};

struct BrcbRepeatParams {
    uint16_t dstBlkStride = 1, dstRepStride = 8;

    constexpr BrcbRepeatParams() = default;
    constexpr BrcbRepeatParams(uint16_t block, uint16_t repeat) : dstBlkStride(block), dstRepStride(repeat) {}
};

} // namespace AscendC

namespace tilekey {

// A float is written as an integer, since kernels fill masks with NaNs whose every bit matters.
template <typename T, typename Extent>
TK_CALL void duplicate(const AscendC::LocalTensor<T> &dst, const T &value, const Extent &extent) {
    using Written = std::conditional_t<std::is_integral_v<T>, T, Bits<T>>;
    tk_view lanes = viewed_as<Written>(dst.view());
    compute(TK_VECTOR_DUPLICATE, {&lanes, nullptr, nullptr, scalar_of(bit_cast<Written>(value))}, extent);
}

// Writes `count` elements of `dst`, each with these bits, through the free part of the unified buffer.
void fill_global(const tk_view &dst, uint64_t count, uint64_t bits);

} // namespace tilekey

namespace AscendC {

#define TK_FILL_REPEATS(Mask, ...)                                                                           \
    template <typename T, bool isSetMask = true>                                                             \
    TK_CALL void Duplicate(const LocalTensor<T> &dst, const tilekey::Same<T> &value, Mask mask,              \
                           uint8_t times, uint16_t block, uint8_t repeat) {                                  \
        tilekey::duplicate(dst, value,                                                                       \
                           tilekey::repeats_of(tilekey::mask_of<isSetMask>(mask), times,                     \
                                               UnaryRepeatParams{block, 0, repeat, 0}));                     \
    }                                                                                                        \
    template <typename T, bool isSetMask = true>                                                             \
    TK_CALL void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, Mask mask, uint8_t times,        \
                      const CopyRepeatParams &strides) {                                                     \
        tilekey::compute(TK_VECTOR_COPY, {&dst.view(), &src.view()},                                         \
                         {times,                                                                             \
                          tilekey::mask_of<isSetMask>(mask),                                                 \
                          tilekey::strides(strides.dstStride, strides.dstRepeatSize),                        \
                          tilekey::strides(strides.srcStride, strides.srcRepeatSize),                        \
                          {}});                                                                              \
    }

TK_EACH_MASK(TK_FILL_REPEATS, )
#undef TK_FILL_REPEATS

template <typename T>
TK_CALL void Duplicate(const LocalTensor<T> &dst, const tilekey::Same<T> &value, const int32_t &count) {
    tilekey::duplicate(dst, value, size_t(count));
}

template <typename T, bool isSetMask = true>
TK_CALL void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count) {
    tilekey::compute(TK_VECTOR_COPY, {&dst.view(), &src.view()}, count);
}

template <typename T>
TK_CALL void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint8_t times,
                  const BrcbRepeatParams &strides) {
    tilekey::compute(
        TK_VECTOR_BRCB, {&dst.view(), &src.view()},
        {times, {TK_MASK_STICKY, {}}, tilekey::strides(strides.dstBlkStride, strides.dstRepStride), {}, {}});
}

template <typename T>
TK_CALL void CreateVecIndex(LocalTensor<T> dst, const tilekey::Same<T> &first, uint32_t count) {
    tilekey::compute(TK_VECTOR_CREATE_VEC_INDEX, {&dst.view(), nullptr, nullptr, tilekey::scalar_of(first)},
                     count);
}

// ---- Global memory ----

template <typename T>
TK_CALL void Fill(const GlobalTensor<T> &dst, uint64_t count, tilekey::Same<T> value) {
    tilekey::fill_global(tilekey::viewed_as<tilekey::Bits<T>>(dst.view()), count,
                         tilekey::bit_cast<tilekey::Bits<T>>(value));
}

template <typename T>
TK_CALL void InitGlobalMemory(const GlobalTensor<T> &dst, uint64_t count, tilekey::Same<T> value) {
    Fill(dst, count, value);
}

template <typename T>
TK_CALL void InitOutput(GlobalTensor<T> dst, uint32_t count, tilekey::Same<T> value = 0) {
    Fill(dst, count, value);
}

} // namespace AscendC

#endif
