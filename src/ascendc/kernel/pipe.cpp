#include <tilekey/ascendc/kernel/pipe.h>

#include <cstring>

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

// The core's cursor, which for a pool stands in that pool between the making of this and `finish`.
class Allotment::Cursor {
public:
    Cursor(Allotment &allotment, const void *caller)
        : core(core_at(caller)), whole_(caller), allotment_(allotment), outer_(tk_next_buffer(core)) {
        if (!allotment.is_whole_)
            tk_set_next_buffer(core, allotment.next_);
    }

    void finish() const {
        stop_if_failed(core);
        if (allotment_.is_whole_)
            return;
        allotment_.next_ = tk_next_buffer(core);
        tk_set_next_buffer(core, outer_);
        if (allotment_.next_ > allotment_.end_ && tk_core_is_checked(core))
            fail("the buffers of this TBufPool take %zu bytes, but it was given %zu",
                 allotment_.next_ - allotment_.start_, allotment_.end_ - allotment_.start_);
    }

    tk_core *const core;

private:
    AsOneCall whole_;
    Allotment &allotment_;
    size_t outer_;
};

tk_queue Allotment::add_queue(tk_queue_kind kind, uint32_t buffers, uint32_t bytes, int32_t depth) {
    Cursor cursor(*this, __builtin_return_address(0));
    tk_queue queue = tk_init_queue(cursor.core, kind, TK_UINT8, bytes, buffers);
    if (depth > 0 && uint32_t(depth) < buffers)
        tk_queue_set_depth(cursor.core, queue, depth);
    cursor.finish();
    return queue;
}

tk_view Allotment::add_buffer(uint32_t bytes) {
    Cursor cursor(*this, __builtin_return_address(0));
    tk_view buffer = tk_init_buffer(cursor.core, TK_UINT8, bytes);
    cursor.finish();
    return buffer;
}

bool Allotment::InitBufPool(Allotment &pool, uint32_t bytes) {
    Cursor cursor(*this, __builtin_return_address(0));
    pool.start_ = pool.next_ = tk_next_buffer(cursor.core);
    pool.end_ = pool.start_ + whole_blocks(bytes);
    tk_set_next_buffer(cursor.core, pool.end_);
    cursor.finish();
    return true;
}

bool Allotment::InitBufPool(Allotment &pool, uint32_t bytes, const Allotment &shared) {
    pool.start_ = pool.next_ = shared.start_;
    pool.end_ = pool.start_ + whole_blocks(bytes);
    return true;
}

void Allotment::Reset() {
    tk_core *core = TK_CALLERS_CORE();
    tk_reset_buffers(core, start_, is_whole_ ? SIZE_MAX : end_ - start_);
    next_ = start_;
    if (is_whole_) {
        tk_set_next_buffer(core, 0);
        std::memset(block().registers.event_ids, 0, sizeof block().registers.event_ids);
    }
    stop_if_failed(core);
}

AscendC::LocalTensor<uint8_t> free_space() {
    tk_core *core = TK_CALLERS_CORE();
    size_t kept = tk_core_platform(core)->family == TK_FAMILY_910B ? 128 : 0; // for messages to the cube unit
    size_t start = tk_next_buffer(core), end = max(tk_core_platform(core)->ub_capacity - kept, start);
    tk_view space = tk_buffer_at(core, TK_UINT8, start, end - start);
    stop_if_failed(core);
    return {space, static_cast<uint32_t>(end - start)};
}

} // namespace tilekey

// A second TPipe shares out the unified buffer anew.
void AscendC::TPipe::Init() {
    tilekey::AsOneCall whole(__builtin_return_address(0));
    is_whole_ = true;
    if (std::exchange(tilekey::block().pipe, this))
        Reset();
}
