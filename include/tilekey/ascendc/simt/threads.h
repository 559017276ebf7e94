// Starting a block's threads, and where each of them stands.
//
// For checked mode a kernel that has threads is compiled again, with -fsanitize=thread and
// TK_WATCHED_THREADS. The compiler then announces each access, to src/ascendc/simt/watch.cpp.
#ifndef TILEKEY_ASCENDC_SIMT_THREADS_H
#define TILEKEY_ASCENDC_SIMT_THREADS_H

#include <tilekey/ascendc/kernel/block.h>
#include <tilekey/ascendc/kernel/language.h>
#include <tilekey/simt.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __simt_vf__
#define __simt_callee__
#define __callee__
#define __launch_bounds__(...)
// NOLINTEND(bugprone-reserved-identifier)
#define LAUNCH_BOUND(...)

#define TK_UNWATCHED __attribute__((no_sanitize("thread")))

namespace cce {

struct dim3 {
    uint32_t x, y, z;

    constexpr dim3(uint32_t its_x = 1, uint32_t its_y = 1, uint32_t its_z = 1)
        : x(its_x), y(its_y), z(its_z) {}
};

} // namespace cce

using cce::dim3;

constexpr int32_t warpSize = TK_WARP_SIZE;

// A function then looks up all such variables at once.
#define TK_PER_THREAD extern __thread __attribute__((visibility("hidden"), tls_model("local-dynamic")))

TK_PER_THREAD dim3 threadIdx, blockDim, blockIdx, gridDim;

namespace tilekey::simt {

// Whether a thread has waited, and so has run all the later ones.
TK_PER_THREAD bool has_waited;

TK_CALL dim3 index_in(dim3 extent, uint32_t flat) {
    return {flat % extent.x, flat / extent.x % extent.y, flat / extent.x / extent.y};
}

inline uint32_t thread_number() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// In a loaded module, finding a thread's variable is a call, which the compiler would repeat in every turn.
template <typename T>
TK_CALL T &found_once(T &variable) {
    T *address = &variable;
    asm("" : "+r"(address));
    return *address;
}

// A tk_threads_fn. It has the only call of `Body`, which the compiler can therefore inline.
template <typename Body>
TK_UNWATCHED void run_in_turn(void *context, uint32_t first, uint32_t end) {
    Body body = *static_cast<const Body *>(context);
    dim3 &index = found_once(threadIdx);
    const bool &is_done = found_once(has_waited);
    while (first < end) {
        index = index_in(blockDim, first);
        uint32_t x = index.x, row_end = x + min(end - first, blockDim.x - x);
        for (first += row_end - x; x < row_end; x++) {
            index.x = x;
            if (threadIdx.x != x) // so an inlined body need not read it
                __builtin_unreachable();
            body();
            if (is_done)
                return;
        }
    }
}

void start_threads(uint32_t block_index, dim3 grid, dim3 block, tk_threads_fn *run, void *body);
void sync_threads();

// Calls `body` once for each thread of one block of a grid. It holds by value all that it needs.
template <typename Body>
TK_CALL void run_block(uint32_t block_index, dim3 grid, dim3 block, Body body) {
    start_threads(block_index, grid, block, run_in_turn<Body>, &body);
}

template <auto function, typename... Arguments>
TK_CALL void call_in_threads(dim3 threads, Arguments... arguments) {
    run_block(
        tk_block_index(core()), tk_block_count(core()),
        threads, [=]() __attribute__((always_inline)) { function(const_cast<Arguments &>(arguments)...); });
}

} // namespace tilekey::simt

template <auto function, typename... Arguments>
TK_CALL void asc_vf_call(dim3 threads, Arguments &&...arguments) {
    tilekey::simt::call_in_threads<function>(threads, arguments...);
}

// NOLINTBEGIN(bugprone-reserved-identifier)
TK_CALL void asc_syncthreads() {
    tilekey::simt::sync_threads();
}

TK_CALL void __syncthreads() {
    asc_syncthreads();
}

// Other blocks may run on other threads of the host.
TK_UNWATCHED inline void asc_threadfence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

inline void __threadfence() {
    asc_threadfence();
}

// A block's threads share one of the host's, and no cache stands between them and memory.
inline void asc_threadfence_block() {}
inline void asc_dcci_entire(const volatile void *) {}
inline void asc_dcci_single(const volatile void *) {}
inline void __builtin_cce_dcci(const volatile void *, uint64_t, uint64_t) {}
inline void asc_nop() {}
// NOLINTEND(bugprone-reserved-identifier)

// Each of these chooses a cache, which changes no result.
template <typename T>
TK_CALL std::remove_cv_t<T> asc_ldcg(T *address) {
    return *address;
}

template <typename T>
TK_CALL std::remove_cv_t<T> asc_ldca(T *address) {
    return *address;
}

template <typename T>
TK_CALL void asc_stcg(T *address, tilekey::Same<T> value) {
    *address = value;
}

template <typename T>
TK_CALL void asc_stwt(T *address, tilekey::Same<T> value) {
    *address = value;
}

namespace AscendC {

using ::asc_vf_call;

namespace Simt {

using Dim3 = dim3;

template <auto function, typename... Arguments>
TK_CALL void VF_CALL(Dim3 threads, Arguments &&...arguments) {
    tilekey::simt::call_in_threads<function>(threads, arguments...);
}

template <int32_t axis = 0>
uint32_t GetThreadIdx() {
    static_assert(axis >= 0 && axis < 3, "GetThreadIdx takes the axis 0, 1 or 2");
    return axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : threadIdx.z;
}

template <int32_t axis = 0>
uint32_t GetThreadNum() {
    static_assert(axis >= 0 && axis < 3, "GetThreadNum takes the axis 0, 1 or 2");
    return axis == 0 ? blockDim.x : axis == 1 ? blockDim.y : blockDim.z;
}

inline uint32_t GetBlockIdx() {
    return blockIdx.x;
}

inline uint32_t GetBlockNum() {
    return gridDim.x;
}

constexpr int32_t GetWarpSize() {
    return warpSize;
}

TK_CALL void ThreadBarrier() {
    asc_syncthreads();
}

inline void ThreadFence() {
    asc_threadfence();
}

} // namespace Simt
} // namespace AscendC

#endif
