#include "simd/cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

#if defined(__x86_64__)
#include <cpuid.h>

/* The registers that the operating system must save, as bits of XCR0. */
enum { YMM_STATE = 0x06, ZMM_STATE = 0xE6 };

/* Not __builtin_cpu_supports, which would add a tenth to the size of a program that only evaluates. */
static bool has_features(unsigned extended, unsigned state) {
    const unsigned basic = bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C;
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || (ecx & basic) != basic)
        return false;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    return (eax & state) == state && __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) &&
           (ebx & extended) == extended;
}

static bool has_avx2(void) {
    return has_features(bit_AVX2 | bit_BMI | bit_BMI2, YMM_STATE);
}

static bool has_avx512(void) {
#ifdef TK_EMULATE_AVX512
    return has_avx2();
#else
    return has_avx2() && has_features(bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL, ZMM_STATE);
#endif
}
#endif

bool tk_cpu_has(tk_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case TK_ISA_AVX2: return has_avx2();
    case TK_ISA_AVX512: return has_avx512();
#elif defined(__aarch64__)
    case TK_ISA_NEON:
#endif
    case TK_ISA_PORTABLE: return true;
    default: return false;
    }
}

const char *tk_isa_name(tk_isa isa) {
    static const char *const names[TK_ISA_COUNT] = {"portable", "neon", "avx2", "avx512"};
    return names[isa];
}

tk_isa tk_cpu_best(const char *cap) {
    tk_isa isa = TK_ISA_COUNT - 1;
    while (cap && *cap && isa != TK_ISA_PORTABLE && strcasecmp(cap, tk_isa_name(isa)) != 0)
        isa--;
    while (!tk_cpu_has(isa))
        isa--;
    return isa;
}

tk_isa tk_cpu_isa(void) {
    /* Threads that race here all store the same answer. */
    static _Atomic tk_isa chosen = TK_ISA_COUNT;
    tk_isa isa = atomic_load_explicit(&chosen, memory_order_relaxed);
    if (isa == TK_ISA_COUNT) {
        isa = tk_cpu_best(getenv("TILEKEY_ISA"));
        atomic_store_explicit(&chosen, isa, memory_order_relaxed);
    }
    return isa;
}

const char *tk_cpu_isa_name(void) {
    return tk_isa_name(tk_cpu_isa());
}
