#include <tilekey/ascendc/kernel/tensor.h>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

uint64_t read_bits(const tk_view &view, uint64_t index) {
    tk_core *core = TK_CALLERS_CORE();
    uint64_t bits = tk_get_value(core, view, index).u;
    stop_if_failed(core);
    return bits;
}

void write_bits(const tk_view &view, uint64_t index, uint64_t bits) {
    tk_core *core = TK_CALLERS_CORE();
    tk_set_value(core, view, index, scalar_of(bits));
    stop_if_failed(core);
}

} // namespace tilekey
