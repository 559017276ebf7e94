/* Invariants. Test builds define TK_ASSERTIONS; a release never aborts, and does not evaluate them. */
#ifndef TK_BASE_ASSERT_H
#define TK_BASE_ASSERT_H

#ifdef TK_ASSERTIONS
#include <assert.h>
#define TK_ASSERT(condition) assert(condition)
#else
#define TK_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
