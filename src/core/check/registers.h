/* What checked mode remembers within a vector function. No block gives way to another inside one, so a
 * launch needs only one of these. */
#ifndef TK_CORE_CHECK_REGISTERS_H
#define TK_CORE_CHECK_REGISTERS_H

#include "core/call.h"

#include <tilekey/registers.h>

enum { TK_OPEN_STORES = 32 };

/* Bytes that one line has stored from one register since the last barrier. */
typedef struct tk_open_store {
    const char *start, *end;
    const void *holder;
    tk_call_site site;
} tk_open_store;

typedef struct tk_open_stores {
    size_t count; /* of all so far; the latest take the places of the oldest */
    tk_open_store stores[TK_OPEN_STORES];
} tk_open_stores;

#endif
