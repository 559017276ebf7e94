// Broadcast, which repeats a tensor along its axes of length 1.
#ifndef TILEKEY_ASCENDC_KERNEL_HIGH_BROADCAST_H
#define TILEKEY_ASCENDC_KERNEL_HIGH_BROADCAST_H

#include <tilekey/ascendc/kernel/high/scratch.h>

namespace tilekey {

struct Shapes {
    uint32_t rank;
    const uint32_t *dst, *src;
};

void broadcast(const tk_view &dst, const tk_view &src, const Shapes &shapes, const Scratch &scratch);

} // namespace tilekey

namespace AscendC {

#define TK_BROADCAST(given, scratch, Name)                                                                   \
    template <typename T, int32_t rank, int32_t axis, bool isReuseSource = false>                            \
    TK_CALL void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const uint32_t dst_shape[rank],  \
                      const uint32_t src_shape[rank] TK_UNWRAP scratch) {                                    \
        static_assert(rank <= 2 || tilekey::has_registers, #Name " takes one or two axes on this chip");     \
        tilekey::broadcast(dst.view(), src.view(), {rank, dst_shape, src_shape}, {given});                   \
    }

TK_EACH_SCRATCH(TK_BROADCAST, Broadcast)
TK_EACH_SCRATCH(TK_BROADCAST, BroadCast)
#undef TK_BROADCAST

#if __NPU_ARCH__ == 3510
// The call has the shapes too, so only their rank is kept.
struct BroadcastTiling {
    uint32_t oriRank;
};

template <typename T, int constRank = -1, uint32_t *constDstShape = nullptr,
          uint32_t *constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t *, const uint32_t *, bool,
                            BroadcastTiling &tiling) {
    tiling.oriRank = rank;
}

template <typename T, int constRank = -1, uint32_t *constDstShape = nullptr,
          uint32_t *constSrcShape = nullptr, bool constSrcInnerPad = false>
TK_CALL void Broadcast(const LocalTensor<T> &dst, const LocalTensor<T> &src, const uint32_t *dst_shape,
                       const uint32_t *src_shape, const BroadcastTiling *tiling) {
    tilekey::broadcast(dst.view(), src.view(), {tiling->oriRank, dst_shape, src_shape}, {});
}
#endif

} // namespace AscendC

#endif
