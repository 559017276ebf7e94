// The key says which of three structs the host wrote.
#ifndef ADD_CUSTOM_RULES_TILING_H
#define ADD_CUSTOM_RULES_TILING_H

#include <cstdint>

#define KEY_ONE_TILE 1
#define KEY_EVEN 11
#define KEY_UNEVEN 0xFF

namespace optiling {
constexpr uint32_t TILE = 2048; // elements

struct OneTileData {
    uint32_t length;
};

struct EvenData {
    uint64_t share;
};

struct UnevenData {
    uint64_t share;
    uint64_t lastShare;
};
} // namespace optiling

#endif
