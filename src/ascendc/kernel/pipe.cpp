#include <tilekey/ascendc/kernel/pipe.h>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

AscendC::TEventID free_event_id(AscendC::HardEvent event) {
    int id = __builtin_ctz(~unsigned{block().registers.event_ids[static_cast<int>(event)]});
    if (id > TK_CORE_MAX_FLAG_ID) {
        AsOneCall whole(__builtin_return_address(0));
        fail("all %d ids of this HardEvent are taken: give one back with ReleaseEventID", id);
    }
    return static_cast<AscendC::TEventID>(id);
}

} // namespace tilekey
