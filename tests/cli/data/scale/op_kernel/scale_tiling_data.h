#include <cstdint>

struct ScaleData {
    uint32_t length;
    float factor;
};

struct StridedData {
    ScaleData scale;
    uint8_t rank;
    int64_t strides[2];
};
