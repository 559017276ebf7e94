// TPipe, which shares out the unified buffer, and its buffers and queues.
#ifndef TILEKEY_ASCENDC_KERNEL_PIPE_H
#define TILEKEY_ASCENDC_KERNEL_PIPE_H

#include <tilekey/ascendc/kernel/sync.h>
#include <tilekey/ascendc/kernel/traits.h>

namespace tilekey {

constexpr bool is_vector_side(AscendC::TPosition position) {
    using AscendC::TPosition;
    return position == TPosition::GM || position == TPosition::VECIN || position == TPosition::VECOUT ||
           position == TPosition::VECCALC;
}

constexpr tk_queue_kind queue_kind(AscendC::TPosition from, AscendC::TPosition to) {
    using AscendC::TPosition;
    return from == TPosition::GM ? TK_QUEUE_IN : to == TPosition::GM ? TK_QUEUE_OUT : TK_QUEUE_THROUGH;
}

constexpr uint32_t whole_blocks(uint32_t bytes) {
    return (bytes + TK_BLOCK_BYTES - 1) / TK_BLOCK_BYTES * TK_BLOCK_BYTES;
}

// The lowest id of `event` that the block has not taken.
AscendC::TEventID free_event_id(AscendC::HardEvent event);

} // namespace tilekey

namespace AscendC {

struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition from, TPosition to, int32_t depth, auto config = 0>
class TQueBind {
public:
    template <typename T>
    TK_CALL LocalTensor<T> AllocTensor() {
        return {tilekey::call(tk_queue_alloc, queue_), bytes_, position};
    }

    template <typename T>
    TK_CALL bool EnQue(const LocalTensor<T> &tensor) {
        tilekey::call(tk_queue_enque, queue_, tensor.view());
        waiting_++;
        return true;
    }

    template <typename T>
    TK_CALL LocalTensor<T> DeQue() {
        waiting_--;
        return {tilekey::call(tk_queue_deque, queue_), bytes_, position};
    }

    template <typename T>
    TK_CALL void FreeTensor(const LocalTensor<T> &tensor) {
        tilekey::call(tk_queue_free, queue_, tensor.view());
    }

    bool HasTensorInQue() const { return waiting_ > 0; }
    int32_t GetTensorCountInQue() const { return waiting_; }
    bool VacantInQue() const { return waiting_ < depth; }

private:
    friend class TPipe;
    static constexpr TPosition position = from == TPosition::GM ? to : from;

    tk_queue queue_{};
    uint32_t bytes_ = 0;
    int32_t waiting_ = 0;
};

template <TPosition position, int32_t depth, auto config = 0>
class TQue : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                             position == TPosition::VECOUT ? TPosition::GM : position, depth, config> {};

template <TPosition position = TPosition::LCM>
class TBuf {
public:
    template <typename T>
    LocalTensor<T> Get() const {
        return {view_, bytes_, position};
    }

    template <typename T>
    LocalTensor<T> Get(uint32_t count) const {
        return GetWithOffset<T>(count, 0);
    }

    template <typename T>
    LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byte_offset) const {
        LocalTensor<T> part = Get<uint8_t>()[byte_offset].template ReinterpretCast<T>();
        part.SetSize(count);
        return part;
    }

    // A TBuf can stand in for a queue, and then orders nothing.
    template <typename T>
    LocalTensor<T> AllocTensor() const {
        return Get<T>();
    }
    template <typename T>
    LocalTensor<T> DeQue() const {
        return Get<T>();
    }
    template <typename T>
    void EnQue(const LocalTensor<T> &) const {}
    template <typename T>
    void FreeTensor(const LocalTensor<T> &) const {}

private:
    friend class TPipe;

    tk_view view_{};
    uint32_t bytes_ = 0;
};

class TPipe {
public:
    TPipe() { tilekey::block().pipe = this; }

    template <TPosition from, TPosition to, int32_t depth, auto config>
    TK_CALL bool InitBuffer(TQueBind<from, to, depth, config> &queue, uint8_t buffers, uint32_t bytes) {
        static_assert(tilekey::is_vector_side(from) && tilekey::is_vector_side(to),
                      "a queue at this TPosition needs the cube unit");
        queue.queue_ = tilekey::call(tk_init_queue, tilekey::queue_kind(from, to), TK_UINT8, bytes, buffers);
        queue.bytes_ = tilekey::whole_blocks(bytes);
        queue.waiting_ = 0;
        if (depth > 0 && depth < buffers)
            tilekey::call(tk_queue_set_depth, queue.queue_, depth);
        return true;
    }

    template <TPosition position>
    TK_CALL bool InitBuffer(TBuf<position> &buffer, uint32_t bytes) {
        static_assert(tilekey::is_vector_side(position), "a buffer at this TPosition needs the cube unit");
        buffer.view_ = tilekey::call(tk_init_buffer, TK_UINT8, bytes);
        buffer.bytes_ = tilekey::whole_blocks(bytes);
        return true;
    }

    TK_CALL static TEventID FetchEventID(HardEvent event) { return tilekey::free_event_id(event); }

    template <HardEvent event>
    TK_CALL static TEventID FetchEventID() {
        return FetchEventID(event);
    }

    template <HardEvent event>
    TK_CALL static TEventID AllocEventID() {
        TEventID id = FetchEventID(event);
        tilekey::block().registers.event_ids[static_cast<int>(event)] |= 1u << id;
        return id;
    }

    template <HardEvent event>
    static void ReleaseEventID(TEventID id) {
        tilekey::block().registers.event_ids[static_cast<int>(event)] &= ~(1u << (id & TK_CORE_MAX_FLAG_ID));
    }
};

} // namespace AscendC

inline AscendC::TPipe *GetTPipePtr() {
    return tilekey::block().pipe;
}

namespace AscendC {
using ::GetTPipePtr;
}

#endif
