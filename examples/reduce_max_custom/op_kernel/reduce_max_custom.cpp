// Each block takes every GetBlockNum()th row. ReduceMaxTilingData is made from the host's definition.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void reduce_max_custom(GM_ADDR x, GM_ADDR y, GM_ADDR idx, GM_ADDR workspace,
                                                        GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    const uint32_t length = data.reduceAxisLen, rowBytes = length * sizeof(half);
    GlobalTensor<half> xGlobal, yGlobal;
    GlobalTensor<int32_t> idxGlobal;
    xGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ half *>(x), data.rows * length);
    yGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ half *>(y), data.rows);
    idxGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t *>(idx), data.rows);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> rows;
    TBuf<TPosition::VECCALC> scratch, largestBuffer, indexBuffer;
    pipe.InitBuffer(rows, 1, rowBytes);
    pipe.InitBuffer(scratch, rowBytes);
    pipe.InitBuffer(largestBuffer, 32);
    pipe.InitBuffer(indexBuffer, 32);
    LocalTensor<half> largest = largestBuffer.Get<half>();
    LocalTensor<int32_t> index = indexBuffer.Get<int32_t>();

    for (uint64_t r = GetBlockIdx(); r < data.rows; r += GetBlockNum()) {
        LocalTensor<half> row = rows.AllocTensor<half>();
        DataCopyPad(row, xGlobal[r * length], DataCopyExtParams{1, rowBytes, 0, 0, 0},
                    DataCopyPadExtParams<half>{});
        rows.EnQue(row);
        row = rows.DeQue<half>();
        ReduceMax(largest, row, scratch.Get<half>(), length, true);
        rows.FreeTensor(row);

        // The index follows the value, as raw bits.
        PipeBarrier<PIPE_ALL>();
        index.SetValue(0, largest.ReinterpretCast<uint16_t>().GetValue(1));
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(yGlobal[r], largest, DataCopyExtParams{1, sizeof(half), 0, 0, 0});
        DataCopyPad(idxGlobal[r], index, DataCopyExtParams{1, sizeof(int32_t), 0, 0, 0});
        PipeBarrier<PIPE_ALL>();
    }
}
