// The SIMT thread that is running, as threads.cpp shows it to watch.cpp.
#ifndef TK_ASCENDC_SIMT_RUNNING_HPP
#define TK_ASCENDC_SIMT_RUNNING_HPP

#include <csetjmp>

#include <tilekey/ascendc/simt/threads.h>

namespace tilekey::simt {

// Memory in which accesses need not be told, by a hash of the place that last found it.
struct Windows {
    static constexpr size_t count = 64;
    tk_extent by_use[TK_THREAD_UPDATES + 1][count];
};

// It lies at the top of the thread's part of the stack.
struct Thread {
    tk_core *core;
    Windows *windows;
    std::jmp_buf escape; // the compiler takes its announcements not to throw
};

// NULL outside threads, and unless the launch is checked.
extern __thread Thread *watched;

} // namespace tilekey::simt

#endif
