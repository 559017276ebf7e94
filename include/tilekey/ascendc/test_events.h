// GoogleTest, and its reports to `tilekey test`.
//
// With TILEKEY_TEST_EVENTS in its environment, a program sends events. They share stdout
// with whatever the tests print, so that their order is kept. Each is a zero byte, "tilekey:", a letter, a
// text, and another zero byte.
//
//   L, D      before any case runs, the name of each that will, or that is disabled
//   B         a case begins
//   M         the message of a failure, or the reason for skipping
//   P, F, S   the case has passed, has failed or was skipped
#ifndef TILEKEY_ASCENDC_TEST_EVENTS_H
#define TILEKEY_ASCENDC_TEST_EVENTS_H

#include <gtest/gtest.h>

namespace tilekey {

class TestEvents : public testing::EmptyTestEventListener {
public:
    static bool install() {
        if (!std::getenv("TILEKEY_TEST_EVENTS"))
            return false;
        std::setvbuf(stdout, nullptr, _IOLBF, 0); // so that a crash loses no line
        testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
        delete listeners.Release(listeners.default_result_printer());
        listeners.Append(new TestEvents);
        return true;
    }

private:
    static void send(char letter, const char *text = "", const char *suffix = nullptr) {
        std::cout.flush();
        std::printf("%ctilekey:%c%s%s%s%c", 0, letter, text, suffix ? "." : "", suffix ? suffix : "", 0);
        std::fflush(stdout);
    }

    void OnTestIterationStart(const testing::UnitTest &all, int) override {
        for (int i = 0; i < all.total_test_suite_count(); i++)
            for (int j = 0; j < all.GetTestSuite(i)->total_test_count(); j++) {
                const testing::TestInfo &test = *all.GetTestSuite(i)->GetTestInfo(j);
                if (test.is_reportable())
                    send(test.should_run() ? 'L' : 'D', test.test_suite_name(), test.name());
            }
    }

    void OnTestStart(const testing::TestInfo &) override { send('B'); }

    void OnTestPartResult(const testing::TestPartResult &part) override {
        if (part.passed())
            return;
        testing::Message message;
        if (part.file_name())
            message << part.file_name() << ":" << part.line_number() << ": ";
        send('M', (message << part.message()).GetString().c_str());
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        send(test.result()->Failed() ? 'F' : test.result()->Skipped() ? 'S' : 'P');
    }
};

inline const bool sends_test_events = TestEvents::install();

} // namespace tilekey

#endif
