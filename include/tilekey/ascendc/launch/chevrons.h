// What `tilekey c++` makes of a launch. It only inserts text, so every line keeps its number:
//
//     add<T><<<8, 0, stream>>>(x, y)
//
//     chevrons({"add<T>", "x, y", site}, [&](auto &...arguments) { add<T>(arguments...); }, 8, 0, stream)(x,
//     y)
//
// The arguments are evaluated once, and the kernel may be overloaded, or deduce its template's from them.
#ifndef TILEKEY_ASCENDC_LAUNCH_CHEVRONS_H
#define TILEKEY_ASCENDC_LAUNCH_CHEVRONS_H

#include <tilekey/ascendc/kernel.h>
#include <tilekey/ascendc/launch/blocks.h>

namespace tilekey {

// Older programs give a null pointer where newer ones ask for bytes of the unified buffer.
struct DynamicBytes {
    template <typename T, typename = std::enable_if_t<std::is_scalar_v<T>>>
    DynamicBytes(T given) {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
            count = given;
    }
    uint64_t count = 0;
};

template <typename Kernel>
auto chevrons(Launch what, Kernel kernel, uint64_t blocks, DynamicBytes bytes = 0, void *stream = nullptr) {
    what.dynamic_bytes = bytes.count;
    what.stream = stream;
    return [=](auto... arguments) {
        launch_blocks(
            what, blocks, [&] { kernel(arguments...); }, arguments...);
    };
}

#ifdef TILEKEY_ASCENDC_SIMT_H
// A grid of threads. It may have more blocks than a launch can, and then each of those takes several.
template <typename Kernel>
auto chevrons(Launch what, Kernel kernel, dim3 grid, dim3 threads, DynamicBytes bytes = 0,
              void *stream = nullptr) {
    what.dynamic_bytes = bytes.count;
    what.stream = stream;
    uint64_t count = min(uint64_t{grid.x} * grid.y, UINT32_MAX) * grid.z;
    return [=](auto... arguments) {
        auto body = [&] {
            for (uint64_t index = tk_block_index(core()); index < count; index += tk_block_count(core()))
                simt::run_block(index, grid, threads, [=]() mutable { kernel(arguments...); });
        };
        if (count > UINT32_MAX)
            refuse(what, "its grid has 2^32 blocks or more");
        else
            launch_blocks(what, min(count, TK_LAUNCH_MAX_BLOCKS), body, arguments...);
    };
}
#endif

} // namespace tilekey

#endif
