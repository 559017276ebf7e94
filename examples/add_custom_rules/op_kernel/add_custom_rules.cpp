// One entry point with a branch for each key. The dtype is no part of the key: DTYPE_X comes from the call.
#include "add_custom_rules_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;
using optiling::TILE;

// Barriers order the pipes here, where add_custom has queues.
template <typename T>
__aicore__ inline void AddRange(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint64_t first, uint64_t length) {
    GlobalTensor<T> xGlobal, yGlobal, zGlobal;
    xGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(x) + first, length);
    yGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(y) + first, length);
    zGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(z) + first, length);
    TPipe pipe;
    TBuf<TPosition::VECCALC> sumBuffer, termBuffer;
    pipe.InitBuffer(sumBuffer, TILE * sizeof(T));
    pipe.InitBuffer(termBuffer, TILE * sizeof(T));
    LocalTensor<T> sum = sumBuffer.Get<T>(), term = termBuffer.Get<T>();

    for (uint64_t offset = 0; offset < length; offset += TILE) {
        const uint32_t count = length - offset < TILE ? length - offset : TILE;
        const DataCopyExtParams row{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        DataCopyPad(sum, xGlobal[offset], row, DataCopyPadExtParams<T>{});
        DataCopyPad(term, yGlobal[offset], row, DataCopyPadExtParams<T>{});
        PipeBarrier<PIPE_ALL>();
        Add(sum, sum, term, count);
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(zGlobal[offset], sum, row);
        PipeBarrier<PIPE_ALL>();
    }
}

extern "C" __global__ __aicore__ void add_custom_rules(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                                       GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(optiling::UnevenData);
    REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 1", optiling::OneTileData);
    REGISTER_TILING_FOR_TILINGKEY("(TILING_KEY_VAR >= 10) && (TILING_KEY_VAR <= 15)", optiling::EvenData);
    const uint64_t block = GetBlockIdx();
    if (TILING_KEY_IS(KEY_ONE_TILE)) {
        GET_TILING_DATA_WITH_STRUCT(optiling::OneTileData, data, tiling);
        AddRange<DTYPE_X>(x, y, z, 0, data.length);
    } else if (TILING_KEY_IS(KEY_EVEN)) {
        GET_TILING_DATA_WITH_STRUCT(optiling::EvenData, data, tiling);
        AddRange<DTYPE_X>(x, y, z, block * data.share, data.share);
    } else if (TILING_KEY_IS(KEY_UNEVEN)) {
        GET_TILING_DATA_WITH_STRUCT(optiling::UnevenData, data, tiling);
        AddRange<DTYPE_X>(x, y, z, block * data.share,
                          block + 1 == GetBlockNum() ? data.lastShare : data.share);
    }
}
