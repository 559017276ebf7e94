// A template kernel: it is compiled once for each key, with that key's arguments.
#include "add_custom_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

template <typename T, int BUFFERS>
class Adder {
public:
    __aicore__ inline Adder(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint64_t length) {
        xGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(x), length);
        yGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(y), length);
        zGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(z), length);
        pipe.InitBuffer(xQueue, BUFFERS, TILE * sizeof(T));
        pipe.InitBuffer(yQueue, BUFFERS, TILE * sizeof(T));
        pipe.InitBuffer(zQueue, BUFFERS, TILE * sizeof(T));
    }

    __aicore__ inline void Process(uint64_t first, uint64_t end) {
        for (uint64_t offset = first; offset < end; offset += TILE) {
            const uint32_t count = end - offset < TILE ? end - offset : TILE;
            CopyIn(offset, count);
            Compute(count);
            CopyOut(offset, count);
        }
    }

private:
    __aicore__ inline DataCopyExtParams Row(uint32_t count) {
        return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    }

    __aicore__ inline void CopyIn(uint64_t offset, uint32_t count) {
        LocalTensor<T> x = xQueue.template AllocTensor<T>(), y = yQueue.template AllocTensor<T>();
        DataCopyPad(x, xGlobal[offset], Row(count), DataCopyPadExtParams<T>{});
        DataCopyPad(y, yGlobal[offset], Row(count), DataCopyPadExtParams<T>{});
        xQueue.EnQue(x);
        yQueue.EnQue(y);
    }

    __aicore__ inline void Compute(uint32_t count) {
        LocalTensor<T> x = xQueue.template DeQue<T>(), y = yQueue.template DeQue<T>();
        LocalTensor<T> z = zQueue.template AllocTensor<T>();
        Add(z, x, y, count);
        zQueue.EnQue(z);
        xQueue.FreeTensor(x);
        yQueue.FreeTensor(y);
    }

    __aicore__ inline void CopyOut(uint64_t offset, uint32_t count) {
        LocalTensor<T> z = zQueue.template DeQue<T>();
        DataCopyPad(zGlobal[offset], z, Row(count));
        zQueue.FreeTensor(z);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, BUFFERS> xQueue, yQueue;
    TQue<TPosition::VECOUT, BUFFERS> zQueue;
    GlobalTensor<T> xGlobal, yGlobal, zGlobal;
};

template <typename T, int BUFFERS>
__global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(AddTilingData);
    GET_TILING_DATA(data, tiling);
    const uint64_t first = GetBlockIdx() * data.share, end = first + data.share;
    Adder<T, BUFFERS>(x, y, z, data.length).Process(first, end < data.length ? end : data.length);
}
