// Telling the library's watcher of faults while the frames that led to them are still on the stack.
#ifndef TK_ASCENDC_WATCH_HPP
#define TK_ASCENDC_WATCH_HPP

#include <exception>

#include <tilekey/watch.h>

namespace tilekey {

// While one lives, its watcher hears of this thread's overflows and uncaught exceptions.
class Watch {
public:
    explicit Watch(const tk_watcher &watcher);
    ~Watch();
    Watch(const Watch &) = delete;
    Watch &operator=(const Watch &) = delete;

private:
    const tk_watcher *outer_;
    std::terminate_handler outer_handler_;
};

} // namespace tilekey

#endif
