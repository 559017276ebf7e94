// Calls the operator in examples/addn_custom through its aclnn functions. Compile it with --op.
#include "aclnn_add_n_custom.h"
#include "device.h"

constexpr int64_t SHAPE[] = {8, 2048}, COUNT = SHAPE[0] * SHAPE[1];

static aclTensor *Describe(void *data) {
    return aclCreateTensor(SHAPE, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, SHAPE, 2, data);
}

int main() {
    Device device;
    std::vector<aclTensor *> terms;
    for (float factor : {1, 2, 3})
        terms.push_back(Describe(device.Ramp(COUNT, factor)));
    aclTensorList *srcList = aclCreateTensorList(terms.data(), terms.size());
    uint8_t *z = device.Allocate(COUNT * sizeof(float));
    aclTensor *out = Describe(z);

    uint64_t size;
    aclOpExecutor *executor;
    CHECK_ACL(aclnnAddNCustomGetWorkspaceSize(srcList, out, &size, &executor));
    CHECK_ACL(aclnnAddNCustom(size ? device.Allocate(size) : nullptr, size, executor, device.stream));
    const int status = device.ExpectRamp(z, COUNT, 1 + 2 + 3);
    aclDestroyTensorList(srcList);
    aclDestroyTensor(out);
    return status;
}
