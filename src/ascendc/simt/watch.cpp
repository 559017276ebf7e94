// The functions that -fsanitize=thread calls before each access. They stand in for the sanitizer's, which is
// never linked. What is not the thread's own stack, or known to be harmless, goes to the library's checks.
#include <link.h>

#include <tilekey/ascendc/simt/atomics.h>

#include "ascendc/simt/running.hpp"

namespace tilekey::simt {

namespace {

TK_CALL bool holds(tk_extent extent, uintptr_t address, size_t size) {
    return address - extent.start < extent.size && address - extent.start + size <= extent.size;
}

struct Search {
    uintptr_t address;
    tk_extent found;
};

int search_segments(dl_phdr_info *module, size_t, void *context) {
    auto &search = *static_cast<Search *>(context);
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) &segment = module->dlpi_phdr[i];
        tk_extent extent{};
        if (segment.p_type == PT_LOAD)
            extent = {module->dlpi_addr + segment.p_vaddr, segment.p_memsz};
        else if (segment.p_type == PT_TLS && module->dlpi_tls_data)
            extent = {reinterpret_cast<uintptr_t>(module->dlpi_tls_data), segment.p_memsz};
        if (holds(extent, search.address, 1))
            search.found = extent;
    }
    return search.found.size != 0;
}

// The TilingData and the descriptions of lists, the block's stack, and the program's variables.
tk_extent find_own(const void *address) {
    Search search{reinterpret_cast<uintptr_t>(address), {}};
    if (tk_view rest = view_of(address, TK_UINT8); rest.origin == UINT32_MAX && rest.size > 0)
        return {search.address, rest.size};
    // The kernel's variables lie above the windows, and at most a frame above its Block.
    constexpr size_t frame_size = size_t{64} * 1024;
    if (search.address > reinterpret_cast<uintptr_t>(watched->windows) &&
        search.address < reinterpret_cast<uintptr_t>(&block()) + frame_size)
        return {search.address, 1};
    dl_iterate_phdr(search_segments, &search);
    return search.found;
}

void tell(Thread &thread, tk_extent &window, const void *address, size_t size, tk_thread_use use,
          uintptr_t caller) {
    tell_streak(thread);
    tk_core *core = tk_core_at(thread.core, nullptr, static_cast<uint32_t>(caller));
    tk_extent harmless = tk_thread_access(core, address, size, use, find_own);
    if (tk_core_status(core) != TK_OK)
        std::longjmp(thread.escape, 1);
    if (harmless.size != 0) {
        window = harmless;
    } else if (use == TK_THREAD_WRITES) {
        Streak &streak = thread.windows->written;
        auto at = reinterpret_cast<uintptr_t>(address);
        bool goes_on = at == streak.end && caller == streak.caller;
        streak = {caller, at + size, at + size, goes_on ? at + view_of(address, TK_UINT8).size : 0};
    }
}

TK_CALL tk_extent &window_of(const Thread &thread, tk_thread_use use, uintptr_t caller) {
    return thread.windows->by_use[use][caller / 4 % Windows::count];
}

TK_CALL bool can_wait(const Thread &thread, uintptr_t at, size_t size, tk_thread_use use, uintptr_t caller) {
    Streak &streak = thread.windows->written;
    if (use != TK_THREAD_WRITES || at != streak.end || caller != streak.caller || at + size > streak.limit)
        return holds(window_of(thread, use, caller), at, size);
    streak.end += size;
    return true;
}

__attribute__((noinline)) void watch_slowly(const void *address, size_t size, tk_thread_use use,
                                            uintptr_t caller) {
    Thread *thread = watched;
    auto at = reinterpret_cast<uintptr_t>(address), stack = reinterpret_cast<uintptr_t>(&thread);
    if (thread && at - stack >= reinterpret_cast<uintptr_t>(thread) - stack &&
        !can_wait(*thread, at, size, use, caller))
        tell(*thread, window_of(*thread, use, caller), address, size, use, caller);
}

// A Thread that lies just above this frame is on this stack, and so is the one that is running.
TK_CALL void watch(const void *address, size_t size, tk_thread_use use) {
    constexpr size_t near = 4096;
    const Thread *thread = last_watched.load(std::memory_order_relaxed);
    auto at = reinterpret_cast<uintptr_t>(address),
         stack = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
    auto caller = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
    size_t depth = reinterpret_cast<uintptr_t>(thread) - stack;
    if (depth >= near || (at - stack >= depth && !can_wait(*thread, at, size, use, caller)))
        watch_slowly(address, size, use, caller);
}

} // namespace

void watch_update(const volatile void *address, size_t size) {
    watch(const_cast<const void *>(address), size, TK_THREAD_UPDATES);
}

} // namespace tilekey::simt

// NOLINTBEGIN(bugprone-reserved-identifier)
#define TK_WATCH(name, size, use)                                                                            \
    void __tsan_##name(const void *address) {                                                                \
        tilekey::simt::watch(address, size, use);                                                            \
    }
#define TK_WATCH_SIZE(size)                                                                                  \
    TK_WATCH(read##size, size, TK_THREAD_READS)                                                              \
    TK_WATCH(write##size, size, TK_THREAD_WRITES)                                                            \
    TK_WATCH(unaligned_read##size, size, TK_THREAD_READS)                                                    \
    TK_WATCH(unaligned_write##size, size, TK_THREAD_WRITES)

extern "C" {

TK_WATCH_SIZE(1)
TK_WATCH_SIZE(2)
TK_WATCH_SIZE(4)
TK_WATCH_SIZE(8)
TK_WATCH_SIZE(16)

void __tsan_read_range(const void *address, size_t size) {
    tilekey::simt::watch(address, size, TK_THREAD_READS);
}

void __tsan_write_range(const void *address, size_t size) {
    tilekey::simt::watch(address, size, TK_THREAD_WRITES);
}

void __tsan_init() {}
void __tsan_func_entry(const void *) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(const void *) {}
void __tsan_vptr_update(const void *, const void *) {}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
