/* Each fiber runs one endless loop, which calls whatever function is loaded. makecontext gets that loop onto
 * its stack, and from then on _longjmp switches, because swapcontext would make a system call each time. The
 * sanitizers keep their own picture of the stack, so every switch is announced to them. */

/* The fortified longjmp takes a jump to another stack for corruption. */
#undef _FORTIFY_SOURCE

#include "runtime/fiber.h"

#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/memory.h"

#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || HAS_FEATURE(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define IF_ASAN(statement) statement
#else
#define IF_ASAN(statement)
#endif

#if defined(__SANITIZE_THREAD__) || HAS_FEATURE(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define IF_TSAN(statement) statement
#else
#define IF_TSAN(statement)
#endif

/* A fiber, or the thread that resumed it. All but `registers` is for the sanitizers. */
typedef struct side {
    jmp_buf registers;
    const void *stack;
    size_t stack_size;
    void *fake_stack, *identity;
} side;

struct tk_fiber {
    side own, resumer;
    char *mapping;
    size_t mapping_size;
    tk_fiber_fn *function; /* NULL once it has returned */
    void *context;
};

/* `entry` is for a side that has never run, and otherwise NULL. */
__attribute__((noinline)) static void transfer(side *from, side *to, const ucontext_t *entry) {
    if (_setjmp(from->registers) == 0) {
        IF_ASAN(__sanitizer_start_switch_fiber(&from->fake_stack, to->stack, to->stack_size));
        IF_TSAN(from->identity = __tsan_get_current_fiber());
        IF_TSAN(__tsan_switch_to_fiber(to->identity, 0));
        if (entry)
            setcontext(entry);
        _longjmp(to->registers, 1);
    }
    IF_ASAN(__sanitizer_finish_switch_fiber(from->fake_stack, &to->stack, &to->stack_size));
}

/* makecontext passes only ints. */
static void run_functions(unsigned high, unsigned low) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    tk_fiber *fiber = (tk_fiber *)(uintptr_t)((uint64_t)high << 32 | low);
    IF_ASAN(__sanitizer_finish_switch_fiber(NULL, &fiber->resumer.stack, &fiber->resumer.stack_size));
    for (;;) {
        fiber->function = NULL;
        tk_fiber_pause(fiber);
        fiber->function(fiber->context);
    }
}

static void start_on(tk_fiber *fiber, char *stack, size_t stack_size) {
    fiber->own.stack = stack;
    fiber->own.stack_size = stack_size;
    IF_TSAN(fiber->own.identity = __tsan_create_fiber(0));
    ucontext_t entry;
    getcontext(&entry);
    entry.uc_stack = (stack_t){.ss_sp = stack, .ss_size = stack_size};
    entry.uc_link = NULL;
    uint64_t address = (uintptr_t)fiber;
    makecontext(&entry, (void (*)(void))run_functions, 2, (unsigned)(address >> 32), (unsigned)address);
    transfer(&fiber->resumer, &fiber->own, &entry);
}

tk_fiber *tk_fiber_new(const tk_allocator *allocator, size_t stack_size, bool guarded) {
    size_t unit = tk_round_up(64 * 1024, (size_t)sysconf(_SC_PAGESIZE)), guard = guarded ? unit : 0;
    stack_size = tk_round_up(stack_size, unit);
    char *mapping = mmap(NULL, guard + stack_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    /* Stacks without guards merge into one mapping, of which each uses only a page or two. */
    madvise(mapping, guard + stack_size, MADV_NOHUGEPAGE);
    bool usable = mprotect(mapping + guard, stack_size, PROT_READ | PROT_WRITE) == 0;
    tk_fiber *fiber = usable ? tk_alloc(allocator, 1, sizeof *fiber) : NULL;
    if (!fiber) {
        munmap(mapping, guard + stack_size);
        return NULL;
    }
    fiber->mapping = mapping;
    fiber->mapping_size = guard + stack_size;
    start_on(fiber, mapping + guard, stack_size);
    return fiber;
}

void tk_fiber_free(const tk_allocator *allocator, tk_fiber *fiber) {
    if (!fiber)
        return;
    IF_TSAN(__tsan_destroy_fiber(fiber->own.identity));
    IF_ASAN(__asan_unpoison_memory_region(fiber->mapping, fiber->mapping_size));
    munmap(fiber->mapping, fiber->mapping_size);
    tk_free(allocator, fiber);
}

void tk_fiber_load(tk_fiber *fiber, tk_fiber_fn *function, void *context) {
    fiber->function = function;
    fiber->context = context;
}

bool tk_fiber_resume(tk_fiber *fiber) {
    transfer(&fiber->resumer, &fiber->own, NULL);
    return fiber->function == NULL;
}

void tk_fiber_pause(tk_fiber *fiber) {
    transfer(&fiber->own, &fiber->resumer, NULL);
}
