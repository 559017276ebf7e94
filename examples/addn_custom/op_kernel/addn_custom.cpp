#include "addn_custom.h"

extern "C" __global__ __aicore__ void addn_custom(GM_ADDR srcList, GM_ADDR z, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(AddNTilingData);
    GET_TILING_DATA(data, tiling);
    AscendC::ListTensorDesc list((__gm__ void *)srcList);
    AddAll<DTYPE_SRCLIST>(list, z, data.length);
}
