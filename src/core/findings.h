/* Findings that belong to no call. The others are in call.h. */
#ifndef TK_CORE_FINDINGS_H
#define TK_CORE_FINDINGS_H

#include "core/call.h"

/* Makes `finding` the message of `error`, reports it if the grid is checked, and gives TK_KERNEL_FAULT. */
tk_status tk_grid_fault(const tk_grid *grid, const tk_diagnostic *finding, tk_error *error);

/* A hash table of them spares asking the locator twice. */
typedef struct tk_known_line {
    uint32_t recorded, line;
} tk_known_line;

enum { TK_KNOWN_LINES = 4096 };

#endif
