// A source whose threads are watched is compiled with -fsanitize=thread, which makes a call of every atomic:
// those of a program's own code, such as a shared_ptr's, and the guards of static variables. These only do
// them.
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define TK_FETCH(bits, name)                                                                                 \
    uint##bits##_t __tsan_atomic##bits##_fetch_##name(uint##bits##_t *address, uint##bits##_t value, int) {  \
        return __atomic_fetch_##name(address, value, __ATOMIC_SEQ_CST);                                      \
    }

#define TK_ATOMICS(bits, Word)                                                                               \
    TK_FETCH(bits, add)                                                                                      \
    TK_FETCH(bits, sub)                                                                                      \
    TK_FETCH(bits, and)                                                                                      \
    TK_FETCH(bits, or) TK_FETCH(bits, xor) Word __tsan_atomic##bits##_load(const Word *address, int) {       \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                                   \
    }                                                                                                        \
    void __tsan_atomic##bits##_store(Word *address, Word value, int) {                                       \
        __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                                  \
    }                                                                                                        \
    Word __tsan_atomic##bits##_exchange(Word *address, Word value, int) {                                    \
        return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST);                                        \
    }                                                                                                        \
    Word __tsan_atomic##bits##_compare_exchange_val(Word *address, Word old, Word value, int, int) {         \
        return __sync_val_compare_and_swap(address, old, value);                                             \
    }                                                                                                        \
    int __tsan_atomic##bits##_compare_exchange_strong(Word *address, Word *old, Word value, int, int) {      \
        return __atomic_compare_exchange_n(address, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);  \
    }                                                                                                        \
    int __tsan_atomic##bits##_compare_exchange_weak(Word *address, Word *old, Word value, int, int) {        \
        return __tsan_atomic##bits##_compare_exchange_strong(address, old, value, 0, 0);                     \
    }

extern "C" {

TK_ATOMICS(8, uint8_t)
TK_ATOMICS(16, uint16_t)
TK_ATOMICS(32, uint32_t)
TK_ATOMICS(64, uint64_t)

void __tsan_atomic_thread_fence(int) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int) {}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
