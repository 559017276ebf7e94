#include <tilekey/ascendc/kernel/block.h>

#include <cstdarg>
#include <cstdio>

#include <tilekey/op.h>

namespace tilekey {

// Only this file reads it. A kernel that did might keep its address while the block moves to another thread.
// It is exported, since a program may launch a kernel that lies in a shared library.
TK_API __thread Block *current;

namespace {

bool narrow_to(tk_view &view, const void *address) {
    size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(view.data);
    if (offset >= view.size)
        return false;
    view.data = const_cast<void *>(address);
    view.size -= offset;
    return true;
}

// The core knows neither the TilingData nor the descriptions of lists.
__attribute__((cold)) void find_in_arguments(const tk_args &args, const void *address, tk_view &found) {
    tk_view other{const_cast<void *>(args.data), args.data_size, TK_UINT8, TK_SPACE_INPUT, UINT32_MAX, 0};
    size_t inputs = tk_op_input_count(args.op), operands = inputs + tk_op_output_count(args.op);
    for (size_t i = 0; !narrow_to(other, address); i++) {
        if (i == operands)
            return;
        other = i < inputs ? args.inputs[i] : args.outputs[i - inputs];
    }
    found = tk_view_as(other, found.dtype);
}

} // namespace

Block::Block(tk_core *its_core, const tk_args *its_args)
    : core(its_core), args(its_args), is_observed(tk_core_is_observed(its_core)), outer_(current) {
    tk_core_act_as_device(core);
    resume();
}

Block::~Block() {
    current = outer_;
}

void Block::resume() {
    current = this;
}

bool is_in_block() {
    return current;
}

Block &block() {
    return *current;
}

tk_core *core() {
    return current->core;
}

tk_core *core_at(const void *caller) {
    const Block *running = current;
    auto address = reinterpret_cast<uintptr_t>(running->pinned_caller ? running->pinned_caller : caller);
    return tk_core_at(running->core, nullptr, static_cast<uint32_t>(address));
}

tk_view view_of(const void *address, tk_dtype dtype) {
    const Block *running = current;
    tk_view found = tk_view_of_address(running->core, address, dtype);
    if (found.size == 0)
        find_in_arguments(*running->args, address, found);
    return found;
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
