#pragma once
#include "expect.h"

__global__ void put(int *out, int value) {
    *out = value;
}

inline void PutFromHeader(int *out) {
    put<<<1>>>(out, 77);
}
