// What the programs of this folder share: checking ACL's calls, and vectors on the device.
#ifndef DEVICE_H
#define DEVICE_H

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"

#define CHECK_ACL(call)                                                                                      \
    do {                                                                                                     \
        if (const aclError status = (call)) {                                                                \
            std::printf("%s failed with %d\n", #call, status);                                               \
            std::exit(1);                                                                                    \
        }                                                                                                    \
    } while (0)

struct Device {
    Device() {
        CHECK_ACL(aclInit(nullptr));
        CHECK_ACL(aclrtSetDevice(0));
        CHECK_ACL(aclrtCreateStream(&stream));
    }

    ~Device() {
        for (void *each : allocations)
            aclrtFree(each);
        aclrtDestroyStream(stream);
        aclrtResetDevice(0);
        aclFinalize();
    }

    // With no `values`, it starts as garbage.
    uint8_t *Allocate(size_t size, const void *values = nullptr) {
        CHECK_ACL(aclrtMalloc(&allocations.emplace_back(), size, ACL_MEM_MALLOC_HUGE_FIRST));
        if (values)
            CHECK_ACL(aclrtMemcpy(allocations.back(), size, values, size, ACL_MEMCPY_HOST_TO_DEVICE));
        return static_cast<uint8_t *>(allocations.back());
    }

    // Element i is `factor` times i.
    uint8_t *Ramp(size_t count, float factor) {
        std::vector<float> values(count);
        for (size_t i = 0; i < count; i++)
            values[i] = factor * i;
        return Allocate(count * sizeof(float), values.data());
    }

    // Waits for the stream, says whether `result` is such a ramp, and gives the exit status.
    int ExpectRamp(const uint8_t *result, size_t count, float factor) const {
        const size_t size = count * sizeof(float);
        std::vector<float> values(count);
        CHECK_ACL(aclrtSynchronizeStream(stream));
        CHECK_ACL(aclrtMemcpy(values.data(), size, result, size, ACL_MEMCPY_DEVICE_TO_HOST));
        size_t right = 0;
        for (size_t i = 0; i < count; i++)
            right += values[i] == factor * i;
        std::printf("%zu of %zu sums are right\n", right, count);
        return right != count;
    }

    aclrtStream stream = nullptr;
    std::vector<void *> allocations;
};

#endif
