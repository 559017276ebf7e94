#include <stdlib.h>

#include "simd/cpu.h"
#include "support/test.h"

TEST_EACH(a_cap_gives_the_best_set_that_it_allows, TK_ISA_COUNT) {
    tk_isa cap = (tk_isa)_i, best = tk_cpu_best(tk_isa_name(cap));
    ck_assert(best <= cap && tk_cpu_has(best));
    for (tk_isa better = best + 1; better <= cap; better++)
        ck_assert(!tk_cpu_has(better));
}

TEST(no_cap_allows_all_and_an_unknown_one_only_the_portable_set) {
    ck_assert_int_eq(tk_cpu_best(NULL), tk_cpu_best("AVX512"));
    ck_assert_int_eq(tk_cpu_best(""), tk_cpu_best(NULL));
    ck_assert_int_eq(tk_cpu_best("sse"), TK_ISA_PORTABLE);
}

TEST(detection_agrees_with_the_compilers) {
#if defined(__x86_64__)
    ck_assert(tk_cpu_has(TK_ISA_AVX2) == (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")));
    ck_assert(!__builtin_cpu_supports("avx512vl") || tk_cpu_has(TK_ISA_AVX512));
    ck_assert(!tk_cpu_has(TK_ISA_NEON));
#elif defined(__aarch64__)
    ck_assert_int_eq(tk_cpu_best(NULL), TK_ISA_NEON);
#endif
    ck_assert_str_eq(tk_cpu_isa_name(), tk_isa_name(tk_cpu_best(getenv("TILEKEY_ISA"))));
}
