// TPipe, which shares out the unified buffer, and its buffers and queues.
#ifndef TILEKEY_ASCENDC_KERNEL_PIPE_H
#define TILEKEY_ASCENDC_KERNEL_PIPE_H

#include <tilekey/ascendc/kernel/sync.h>
#include <tilekey/ascendc/kernel/traits.h>

namespace tilekey {

constexpr tk_queue_kind queue_kind(AscendC::TPosition from, AscendC::TPosition to) {
    using AscendC::TPosition;
    return from == TPosition::GM ? TK_QUEUE_IN : to == TPosition::GM ? TK_QUEUE_OUT : TK_QUEUE_THROUGH;
}

constexpr uint32_t whole_blocks(uint32_t bytes) {
    return (bytes + TK_BLOCK_BYTES - 1) / TK_BLOCK_BYTES * TK_BLOCK_BYTES;
}

// The lowest id of `event` that the block has not taken.
AscendC::TEventID free_event_id(AscendC::HardEvent event);

class Allotment;

// The Allotment that starts at an address. As a template, it may be named before that class is whole.
template <typename Holder, typename Result = Allotment>
Result allotment_at(uint32_t address) {
    return Result(address);
}

} // namespace tilekey

namespace AscendC {

using TBufHandle = uint8_t *;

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
        held_++;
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
        held_--;
    }

    // For a kernel that still has the tensor.
    TK_CALL TBufHandle DeQue() { return static_cast<TBufHandle>(DeQue<uint8_t>().view().data); }

    // A queue of depth 0 fills in the kernel's own tensor.
    template <typename T>
    TK_CALL void AllocTensor(LocalTensor<T> &tensor) {
        tensor = AllocTensor<T>();
    }

    template <typename T>
    TK_CALL void DeQue(LocalTensor<T> &tensor) {
        tensor = DeQue<T>();
    }

    // These name the two pipes themselves, so that one buffer can go from a copy to vector calls and to a
    // copy.
    template <TPosition source, TPosition target, typename T>
    TK_CALL bool EnQue(const LocalTensor<T> &tensor) {
        stand_between(source, target);
        EnQue(tensor);
        stand_between(from, to);
        return true;
    }

    template <TPosition source, TPosition target, typename T>
    TK_CALL LocalTensor<T> DeQue() {
        stand_between(source, target);
        LocalTensor<T> tensor = DeQue<T>();
        stand_between(from, to);
        return tensor;
    }

    void InitStartBufHandle(TBufHandle, uint8_t buffers, uint32_t) { buffers_ = buffers; }

    template <typename Pool>
    TK_CALL void InitBufHandle(Pool *, uint32_t index, TBufHandle, uint32_t address, uint32_t bytes) {
        if (index == 0) {
            first_address_ = address;
            tilekey::allotment_at<Pool>(address).InitBuffer(*this, buffers_, bytes);
        } else if (address != first_address_ + index * bytes_) {
            tilekey::fail("InitBufHandle: a queue whose buffers do not lie together is not modelled");
        }
    }

    // The core's queues take no event ids, so there are none to give back.
    void FreeAllEvent() {}

    bool HasIdleBuffer() const { return held_ < buffers_; }
    bool HasTensorInQue() const { return waiting_ > 0; }
    int32_t GetTensorCountInQue() const { return waiting_; }
    bool VacantInQue() const { return waiting_ < depth; }

private:
    friend class tilekey::Allotment;
    static constexpr TPosition position = from == TPosition::GM ? to : from;

    TK_CALL void stand_between(TPosition source, TPosition target) {
        tilekey::call(tk_queue_set_kind, queue_, tilekey::queue_kind(source, target));
    }

    tk_queue queue_{};
    uint32_t bytes_ = 0, first_address_ = 0;
    int32_t buffers_ = 0, held_ = 0, waiting_ = 0;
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

    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}

    template <typename Pool>
    TK_CALL void InitBufHandle(Pool *, uint32_t, TBufHandle, uint32_t address, uint32_t bytes) {
        tilekey::allotment_at<Pool>(address).InitBuffer(*this, bytes);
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
    friend class tilekey::Allotment;

    tk_view view_{};
    uint32_t bytes_ = 0;
};

} // namespace AscendC

namespace tilekey {

// A part of the unified buffer, from which buffers and pools are given out in order. TPipe's is the whole,
// and the core keeps its cursor. A pool lends the core its own for each buffer.
class Allotment {
public:
    Allotment() = default;
    explicit Allotment(size_t address) : start_(address), next_(address), end_(SIZE_MAX) {}

    template <AscendC::TPosition from, AscendC::TPosition to, int32_t depth, auto config>
    TK_CALL bool InitBuffer(AscendC::TQueBind<from, to, depth, config> &queue, uint8_t buffers,
                            uint32_t bytes) {
        static_assert(is_vector_side(from) && is_vector_side(to),
                      "a queue at this TPosition needs the cube unit");
        queue.queue_ = add_queue(queue_kind(from, to), buffers, bytes, depth);
        queue.bytes_ = whole_blocks(bytes);
        queue.buffers_ = buffers;
        queue.held_ = queue.waiting_ = 0;
        return true;
    }

    template <AscendC::TPosition position>
    TK_CALL bool InitBuffer(AscendC::TBuf<position> &buffer, uint32_t bytes) {
        static_assert(is_vector_side(position), "a buffer at this TPosition needs the cube unit");
        buffer.view_ = add_buffer(bytes);
        buffer.bytes_ = whole_blocks(bytes);
        return true;
    }

    bool InitBufPool(Allotment &pool, uint32_t bytes);
    static bool InitBufPool(Allotment &pool, uint32_t bytes, const Allotment &shared);
    void Reset();

    template <typename Pool, typename = decltype(Pool::isTbufPool)>
    TK_CALL bool InitBufPool(Pool &pool, uint32_t bytes) {
        return InitBufPool(pool.tk_allotment, bytes);
    }

    // A pool of the kernel's own moves the cursor itself.
    uint32_t next() const { return static_cast<uint32_t>(next_); }
    void move_to(uint32_t address) { next_ = address; }

protected:
    bool is_whole_ = false;

private:
    class Cursor;

    tk_queue add_queue(tk_queue_kind kind, uint32_t buffers, uint32_t bytes, int32_t depth);
    tk_view add_buffer(uint32_t bytes);

    size_t start_ = 0, next_ = 0, end_ = 0;
};

// What no buffer has taken. As on the device, that includes the part which some calls use for themselves.
AscendC::LocalTensor<uint8_t> free_space();

} // namespace tilekey

namespace AscendC {

template <TPosition position, uint32_t most_buffers = 4>
class TBufPool : public tilekey::Allotment {
public:
    static constexpr TPosition poolPos = position;
};

class TPipe : public tilekey::Allotment {
public:
    TK_CALL TPipe() { Init(); }

    void Init();
    TK_CALL void Destroy() { pipe_barrier(PIPE_ALL); }
    void DestroyWithoutPipeAll() {} // it only waits for the queues' own signals

    template <TPosition position, typename T>
    TK_CALL static LocalTensor<T> GetAbsAddr(int32_t offset, int32_t count) {
        return LocalTensor<T>(position, static_cast<uint32_t>(tilekey::bytes_of<T>(offset)), count);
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

template <typename T, TPosition position>
TK_CALL bool PopStackBuffer(LocalTensor<T> &tensor) {
    static_assert(tilekey::is_vector_side(position), "a buffer at this TPosition needs the cube unit");
    tensor = tilekey::free_space().ReinterpretCast<T>();
    return true;
}

// For a kernel that has no TPipe.
template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
public:
    uint32_t GetCurAddr() const { return next_; }

    template <TPosition position, typename T>
    TK_CALL LocalTensor<T> Alloc(uint32_t count) {
        static_assert(memory == Hardware::UB, "this LocalMemAllocator needs the cube unit");
        LocalTensor<T> tensor(position, next_, count);
        next_ += tilekey::whole_blocks(tensor.GetLength());
        return tensor;
    }

    template <TPosition position, typename T, uint32_t count>
    TK_CALL LocalTensor<T> Alloc() {
        return Alloc<position, T>(count);
    }

    template <typename T>
    TK_CALL LocalTensor<T> Alloc(uint32_t count) {
        return Alloc<TPosition::VECCALC, T>(count);
    }

    template <typename T, uint32_t count>
    TK_CALL LocalTensor<T> Alloc() {
        return Alloc<T>(count);
    }

private:
    uint32_t next_ = 0;
};

} // namespace AscendC

// Makes a class of the kernel's a pool, which places buffers with InitBufHandle.
#define EXTERN_IMPL_BUFPOOL(Pool, position, most_buffers)                                                    \
public:                                                                                                      \
    [[maybe_unused]] static constexpr AscendC::TPosition poolPos = position;                                 \
    [[maybe_unused]] static constexpr bool isTbufPool = true;                                                \
    ::tilekey::Allotment tk_allotment;                                                                       \
    uint8_t tk_buffer_count = 0;                                                                             \
    void Init() {                                                                                            \
        tk_buffer_count = 0;                                                                                 \
    }                                                                                                        \
    TK_CALL void Reset() {                                                                                   \
        tk_allotment.Reset();                                                                                \
        Init();                                                                                              \
    }                                                                                                        \
    AscendC::TBufHandle GetBufHandle(uint8_t) {                                                              \
        return nullptr;                                                                                      \
    }                                                                                                        \
    uint32_t GetCurAddr() {                                                                                  \
        return tk_allotment.next();                                                                          \
    }                                                                                                        \
    void SetCurAddr(uint32_t address) {                                                                      \
        tk_allotment.move_to(address);                                                                       \
    }                                                                                                        \
    uint8_t GetCurBufSize() {                                                                                \
        return tk_buffer_count;                                                                              \
    }                                                                                                        \
    void SetCurBufSize(uint8_t count) {                                                                      \
        tk_buffer_count = count;                                                                             \
    }

inline AscendC::TPipe *GetTPipePtr() {
    return tilekey::block().pipe;
}

namespace AscendC {
using ::GetTPipePtr;
}

#endif
