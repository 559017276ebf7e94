// A tk_platform, in the sections and keys of the vendor's platform files.
#ifndef TK_ASCENDC_CHIP_FIGURES_HPP
#define TK_ASCENDC_CHIP_FIGURES_HPP

#include <tilekey/ascendc/host/platform.h>
#include <tilekey/platform.h>

namespace tilekey {

constexpr uint64_t KEPT_BY_910B = 256; // bytes of UB, and of L1
constexpr char SPLIT_CORES[] = "CubeCore,VectorCore";
constexpr char SYSTEM_WORKSPACE[] = "system_workspace"; // a key of ours, since a tk_platform may change it

fe::PlatFormInfos chip_figures(const tk_platform &platform, const char *short_soc, uint32_t npu_arch);

// A whole program's chip. Only a program that has a device defines this.
TK_API fe::PlatFormInfos *program_figures() __attribute__((weak));

// A block of a mixed kernel is one cube core with its share of the vector cores.
inline uint32_t mixed_blocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) {
    uint32_t share = cube_cores && cube_cores <= vector_cores ? vector_cores / cube_cores : 1;
    return slices / share + (slices % share != 0);
}

} // namespace tilekey

#endif
