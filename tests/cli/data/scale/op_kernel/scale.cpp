#include "kernel_operator.h"
#include "scale_tiling_data.h"
#include "scale_tiling_key.h"

template <typename T, int MODE, bool BIAS>
__global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(ScaleData);
}
