#include "chains.h"

#define TIMES_4(X, i) X(4 * (i)) X(4 * (i) + 1) X(4 * (i) + 2) X(4 * (i) + 3)
#define TIMES_8(X, i) TIMES_4(X, 2 * (i)) TIMES_4(X, 2 * (i) + 1)
#define TIMES_16(X, i) TIMES_8(X, 2 * (i)) TIMES_8(X, 2 * (i) + 1)
#define TIMES_32(X, i) TIMES_16(X, 2 * (i)) TIMES_16(X, 2 * (i) + 1)
#define TIMES_64(X, i) TIMES_32(X, 2 * (i)) TIMES_32(X, 2 * (i) + 1)
#define TIMES_128(X, i) TIMES_64(X, 2 * (i)) TIMES_64(X, 2 * (i) + 1)
#define TIMES_256(X, i) TIMES_128(X, 2 * (i)) TIMES_128(X, 2 * (i) + 1)
#define TIMES_1024(X, i) TIMES_256(X, 0) TIMES_256(X, 1) TIMES_256(X, 2) TIMES_256(X, 3)

#define EQUALITY(i)                                                                                          \
    case EQUAL_KEY(i):                                                                                       \
        return (i) + 1;
#define RANGE(i)                                                                                             \
    if (key - RANGE_LOW(i) <= RANGE_HIGH(i) - RANGE_LOW(i))                                                  \
        return (i) + 1;
#define SHARED(i)                                                                                            \
    if ((key & SHARED_MASK) == SHARED_BITS(i))                                                               \
        return (i) + 1;
#define VARIED(i)                                                                                            \
    if ((key & VARIED_MASK(i)) == VARIED_BITS(i))                                                            \
        return (i) + 1;

/* `opening` is the head of a switch, or nothing. */
#define FUNCTION(name, count, opening, X)                                                                    \
    static size_t name##_##count(uint64_t key) {                                                             \
        opening {                                                                                            \
            TIMES_##count(X, 0)                                                                              \
        }                                                                                                    \
        return 0;                                                                                            \
    }
#define FAMILY(name, opening, X)                                                                             \
    FUNCTION(name, 8, opening, X)                                                                            \
    FUNCTION(name, 64, opening, X)                                                                           \
    FUNCTION(name, 1024, opening, X)                                                                         \
    native_lookup *const name[3] = {name##_8, name##_64, name##_1024};

FAMILY(equality_switches, switch (key), EQUALITY)
FAMILY(range_chains, , RANGE)
FAMILY(shared_mask_chains, , SHARED)
FAMILY(varied_mask_chains, , VARIED)
