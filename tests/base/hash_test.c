#include "base/hash.h"
#include "support/test.h"

static void assert_perfect(const uint64_t *values, size_t count) {
    tk_arena arena = tk_arena_new(NULL);
    tk_perfect_hash hash;
    ck_assert(tk_perfect_hash_build(&hash, values, count, sizeof *values, &arena));
    const uint64_t **owners = tk_arena_alloc(&arena, tk_perfect_hash_size(&hash), sizeof *owners);
    for (size_t i = 0; i < count; i++) {
        const uint64_t **owner = &owners[tk_perfect_hash_slot(&hash, values[i])];
        if (*owner && **owner != values[i])
            ck_abort_msg("value %zu of %zu shares a slot", i, count);
        *owner = &values[i];
    }
    tk_arena_free(&arena);
}

/* A product alone cannot move such values out of the top bits, where they leave no slot to spare. */
TEST(a_field_that_holds_every_number_is_hashed_wherever_it_lies) {
    static uint64_t values[1 << 14];
    for (unsigned bits = 1; bits <= 14; bits++) {
        const unsigned shifts[] = {0, 29, 63 - bits, 64 - bits};
        for (size_t s = 0; s < 2 * TK_COUNT_OF(shifts); s++) {
            for (uint64_t i = 0; i >> bits == 0; i++)
                values[i] = (i << shifts[s / 2]) - s % 2;
            assert_perfect(values, (size_t)1 << bits);
        }
    }
}

TEST(values_may_repeat_or_be_absent) {
    uint64_t values[600] = {0}, state = 1;
    assert_perfect(values, 0);
    for (size_t i = 0; i < TK_COUNT_OF(values); i++)
        values[i] = test_random(&state) % 200 * 1000;
    assert_perfect(values, 40);
    assert_perfect(values, TK_COUNT_OF(values));
}
