#include "simd/cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

#if defined(__x86_64__)
#include <cpuid.h>

static bool has_avx2(void) {
    unsigned eax, ebx, ecx, edx;
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
}

static bool has_avx512(void) {
#ifdef TK_EMULATE_AVX512
    return has_avx2();
#else
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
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
