// Atomics on global memory and the unified buffer. Each gives what was there. They are the host's own, since
// blocks run on several of its threads.
#ifndef TILEKEY_ASCENDC_SIMT_ATOMICS_H
#define TILEKEY_ASCENDC_SIMT_ATOMICS_H

#include <tilekey/ascendc/simt/math.h>
#include <tilekey/ascendc/simt/threads.h>
#include <tilekey/ascendc/simt/vectors.h>

namespace tilekey::simt {

void watch_update(const volatile void *address, size_t size);

template <typename T, typename Change>
TK_UNWATCHED T replace(volatile T *address, Change change) {
    static_assert(sizeof(T) == sizeof(Bits<T>), "an atomic takes at most 8 bytes");
    auto *word = reinterpret_cast<volatile Bits<T> *>(address);
    Bits<T> before = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(word, &before, bit_cast<Bits<T>>(T(change(bit_cast<T>(before)))),
                                        true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
    }
    return bit_cast<T>(before);
}

template <typename T, typename Change>
TK_CALL T update(volatile T *address, Change change) {
#ifdef TK_WATCHED_THREADS
    watch_update(address, sizeof(T));
#endif
    return replace(address, change);
}

template <typename T>
T larger(T a, T b) {
    return AscendC::Simt::Max(a, b);
}

template <typename T>
T smaller(T a, T b) {
    return AscendC::Simt::Min(a, b);
}

template <typename T>
Two<T> larger(Two<T> a, Two<T> b) {
    return {larger(a.x, b.x), larger(a.y, b.y)};
}

template <typename T>
Two<T> smaller(Two<T> a, Two<T> b) {
    return {smaller(a.x, b.x), smaller(a.y, b.y)};
}

} // namespace tilekey::simt

// The last argument is the new element, from `old` and `value`.
#define TK_ATOMIC(name, Name, ...)                                                                           \
    template <typename T>                                                                                    \
    TK_CALL T name(volatile T *address, tilekey::Same<T> value) {                                            \
        return tilekey::simt::update(address, [value]([[maybe_unused]] T old) { return __VA_ARGS__; });      \
    }                                                                                                        \
    namespace AscendC::Simt {                                                                                \
    template <typename T>                                                                                    \
    TK_CALL T Name(volatile T *address, tilekey::Same<T> value) {                                            \
        return name(address, value);                                                                         \
    }                                                                                                        \
    }

// clang-format off
TK_ATOMIC(asc_atomic_add, AtomicAdd, old + value)
TK_ATOMIC(asc_atomic_sub, AtomicSub, old - value)
TK_ATOMIC(asc_atomic_exch, AtomicExch, value)
TK_ATOMIC(asc_atomic_max, AtomicMax, tilekey::simt::larger(old, value))
TK_ATOMIC(asc_atomic_min, AtomicMin, tilekey::simt::smaller(old, value))
TK_ATOMIC(asc_atomic_and, AtomicAnd, old & value)
TK_ATOMIC(asc_atomic_or, AtomicOr, old | value)
TK_ATOMIC(asc_atomic_xor, AtomicXor, old ^ value)
TK_ATOMIC(asc_atomic_inc, AtomicInc, old >= value ? 0 : old + 1)
TK_ATOMIC(asc_atomic_dec, AtomicDec, old == 0 || old > value ? value : old - 1)
// clang-format on
#undef TK_ATOMIC

template <typename T>
TK_CALL T asc_atomic_cas(volatile T *address, tilekey::Same<T> expected, tilekey::Same<T> value) {
    using Bits = tilekey::Bits<T>;
    return tilekey::simt::update(address, [=](T old) {
        return tilekey::bit_cast<Bits>(old) == tilekey::bit_cast<Bits>(expected) ? value : old;
    });
}

namespace AscendC::Simt {

template <typename T>
TK_CALL T AtomicCas(volatile T *address, tilekey::Same<T> expected, tilekey::Same<T> value) {
    return asc_atomic_cas(address, expected, value);
}

} // namespace AscendC::Simt

#endif
