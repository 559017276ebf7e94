// What lies behind aclTensor and its kin.
#ifndef TK_ASCENDC_LAUNCH_TENSORS_HPP
#define TK_ASCENDC_LAUNCH_TENSORS_HPP

#include <vector>

#include <tilekey/ascendc/launch/aclnn.h>
#include <tilekey/tensor.h>

struct tilekey::TensorContents {
    tk_tensor_info info;
    bool is_dense = true;
    bool is_on_host = false;                // a scalar or an array, whose elements are `values`
    char *data = nullptr;                   // on the device, and at the first element
    std::vector<uint64_t> values;           // words, so that they are aligned
    std::vector<const aclTensor *> members; // the scalars that go with a list of them
};

struct aclTensorList {
    std::vector<const aclTensor *> members;
};

#endif
