// ACL's calls, in a source that has no kernel.
#include <cstring>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"
#include "expect.h"

#ifdef __CCE_AICORE__
#error "this is plain C++"
#endif

void Devices() {
    int32_t id = -1;
    int64_t cores = 0;
    aclrtContext context, current;
    EXPECT(aclInit(nullptr) == 0 && aclInit(nullptr) == ACL_ERROR_REPEAT_INITIALIZE);
    EXPECT(aclrtGetDevice(&id) != 0 && aclrtSetDevice(3) == 0 && aclrtGetDevice(&id) == 0 && id == 3);
    EXPECT(aclrtSetDevice(8) != 0 && std::strstr(aclGetRecentErrMsg(), "no device 8") && !aclGetRecentErrMsg());
    EXPECT(aclrtGetLastError(ACL_RT_THREAD_LEVEL) != 0 && aclrtGetLastError(ACL_RT_THREAD_LEVEL) == 0);
    EXPECT(aclrtCreateContext(&context, 1) == 0 && aclrtGetCurrentContext(&current) == 0 && current == context);
    EXPECT(aclrtGetDevice(&id) == 0 && id == 1);
    EXPECT(aclrtDestroyContext(context) == 0 && aclrtSetCurrentContext(context) != 0);
    EXPECT(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores) == 0 && cores == 48);
}

void Streams() {
    aclrtStream stream;
    aclrtEvent start, end;
    float elapsed = -1;
    EXPECT(aclrtCreateStream(nullptr) != 0 && aclrtCreateStream(&stream) == 0);
    EXPECT(aclrtCreateEvent(&start) == 0 && aclrtCreateEventExWithFlag(&end, ACL_EVENT_SYNC) == 0);
    EXPECT(aclrtRecordEvent(start, stream) == 0 && aclrtEventElapsedTime(&elapsed, start, end) != 0);
    EXPECT(aclrtRecordEvent(end, nullptr) == 0 && aclrtSynchronizeEvent(end) == 0);
    EXPECT(aclrtEventElapsedTime(&elapsed, start, end) == 0 && elapsed >= 0);
    EXPECT(aclrtSynchronizeStream(start) != 0 && aclrtSynchronizeDevice() == 0);
    EXPECT(aclrtDestroyStream(stream) == 0 && aclrtDestroyStream(stream) != 0 && aclrtRecordEvent(end, stream) != 0);
}

void Memory() {
    char *device, *host, text[8] = {};
    EXPECT(aclrtMalloc((void **)&device, 0, ACL_MEM_MALLOC_HUGE_FIRST) != 0);
    EXPECT(aclrtMalloc((void **)&device, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_RT_MEMORY_ALLOCATION);
    EXPECT(aclrtMalloc((void **)&device, 32, ACL_MEM_MALLOC_HUGE_FIRST) == 0 && aclrtMallocHost((void **)&host, 100) == 0);
    EXPECT(aclrtMemset(device, 32, '-', 32) == 0);
    EXPECT(aclrtMemcpy2d(device, 4, "abcd", 2, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE) == 0);
    EXPECT(aclrtMemcpyAsync(text, 8, device, 7, ACL_MEMCPY_DEVICE_TO_HOST, nullptr) == 0 && !std::strcmp(text, "ab--cd-"));
    EXPECT(aclrtMemcpy(text, 8, device, 9, ACL_MEMCPY_DEVICE_TO_HOST) != 0);
    EXPECT(aclrtMemcpy(host, 100, device, 64, ACL_MEMCPY_DEVICE_TO_HOST) == 0);
    EXPECT(aclrtMemcpy(host, 100, device + 1, 64, ACL_MEMCPY_DEVICE_TO_HOST) != 0);
    EXPECT(aclrtFreeHost(device) != 0 && aclrtFree(host) != 0);
    EXPECT(aclrtFree(device) == 0 && aclrtFree(device) != 0 && aclrtFreeHost(host) == 0);
}

void Descriptions() {
    const int64_t dims[] = {3, 5}, negative[] = {-3};
    int64_t length = 0;
    EXPECT(aclFloatToFloat16(1.5f) == 0x3E00 && aclFloat16ToFloat(0xC100) == -2.5f && aclFloatToFloat16(1e6f) == 0x7C00);
    aclTensorDesc *desc = aclCreateTensorDesc(ACL_BF16, 2, dims, ACL_FORMAT_NC);
    EXPECT(aclGetTensorDescSize(desc) == 30 && aclGetTensorDescElementCount(desc) == 15);
    EXPECT(aclGetTensorDescDimV2(desc, 1, &length) == 0 && length == 5 && aclGetTensorDescDimV2(desc, 2, &length) != 0);
    EXPECT(aclGetTensorDescType(desc) == ACL_BF16 && aclGetTensorDescFormat(desc) == ACL_FORMAT_NC);
    aclDestroyTensorDesc(desc);

    EXPECT(!aclCreateTensor(negative, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr));
    aclTensor *tensor = aclCreateTensor(dims, 2, ACL_INT8, nullptr, 0, ACL_FORMAT_ND, dims, 2, nullptr);
    int64_t *shape;
    uint64_t count;
    EXPECT(aclGetViewShape(tensor, &shape, &count) == 0 && count == 2 && shape[1] == 5);
    delete[] shape;
    aclTensorList *list = aclCreateTensorList(&tensor, 1);
    EXPECT(aclGetTensorListSize(list, &count) == 0 && count == 1);
    EXPECT(aclDestroyTensorList(list) == 0 && aclDestroyTensor(tensor) == 0);
}

int main() {
    Devices();
    Streams();
    Memory();
    Descriptions();
}
