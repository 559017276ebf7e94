// Each block takes every GetBlockNum()th tile, and adds that tile of each tensor in turn.
#ifndef ADDN_CUSTOM_H
#define ADDN_CUSTOM_H

#include "addn_custom_tiling.h"
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

template <typename T>
__aicore__ inline void AddAll(AscendC::ListTensorDesc &list, GM_ADDR z, uint64_t length) {
    using namespace AscendC;
    GlobalTensor<T> source, target;
    target.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(z), length);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> terms;
    TQue<TPosition::VECOUT, 1> sums;
    pipe.InitBuffer(terms, 2, TILE * sizeof(T));
    pipe.InitBuffer(sums, 2, TILE * sizeof(T));

    for (uint64_t start = GetBlockIdx() * TILE; start < length; start += GetBlockNum() * TILE) {
        const uint32_t count = length - start < TILE ? length - start : TILE;
        const DataCopyExtParams row{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        LocalTensor<T> sum = sums.AllocTensor<T>();
        Duplicate(sum, static_cast<T>(0), count);
        for (uint32_t i = 0; i < list.GetSize(); i++) {
            source.SetGlobalBuffer(list.GetDataPtr<T>(i), length);
            LocalTensor<T> term = terms.AllocTensor<T>();
            DataCopyPad(term, source[start], row, DataCopyPadExtParams<T>{});
            terms.EnQue(term);
            term = terms.DeQue<T>();
            PipeBarrier<PIPE_V>();
            Add(sum, sum, term, count);
            terms.FreeTensor(term);
        }
        sums.EnQue(sum);
        sum = sums.DeQue<T>();
        DataCopyPad(target[start], sum, row);
        sums.FreeTensor(sum);
    }
}

#endif
