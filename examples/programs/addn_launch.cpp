// Launches addn_kernel.cpp by name, on a ListTensorDesc that is built by hand.
#include <cstddef>

#include "aclrtlaunch_addn_custom.h"
#include "device.h"

constexpr uint32_t TERMS = 3, ROWS = 8, COLUMNS = 2048, COUNT = ROWS * COLUMNS;

struct Description {
    uint32_t rank, index;
    uint64_t shape[2];
};

struct List {
    uint64_t pointersOffset;
    Description descriptions[TERMS];
    uintptr_t pointers[TERMS];
};

int main() {
    Device device;
    List list{offsetof(List, pointers)};
    for (uint32_t i = 0; i < TERMS; i++) {
        list.descriptions[i] = {2, i, {ROWS, COLUMNS}};
        list.pointers[i] = reinterpret_cast<uintptr_t>(device.Ramp(COUNT, i + 1));
    }
    void *srcList = device.Allocate(sizeof list, &list);
    uint8_t *z = device.Allocate(COUNT * sizeof(float));
    CHECK_ACL(ACLRT_LAUNCH_KERNEL(addn_custom)(ROWS, device.stream, srcList, z));
    return device.ExpectRamp(z, COUNT, 1 + 2 + 3);
}
