#include <tilekey/ascendc/kernel/arrange.h>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

size_t gather_mask(tk_vector_op op, const Operands &operands, bool counts, uint32_t mask,
                   const AscendC::GatherMaskParams &given) {
    AsOneCall whole(__builtin_return_address(0));
    set_mask_mode(AscendC::MaskMode::NORMAL);
    tk_repeats repeats{given.repeatTimes,
                       {counts ? TK_MASK_COUNTER : TK_MASK_ALL, {mask, 0}},
                       {},
                       strides(given.src0BlockStride, given.src0RepeatStride),
                       strides(1, given.src1RepeatStride)};
    return block().registers.kept_count = compute(op, operands, repeats);
}

void transpose_blocks(const tk_view *dst, const tk_view *src, const AscendC::TransDataTo5HDParams &how) {
    tk_core *core = TK_CALLERS_CORE();
    tk_trans_data_to_5hd(
        core, dst, src,
        {how.repeatTimes, how.dstRepStride, how.srcRepStride, how.dstHighHalf, how.srcHighHalf});
    stop_if_failed(core);
}

void transpose_blocks(const uint64_t *dst, const uint64_t *src, tk_dtype dtype,
                      const AscendC::TransDataTo5HDParams &how) {
    AsOneCall whole(__builtin_return_address(0));
    tk_view to[TK_TRANSPOSED_BLOCKS], from[TK_TRANSPOSED_BLOCKS];
    for (int i = 0; i < TK_TRANSPOSED_BLOCKS; i++) {
        // NOLINTBEGIN(performance-no-int-to-ptr): they come from GetPhyAddr
        to[i] = view_of(reinterpret_cast<const void *>(dst[i]), dtype);
        from[i] = view_of(reinterpret_cast<const void *>(src[i]), dtype);
        // NOLINTEND(performance-no-int-to-ptr)
    }
    transpose_blocks(to, from, how);
}

void transpose_square(const tk_view &dst, const tk_view &src) {
    AsOneCall whole(__builtin_return_address(0));
    tk_view to[TK_TRANSPOSED_BLOCKS], from[TK_TRANSPOSED_BLOCKS];
    for (size_t row = 0; row < TK_TRANSPOSED_BLOCKS; row++) {
        to[row] = tk_view_at(viewed_as<uint16_t>(dst), row * TK_TRANSPOSED_BLOCKS);
        from[row] = tk_view_at(viewed_as<uint16_t>(src), row * TK_TRANSPOSED_BLOCKS);
    }
    transpose_blocks(to, from, {});
}

void transpose_images(const tk_view &dst, const tk_view &src, const AscendC::TransposeParamsExt &how) {
    using AscendC::TransposeType;
    AsOneCall whole(__builtin_return_address(0));
    if (how.transposeType == TransposeType::TRANSPOSE_ND2ND_B16)
        return transpose_square(dst, src);
    bool has_planes = how.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
    if (!has_planes && how.transposeType != TransposeType::TRANSPOSE_NHWC2NCHW)
        fail("Transpose takes TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC or TRANSPOSE_NHWC2NCHW");
    size_t pixels = size_t{how.hSize} * how.wSize, channels = how.cSize;
    Extent image = has_planes ? Extent{channels, pixels, pixels} : Extent{pixels, channels, channels};
    for (size_t at = 0; at < how.nSize * pixels * channels; at += pixels * channels) {
        tk_view to = tk_view_at(dst, at), from = tk_view_at(src, at);
        compute(TK_VECTOR_TRANSPOSE, {&to, &from}, image, {});
    }
}

} // namespace tilekey
