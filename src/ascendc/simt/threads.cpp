#include <tilekey/ascendc/simt/warp.h>

#include <utility>

#include "ascendc/kernel/calling.hpp"
#include "ascendc/simt/running.hpp"

__thread dim3 threadIdx, blockDim, blockIdx, gridDim;

namespace tilekey::simt {

__thread bool has_waited;
__thread Thread *watched;
std::atomic<Thread *> last_watched;

void tell_streak(const Thread &thread) {
    Streak &streak = thread.windows->written;
    const auto *start = reinterpret_cast<const void *>(streak.start); // NOLINT(performance-no-int-to-ptr)
    if (streak.end > streak.start)
        tk_thread_access(tk_core_at(thread.core, nullptr, static_cast<uint32_t>(streak.caller)), start,
                         streak.end - streak.start, TK_THREAD_WRITES, nullptr);
    streak.start = streak.end;
}

namespace {

Thread *watch(Thread *thread) {
    if (thread || watched)
        last_watched.store(thread, std::memory_order_relaxed);
    return std::exchange(watched, thread);
}

struct Threads {
    tk_core *core;
    tk_threads_fn *run;
    void *body;
    Windows *windows; // NULL unless checked
};

// A thread that is stopped ends here, since it may be on a stack of its own.
void run_until_stopped(void *context, uint32_t first, uint32_t end) {
    const auto &threads = *static_cast<const Threads *>(context);
    Thread thread{threads.core, threads.windows, {}};
    try {
        if (setjmp(thread.escape) == 0) {
            watch(threads.windows ? &thread : nullptr);
            threads.run(threads.body, first, end);
        }
    } catch (const Stopped &) { // NOLINT(bugprone-empty-catch): the core keeps the reason
    }
    watch(nullptr);
    if (threads.windows)
        tell_streak(thread);
}

// While one lives, other threads may run.
class Pause {
public:
    Pause() : number(thread_number()), index_(threadIdx), watched_(watch(nullptr)) {}
    ~Pause() {
        threadIdx = index_;
        watch(watched_);
        has_waited = true;
    }
    Pause(const Pause &) = delete;
    Pause &operator=(const Pause &) = delete;

    const uint32_t number;

private:
    const dim3 index_;
    Thread *const watched_;
};

const tk_warp &exchange(tk_core *core, uint64_t bits, uint32_t line) {
    Pause pause;
    const tk_warp *warp = tk_warp_exchange(core, pause.number, line, bits);
    if (!warp)
        throw Stopped{};
    return *warp;
}

// A lane whose source lies outside its group of `width` keeps its own value.
uint32_t source_of(uint32_t lane, Shuffle kind, uint32_t operand, uint32_t width) {
    uint32_t place = lane % width, first = lane - place;
    switch (kind) {
    case Shuffle::FROM: return first + operand % width;
    case Shuffle::UP: return operand <= place ? lane - operand : lane;
    case Shuffle::DOWN: return operand < width - place ? lane + operand : lane;
    default: return (lane ^ operand) < first + width ? lane ^ operand : lane;
    }
}

} // namespace

void start_threads(uint32_t block_index, dim3 grid, dim3 block, tk_threads_fn *run, void *body) {
    tk_core *core = TK_CALLERS_CORE();
    Windows windows;
    Threads threads{core, run, body, nullptr};
    if (tk_core_is_checked(core))
        threads.windows = &(windows = {});
    gridDim = grid;
    blockIdx = index_in(grid, block_index);
    blockDim = block;
    has_waited = false;
    uint64_t count = min(uint64_t{block.x} * block.y, UINT32_MAX) * block.z;
    tk_run_threads(core, static_cast<uint32_t>(min(count, UINT32_MAX)), run_until_stopped, &threads);
    stop_if_failed(core);
}

void sync_threads() {
    tk_core *core = TK_CALLERS_CORE();
    Pause pause;
    tk_sync_threads(core, pause.number);
    stop_if_failed(core);
}

// The device gives garbage for a lane that takes no part. Kernels read that, and then ignore it.
uint64_t shuffle_bits(uint64_t bits, Shuffle kind, uint32_t operand, int32_t width, uint32_t line) {
    if (width < 1 || width > warpSize || (width & (width - 1)) != 0) {
        AsOneCall whole(__builtin_return_address(0));
        fail("a warp's shuffle has the width %d, which is no power of two up to 32", width);
    }
    constexpr uint64_t garbage = 0xCDCDCDCDCDCDCDCD;
    const tk_warp &warp = exchange(TK_CALLERS_CORE(), bits, line);
    uint32_t source = source_of(laneid(), kind, operand, width);
    return warp.active >> source & 1 ? warp.values[source] : garbage;
}

uint32_t ballot(bool vote, uint32_t line) {
    const tk_warp &warp = exchange(TK_CALLERS_CORE(), vote, line);
    uint32_t votes = 0;
    for (int lane = 0; lane < warpSize; lane++)
        votes |= static_cast<uint32_t>(warp.values[lane] & 1) << lane;
    return votes & warp.active;
}

tk_warp gather_bits(uint64_t bits, uint32_t line) {
    return exchange(TK_CALLERS_CORE(), bits, line);
}

} // namespace tilekey::simt
