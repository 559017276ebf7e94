// What the GoogleTest files of an operator's kernel need. It is precompiled and put before each of them.
#ifndef TILEKEY_ASCENDC_LAUNCH_TEST_H
#define TILEKEY_ASCENDC_LAUNCH_TEST_H

#include <tilekey/ascendc/test_events.h>

#include <tilekey/ascendc/launch/cpu_debug.h>

namespace tilekey {

// A kernel's fault fails the case that launched it.
inline const auto fails_the_case =
    on_kernel_fault = [](const char *message) { ADD_FAILURE_AT(nullptr, -1) << message; };

} // namespace tilekey

#endif
