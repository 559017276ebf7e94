#include "kernel_operator.h"

#define KEY_WHOLE 10
#define KEY_CHIP_ONLY 20

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR bias, GM_ADDR parts, GM_ADDR axes, GM_ADDR y,
                                            GM_ADDR found, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(KEY_WHOLE)) {
    } else if (TILING_KEY_IS(KEY_CHIP_ONLY)) {
    }
}
