/* Where garbage spreads to, and where it does not. */
#include "core/check/garbage.h"

#include "vector/fixture.h"

#define ZERO tk_scalar_signed(0)
#define AS(view, dtype) tk_view_as(view, TK_##dtype)

/* `count` elements, of which the first `sound` are 1. */
static tk_view partly(tk_dtype dtype, size_t sound, size_t count) {
    tk_view view = tk_init_buffer(core, dtype, count);
    tk_duplicate(core, view, tk_scalar_signed(1), sound);
    return view;
}

/* A character for each element: '?' for garbage, and '.' for data. */
static const char *picture(tk_view view, size_t first, size_t count) {
    static char text[129];
    size_t size = tk_dtype_size(view.dtype);
    for (size_t i = 0; i < count; i++)
        text[i] = tk_stain_in(core, &view, (first + i) * size, size).bits ? '?' : '.';
    text[count] = '\0';
    return text;
}

#define ASSERT_GARBAGE(view, first, expected)                                                                \
    do {                                                                                                     \
        ck_assert_str_eq(findings.text, "");                                                                 \
        ck_assert_str_eq(picture(view, first, strlen(expected)), expected);                                  \
    } while (0)

TEST(it_stays_in_its_lane) {
    begin("910B", true);
    tk_view x = partly(TK_FLOAT32, 66, 128), y = buffer(TK_FLOAT32, 128), half = buffer(TK_FLOAT16, 128);
    tk_add(core, y, y, x, 68);
    ASSERT_GARBAGE(y, 63, "...??.");
    tk_cast(core, half, y, TK_CAST_NONE, 128);
    ASSERT_GARBAGE(half, 63, "...??.");
    tk_axpy(core, y, buffer(TK_FLOAT32, 128), ZERO, 128);
    ASSERT_GARBAGE(y, 63, "...??.");
    RUN(ABS, REPEATS(1, {TK_MASK_BITS, {0xB}}), .dst = half, .src0 = tk_view_at(half, 64));
    ASSERT_GARBAGE(half, 0, "...?.");
}

TEST(it_passes_through_int4) {
    begin("910B", true);
    tk_view x = partly(TK_FLOAT16, 3, 16), narrow = buffer(TK_INT4, 64);
    tk_cast(core, narrow, x, TK_CAST_NONE, 6);
    tk_cast(core, x, narrow, TK_CAST_NONE, 8);
    ASSERT_GARBAGE(x, 0, "...???..");
}

TEST(compare_and_select_follow_single_bits) {
    begin("910B", true);
    tk_view x = partly(TK_FLOAT32, 3, 64), y = buffer(TK_FLOAT32, 64), bits = buffer(TK_UINT16, 16);
    tk_compare_scalar(core, bits, x, ZERO, TK_CMP_GT, 64);
    tk_bit_not(core, bits, bits, 4);
    tk_select(core, y, bits, y, y, 64);
    ASSERT_GARBAGE(y, 0, "...??");
    tk_bit_or(core, bits, bits, BUFFER(TK_UINT16, 0x10), 4);
    tk_bit_and(core, bits, bits, BUFFER(TK_UINT16, 0x3F), 4);
    tk_select(core, y, bits, buffer(TK_FLOAT32, 64), x, 64);
    ASSERT_GARBAGE(y, 0, "...?.???");
    tk_select_scalar(core, y, bits, x, ZERO, 64);
    ASSERT_GARBAGE(y, 0, "...???..");
    tk_get_value(core, bits, 0);
    ASSERT_RUNNING();
    ASSERT_CONTAINS(findings.text, "warning: block 0: GetValue: the element has bits that are garbage");
}

TEST(only_an_integer_is_cleared_by_a_product_with_zero) {
    begin("910B", true);
    tk_view whole_numbers = partly(TK_INT32, 0, 8), reals = partly(TK_FLOAT32, 0, 8);
    tk_mul(core, whole_numbers, whole_numbers, BUFFER(TK_INT32, 0, 1, 0), 3);
    tk_muls(core, reals, reals, ZERO, 3);
    ASSERT_GARBAGE(whole_numbers, 0, ".?.");
    ASSERT_GARBAGE(reals, 0, "???");
}

TEST(a_reduction_carries_that_of_its_active_lanes) {
    begin("910B", true);
    tk_view x = partly(TK_FLOAT32, 73, 128), y = buffer(TK_FLOAT32, 64), scratch = buffer(TK_FLOAT32, 64);
    tk_block_reduce_max(core, y, x, 88);
    ASSERT_GARBAGE(y, 8, ".??.");
    tk_whole_reduce_max(core, y, x, TK_ORDER_VALUE_INDEX, 128);
    ASSERT_GARBAGE(y, 0, "..??.");
    tk_reduce_sum(core, y, x, scratch, 74);
    RUN(REDUCE_SUM, REPEATS(2, tk_mask_first(9)), .dst = tk_view_at(y, 1), .src0 = x, .scratch = scratch);
    ASSERT_GARBAGE(y, 0, "?.");
}

TEST(it_moves_with_its_element) {
    begin("910B", true);
    tk_view x = partly(TK_FLOAT32, 3, 128), y = buffer(TK_FLOAT32, 128), from[16], to[16];
    tk_gather(core, y, x, BUFFER(TK_UINT32, 0, 12, 8, 200), ZERO, 4);
    ASSERT_GARBAGE(y, 0, ".?.?.");
    tk_gather_mask(core, y, x, TK_PATTERN_EVEN, 6);
    ASSERT_GARBAGE(y, 0, "..??.");
    tk_brcb(core, y, x, 8);
    ASSERT_GARBAGE(y, 22, "..??");
    for (size_t i = 0; i < 16; i++)
        from[i] = tk_view_at(x, 8 * i), to[i] = tk_view_at(y, 8 * i);
    tk_trans_data_to_5hd(core, to, from, (tk_transposition){.times = 1});
    ASSERT_GARBAGE(y, 31, "?.???????????????");
    tk_sort(core, y, counting(TK_FLOAT32, 32), AS(x, UINT32), 32);
    ASSERT_GARBAGE(y, 56, ".?......");
}

TEST(a_pattern_of_garbage_spoils_what_comes_after_it) {
    begin("910B", true);
    tk_view y = buffer(TK_FLOAT32, 64), bits = buffer(TK_UINT8, 8), x = partly(TK_FLOAT32, 2, 64);
    tk_compare(core, bits, x, x, TK_CMP_EQ, 64);
    tk_gather_mask_bits(core, y, bits, y, 2);
    ASSERT_GARBAGE(y, 0, "...");
    tk_gather_mask_bits(core, y, bits, y, 4);
    ASSERT_CONTAINS(findings.text, "warning: block 0: GatherMask: the pattern has bits that are garbage");
    ck_assert_str_eq(picture(y, 0, 5), "..??.");
}

TEST(a_buffer_that_is_given_out_again_forgets_its_old_garbage) {
    begin("910B", true);
    tk_queue queue = tk_init_queue(core, TK_QUEUE_OUT, TK_FLOAT32, 8, 1);
    tk_view first = tk_queue_alloc(core, queue);
    tk_abs(core, first, partly(TK_FLOAT32, 0, 8), 8);
    tk_queue_free(core, queue, first);
    tk_get_value(core, tk_queue_alloc(core, queue), 0);
    ASSERT_FAULT("in the buffer from the AllocTensor");
}

/* ---- Against runs that differ only in what their garbage is ---- */

enum { VIEWS = 4, ELEMENTS = 256, BYTES = ELEMENTS * sizeof(float), CALLS = 6 };

static void call_at_random(const tk_view views[VIEWS], uint64_t *seed) {
    static const tk_vector_op ops[] = {
        TK_VECTOR_ADD,       TK_VECTOR_MUL,     TK_VECTOR_BIT_AND,          TK_VECTOR_BIT_OR,
        TK_VECTOR_COPY,      TK_VECTOR_COMPARE, TK_VECTOR_SELECT,           TK_VECTOR_SELECT_REPEAT,
        TK_VECTOR_DUPLICATE, TK_VECTOR_BRCB,    TK_VECTOR_WHOLE_REDUCE_SUM, TK_VECTOR_WHOLE_REDUCE_MAX};
    size_t first = test_random(seed) % VIEWS;
    uint64_t mask = test_random(seed) % 2 ? test_random(seed) | 1 : UINT64_MAX;
    tk_repeats repeats = {1 + test_random(seed) % 3,
                          {TK_MASK_BITS, {mask}},
                          .src0 = tk_strides_of(test_random(seed) % 2, test_random(seed) % 9)};
    tk_vector_run(core, ops[test_random(seed) % TK_COUNT_OF(ops)],
                  (&(tk_vector_args){&repeats, .dst = views[first], .bits = views[(first + 1) % VIEWS],
                                     .src0 = views[(first + 2) % VIEWS], .src1 = views[(first + 3) % VIEWS],
                                     .scalar = ZERO}));
}

static void run_at_random(uint64_t seed, uint64_t garbage_seed, tk_view views[VIEWS]) {
    begin("950", true);
    for (size_t i = 0; i < VIEWS; i++) {
        size_t sound = test_random(&seed) % ELEMENTS;
        views[i] = partly(TK_INT32, sound, ELEMENTS);
        fill_randomly(TK_INT32, views[i].data, sound, &seed);
        fill_randomly(TK_INT32, tk_view_at(views[i], sound).data, ELEMENTS - sound, &garbage_seed);
    }
    for (int i = 0; i < CALLS; i++)
        call_at_random(views, &seed);
    ASSERT_RUNNING();
}

TEST(no_bit_that_is_taken_for_data_depends_on_garbage) {
    size_t sound_bytes = 0, rounds = 300;
    for (uint64_t round = 0; round < rounds; round++) {
        tk_view views[VIEWS];
        uint8_t before[VIEWS][BYTES];
        tk_stain stains[BYTES];
        run_at_random(round, 1, views);
        for (size_t i = 0; i < VIEWS; i++)
            memcpy(before[i], views[i].data, BYTES);
        run_at_random(round, 2, views);
        for (size_t i = 0; i < VIEWS; i++) {
            tk_stains_load(core, &views[i], 0, BYTES, stains);
            for (size_t at = 0; at < BYTES; at++) {
                if ((before[i][at] ^ ((uint8_t *)views[i].data)[at]) & ~stains[at].bits)
                    ck_abort_msg("round %d: byte %zu of view %zu", (int)round, at, i);
                sound_bytes += !stains[at].bits;
            }
        }
    }
    ck_assert_uint_gt(sound_bytes, rounds * VIEWS * BYTES / 3);
}
