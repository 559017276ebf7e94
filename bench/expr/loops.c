/* Each expression as a loop, compiled with -O3 -march=native. */
#include "cases.h"

#define DEFINE_LOOP(id, name, expression, ...)                                                               \
    void loop_##id(const uint64_t *restrict keys, size_t count, uint64_t *restrict values) {                 \
        for (size_t i = 0; i < count; i++) {                                                                 \
            uint64_t K = keys[i];                                                                            \
            values[i] = expression;                                                                          \
        }                                                                                                    \
    }
ALL_CASES(DEFINE_LOOP)
