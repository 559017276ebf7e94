// Each block takes its share in tiles, and each thread takes one element of a tile.
#include "gather_simt_tiling.h"
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"

using namespace AscendC;

template <typename T>
__simt_vf__ __launch_bounds__(THREADS) inline void GatherTile(__gm__ const T *table, uint64_t table_length,
                                                              __gm__ const int32_t *indices, __gm__ T *result,
                                                              uint64_t count) {
    const uint32_t i = threadIdx.x;
    if (i >= count)
        return;
    const uint64_t index = indices[i];
    result[i] = index < table_length ? table[index] : T(0);
}

extern "C" __global__ __aicore__ void gather_simt(GM_ADDR x, GM_ADDR indices, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(GatherTilingData);
    GET_TILING_DATA(data, tiling);
    const uint64_t first = GetBlockIdx() * data.share, end = min(first + data.share, data.length);
    for (uint64_t start = first; start < end; start += THREADS)
        asc_vf_call<GatherTile<DTYPE_X>>(dim3(THREADS), reinterpret_cast<__gm__ DTYPE_X *>(x),
                                         data.table_length,
                                         reinterpret_cast<__gm__ int32_t *>(indices) + start,
                                         reinterpret_cast<__gm__ DTYPE_X *>(y) + start, end - start);
}
