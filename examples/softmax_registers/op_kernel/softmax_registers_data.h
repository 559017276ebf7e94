#ifndef SOFTMAX_REGISTERS_DATA_H
#define SOFTMAX_REGISTERS_DATA_H

#include <cstdint>

struct SoftmaxData {
    uint64_t rows;
    uint32_t length;    // of a row, in elements
    uint32_t pitch;     // from one row to the next in the unified buffer
    uint32_t tile_rows; // how many go through it at a time
};

#endif
