// The block that this thread is running, and the way from a kernel's call to its core.
//
// The vendor's calls take no core, so a wrapper makes a Block around the kernel, most simply with run_block.
// Each call is a TK_CALL function, which is always inlined, and reaches the library through `call`, which
// never is. So the address that `call` returns to lies in the author's own function, and names the line.
// Compile with -fno-optimize-sibling-calls, or a function's last call takes the line of that function's
// caller.
#ifndef TILEKEY_ASCENDC_KERNEL_BLOCK_H
#define TILEKEY_ASCENDC_KERNEL_BLOCK_H

#include <cstdint>
#include <type_traits>

#ifndef TK_NO_POSITIONS
#define TK_NO_POSITIONS
#endif
#include <tilekey/kernel.h>
#include <tilekey/vector.h>

#define TK_CALL __attribute__((always_inline)) inline

namespace AscendC {
class TPipe;
}

namespace tilekey {

// Thrown by the call that finds its block failed or cancelled. The reason is in the core.
struct Stopped {};

// It is the thread's current block from its making to its end, and follows its stack to another thread.
class Block {
public:
    Block(tk_core *its_core, const tk_args *its_args);
    ~Block();
    Block(const Block &) = delete;
    Block &operator=(const Block &) = delete;

    // Call it after anything that may have run other blocks on this thread.
    void resume();

    tk_core *const core;
    const tk_args *const args;
    const bool is_observed;              // checked or traced
    uint8_t *system_workspace = nullptr; // GetSysWorkSpacePtr
    AscendC::TPipe *pipe = nullptr;      // GetTPipePtr
    const void *pinned_caller = nullptr; // see AsOneCall

    // The device's registers, which one call sets for a later one.
    struct Registers {
        uint64_t kept_count;
        uint16_t merged_counts[4];
        uint32_t mutex_ids; // a bit for each that is taken
        uint64_t pad_bits;
        bool has_pad;
        uint64_t sum_bits;
        uint64_t stream_bytes, squeezed_bytes; // AR, and what the last Squeeze kept
        tk_view unobserved_local;              // where registers load and store with no word to the core
        uint16_t cross_core_flags;
        tk_dtype atomic_dtype = TK_DTYPE_UNDEFINED;
        uint8_t event_ids[64]; // a bit for each that is taken, by HardEvent
    } registers{};

private:
    Block *const outer_;
};

bool is_in_block(); // a whole program's own code is not
Block &block();
tk_core *core();

// The rest of the tensor, the workspace or the TilingData from `address` on. If it lies in none of them, the
// view is empty, and the call that uses it fails.
tk_view view_of(const void *address, tk_dtype dtype);

// Runs `kernel` as a block, until it ends or fails.
template <typename Kernel>
tk_status run_block(tk_core *its_core, const tk_args *args, Kernel &&kernel) {
    Block running(its_core, args);
    try {
        kernel();
    } catch (const Stopped &) { // NOLINT(bugprone-empty-catch): the core keeps the reason
    }
    return tk_core_status(its_core);
}

// The current core, whose next call is then said to stand at `caller`.
tk_core *core_at(const void *caller);

inline void stop_if_failed(const tk_core *its_core) {
    if (tk_core_status(its_core) != TK_OK)
        throw Stopped{};
}

// Fails the block at the caller's line, and stops it.
[[noreturn]] void fail(const char *format, ...) TK_PRINTF(1, 2);

template <typename T>
struct Exactly {
    using Type = T;
};

// A parameter of this type takes no part in deducing T.
template <typename T>
using Same = typename Exactly<T>::Type;

// Gives `function` the current core and `arguments`, and stops the block if that fails it.
template <typename Result, typename... Parameters>
__attribute__((noinline)) Result call(Result (*function)(tk_core *, Parameters...),
                                      const Same<Parameters> &...arguments) {
    tk_core *current = core_at(__builtin_return_address(0));
    Result result = function(current, arguments...);
    stop_if_failed(current);
    return result;
}

template <typename... Parameters>
__attribute__((noinline)) void call(void (*function)(tk_core *, Parameters...),
                                    const Same<Parameters> &...arguments) {
    tk_core *current = core_at(__builtin_return_address(0));
    function(current, arguments...);
    stop_if_failed(current);
}

// For a function of ours that is too long to inline. While one lives, every call stands at `caller`:
//
//     __attribute__((noinline)) void Long(...) {
//         tilekey::AsOneCall whole(__builtin_return_address(0));
class AsOneCall {
public:
    explicit AsOneCall(const void *caller) : block_(block()), outer_(block_.pinned_caller) {
        block_.pinned_caller = outer_ ? outer_ : caller;
    }
    ~AsOneCall() { block_.pinned_caller = outer_; }
    AsOneCall(const AsOneCall &) = delete;
    AsOneCall &operator=(const AsOneCall &) = delete;

private:
    Block &block_;
    const void *outer_;
};

} // namespace tilekey

#endif
