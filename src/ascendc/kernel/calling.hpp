// How the functions of this folder reach the core on their caller's behalf.
#ifndef TK_ASCENDC_KERNEL_CALLING_HPP
#define TK_ASCENDC_KERNEL_CALLING_HPP

#include <tilekey/ascendc/kernel/block.h>

// The current core, standing at the line that called this function.
#define TK_CALLERS_CORE() tilekey::core_at(__builtin_return_address(0))

#endif
