/* Families of rules, each defined once for both tilekey and the C compiler. Rule i chooses struct i + 1. */
#ifndef TK_BENCH_EXPR_CHAINS_H
#define TK_BENCH_EXPR_CHAINS_H

#include <stddef.h>
#include <stdint.h>

/* Sparse, as real keys are, so that a switch is no jump table. */
#define EQUAL_KEY(i) (UINT64_C(10000) + UINT64_C(37) * (i) * (i) + UINT64_C(1009) * (i))
#define RANGE_LOW(i) (UINT64_C(1000) * (i))
#define RANGE_HIGH(i) (RANGE_LOW(i) + 500 + (i) % 400)
#define SHARED_MASK UINT64_C(0xFFFF00)
#define SHARED_BITS(i) ((UINT64_C(40503) * (i)&0xFFFF) << 8)
/* The low two bits say which of four fields holds the rest. */
#define VARIED_MASK(i) (UINT64_C(3) | UINT64_C(0xFFF) << (4 + (i) % 4 * 12))
#define VARIED_BITS(i) ((uint64_t)(i) % 4 | (uint64_t)(i) / 4 << (4 + (i) % 4 * 12))

typedef size_t native_lookup(uint64_t key);

/* For 8, 64 and 1,024 rules. */
extern native_lookup *const equality_switches[3], *const range_chains[3], *const shared_mask_chains[3],
                                                                              *const varied_mask_chains[3];

#endif
