// The SIMT thread that is running, as threads.cpp shows it to watch.cpp.
#ifndef TK_ASCENDC_SIMT_RUNNING_HPP
#define TK_ASCENDC_SIMT_RUNNING_HPP

#include <atomic>
#include <csetjmp>

#include <tilekey/ascendc/simt/threads.h>

#pragma GCC visibility push(hidden)
namespace tilekey::simt {

// Neighbouring threads mostly write neighbouring elements, which are then told as one access.
struct Streak {
    uintptr_t caller, start, end;
    uintptr_t limit; // where its tensor or buffer ends, once it has a second element
};

// What all of a block's threads need not tell the library at once.
struct Windows {
    static constexpr size_t count = 64;
    tk_extent by_use[TK_THREAD_UPDATES + 1][count]; // harmless memory, by a hash of the caller
    Streak written;
};

// It lies at the top of the thread's part of the stack.
struct Thread {
    tk_core *core;
    Windows *windows;
    std::jmp_buf escape; // the compiler takes its announcements not to throw
};

// NULL outside threads, and unless the launch is checked.
extern __thread Thread *watched;

// The `watched` that any of the host's threads set last. It is far quicker to reach in a loaded module.
extern std::atomic<Thread *> last_watched;

void tell_streak(const Thread &thread);

} // namespace tilekey::simt
#pragma GCC visibility pop

#endif
