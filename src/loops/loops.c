#include "loops/loops.h"

#define DECLARE(kind) TK_DECLARE_VARIANTS(tk_loops_by_dtype, tk_loops_##kind);
TK_LOOP_KINDS(DECLARE)

#define PORTABLE(kind) [TK_LOOP_##kind] = &tk_loops_##kind##_portable,
#define NEON(kind) [TK_LOOP_##kind] = &tk_loops_##kind##_neon,
#define AVX2(kind) [TK_LOOP_##kind] = &tk_loops_##kind##_avx2,
#define AVX512(kind) [TK_LOOP_##kind] = &tk_loops_##kind##_avx512,

const tk_loops_by_dtype *const tk_loop_tables[TK_ISA_COUNT][TK_LOOP_COUNT] = {
    [TK_ISA_PORTABLE] = {TK_LOOP_KINDS(PORTABLE)},
#if defined(__x86_64__)
    [TK_ISA_AVX2] = {TK_LOOP_KINDS(AVX2)},
    [TK_ISA_AVX512] = {TK_LOOP_KINDS(AVX512)},
#elif defined(__aarch64__)
    [TK_ISA_NEON] = {TK_LOOP_KINDS(NEON)},
#endif
};
