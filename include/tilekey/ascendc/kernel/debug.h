// printf and DumpTensor, which write to the standard output as the call is made, and assertions.
#ifndef TILEKEY_ASCENDC_KERNEL_DEBUG_H
#define TILEKEY_ASCENDC_KERNEL_DEBUG_H

#include <cassert>
#include <cstdio>
#include <initializer_list>

#include <tilekey/ascendc/kernel/tensor.h>

namespace tilekey {

// An argument of printf. As on the device, its own type says how wide it is, and the format need not.
struct Printed {
    tk_scalar number{};
    const char *text = nullptr;

    template <typename T>
    Printed(const T &value) {
        if constexpr (std::is_convertible_v<T, const char *>)
            text = value;
        if constexpr (std::is_convertible_v<T, const void *>)
            number = scalar_of(reinterpret_cast<uintptr_t>(static_cast<const void *>(value)));
        else
            number = scalar_of(value);
    }
};

void print(const char *format, std::initializer_list<Printed> values);
[[noreturn]] void fail_assertion(const char *condition, const char *format,
                                 std::initializer_list<Printed> values);

// It is no call of the core's, so it shows garbage, and waits for no pipe.
void dump(const tk_view &view, uint32_t label, size_t count, size_t row_length);

template <typename Condition, typename... Values>
TK_CALL void check(const char *text, const Condition &condition, const char *format = "",
                   const Values &...values) {
    if (!condition)
        fail_assertion(text, format, {values...});
}

} // namespace tilekey

namespace AscendC {

template <typename... Values>
void PRINTF(const char *format, const Values &...values) {
    tilekey::print(format, {values...});
}

template <typename... Values>
void printf(const char *format, const Values &...values) {
    PRINTF(format, values...);
}

template <template <typename> class Tensor, typename T>
void DumpTensor(const Tensor<T> &tensor, uint32_t label, uint32_t count, const ShapeInfo &shape = {}) {
    tilekey::dump(tensor.view(), label, count, shape.shapeDim ? shape.shape[shape.shapeDim - 1] : 0);
}

template <template <typename> class Tensor, typename T>
void DumpAccChkPoint(const Tensor<T> &tensor, uint32_t label, uint32_t first, uint32_t count) {
    DumpTensor(tensor[first], label, count);
}

TK_CALL void Trap() {
    tilekey::fail("the kernel called Trap");
}

} // namespace AscendC

TK_CALL void trap() {
    AscendC::Trap();
}

#define TK_FIRST_AS_TEXT(condition, ...) #condition
#define ascendc_assert(...) ::tilekey::check(TK_FIRST_AS_TEXT(__VA_ARGS__, ), __VA_ARGS__)
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)

// A build for the device leaves these out, and kernels have conditions in them that do not compile.
#define ASSERT(...)
#define ASSERT_MSG(...)
#ifndef ASCENDC_ASSERT // a whole program may have the host's
#define ASCENDC_ASSERT(...)
#endif
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)

#endif
