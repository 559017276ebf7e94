#include <cstdint>

struct AffineData {
    int64_t length;
    float shift;
};
