#ifndef ADDN_CUSTOM_TILING_H
#define ADDN_CUSTOM_TILING_H

#include <cstdint>

constexpr uint32_t TILE = 2048; // elements

struct AddNTilingData {
    uint64_t length; // of each tensor; their number is the list's
};

#endif
