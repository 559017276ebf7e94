// The device of a whole program. Its memory is shared with each launch, which runs in a child process. So a
// kernel can damage nothing else, and the program outlives it as it would outlive a device's fault.
#ifndef TK_ASCENDC_LAUNCH_DEVICE_HPP
#define TK_ASCENDC_LAUNCH_DEVICE_HPP

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include <tilekey/ascendc/launch/acl.h>
#include <tilekey/ascendc/launch/site.h>
#include <tilekey/program.h>

#include "guard/ward.h"

#pragma GCC visibility push(default)
namespace tilekey {

struct Allocation {
    size_t size;
    bool is_new; // nothing can have written it yet
};

// A context, a stream or an event.
struct Handle {
    enum Kind { CONTEXT, STREAM, EVENT } kind;
    int32_t device_id = 0;
    aclError fault = ACL_SUCCESS; // a stream's, until it is synchronised
    aclrtStream stream = nullptr; // where an event was recorded
    double milliseconds = 0;      // and when; 0 if it was not
};

struct Device {
    using Allocations = std::map<const char *, Allocation>;

    std::recursive_mutex lock; // over all that changes; a launch holds it to its end
    const tk_platform *platform;
    tk_import_options program; // its checkouts, and the watcher of its kernels
    bool is_deterministic = false;
    Allocations allocations;
    std::map<void *, Handle> handles; // null is the default stream
    tk_ward ward{};
    bool is_launch = false; // this process is the child
};

// It is never destroyed, since a program's own destructors free memory.
Device &device();

// The device, locked for as long as this lives.
class LockedDevice {
public:
    LockedDevice() : lock_(device().lock) {}
    Device *operator->() const { return &device(); }

private:
    std::lock_guard<std::recursive_mutex> lock_;
};

// Prints why a call fails, keeps that for aclGetRecentErrMsg, and gives `code`.
aclError fail_call(aclError code, const char *format, ...) TK_PRINTF(2, 3);

// The same, but prints nothing.
aclError keep_error(aclError code, const std::string &message);

#define TK_NEEDS(pointer)                                                                                    \
    if (!(pointer))                                                                                          \
    return tilekey::fail_call(ACL_ERROR_INVALID_PARAM, "%s: '%s' is null", __func__, #pointer)

// Null, after fail_call in the name of `call`, if that is no live handle of the kind.
Handle *find_handle(const char *call, void *handle, Handle::Kind kind);

// ---- memory.cpp ----

void *allocate(size_t size, bool is_new); // null if there is no room
bool deallocate(void *address);

// The allocation that an address lies in, or the end. The device is locked.
Device::Allocations::iterator allocation_at(const void *address);

// ---- launching.cpp ----

using LaunchWork = std::function<tk_status(tk_runtime *, const tk_launch_options &, tk_error *)>;

// Does a launch's `work` in a child process, unless the stream has failed already. `site.file` may be null.
void run_guarded(const char *kernel, Site site, aclrtStream stream, const LaunchWork &work);

// Tells of a launch that has failed, and fails the stream and the program.
void fail_launch(std::string message, Site site, aclrtStream stream, aclError code);

// Prints a warning, once in the program's life. It leaves out errors, which a tk_error repeats.
void print_warning(void *, const tk_diagnostic *finding);

// On stderr, and as printable text.
void print_line(const std::string &text);

} // namespace tilekey
#pragma GCC visibility pop

#endif
