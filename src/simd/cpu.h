/* Choosing among the variants of a function table.
 *
 * A `*_tmpl.c` file is compiled once per instruction set, with TK_ISA defined as that set's name, and
 * defines its table as TK_VARIANT(name). Its header declares them all with TK_DECLARE_VARIANTS, and
 * callers take TK_VARIANT_FOR(name, tk_cpu_isa()). Tests ask for each set that tk_cpu_has. */
#ifndef TK_SIMD_CPU_H
#define TK_SIMD_CPU_H

#include <tilekey/cpu.h>

/* Within one architecture, a later set is a better one. */
typedef enum tk_isa { TK_ISA_PORTABLE, TK_ISA_NEON, TK_ISA_AVX2, TK_ISA_AVX512, TK_ISA_COUNT } tk_isa;

/* The set in use: the best that the processor has and TILEKEY_ISA allows. */
tk_isa tk_cpu_isa(void);

bool tk_cpu_has(tk_isa isa);
const char *tk_isa_name(tk_isa isa);

/* The best set that the processor has, up to the one named `cap`, which may be NULL. */
tk_isa tk_cpu_best(const char *cap);

#define TK_JOIN_NOW(name, isa) name##_##isa
#define TK_JOIN(name, isa) TK_JOIN_NOW(name, isa)
#define TK_VARIANT(name) TK_JOIN(name, TK_ISA)

#define TK_DECLARE_VARIANTS(type, name)                                                                      \
    extern const type name##_portable, name##_neon, name##_avx2, name##_avx512

#if defined(__x86_64__)
#define TK_VARIANT_FOR(name, isa)                                                                            \
    ((isa) == TK_ISA_AVX512 ? &name##_avx512 : (isa) == TK_ISA_AVX2 ? &name##_avx2 : &name##_portable)
#elif defined(__aarch64__)
#define TK_VARIANT_FOR(name, isa) ((isa) == TK_ISA_NEON ? &name##_neon : &name##_portable)
#else
#define TK_VARIANT_FOR(name, isa) ((void)(isa), &name##_portable)
#endif

#endif
