#include "ascendc/watch.hpp"

#include <cstdint>
#include <cstdlib>
#include <string>

namespace tilekey {
namespace {

thread_local const tk_watcher *current;

void tell(tk_watch_event event, const char *text) {
    if (current)
        tk_watcher_tell(current, event, text);
}

[[noreturn]] void tell_of_exception() {
    try {
        if (std::current_exception())
            throw;
    } catch (const std::exception &exception) {
        tell(TK_WATCH_THROW, exception.what());
    } catch (...) {
        tell(TK_WATCH_THROW, "");
    }
    std::abort();
}

// What g++ and clang++ pass for a check of -fsanitize=signed-integer-overflow.
struct CheckedType {
    uint16_t kind, info; // above its lowest bit, `info` is the logarithm of the width
    char name[1];        // in quotes
};

struct CheckedOperation {
    const char *file;
    uint32_t line, column;
    const CheckedType *type;
};

// An operand that is wider than a pointer comes by its address.
std::string text_of(const CheckedType &type, uintptr_t operand) {
    unsigned bits = 1U << (type.info >> 1);
    if (bits > 64)
        return "a number";
    return std::to_string(static_cast<int64_t>(static_cast<uint64_t>(operand) << (64 - bits)) >> (64 - bits));
}

void tell_of_overflow(const CheckedType &type, const std::string &arithmetic) {
    tell(TK_WATCH_OVERFLOW, (arithmetic + " does not fit " + static_cast<const char *>(type.name)).c_str());
}

void tell_of_overflow(const CheckedOperation &operation, uintptr_t left, const char *sign, uintptr_t right) {
    const CheckedType &type = *operation.type;
    tell_of_overflow(type, text_of(type, left) + sign + text_of(type, right));
}

} // namespace

Watch::Watch(const tk_watcher &watcher)
    : outer_(current), outer_handler_(std::set_terminate(tell_of_exception)) {
    current = &watcher;
}

Watch::~Watch() {
    current = outer_;
    std::set_terminate(outer_handler_);
}

// These stand in for the sanitizer's library, which would print each place only once.
// NOLINTBEGIN(bugprone-reserved-identifier)
#pragma GCC visibility push(hidden)
extern "C" {

void __ubsan_handle_add_overflow(void *operation, void *left, void *right) {
    tell_of_overflow(*static_cast<CheckedOperation *>(operation), uintptr_t(left), " + ", uintptr_t(right));
}

void __ubsan_handle_sub_overflow(void *operation, void *left, void *right) {
    tell_of_overflow(*static_cast<CheckedOperation *>(operation), uintptr_t(left), " - ", uintptr_t(right));
}

void __ubsan_handle_mul_overflow(void *operation, void *left, void *right) {
    tell_of_overflow(*static_cast<CheckedOperation *>(operation), uintptr_t(left), " * ", uintptr_t(right));
}

void __ubsan_handle_divrem_overflow(void *operation, void *left, void *right) {
    tell_of_overflow(*static_cast<CheckedOperation *>(operation), uintptr_t(left), " / ", uintptr_t(right));
}

void __ubsan_handle_negate_overflow(void *operation, void *operand) {
    const CheckedType &type = *static_cast<CheckedOperation *>(operation)->type;
    tell_of_overflow(type, "-(" + text_of(type, uintptr_t(operand)) + ")");
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)

} // namespace tilekey
