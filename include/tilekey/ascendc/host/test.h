// What the GoogleTest files of an operator's host need. It is precompiled and put before each of them.
#ifndef TILEKEY_ASCENDC_HOST_TEST_H
#define TILEKEY_ASCENDC_HOST_TEST_H

#include <optional>

#include <tilekey/ascendc/test_events.h>

#include <tilekey/ascendc/host.h>
#include <tilekey/ascendc/host/context_builders.h>
#include <tilekey/ascendc/host/platform_manager.h>

namespace tilekey {

// The operator's log goes to stdout. Its errors say why it refused a call.
struct TestLog : Log {
    using Log::Log;

    void write(int, const char *file, int line, const char *text) override {
        if (file)
            std::printf("%s:%d: ", file, line);
        std::printf("%s\n", text);
    }
};

inline std::optional<TestLog> test_log{std::in_place, DLOG_ERROR};

} // namespace tilekey

// There is one level, for all modules.
inline int32_t dlog_setlevel(int32_t, int32_t level, int32_t) {
    tilekey::test_log.emplace(level);
    return 0;
}

#endif
