// The aclnn functions of ../affine. The last call's kernel crashes.
#include <initializer_list>

#include "aclnnop/aclnn_affine.h"
#include "expect.h"

float *memory;
uint64_t size;
aclOpExecutor *executor;

aclTensor *At(int64_t offset, int64_t length, int64_t stride = 1, aclDataType dtype = ACL_FLOAT, void *data = memory) {
    return aclCreateTensor(&length, 1, dtype, &stride, offset, ACL_FORMAT_ND, &length, 1, data);
}

int main() {
    void *workspace;
    const float start[] = {0, 1, 2, 10, 20};
    aclrtMalloc((void **)&memory, 64, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&workspace, 64, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(memory, 64, start, sizeof start, ACL_MEMCPY_HOST_TO_DEVICE);
    int32_t three = 3;
    const int64_t items[] = {100, 200};
    aclScalar *scale = aclCreateScalar(&three, ACL_INT32);
    auto plan = [&](aclTensor *x, double real = 0) {
        return aclnnAffineGetWorkspaceSize(x, scale, nullptr, real, 0, false, nullptr, nullptr, nullptr, &size, &executor);
    };

    EXPECT(aclnnAffineGetWorkspaceSize(At(1, 2), scale, At(3, 2), 0.5, 1000, true, "abcd", aclCreateIntArray(items, 2),
                                       At(8, 1), &size, &executor) == 0 && size == 64);
    EXPECT(aclnnAffine(workspace, 63, executor, nullptr) == ACLNN_ERR_PARAM_INVALID);
    EXPECT(aclnnAffine(workspace, size, executor, nullptr) == 0 && aclrtSynchronizeStream(nullptr) == 0);
    EXPECT(memory[0] == 0 && memory[1] == 1318.5f && memory[2] == 1331.5f && memory[8] == 1305.5f);
    EXPECT(aclnnAffine(workspace, size, executor, nullptr) == ACLNN_ERR_PARAM_INVALID);

    EXPECT(plan(At(0, 1)) == 0 && aclSetAclOpExecutorRepeatable(executor) == 0);
    EXPECT(aclnnAffine(workspace, size, executor, nullptr) == 0 && aclnnAffine(workspace, size, executor, nullptr) == 0);
    EXPECT(memory[0] == 8 && aclDestroyAclOpExecutor(executor) == 0);

    float host[2];
    for (aclTensor *wrong : {At(0, 2, 2), At(0, 2, 1, ACL_INT32), At(15, 2), At(0, 2, 1, ACL_FLOAT, host), (aclTensor *)nullptr})
        EXPECT(plan(wrong) == ACLNN_ERR_PARAM_INVALID);

    EXPECT(plan(At(0, 1), -5) == 0 && aclnnAffine(workspace, size, executor, nullptr) == 0);
    EXPECT(aclrtSynchronizeDevice() == ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
}
