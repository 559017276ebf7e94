/* What copies write. */
#include "rig.h"

static rig r;
static tk_error error;

#define ASSERT_Y(...) assert_y((const float[]){__VA_ARGS__}, TK_COUNT_OF(((const float[]){__VA_ARGS__})))

static void assert_y(const float *wanted, size_t count) {
    for (size_t i = 0; i < LENGTH; i++)
        if (r.y[i] != (i < count ? wanted[i] : -1))
            ck_abort_msg("y[%zu] is %g", i, r.y[i]);
}

static void run(kernel_fn *kernel, bool checked) {
    rig_init(&r);
    r.grid.checked = checked;
    ASSERT_OK(rig_run(&r, kernel, &error));
}

static void copy_eleven(tk_core *core, const job *given) {
    tk_data_copy(core, given->y, tk_view_at(given->x, 1), 11);
}

TEST(data_copy_drops_what_is_not_a_whole_block) {
    run(copy_eleven, false);
    ASSERT_Y(1, 2, 3, 4, 5, 6, 7, 8);
}

static void copy_rows(tk_core *core, const job *given) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 16);
    tk_data_copy_rows(core, local, given->x, (tk_rows){.count = 2, .length = 8, .src_gap = 16});
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_MTE3);
    tk_data_copy_rows(core, given->y, local, (tk_rows){.count = 2, .length = 8, .dst_gap = 8});
}

TEST_EACH(gaps_lie_between_rows, 2) {
    run(copy_rows, _i);
    ASSERT_Y(0, 1, 2, 3, 4, 5, 6, 7, -1, -1, -1, -1, -1, -1, -1, -1, 24, 25, 26, 27, 28, 29, 30, 31);
}

static tk_padding padding;

static void pad_rows(tk_core *core, const job *given) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 16);
    tk_rows rows = {.count = 2, .length = 3, .src_gap = 2};
    tk_data_copy_pad_rows(core, local, tk_view_at(given->x, 1), rows, &padding);
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_MTE3);
    tk_data_copy(core, given->y, local, 16);
}

TEST_EACH(padding_and_the_rest_of_the_block_take_the_value, 2) {
    padding = (tk_padding){.left = 2, .right = 1, .fill = true, .value = tk_scalar_real(9.5)};
    run(pad_rows, _i);
    ASSERT_Y(9.5f, 9.5f, 1, 2, 3, 9.5f, 9.5f, 9.5f, 9.5f, 9.5f, 6, 7, 8, 9.5f, 9.5f, 9.5f);
}

TEST_EACH(without_padding_the_first_element_repeats_whatever_the_value, 2) {
    padding = (tk_padding){.fill = true, .value = tk_scalar_real(9.5)};
    run(pad_rows, _i);
    ASSERT_Y(1, 2, 3, 1, 1, 1, 1, 1, 6, 7, 8, 6, 6, 6, 6, 6);
}

TEST_EACH(the_950_repeats_the_first_element_only_without_a_value, 2) {
    padding = (tk_padding){.fill = _i, .value = tk_scalar_real(9)};
    rig_init(&r);
    ASSERT_OK(tk_platform_find("950", &r.grid.platform, NULL));
    ASSERT_OK(rig_run(&r, pad_rows, &error));
    if (padding.fill)
        ASSERT_Y(1, 2, 3, 9, 9, 9, 9, 9, 6, 7, 8, 9, 9, 9, 9, 9);
    else
        ASSERT_Y(1, 2, 3, 1, 1, 1, 1, 1, 6, 7, 8, 6, 6, 6, 6, 6);
}

static void copy_out_ragged(tk_core *core, const job *given) {
    tk_rows rows = {.count = 2, .length = 3, .src_gap = 8, .dst_gap = 1};
    tk_data_copy_pad_rows(core, given->y, loaded(core, given, 24), rows, NULL);
}

TEST_EACH(rows_leave_whole_blocks_and_arrive_exactly, 2) {
    run(copy_out_ragged, _i);
    ASSERT_Y(0, 1, 2, -1, 16, 17, 18);
}

static void copy_nothing(tk_core *core, const job *given) {
    tk_view empty = tk_init_buffer(core, TK_FLOAT32, 0), far = tk_view_at(given->y, SIZE_MAX);
    tk_data_copy(core, far, empty, 0);
    tk_data_copy_pad(core, empty, far, 0);
    tk_data_copy_rows(core, far, empty, (tk_rows){.count = 0, .length = 8});
}

TEST_EACH(an_empty_copy_touches_nothing, 2) {
    run(copy_nothing, _i);
    ASSERT_Y(-1);
}

static void copy_through_slack(tk_core *core, const job *given) {
    tk_data_copy(core, given->y, loaded(core, given, 16), 16);
}

TEST(slack_reads_as_zeros_and_writes_to_it_reach_no_memory) {
    rig_init(&r);
    r.grid.checked = true;
    r.regions[0].size = 3 * sizeof(float);
    r.regions[1].size = 5 * sizeof(float);
    ASSERT_OK(rig_run(&r, copy_through_slack, &error));
    ASSERT_Y(0, 1, 2, 0, 0);
    ck_assert_uint_eq(r.log.diagnostics, 2);
}

static void combine(tk_core *core, const job *given) {
    tk_view local = tk_view_at(loaded(core, given, 24), 8 * given->block);
    for (tk_atomic mode = TK_ATOMIC_ADD; mode <= TK_ATOMIC_MIN; mode++) {
        tk_set_atomic(core, mode);
        tk_data_copy_pad(core, tk_view_at(given->y, 2 * (mode - TK_ATOMIC_ADD)), local, 2);
    }
    tk_set_atomic(core, TK_ATOMIC_NONE);
}

TEST_EACH(atomic_copies_combine_with_what_is_there, 2) {
    rig_init(&r);
    r.grid.blocks = 3;
    r.grid.checked = _i;
    r.y[5] = 100;
    ASSERT_OK(rig_run(&r, combine, &error));
    ASSERT_Y(23, 26, 16, 17, -1, 1);
    ck_assert_str_eq(r.log.text, "");
}

/* ---- Sizes that overflow ---- */

static uint64_t seed = 7;

static size_t awkward_size(void) {
    static const size_t sizes[] = {0,
                                   1,
                                   3,
                                   8,
                                   16,
                                   64,
                                   255,
                                   256,
                                   257,
                                   SIZE_MAX / 32 + 1,
                                   SIZE_MAX / 8 + 1,
                                   SIZE_MAX / 4 + 1,
                                   SIZE_MAX / 4 - 7,
                                   SIZE_MAX / 2 + 1,
                                   SIZE_MAX - 7,
                                   SIZE_MAX};
    uint64_t choice = test_random(&seed);
    return sizes[choice / 4 % (choice % 4 ? 6 : TK_COUNT_OF(sizes))];
}

static void copy_at_random(tk_core *core, const job *given) {
    tk_view views[] = {loaded(core, given, 64), loaded(core, given, 64), given->x, given->y};
    tk_view dst = tk_view_at(views[test_random(&seed) % 4], awkward_size());
    tk_view src = tk_view_at(views[test_random(&seed) % 4], awkward_size());
    tk_rows rows = {awkward_size(), awkward_size(), awkward_size(), awkward_size()};
    if (test_random(&seed) % 2)
        tk_data_copy_rows(core, dst, src, rows);
    else
        tk_data_copy_pad_rows(core, dst, src, rows, &(tk_padding){awkward_size(), awkward_size(), true, ONE});
}

TEST(no_copy_writes_outside_its_view) {
    int succeeded = 0;
    for (int round = 0; round < 4000; round++) {
        rig_init(&r);
        r.grid.checked = round % 2;
        r.regions[1].size = 100 * sizeof(float);
        succeeded += rig_run(&r, copy_at_random, &error) == TK_OK;
        for (int i = 0; i < LENGTH; i++)
            if (r.x[i] != (float)i || r.workspace[i] != -1 || (i >= 100 && r.y[i] != -1))
                ck_abort_msg("round %d wrote element %d", round, i);
    }
    ck_assert_int_gt(succeeded, 500);
    ck_assert_int_lt(succeeded, 3500);
}
