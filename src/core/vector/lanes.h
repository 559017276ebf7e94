/* What the control register means for a cast. */
#ifndef TK_CORE_VECTOR_LANES_H
#define TK_CORE_VECTOR_LANES_H

#include "core/call.h"

#include <tilekey/registers.h>

#include "loops/overflow.h"

/* `clamps` is what the cast itself asks for. `core` may be NULL. */
tk_overflow tk_overflow_of(const tk_core *core, tk_dtype to, bool clamps);

#endif
