#include <tilekey/ascendc/kernel/select.h>

#include <cstring>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

void copy_compare_bits(const tk_view &dst, const tk_view &src) {
    tk_core *core = TK_CALLERS_CORE();
    tk_mask before = tk_vector_mask(core);
    tk_repeats eight_lanes{1, tk_mask_first(8), {}, {}, {}};
    tk_vector_args args{};
    args.repeats = &eight_lanes;
    args.dst = viewed_as<uint16_t>(dst);
    args.src0 = viewed_as<uint16_t>(src);
    tk_vector_run(core, TK_VECTOR_COPY, &args);
    tk_set_vector_mask(core, before);
    stop_if_failed(core);
}

// Kernels keep only 32 bits of an address. The compare mask lies above the unified buffer, and gives the
// rest.
tk_view bits_at_compare_mask() {
    tk_core *core = TK_CALLERS_CORE();
    const char *mask = static_cast<const char *>(tk_compare_mask(core).data);
    stop_if_failed(core);
    uint32_t low;
    std::memcpy(&low, mask, sizeof low);
    return view_of(mask - (static_cast<uint32_t>(reinterpret_cast<uintptr_t>(mask)) - low), TK_UINT8);
}

} // namespace tilekey
