// The vendor's tikicpulib.h, with which a test runs a kernel on memory that the host reads and writes itself.
#ifndef TILEKEY_ASCENDC_LAUNCH_CPU_DEBUG_H
#define TILEKEY_ASCENDC_LAUNCH_CPU_DEBUG_H

#include <tilekey/ascendc/launch.h>

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

// Zeroed. It throws std::bad_alloc if there is no room.
TK_API void *GmAlloc(size_t size);
TK_API void GmFree(void *address);

// In every mode but the cube's, each block is one vector core.
TK_API void SetKernelMode(KernelMode mode);

} // namespace AscendC

namespace tilekey {

struct CpuDebug {
    uint64_t key = 0;
    KernelMode mode = KernelMode::MIX_MODE;
};

TK_API CpuDebug &cpu_debug();

// If this is set, it takes the message of each fault, which then is neither printed nor spoils the exit
// status.
TK_API extern void (*on_kernel_fault)(const char *message);

template <typename Kernel, typename... Arguments>
void run_on_cpu(Launch what, Kernel kernel, uint64_t blocks, Arguments... arguments) {
    what.key = cpu_debug().key;
    what.is_cpu_debug = true;
    if (cpu_debug().mode == KernelMode::AIC_MODE)
        refuse(what, "AIC_MODE needs the cube unit, and only the vector core is modelled");
    else
        launch_blocks(
            what, blocks, [&] { kernel(arguments...); }, arguments...);
}

} // namespace tilekey

#define ICPU_SET_TILING_KEY(value) static_cast<void>(::tilekey::cpu_debug().key = (value))
#define ICPU_RUN_KF(kernel, blocks, ...)                                                                     \
    ::tilekey::run_on_cpu({#kernel, #__VA_ARGS__, {__FILE__, __LINE__}}, kernel, blocks, ##__VA_ARGS__)

#endif
