// Runs a few lines of Ascend C as a kernel, with an input, an output and a workspace.
#ifndef TK_TESTS_ASCENDC_KERNEL_RIG_HPP
#define TK_TESTS_ASCENDC_KERNEL_RIG_HPP

#include <functional>
#include <string>
#include <vector>

#include <tilekey/ascendc/kernel.h>

// Last, because it has a macro named fail.
#include <check.h>

using namespace AscendC;

void add_test(const TTest *test);

#define TEST(name)                                                                                           \
    static void name(int);                                                                                   \
    __attribute__((constructor)) static void register_##name() {                                             \
        static const TTest test = {#name, name, __FILE__, __LINE__};                                         \
        add_test(&test);                                                                                     \
    }                                                                                                        \
    static void name(int)

constexpr int LENGTH = 256;

struct Rig {
    std::vector<float> x, y; // x[i] is i
    const char *platform = "910B";
    uint32_t blocks = 1;
    bool writes_y = false;
    std::string findings;

    GlobalTensor<float> xGm, yGm, workGm;

    Rig();

    // The message of the launch's failure, or "".
    std::string run(bool checked, const std::function<void()> &kernel);

    // Runs it unchecked and then checked, and expects no failure.
    void passes(const std::function<void()> &kernel);
};

void expect_part(const std::string &text, const char *part, const char *file, int line);
#define EXPECT_PART(text, part) expect_part(text, part, __FILE__, __LINE__)

// A new buffer whose element i is `value(i)`.
template <typename T, typename Formula>
LocalTensor<T> made(uint32_t count, Formula value) {
    LocalTensor<T> tensor(tk_init_buffer(tilekey::core(), tilekey::dtype_of<T>, count), count * sizeof(T));
    for (uint32_t i = 0; i < count; i++)
        tensor.SetValue(i, value(int(i)));
    return tensor;
}

template <typename T>
LocalTensor<T> filled(uint32_t count, int value = -7) {
    return made<T>(count, [=](int) { return value; });
}

template <typename T>
LocalTensor<T> counting(uint32_t count) {
    return made<T>(count, [](int i) { return i; });
}

template <typename T, typename Formula>
void expect_each(const LocalTensor<T> &tensor, int count, Formula value, const char *file, int line) {
    for (int i = 0; i < count; i++) {
        auto got = static_cast<double>(tensor.GetValue(i)), want = static_cast<double>(value(i));
        if (!(std::fabs(got - want) <= 1e-6 * std::fabs(want)))
            ck_abort_msg("%s:%d: element %d is %g, not %g", file, line, i, got, want);
    }
}

// The last argument is a formula in i.
#define EXPECT_EACH(tensor, count, ...)                                                                      \
    expect_each(                                                                                             \
        tensor, count, [&]([[maybe_unused]] int i) { return __VA_ARGS__; }, __FILE__, __LINE__)

#endif
