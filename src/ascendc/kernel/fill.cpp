#include <tilekey/ascendc/kernel/fill.h>

#include <cstring>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

void fill_global(const tk_view &dst, uint64_t count, uint64_t bits) {
    constexpr uint32_t most_bytes = 255 * TK_BLOCK_BYTES;
    AsOneCall whole(__builtin_return_address(0));
    tk_core *core = TK_CALLERS_CORE();
    AscendC::LocalTensor<uint8_t> space = free_space();
    size_t size = tk_dtype_size(dst.dtype), step = min(space.GetSize(), most_bytes) / size;
    if (step == 0)
        fail("filling global memory needs at least 32 free bytes of the unified buffer");

    auto *copies = static_cast<char *>(exposed(space.view(), 0, step * size));
    for (size_t i = 0; i < min(step, count); i++)
        std::memcpy(copies + i * size, &bits, size);
    tk_view src = tk_view_as(space.view(), dst.dtype);
    for (uint64_t done = 0; done < count && tk_core_status(core) == TK_OK; done += step) {
        size_t part = min(step, count - done);
        (part * size % TK_BLOCK_BYTES == 0 ? tk_data_copy : tk_data_copy_pad)(core, tk_view_at(dst, done),
                                                                              src, part);
    }
    stop_if_failed(core);
}

} // namespace tilekey
