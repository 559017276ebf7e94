// From a block of a launch to an operator's entry point, which takes an address for each input and output,
// and then those of the workspace and the TilingData.
#ifndef TILEKEY_ASCENDC_KERNEL_ENTRY_H
#define TILEKEY_ASCENDC_KERNEL_ENTRY_H

#include <cstddef>
#include <type_traits>
#include <utility>

// First, since kernels have the names of its enums as macros.
#include <tilekey/ascendc/types.h>

#include <tilekey/ascendc/kernel.h>
#include <tilekey/ascendc/kernel/tensor_list.h>
#include <tilekey/ascendc/kernel/tiling.h>

namespace tilekey {

template <size_t>
using Address = uint8_t *;

// The launch's workspace starts with `system_bytes` that are the system's.
template <size_t input_count, typename Entry, size_t... operand>
tk_status run_entry(tk_core *its_core, const tk_args *args, size_t system_bytes, Entry entry,
                    std::index_sequence<operand...>) {
    auto address_of = [args](size_t index) {
        const tk_view &view = index < input_count ? args->inputs[index] : args->outputs[index - input_count];
        return static_cast<uint8_t *>(view.data);
    };
    auto *system = static_cast<uint8_t *>(args->workspace.data);
    auto *tiling = static_cast<uint8_t *>(const_cast<void *>(args->data));
    return run_block(its_core, args, [&] {
        block().system_workspace = system;
        // OutputShapeDependOnCompute adds a place for the shapes that the kernel finds.
        if constexpr (std::is_invocable_v<Entry, Address<operand>..., uint8_t *, uint8_t *, uint8_t *>)
            entry(address_of(operand)..., system, system + system_bytes, tiling);
        else if constexpr (std::is_invocable_v<Entry, Address<operand>..., uint8_t *, uint8_t *>)
            entry(address_of(operand)..., system + system_bytes, tiling);
        else if constexpr (std::is_invocable_v<Entry, Address<operand>..., uint8_t *>)
            entry(address_of(operand)..., tiling);
        else
            static_assert(!sizeof(Entry),
                          "the entry point must take the key's template arguments, and a GM_ADDR for each "
                          "input and output of the OpDef, for the workspace and for the TilingData");
    });
}

} // namespace tilekey

// Defines the one function that a kernel's module exports. The last argument names the entry point.
#define TK_EXPORT_ENTRY(input_count, output_count, system_bytes, ...)                                        \
    extern "C" __attribute__((visibility("default"))) tk_status tilekey_kernel(tk_core *tk_its_core,         \
                                                                               const tk_args *tk_its_args) { \
        auto tk_entry = [](auto... tk_addresses) -> decltype(__VA_ARGS__(tk_addresses...)) {                 \
            return __VA_ARGS__(tk_addresses...);                                                             \
        };                                                                                                   \
        return ::tilekey::run_entry<input_count>(                                                            \
            tk_its_core, tk_its_args, system_bytes, tk_entry,                                                \
            std::make_index_sequence<(input_count) + (output_count)>{});                                     \
    }

// An extern "C" entry point may have a name of the C library's, such as abs. Defining that name as
// TK_RENAMED(abs, __VA_ARGS__) renames what has three arguments or more, and leaves the kernel's own abs(x).
#define TK_RENAMED(name, ...) TK_NAME_FOR(name, name##_entry, __VA_ARGS__, TK_COMMA, TK_COMMA, )(__VA_ARGS__)
#define TK_NAME_FOR(name, renamed, first, second, third, ...) TK_THIRD_OF(third, name, renamed, )
#define TK_THIRD_OF(first, second, third, ...) third
#define TK_COMMA ,

#endif
