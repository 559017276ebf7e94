// Each block takes every GetBlockNum()th tile.
#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
__aicore__ inline void Scale(GM_ADDR x, GM_ADDR y, const ScaleTilingData &data) {
    GlobalTensor<T> source, target;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(x), data.length);
    target.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(y), data.length);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> arriving;
    TQue<TPosition::VECOUT, 1> leaving;
    pipe.InitBuffer(arriving, 2, data.tile * sizeof(T));
    pipe.InitBuffer(leaving, 2, data.tile * sizeof(T));

    for (uint64_t start = GetBlockIdx() * data.tile; start < data.length;
         start += GetBlockNum() * data.tile) {
        const uint32_t count = data.length - start < data.tile ? data.length - start : data.tile;
        const DataCopyExtParams row{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        LocalTensor<T> in = arriving.AllocTensor<T>();
        DataCopyPad(in, source[start], row, DataCopyPadExtParams<T>{false, 0, 0, 0});
        arriving.EnQue(in);

        in = arriving.DeQue<T>();
        LocalTensor<T> out = leaving.AllocTensor<T>();
        Muls(out, in, static_cast<T>(data.factor), count);
        arriving.FreeTensor(in);
        leaving.EnQue(out);

        out = leaving.DeQue<T>();
        DataCopyPad(target[start], out, row);
        leaving.FreeTensor(out);
    }
}

extern "C" __global__ __aicore__ void scale_custom(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(1)) {
        Scale<half>(x, y, data);
    } else if (TILING_KEY_IS(2)) {
        Scale<float>(x, y, data);
    }
}
