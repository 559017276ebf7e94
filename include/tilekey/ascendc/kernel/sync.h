// Flags and barriers between a core's pipes, and between blocks.
#ifndef TILEKEY_ASCENDC_KERNEL_SYNC_H
#define TILEKEY_ASCENDC_KERNEL_SYNC_H

#include <tilekey/ascendc/kernel/tensor.h>

// clang-format off
#define TK_VECTOR_EVENTS(X)                                                                                  \
    X(MTE2, V) X(V, MTE2) X(MTE3, V) X(V, MTE3) X(V, V) X(MTE3, MTE2) X(MTE2, MTE3) X(S, V) X(V, S)          \
    X(S, MTE2) X(MTE2, S) X(S, MTE3) X(MTE3, S)
#define TK_CUBE_EVENTS(X)                                                                                    \
    X(MTE2, MTE1) X(MTE1, MTE2) X(MTE1, M) X(M, MTE1) X(M, V) X(V, M) X(MTE3, MTE1) X(MTE1, MTE3)            \
    X(MTE1, V) X(MTE2, M) X(M, MTE2) X(V, MTE1) X(M, FIX) X(FIX, M) X(MTE2, FIX) X(FIX, MTE2) X(FIX, S)      \
    X(M, S) X(FIX, MTE3) X(MTE1, FIX) X(FIX, MTE1) X(FIX, FIX)
// clang-format on

namespace AscendC {

#define TK_EVENT_NAME(from, to) from##_##to,
enum class HardEvent : uint8_t { TK_VECTOR_EVENTS(TK_EVENT_NAME) TK_CUBE_EVENTS(TK_EVENT_NAME) MAX };
#undef TK_EVENT_NAME

using TEventID = int8_t;

} // namespace AscendC

namespace tilekey {

constexpr bool is_of_cube(pipe_t pipe) {
    return pipe == PIPE_M || pipe == PIPE_MTE1 || pipe == PIPE_FIX;
}

// For a pipe of the cube, a number that the core refuses.
constexpr tk_pipe pipe_of(pipe_t pipe) {
    switch (pipe) {
    case PIPE_S: return TK_PIPE_S;
    case PIPE_V: return TK_PIPE_V;
    case PIPE_MTE2: return TK_PIPE_MTE2;
    case PIPE_MTE3: return TK_PIPE_MTE3;
    case PIPE_ALL: return TK_PIPE_ALL;
    default: return static_cast<tk_pipe>(TK_PIPE_ALL + 1);
    }
}

struct Event {
    pipe_t from, to;
};

#define TK_EVENT_PIPES(from, to) {PIPE_##from, PIPE_##to},
constexpr Event events[] = {TK_VECTOR_EVENTS(TK_EVENT_PIPES) TK_CUBE_EVENTS(TK_EVENT_PIPES)};
#undef TK_EVENT_PIPES

template <AscendC::HardEvent event>
constexpr Event vector_event() {
    constexpr Event pipes = events[static_cast<int>(event)];
    static_assert(!is_of_cube(pipes.from) && !is_of_cube(pipes.to), "this HardEvent needs the cube unit");
    return pipes;
}

// Waits for every block, and then makes this one current again.
void sync_all();

} // namespace tilekey

TK_CALL void set_flag(pipe_t from, pipe_t to, int32_t id) {
    tilekey::call(tk_set_flag, tilekey::pipe_of(from), tilekey::pipe_of(to), id);
}

TK_CALL void wait_flag(pipe_t from, pipe_t to, int32_t id) {
    tilekey::call(tk_wait_flag, tilekey::pipe_of(from), tilekey::pipe_of(to), id);
}

TK_CALL void pipe_barrier(pipe_t pipe) {
    tilekey::call(tk_pipe_barrier, tilekey::pipe_of(pipe));
}

namespace AscendC {

template <HardEvent event>
TK_CALL void SetFlag(int32_t id) {
    constexpr tilekey::Event pipes = tilekey::vector_event<event>();
    set_flag(pipes.from, pipes.to, id);
}

template <HardEvent event>
TK_CALL void WaitFlag(int32_t id) {
    constexpr tilekey::Event pipes = tilekey::vector_event<event>();
    wait_flag(pipes.from, pipes.to, id);
}

// A vector core has no work on the cube's pipes to wait for.
template <pipe_t pipe>
TK_CALL void PipeBarrier() {
    if constexpr (!tilekey::is_of_cube(pipe))
        pipe_barrier(pipe);
}

template <pipe_t from, pipe_t to>
class TQueSync {
public:
    TK_CALL void SetFlag(TEventID id) { set_flag(from, to, id); }
    TK_CALL void WaitFlag(TEventID id) { wait_flag(from, to, id); }
};

using MutexID = uint8_t;

class Mutex {
public:
    template <pipe_t pipe>
    TK_CALL static void Lock(MutexID id) {
        static_assert(!tilekey::is_of_cube(pipe), "Mutex::Lock on this pipe needs the cube unit");
        tilekey::call(tk_mutex_lock, tilekey::pipe_of(pipe), id);
    }

    template <pipe_t pipe>
    TK_CALL static void Unlock(MutexID id) {
        tilekey::call(tk_mutex_unlock, tilekey::pipe_of(pipe), id);
    }
};

// The system keeps the ids above these.
constexpr MutexID MAX_MUTEXID = 27;

TK_CALL MutexID AllocMutexID() {
    uint32_t &taken = tilekey::block().registers.mutex_ids;
    auto id = static_cast<MutexID>(__builtin_ctz(~taken));
    if (id > MAX_MUTEXID)
        tilekey::fail("AllocMutexID: all %d ids are taken; release those that are done with",
                      MAX_MUTEXID + 1);
    taken |= 1U << id;
    return id;
}

inline void ReleaseMutexID(MutexID id) {
    tilekey::block().registers.mutex_ids &= ~(1U << id % 32);
}

struct SyncAllConfig {
    pipe_t triggerPipe, waitPipe;
};

template <bool isAIVOnly = true, const SyncAllConfig &...config>
TK_CALL void SyncAll() {
    tilekey::sync_all();
}

// The older chips meet through these workspaces, which the host has no need of.
template <bool isAIVOnly = true>
TK_CALL void SyncAll(const GlobalTensor<int32_t> &, const LocalTensor<int32_t> &, int32_t /* blocks */ = 0) {
    tilekey::sync_all();
}

// In mode 0 the wait ends when every block has set the flag. Here it ends when every block waits.
template <uint8_t mode, pipe_t pipe>
void CrossCoreSetFlag(uint16_t id) {
    static_assert(mode == 0,
                  "CrossCoreSetFlag, but for mode 0, needs the cube unit or its pair of vector cores");
    tilekey::block().registers.cross_core_flags |= 1u << id % 16;
}

template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
TK_CALL void CrossCoreWaitFlag(uint16_t id) {
    uint16_t &raised = tilekey::block().registers.cross_core_flags;
    if (!(raised >> id % 16 & 1))
        tilekey::fail("CrossCoreWaitFlag: this block has not set flag %u, so it would wait for the cube unit",
                      unsigned{id});
    raised &= ~(1u << id % 16);
    tilekey::sync_all();
}

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

// The scalar pipe's accesses are always in order here.
template <MemDsbT>
void DataSyncBarrier() {}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine extent, DcciDst = DcciDst::CACHELINE_OUT>
TK_CALL void DataCacheCleanAndInvalid(const GlobalTensor<T> &tensor) {
    tk_view line = tensor.view();
    tilekey::call(tk_data_cache_clean_and_invalid, extent == CacheLine::SINGLE_CACHE_LINE ? &line : nullptr);
}

template <typename T>
TK_CALL T ReadGmByPassDCache(T *address) {
    tk_view element = tilekey::view_of(address, tilekey::dtype_of<T>);
    tilekey::call(tk_data_cache_clean_and_invalid, &element);
    T value = tilekey::read_element<T>(element, 0);
    tilekey::call(tk_data_cache_clean_and_invalid, &element);
    return value;
}

template <typename T>
TK_CALL void WriteGmByPassDCache(T *address, tilekey::Same<T> value) {
    tk_view element = tilekey::view_of(address, tilekey::dtype_of<T>);
    tilekey::call(tk_data_cache_clean_and_invalid, &element);
    tilekey::write_element(element, 0, value);
    tilekey::call(tk_data_cache_clean_and_invalid, &element);
}

// Hints, which change no result.
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t> &, T) {}
inline void ICachePreLoad(int64_t) {}

} // namespace AscendC

#endif
