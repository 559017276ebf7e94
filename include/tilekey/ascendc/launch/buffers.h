// Variables in the unified buffer, of which a block has one of each, whatever its threads. `tilekey c++`
// makes the declaration one of a type, and then finds the variable:
//
//     __ubuf__ float tile[32];        typedef float TkBuffer_tile[32]; TK_LOCAL_BUFFER(tile)
//     extern __ubuf__ float rest[];   typedef float TkBuffer_rest[]; TK_LOCAL_BUFFER(rest)
//
// Every array without a length is the same memory, whose size the launch gives.
#ifndef TILEKEY_ASCENDC_LAUNCH_BUFFERS_H
#define TILEKEY_ASCENDC_LAUNCH_BUFFERS_H

#include <tilekey/ascendc/kernel/block.h>

namespace tilekey {

// A block's first call for a `declaration` takes the next bytes of its buffer. Null stands for the launch's.
TK_API void *declared_buffer(const void *declaration, size_t size);

// `Site` is a lambda's type, and so differs for each declaration.
template <typename T, typename Site>
TK_CALL T &declared(Site) {
    static char declaration;
    if constexpr (std::is_array_v<T> && std::extent_v<T> == 0)
        return *static_cast<T *>(declared_buffer(nullptr, 0));
    else
        return *static_cast<T *>(declared_buffer(&declaration, sizeof(T)));
}

} // namespace tilekey

#define TK_LOCAL_BUFFER(name) TkBuffer_##name &name = ::tilekey::declared<TkBuffer_##name>([] {});
#define TK_GLOBAL_BUFFER(name)                                                                               \
    TK_CALL TkBuffer_##name &tk_buffer_##name() {                                                            \
        return ::tilekey::declared<TkBuffer_##name>([] {});                                                  \
    }

#endif
