/* The expressions that are timed, each in every peer's own language. Keys stay below 2^31, so that doubles
 * and LuaJIT's 32-bit operations give the same results. muparser has no bit operations. */
#ifndef TK_BENCH_EXPR_CASES_H
#define TK_BENCH_EXPR_CASES_H

#include <stddef.h>
#include <stdint.h>

/* clang-format off */
/* Identifier, name, C, Lua 5.4, LuaJIT, muparser. */
#define SIMPLE_CASES(X)                                                                                      \
    X(equality, "equality", K == 11,                                                                         \
      "K == 11 and 1 or 0", "K == 11 and 1 or 0", "K == 11")                                                 \
    X(range, "range", K >= 10 && K <= 3000,                                                                  \
      "K >= 10 and K <= 3000 and 1 or 0", "K >= 10 and K <= 3000 and 1 or 0", "K >= 10 && K <= 3000")        \
    X(field, "masked field", (K >> 8 & 0xF) == 3,                                                            \
      "K >> 8 & 0xF == 3 and 1 or 0", "band(rshift(K, 8), 0xF) == 3 and 1 or 0", NULL)                       \
    X(last_digit, "last decimal digit", K % 10 == 3,                                                         \
      "K % 10 == 3 and 1 or 0", "K % 10 == 3 and 1 or 0", "mod(K, 10) == 3")                                 \
    X(digits, "decimal digits", K / 100 % 100 == 12,                                                         \
      "K // 100 % 100 == 12 and 1 or 0", "floor(K / 100) % 100 == 12 and 1 or 0",                            \
      "mod(floor(K / 100), 100) == 12")

#define MIXED_CASES(X)                                                                                       \
    X(any_of, "one of four keys", K == 8 || K == 4104 || K == 21 || K == 100000,                             \
      "(K == 8 or K == 4104 or K == 21 or K == 100000) and 1 or 0",                                          \
      "(K == 8 or K == 4104 or K == 21 or K == 100000) and 1 or 0",                                          \
      "K == 8 || K == 4104 || K == 21 || K == 100000")                                                       \
    X(fields, "three fields", (K >> 4 & 31) != 30 && (K >> 4 & 31) != 19 && (K & 1) && (K >> 9 & 7) < 5,     \
      "local f = K >> 4 & 31; return f ~= 30 and f ~= 19 and K & 1 ~= 0 and K >> 9 & 7 < 5 and 1 or 0",      \
      "local f = band(rshift(K, 4), 31); return f ~= 30 and f ~= 19 and band(K, 1) ~= 0"                     \
      " and band(rshift(K, 9), 7) < 5 and 1 or 0", NULL)                                                     \
    X(logic, "digits and ranges", (K % 10 < 4 && K / 1000 % 10 != 2) || (K > 50000 && K % 3 == 0),           \
      "(K % 10 < 4 and K // 1000 % 10 ~= 2 or K > 50000 and K % 3 == 0) and 1 or 0",                         \
      "(K % 10 < 4 and floor(K / 1000) % 10 ~= 2 or K > 50000 and K % 3 == 0) and 1 or 0",                   \
      "(mod(K, 10) < 4 && mod(floor(K / 1000), 10) != 2) || (K > 50000 && mod(K, 3) == 0)")                  \
    X(arithmetic, "arithmetic", (K * 3 + 7) % 11 + K / 1000,                                                 \
      "(K * 3 + 7) % 11 + K // 1000", "(K * 3 + 7) % 11 + floor(K / 1000)",                                  \
      "mod(K * 3 + 7, 11) + floor(K / 1000)")                                                                \
    X(bits, "bit mixing", ((K ^ K >> 7) & 0xFF) + (K >> 12 & 7) * 5 > (K & 0xFF),                            \
      "((K ~ K >> 7) & 0xFF) + (K >> 12 & 7) * 5 > K & 0xFF and 1 or 0",                                     \
      "band(bxor(K, rshift(K, 7)), 0xFF) + band(rshift(K, 12), 7) * 5 > band(K, 0xFF) and 1 or 0", NULL)     \
    X(choice, "choice", K & 1 ? K % 100 : (K >> 3) + 1,                                                      \
      "K & 1 ~= 0 and K % 100 or (K >> 3) + 1", "band(K, 1) ~= 0 and K % 100 or rshift(K, 3) + 1", NULL)     \
    X(guarded, "guarded division", K % 16 != 0 && 1000 / (K % 16) > 100,                                     \
      "K % 16 ~= 0 and 1000 // (K % 16) > 100 and 1 or 0",                                                   \
      "K % 16 ~= 0 and floor(1000 / (K % 16)) > 100 and 1 or 0",                                             \
      "mod(K, 16) != 0 && floor(1000 / mod(K, 16)) > 100")

/* Mostly arithmetic on several parts of the key, timed beside C alone. */
#define VARIED_CASES(X)                                                                                      \
    X(low_bit, "one bit", K & 1, )                                                                           \
    X(two_fields, "two fields compared", (K >> 4 & 15) == (K & 15), )                                        \
    X(two_digits, "two digits compared", K % 10 < K / 100 % 10, )                                            \
    X(digits_field, "digits beside a field", K / 1000 % 100 >= (K >> 8 & 63), )                              \
    X(digit_sum, "a sum of digits", K % 10 + K / 10 % 10 > 9, )                                              \
    X(area, "a product of fields", (K & 255) * (K >> 8 & 255) <= 4096, )                                     \
    X(two_sums, "two sums compared", (K & 15) + (K >> 4 & 15) != (K >> 8 & 15) + (K >> 12 & 15), )           \
    X(round_up, "rounding up", ((K & 4095) + 47) / 48, )                                                     \
    X(repack, "fields moved", (K & 15) << 8 | (K >> 8 & 15), )                                               \
    X(test_and_pair, "a test and a comparison", K > 1000 && K % 7 != (K >> 3 & 7), )                         \
    X(pick, "a choice of fields", K % 10 < 5 ? K & 255 : K >> 8 & 255, )                                     \
    X(in_set, "a set as bits", 0x5A31ull >> (K & 15) & 1, )                                                  \
    X(divides, "a field that divides", (K >> 4) % ((K & 7) + 1) == 0, )                                      \
    X(eight_keys, "one of eight keys",                                                                       \
      K == 3 || K == 17 || K == 300 || K == 1100 || K == 2210 || K == 4097 || K == 10001 || K == 65000, )
/* clang-format on */

#define ALL_CASES(X) SIMPLE_CASES(X) MIXED_CASES(X) VARIED_CASES(X)

typedef uint64_t native_call(uint64_t key);
typedef void native_loop(const uint64_t *restrict keys, size_t count, uint64_t *restrict values);

#define DECLARE_NATIVE(id, ...)                                                                              \
    native_call call_##id;                                                                                   \
    native_loop loop_##id;
ALL_CASES(DECLARE_NATIVE)

#endif
