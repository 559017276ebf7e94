#include <tilekey/ascendc/kernel/block.h>

#include <cstdarg>
#include <cstdio>

#include <tilekey/op.h>

namespace tilekey {

namespace {

// Only this file reads it. A kernel that did might keep its address while the block moves to another thread.
thread_local Block *current;

// The view that starts nearest below an address. Of two that start together, the later: outputs come last.
struct Nearest {
    uintptr_t address;
    tk_view view{};

    void consider(const tk_view &other) {
        auto start = reinterpret_cast<uintptr_t>(other.data);
        if (other.data && start <= address && start >= reinterpret_cast<uintptr_t>(view.data))
            view = other;
    }
};

} // namespace

Block::Block(tk_core *its_core, const tk_args *its_args) : core(its_core), args(its_args), outer_(current) {
    resume();
}

Block::~Block() {
    current = outer_;
}

void Block::resume() {
    current = this;
}

Block &block() {
    return *current;
}

tk_core *core() {
    return current->core;
}

tk_core *core_at(const void *) {
    return current->core;
}

tk_view view_of(const void *address, tk_dtype dtype) {
    const tk_args *args = current->args;
    Nearest nearest{reinterpret_cast<uintptr_t>(address)};
    nearest.consider(
        {const_cast<void *>(args->data), args->data_size, TK_UINT8, TK_SPACE_INPUT, UINT32_MAX, 0});
    for (size_t i = 0; i < tk_op_input_count(args->op); i++)
        for (size_t member = 0; member < tk_args_member_count(args, i); member++)
            nearest.consider(tk_args_member(args, i, member));
    for (size_t i = 0; i < tk_op_output_count(args->op); i++)
        for (size_t member = 0; member < tk_args_output_count(args, i); member++)
            nearest.consider(tk_args_output_member(args, i, member));
    nearest.consider(args->workspace);
    size_t offset = nearest.address - reinterpret_cast<uintptr_t>(nearest.view.data);
    return tk_view_as(tk_view_at(tk_view_as(nearest.view, TK_UINT8), offset), dtype);
}

void stop_if_failed(const tk_core *its_core) {
    if (tk_core_status(its_core) != TK_OK)
        throw Stopped{};
}

void fail(const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tk_core_fail(core_at(__builtin_return_address(0)), TK_KERNEL_FAULT, "%s", message);
    throw Stopped{};
}

} // namespace tilekey
