// DataCopy between slices of two tensors. The innermost axis comes first.
#ifndef TILEKEY_ASCENDC_KERNEL_SLICES_H
#define TILEKEY_ASCENDC_KERNEL_SLICES_H

#include <tilekey/ascendc/kernel/copy.h>

namespace AscendC {

// `stride` is the gap between pieces, in elements. A piece has `burstLen` blocks, or on an outer axis one
// row.
struct SliceInfo {
    uint32_t startIndex = 0, endIndex = ONE_BLK_SIZE - 1, stride = 0, burstLen = ONE_BLK_SIZE, shapeValue = 0;

    constexpr SliceInfo() = default;
    constexpr SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t length = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(length) {}
};

} // namespace AscendC

namespace tilekey {

// The shape is the tensor's own, unless the axes have theirs.
struct Slice {
    tk_view view;
    AscendC::ShapeInfo shape;
    const AscendC::SliceInfo *axes;
};

void copy_slice(const Slice &dst, const Slice &src, uint32_t rank);

} // namespace tilekey

namespace AscendC {

#define TK_COPY_SLICE(To, From)                                                                              \
    template <typename T>                                                                                    \
    TK_CALL void DataCopy(const To<T> &dst, const From<T> &src, const SliceInfo dst_axes[],                  \
                          const SliceInfo src_axes[], uint32_t rank = 1) {                                   \
        tilekey::copy_slice({dst.view(), dst.GetShapeInfo(), dst_axes},                                      \
                            {src.view(), src.GetShapeInfo(), src_axes}, rank);                               \
    }

// NOLINTBEGIN(bugprone-macro-parentheses)
TK_COPY_SLICE(LocalTensor, GlobalTensor)
TK_COPY_SLICE(GlobalTensor, LocalTensor)
// NOLINTEND(bugprone-macro-parentheses)
#undef TK_COPY_SLICE

} // namespace AscendC

#endif
