// The calls that move elements to other places: gathers, Scatter and transpositions.
#ifndef TILEKEY_ASCENDC_KERNEL_ARRANGE_H
#define TILEKEY_ASCENDC_KERNEL_ARRANGE_H

#include <tilekey/ascendc/kernel/high/scratch.h>

namespace AscendC {

struct GatherRepeatParams {
    uint8_t dstBlkStride = 1;
    uint16_t dstRepStride = 8;

    constexpr GatherRepeatParams() = default;
    constexpr GatherRepeatParams(uint8_t block, uint8_t repeat) : dstBlkStride(block), dstRepStride(repeat) {}
};

struct GatherMaskParams {
    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;

    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(uint8_t src_block, uint16_t times, uint16_t src_repeat, uint8_t bits_repeat)
        : src0BlockStride(src_block), repeatTimes(times), src0RepeatStride(src_repeat),
          src1RepeatStride(bits_repeat) {}
};

struct TransDataTo5HDParams {
    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;

    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t times, uint16_t dst_repeat,
                                   uint16_t src_repeat)
        : dstHighHalf(dst_high), srcHighHalf(src_high), repeatTimes(times), dstRepStride(dst_repeat),
          srcRepStride(src_repeat) {}
};

// Transpose takes ND2ND_B16, NCHW2NHWC and NHWC2NCHW. The others are for asc-devkit's.
// clang-format off
enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE, TRANSPOSE_NZ2ND_0213, TRANSPOSE_NZ2NZ_0213, TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N, TRANSPOSE_NZ2ND_012_WITHOUT_N, TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY, TRANSPOSE_ND_UB_GM, TRANSPOSE_GRAD_ND_UB_GM, TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW, TRANSPOSE_ND2ND_021, TRANSPOSE_ND2ND_102, TRANSPOSE_ND2ND_210,
    TRANSPOSE_ND2NZ_WITH_INTLV
};
// clang-format on

struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(uint16_t images, uint16_t channels, uint16_t height, uint16_t width,
                                 TransposeType type)
        : nSize(images), cSize(channels), hSize(height), wSize(width), transposeType(type) {}
};

} // namespace AscendC

namespace tilekey {

size_t gather_mask(tk_vector_op op, const Operands &operands, bool counts, uint32_t mask,
                   const AscendC::GatherMaskParams &given);

// Each side is 16 blocks.
void transpose_blocks(const tk_view *dst, const tk_view *src, const AscendC::TransDataTo5HDParams &how);
void transpose_blocks(const uint64_t *dst, const uint64_t *src, tk_dtype dtype,
                      const AscendC::TransDataTo5HDParams &how);
void transpose_square(const tk_view &dst, const tk_view &src);
void transpose_images(const tk_view &dst, const tk_view &src, const AscendC::TransposeParamsExt &how);

} // namespace tilekey

namespace AscendC {

// ---- By offsets in bytes ----

#define TK_BY_OFFSETS(Name, op)                                                                              \
    template <typename T>                                                                                    \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,                                  \
                      const LocalTensor<uint32_t> &offsets, uint32_t base, uint32_t count) {                 \
        tilekey::compute(op, {&dst.view(), &src.view(), &offsets.view(), tilekey::scalar_of(base)}, count);  \
    }                                                                                                        \
    template <typename T, typename Mask>                                                                     \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,                                  \
                      const LocalTensor<uint32_t> &offsets, uint32_t base, Mask mask, uint8_t times,         \
                      uint16_t repeat) {                                                                     \
        tk_strides in_order = tilekey::strides(1, repeat);                                                   \
        tilekey::compute(op, {&dst.view(), &src.view(), &offsets.view(), tilekey::scalar_of(base)},          \
                         {times, tilekey::mask_of(mask), in_order, in_order, {}});                           \
    }

TK_BY_OFFSETS(Gather, TK_VECTOR_GATHER)
TK_BY_OFFSETS(Scatter, TK_VECTOR_SCATTER)
#undef TK_BY_OFFSETS

template <typename T>
TK_CALL void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                     const LocalTensor<uint32_t> &offsets, uint8_t times, const GatherRepeatParams &strides) {
    tilekey::compute(TK_VECTOR_GATHER_BLOCKS, {&dst.view(), &src.view(), &offsets.view()},
                     {times, {}, tilekey::strides(strides.dstBlkStride, strides.dstRepStride), {}, {}});
}

// ---- By a pattern ----

template <typename T, typename U>
TK_CALL void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<U> &bits,
                        bool counts, uint32_t mask, const GatherMaskParams &strides, uint64_t &kept) {
    kept =
        tilekey::gather_mask(TK_VECTOR_GATHER_MASK_BITS,
                             {&dst.view(), &src.view(), nullptr, {}, 0, &bits.view()}, counts, mask, strides);
}

template <typename T>
TK_CALL void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint8_t pattern, bool counts,
                        uint32_t mask, const GatherMaskParams &strides, uint64_t &kept) {
    kept = tilekey::gather_mask(TK_VECTOR_GATHER_MASK, {&dst.view(), &src.view(), nullptr, {}, pattern},
                                counts, mask, strides);
}

// ---- Transposing ----

template <typename T>
TK_CALL void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src) {
    static_assert(sizeof(T) == 2, "Transpose takes 16 x 16 elements of 16 bits");
    tilekey::transpose_square(dst.view(), src.view());
}

template <typename T>
TK_CALL void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src, const tilekey::Bytes &,
                       const TransposeParamsExt &how) {
    tilekey::transpose_images(dst.view(), src.view(), how);
}

template <typename T>
TK_CALL void TransDataTo5HD(const LocalTensor<T> (&dst)[TK_TRANSPOSED_BLOCKS],
                            const LocalTensor<T> (&src)[TK_TRANSPOSED_BLOCKS],
                            const TransDataTo5HDParams &how) {
    tk_view to[TK_TRANSPOSED_BLOCKS], from[TK_TRANSPOSED_BLOCKS];
    for (int i = 0; i < TK_TRANSPOSED_BLOCKS; i++) {
        to[i] = dst[i].view();
        from[i] = src[i].view();
    }
    tilekey::transpose_blocks(to, from, how);
}

template <typename T>
TK_CALL void TransDataTo5HD(const uint64_t *dst, const uint64_t *src, const TransDataTo5HDParams &how) {
    tilekey::transpose_blocks(dst, src, tilekey::dtype_of<T>, how);
}

template <typename T>
TK_CALL void TransDataTo5HD(const LocalTensor<uint64_t> &dst, const LocalTensor<uint64_t> &src,
                            const TransDataTo5HDParams &how) {
    uint64_t to[TK_TRANSPOSED_BLOCKS], from[TK_TRANSPOSED_BLOCKS];
    for (int i = 0; i < TK_TRANSPOSED_BLOCKS; i++) {
        to[i] = dst.GetValue(i);
        from[i] = src.GetValue(i);
    }
    TransDataTo5HD<T>(to, from, how);
}

} // namespace AscendC

#endif
