/* Each expression as a function, compiled with -O2. */
#include "cases.h"

#define DEFINE_CALL(id, name, expression, ...)                                                               \
    uint64_t call_##id(uint64_t K) {                                                                         \
        return expression;                                                                                   \
    }
ALL_CASES(DEFINE_CALL)
