#include <tilekey/ascendc/kernel/sync.h>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

void sync_all() {
    Block &waiting = block();
    tk_sync_all(TK_CALLERS_CORE());
    waiting.resume();
    stop_if_failed(waiting.core);
}

} // namespace tilekey
