/* The instruction set that the vector loops run on. */
#ifndef TILEKEY_CPU_H
#define TILEKEY_CPU_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

/* "avx512", "avx2", "neon" or "portable": the best set that this processor has, capped by the environment
 * variable TILEKEY_ISA. Chosen once, on first use. A cap that names no known set leaves
 * only "portable". */
TK_API const char *tk_cpu_isa_name(void);

TK_END_DECLS

#endif
