/* Checked mode's records, against plain models that keep every byte. */
#include "core/check/spans.h"

#include <stdlib.h>

#include "core/check/checker.h"
#include "rig.h"

static uint64_t seed = 1;

static size_t below(size_t limit) {
    return test_random(&seed) % limit;
}

TEST(marks_agree_with_an_array_of_booleans) {
    enum { BYTES = 400, SKEW = 37 };
    uint64_t words[2][8] = {0};
    tk_marks marks[] = {{words[0], 0}, {words[1], SKEW}};
    bool model[2][BYTES] = {0};
    for (int round = 0; round < 20000; round++) {
        size_t side = below(2), length = below(below(2) ? 200 : 10), start = below(200), from = below(200);
        bool value = below(2);
        for (size_t i = 0; i < length; i++)
            model[side][start + i] = value;
        tk_marks_set(marks[side], start, start + length, value);

        size_t end = from + below(200), found = from;
        while (found < end && model[side][found] != value)
            found++;
        if (tk_marks_find(marks[side], from, end, value) != found)
            ck_abort_msg("round %d: the first is %zu", round, found);
    }
}

static uint64_t random_span(tk_span *span) {
    *span = (tk_span){below(16), 1 + below(6), 1 + below(4), below(13)};
    uint64_t bytes = 0;
    for (size_t row = 0; row < span->rows; row++)
        bytes |= (((uint64_t)1 << span->length) - 1) << (span->offset + row * span->stride);
    *span = tk_span_simplified(*span);
    return bytes;
}

TEST(spans_overlap_exactly_when_they_share_a_byte) {
    for (int round = 0; round < 50000; round++) {
        tk_span a, b;
        uint64_t in_a = random_span(&a), in_b = random_span(&b);
        if (tk_spans_overlap(a, b) != ((in_a & in_b) != 0) || (tk_span_covers(a, b) && (in_b & ~in_a)))
            ck_abort_msg("round %d", round);
    }
}

/* For each element of y, the blocks that have read, written and atomically updated it in this phase. */
static unsigned users[3][LENGTH];
static bool races;

static void note_use(size_t element, size_t use, uint32_t block) {
    for (size_t other = 0; other < 3; other++)
        races |= (users[other][element] & ~(1u << block)) && (other != use || use == 1);
    users[use][element] |= 1u << block;
}

static void touch_at_random(tk_core *core, const job *given) {
    if (given->block == 0)
        memset(users, 0, sizeof users);
    tk_view a = loaded(core, given, LENGTH);
    for (size_t calls = below(3); calls > 0; calls--) {
        size_t use = below(3), count = 1 + below(below(4) ? 20 : 150), start = below(LENGTH - count + 1);
        for (size_t i = start; i < start + count; i++)
            note_use(i, use, given->block);
        tk_set_atomic(core, use == 2 ? TK_ATOMIC_MAX : TK_ATOMIC_NONE);
        tk_view y = tk_view_at(given->y, start);
        tk_data_copy_pad(core, use == 0 ? a : y, use == 0 ? y : a, count);
        tk_pipe_barrier(core, TK_PIPE_ALL);
    }
}

TEST(races_are_found_exactly_when_two_blocks_conflict) {
    static rig r;
    int found = 0;
    for (int round = 0; round < 3000; round++) {
        tk_error error;
        rig_init(&r);
        r.grid.blocks = r.phases = 3;
        r.grid.checked = true;
        races = false;
        bool failed = rig_run(&r, touch_at_random, &error) != TK_OK;
        if (failed != races || (failed && !strstr(error.message, "[block-race]")))
            ck_abort_msg("round %d: %s", round, failed ? error.message : "a race was missed");
        found += failed;
    }
    ck_assert_int_gt(found, 500);
    ck_assert_int_lt(found, 2500);
}

static size_t write_every, shadow_size;

static void write_sparsely(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, LENGTH);
    for (size_t offset = 0; offset < tk_view_count(given->y); offset += write_every)
        tk_data_copy(core, tk_view_at(given->y, offset), a, write_every == LENGTH ? LENGTH : 8);
    shadow_size = core->grid->checker->arena.size;
}

TEST(the_shadow_is_within_four_times_the_output_and_usually_a_third) {
    enum { SIZE = 4 << 20 };
    static rig r;
    tk_error error;
    rig_init(&r);
    r.grid.checked = true;
    r.regions[1].data = malloc(SIZE);
    r.regions[1].size = SIZE;
    write_every = 16;
    ASSERT_OK(rig_run(&r, write_sparsely, &error));
    ck_assert_uint_le(shadow_size, 4 * SIZE);
    write_every = LENGTH;
    ASSERT_OK(rig_run(&r, write_sparsely, &error));
    ck_assert_uint_le(shadow_size, SIZE / 3);
    free(r.regions[1].data);
}
