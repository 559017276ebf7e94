// AddN with no host half, and so no TilingData: the kernel reads its length from the list's first shape.
#include "../addn_custom/op_kernel/addn_custom.h"

extern "C" __global__ __aicore__ void addn_custom(GM_ADDR srcList, GM_ADDR z) {
    AscendC::ListTensorDesc list((__gm__ void *)srcList);
    uint64_t shape[2] = {0};
    AscendC::TensorDesc<float> first;
    first.SetShapeAddr(shape);
    list.GetDesc(first, 0);
    AddAll<float>(list, z, first.GetShape(0) * first.GetShape(1));
}
