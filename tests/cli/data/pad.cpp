#include "kernel_operator.h"

#define KEY_SMALL 10
#define KEY_LARGE 20

struct PadData { uint32_t length; };
struct LargeData { uint64_t length; uint32_t tiles; };

extern "C" __global__ __aicore__ void pad(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(PadData);
    REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR >= 20", LargeData);
    if (TILING_KEY_IS(KEY_LARGE)) {
        GET_TILING_DATA_WITH_STRUCT(LargeData, data, tiling);
    } else if (TILING_KEY_IS(KEY_SMALL) || TILING_KEY_IS(7)) {
        GET_TILING_DATA(data, tiling);
    }
}
