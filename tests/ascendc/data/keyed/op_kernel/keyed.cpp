#include "kernel_operator.h"
#include "keyed_key.h"

template <typename T, int TILES, bool LARGE>
__global__ __aicore__ void keyed(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(SmallData);
    if constexpr (LARGE) {
        GET_TILING_DATA_WITH_STRUCT(LargeData, data, tiling);
    } else {
        GET_TILING_DATA_WITH_STRUCT(SmallData, data, tiling);
    }
}
