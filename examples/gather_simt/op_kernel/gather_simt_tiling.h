// What the host tells the kernel.
#ifndef GATHER_SIMT_TILING_H
#define GATHER_SIMT_TILING_H

#include <cstdint>

constexpr uint32_t THREADS = 1024;

struct GatherTilingData {
    uint64_t table_length;
    uint64_t length;
    uint64_t share; // of each block, a multiple of THREADS
};

#endif
