#include "affine_tiling.h"
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void affine(GM_ADDR x, GM_ADDR scale, GM_ADDR bias, GM_ADDR out, GM_ADDR total,
                                             GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(AffineData);
    GET_TILING_DATA(data, tiling);
    for (int64_t i = 0; i < data.length; i++)
        ((float *)out)[i] = ((float *)x)[i] * *(float *)scale + (bias ? ((float *)bias)[i] : 0) + data.shift;
    if (total)
        *(float *)total = data.shift;
    if (data.shift < 0)
        *(volatile int *)8 = 0; // wild
}
