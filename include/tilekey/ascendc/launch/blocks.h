// What every way to launch comes down to: a function that each block runs, on the program's device memory.
//
// A launch has ended when its call returns. A fault is printed at once, and kept for the stream's next
// synchronisation.
#ifndef TILEKEY_ASCENDC_LAUNCH_BLOCKS_H
#define TILEKEY_ASCENDC_LAUNCH_BLOCKS_H

#include <initializer_list>

#include <tilekey/ascendc/kernel/block.h>
#include <tilekey/ascendc/launch/site.h>

namespace tilekey {

struct Launch {
    const char *kernel;
    const char *arguments; // their text, between commas, which gives the memory its names
    Site site;
    void *stream = nullptr;
    uint64_t key = 0;
    uint64_t dynamic_bytes = 0; // of an `extern __ubuf__` array
    bool is_cpu_debug = false;  // ICPU_RUN_KF: the kernel has the system's workspace, and may read any memory
};

// `addresses` has an entry for each argument, which is null unless that is a pointer.
TK_API void launch(const Launch &what, uint64_t blocks, tk_kernel_fn *run, void *context,
                   std::initializer_list<const void *> addresses);

// Fails a launch that cannot start.
TK_API void refuse(const Launch &what, const char *format, ...) TK_PRINTF(2, 3);

template <typename T>
const void *address_in(const T &argument) {
    if constexpr (std::is_convertible_v<T, const void *>)
        return argument;
    return nullptr;
}

// The function that it makes lies beside the kernel, as a finding's short address requires.
template <typename Body, typename... Arguments>
void launch_blocks(const Launch &what, uint64_t blocks, Body body, const Arguments &...arguments) {
    tk_kernel_fn *run = [](tk_core *its_core, const tk_args *args) {
        return run_block(its_core, args, [args] {
            if (args->workspace.size > 0)
                block().system_workspace = static_cast<uint8_t *>(args->workspace.data);
            (*static_cast<Body *>(args->context))();
        });
    };
    launch(what, blocks, run, &body, {address_in(arguments)...});
}

} // namespace tilekey

#endif
