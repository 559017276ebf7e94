// DataCopy and DataCopyPad, whose blocks and bytes become the core's elements.
#ifndef TILEKEY_ASCENDC_KERNEL_COPY_H
#define TILEKEY_ASCENDC_KERNEL_COPY_H

#include <tilekey/ascendc/kernel/tensor.h>

namespace AscendC {

// For DataCopy, all in blocks. For DataCopyPad, as in DataCopyExtParams.
struct DataCopyParams {
    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcStride = 0, srcGap;
    };
    union {
        uint16_t dstStride = 0, dstGap;
    };

    constexpr DataCopyParams() = default;
    constexpr DataCopyParams(uint16_t rows, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
        : blockCount(rows), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}
};

// The length is in bytes. A gap is in bytes in global memory, and in blocks in the unified buffer.
struct DataCopyExtParams {
    using Gap = std::conditional_t<__NPU_ARCH__ == 3510, int64_t, uint32_t>;

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    Gap srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;

    constexpr DataCopyExtParams() = default;
    constexpr DataCopyExtParams(uint16_t rows, uint32_t length, Gap src_gap, Gap dst_gap, uint32_t reserved)
        : blockCount(rows), blockLen(length), srcStride(src_gap), dstStride(dst_gap), rsv(reserved) {}
};

template <typename T>
struct DataCopyPadExtParams {
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue{};

    constexpr DataCopyPadExtParams() = default;
    constexpr DataCopyPadExtParams(bool fills, uint8_t left, uint8_t right, T value)
        : isPad(fills), leftPadding(left), rightPadding(right), paddingValue(value) {}
};

// Its value is an element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class PaddingMode : uint8_t { Normal, Compact };

} // namespace AscendC

namespace tilekey {

// The units are DataCopyExtParams'.
struct ByteRows {
    uint32_t count, length;
    int64_t src_gap, dst_gap;
    bool is_compact;
};

void copy_elements(const tk_view &dst, const tk_view &src, uint32_t count);
void copy_blocks(const tk_view &dst, const tk_view &src, const AscendC::DataCopyParams &rows);
void copy_padded(const tk_view &dst, const tk_view &src, const ByteRows &rows,
                 const AscendC::DataCopyPadParams &padding = {});
void copy_along_axes(const tk_view &dst, const tk_view &src, const tk_copy_axis *axes, size_t axis_count,
                     const uint64_t *padding_bits);

template <AscendC::PaddingMode mode, typename Params>
constexpr ByteRows byte_rows(const Params &rows) {
    return {rows.blockCount, rows.blockLen, rows.srcStride, rows.dstStride,
            mode == AscendC::PaddingMode::Compact};
}

} // namespace tilekey

namespace AscendC {

#define TK_DATA_COPY(To, From)                                                                               \
    template <typename T>                                                                                    \
    TK_CALL void DataCopy(const To<T> &dst, const From<T> &src, uint32_t count) {                            \
        tilekey::copy_elements(dst.view(), src.view(), count);                                               \
    }                                                                                                        \
    template <typename T>                                                                                    \
    TK_CALL void DataCopy(const To<T> &dst, const From<T> &src, const DataCopyParams &rows) {                \
        tilekey::copy_blocks(dst.view(), src.view(), rows);                                                  \
    }

// NOLINTBEGIN(bugprone-macro-parentheses)
TK_DATA_COPY(LocalTensor, GlobalTensor)
TK_DATA_COPY(GlobalTensor, LocalTensor)
TK_DATA_COPY(LocalTensor, LocalTensor)
// NOLINTEND(bugprone-macro-parentheses)
#undef TK_DATA_COPY

template <typename T, PaddingMode mode = PaddingMode::Normal>
TK_CALL void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &rows,
                         const DataCopyPadParams &padding) {
    tilekey::copy_padded(dst.view(), src.view(), tilekey::byte_rows<mode>(rows), padding);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
TK_CALL void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyExtParams &rows,
                         const DataCopyPadExtParams<T> &padding) {
    tilekey::copy_padded(dst.view(), src.view(), tilekey::byte_rows<mode>(rows),
                         {padding.isPad, padding.leftPadding, padding.rightPadding,
                          tilekey::bit_cast<tilekey::Bits<T>>(padding.paddingValue)});
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
TK_CALL void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &rows) {
    tilekey::copy_padded(dst.view(), src.view(), tilekey::byte_rows<mode>(rows));
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
TK_CALL void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                         const DataCopyExtParams &rows) {
    tilekey::copy_padded(dst.view(), src.view(), tilekey::byte_rows<mode>(rows));
}

// What DataCopyPad pads with when it is given no value.
template <typename T, TPosition = TPosition::MAX>
void SetPadValue(T value) {
    tilekey::block().registers.pad_bits = tilekey::bit_cast<tilekey::Bits<T>>(value);
    tilekey::block().registers.has_pad = true;
}

// ---- The 950's loops around a copy ----

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;

    constexpr LoopModeParams() = default;
    constexpr LoopModeParams(uint32_t inner, uint32_t outer, uint64_t inner_src, uint64_t inner_dst,
                             uint64_t outer_src, uint64_t outer_dst)
        : loop1Size(inner), loop2Size(outer), loop1SrcStride(inner_src), loop1DstStride(inner_dst),
          loop2SrcStride(outer_src), loop2DstStride(outer_dst) {}
};

TK_CALL void SetLoopModePara(const LoopModeParams &loops, DataCopyMVType direction) {
    const tk_copy_loop both[] = {{loops.loop1Size, loops.loop1SrcStride, loops.loop1DstStride},
                                 {loops.loop2Size, loops.loop2SrcStride, loops.loop2DstStride}};
    tilekey::call(tk_set_copy_loops, static_cast<tk_copy_direction>(direction), both);
}

TK_CALL void ResetLoopModePara(DataCopyMVType direction) {
    tilekey::call(tk_set_copy_loops, static_cast<tk_copy_direction>(direction), nullptr);
}

// ---- The 950's copy along several axes ----

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xFFFF;

    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad; // if set, for every axis
    bool ascOptimize = false;

    // g++ 12 crashes on a reference to a template's static member, so DataCopy takes this number instead.
    enum Packed : uint64_t {};
    constexpr operator Packed() const {
        return Packed(uint64_t{isNearestValueMode} << 32 | uint64_t{loopLpSize} << 16 | loopRpSize);
    }
};

inline constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

// All in elements, the innermost axis first.
template <uint8_t rank>
struct MultiCopyLoopInfo {
    static_assert(rank >= 1 && rank <= TK_COPY_MAX_AXES, "a multi-dimensional copy has 1 to 5 axes");

    uint64_t loopSrcStride[rank] = {};
    uint32_t loopDstStride[rank] = {}, loopSize[rank] = {};
    uint8_t loopLpSize[rank] = {}, loopRpSize[rank] = {};
};

template <typename T, uint8_t rank>
struct MultiCopyParams {
    MultiCopyLoopInfo<rank> loopInfo;
    T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t rank>
using NdDmaLoopInfo = MultiCopyLoopInfo<rank>;
template <typename T, uint8_t rank>
using NdDmaParams = MultiCopyParams<T, rank>;

template <typename T, uint8_t rank, NdDmaConfig::Packed packed = kDefaultNdDmaConfig>
TK_CALL void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                      const NdDmaParams<T, rank> &params) {
    constexpr NdDmaConfig config{packed >> 32 != 0, uint16_t(packed >> 16), uint16_t(packed)};
    const NdDmaLoopInfo<rank> &loops = params.loopInfo;
    tk_copy_axis axes[rank];
    for (int i = 0; i < rank; i++)
        axes[i] = {loops.loopSize[i], loops.loopSrcStride[i], loops.loopDstStride[i],
                   config.loopLpSize == config.unsetPad ? loops.loopLpSize[i] : size_t{config.loopLpSize},
                   config.loopRpSize == config.unsetPad ? loops.loopRpSize[i] : size_t{config.loopRpSize}};
    const uint64_t bits = tilekey::bit_cast<tilekey::Bits<T>>(params.constantValue);
    tilekey::copy_along_axes(dst.view(), src.view(), axes, rank, config.isNearestValueMode ? nullptr : &bits);
}

// The host's copies have no cache to drop.
inline void NdDmaDci() {}

// ---- Atomic copies ----

#define TK_SET_ATOMIC(Name, mode)                                                                            \
    template <typename T>                                                                                    \
    TK_CALL void Name() {                                                                                    \
        SetAtomicType<T>();                                                                                  \
        tilekey::call(tk_set_atomic, mode);                                                                  \
    }

// The device combines elements of this type, whatever the copy's.
template <typename T>
void SetAtomicType() {
    tilekey::block().registers.atomic_dtype = tilekey::dtype_of<T>;
}

TK_SET_ATOMIC(SetAtomicAdd, TK_ATOMIC_ADD)
TK_SET_ATOMIC(SetAtomicMax, TK_ATOMIC_MAX)
TK_SET_ATOMIC(SetAtomicMin, TK_ATOMIC_MIN)
#undef TK_SET_ATOMIC

TK_CALL void SetAtomicNone() {
    tilekey::block().registers.atomic_dtype = TK_DTYPE_UNDEFINED;
    tilekey::call(tk_set_atomic, TK_ATOMIC_NONE);
}

TK_CALL void DisableDmaAtomic() {
    SetAtomicNone();
}

} // namespace AscendC

#endif
