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

#include <tilekey/ascendc/launch/blocks.h>

namespace tilekey {

// Older programs give a null pointer where newer ones ask for bytes of the unified buffer.
struct DynamicBytes {
    template <typename T>
    DynamicBytes(const T &given) {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
            count = given;
    }
    uint64_t count = 0;
};

template <typename Kernel>
auto chevrons(Launch what, Kernel kernel, uint64_t blocks, DynamicBytes = 0, void *stream = nullptr) {
    what.stream = stream;
    return [=](auto... arguments) {
        launch_blocks(
            what, blocks, [&] { kernel(arguments...); }, arguments...);
    };
}

} // namespace tilekey

#endif
