/* The 950's copies and mutexes: what they write, and what checked mode finds in them. */
#include <stdlib.h>

#include "rig.h"

static rig r;
static tk_error error;

static tk_status run_on_950(kernel_fn *kernel, bool checked) {
    rig_init(&r);
    ASSERT_OK(tk_platform_find("950", &r.grid.platform, NULL));
    r.grid.checked = checked;
    return rig_run(&r, kernel, &error);
}

static tk_view filled(tk_core *core) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, LENGTH);
    tk_duplicate(core, local, tk_scalar_real(-1), LENGTH);
    hand_over(core, TK_PIPE_V, TK_PIPE_MTE2);
    return local;
}

static void send(tk_core *core, const job *given, tk_view local, size_t count) {
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_MTE3);
    tk_data_copy_pad(core, given->y, local, count);
}

/* ---- Along axes ---- */

static tk_copy_axis axes[TK_COPY_MAX_AXES + 1];
static size_t axis_count;
static bool pads_with_nearest;

static void copy_along_axes(tk_core *core, const job *given) {
    tk_view local = filled(core);
    tk_scalar value = tk_scalar_real(-5);
    tk_data_copy_nd(core, local, given->x, axes, axis_count, pads_with_nearest ? NULL : &value);
    send(core, given, local, LENGTH);
}

/* Gives the elements of `dst`, which are dense, with the axes in any order. */
static size_t draw_axes(unsigned *seed) {
    axis_count = 1 + (size_t)rand_r(seed) % TK_COPY_MAX_AXES;
    size_t total = 1, first = (size_t)rand_r(seed);
    for (size_t i = 0; i < axis_count; i++) {
        tk_copy_axis *axis = &axes[(first + i) % axis_count];
        *axis = (tk_copy_axis){1 + rand_r(seed) % 3, rand_r(seed) % 20, total, rand_r(seed) % 2,
                               rand_r(seed) % 2};
        total *= axis->left + axis->count + axis->right;
    }
    return total;
}

static float wanted_at(size_t place) {
    size_t from = 0;
    for (const tk_copy_axis *axis = axes; axis < axes + axis_count; axis++) {
        size_t index = place / axis->dst_stride % (axis->left + axis->count + axis->right);
        size_t nearest = TK_MIN(TK_MAX(index, axis->left) - axis->left, axis->count - 1);
        if (nearest + axis->left != index && !pads_with_nearest)
            return -5;
        from += nearest * axis->src_stride;
    }
    return (float)from;
}

TEST(a_copy_along_axes_pads_transposes_and_broadcasts) {
    unsigned seed = 1;
    for (int round = 0; round < 400; round++) {
        size_t total = draw_axes(&seed);
        pads_with_nearest = round % 2;
        tk_status status = run_on_950(copy_along_axes, round % 4 < 2);
        ck_assert_int_eq(status, total <= LENGTH ? TK_OK : TK_KERNEL_FAULT);
        for (size_t i = 0; total <= LENGTH && i < LENGTH; i++)
            if (r.y[i] != (i < total ? wanted_at(i) : -1))
                ck_abort_msg("round %d: y[%zu] is %g", round, i, r.y[i]);
    }
}

TEST(a_copy_along_axes_refuses_what_the_device_cannot_do) {
    static const struct {
        tk_copy_axis axis;
        size_t axis_count;
        const char *message;
    } cases[] = {{{1, 1, 1, 0, 0}, TK_COPY_MAX_AXES + 1, "takes 1 to 5"},
                 {{2, SIZE_MAX / 2, 1, 0, 0}, 1, "src reaches"},
                 {{2, 1, 0, 0, 0}, 1, "dst_stride of 0"},
                 {{1, 1, 1, 256, 0}, 1, "at most 255"}};
    for (size_t i = 0; i < TK_COUNT_OF(cases); i++) {
        axes[0] = cases[i].axis;
        axis_count = cases[i].axis_count;
        ck_assert_int_eq(run_on_950(copy_along_axes, false), TK_KERNEL_FAULT);
        ck_assert_msg(strstr(error.message, cases[i].message), "%s", error.message);
    }
}

static void load_every_other(tk_core *core, const job *given) {
    tk_view local = loaded(core, given, 8), gathered = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy(core, given->workspace, local, 8);
    hand_over(core, TK_PIPE_MTE3, TK_PIPE_MTE2);
    tk_data_copy_nd(core, gathered, given->workspace, &(tk_copy_axis){4 + given->faulty, 2, 1, 0, 0}, 1,
                    NULL);
    send(core, given, gathered, 4 + given->faulty);
}

/* ---- Compact and looped ---- */

static void copy_compactly(tk_core *core, const job *given) {
    tk_view local = filled(core);
    tk_scalar value = tk_scalar_real(-5);
    tk_data_copy_compact(core, local, given->x, (tk_rows){3, 3, 2, 99}, &value);
    tk_data_copy_compact(core, tk_view_at(local, 16), given->x, (tk_rows){2, 4, 0 - (size_t)3, 0}, NULL);
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_MTE3);
    tk_data_copy_compact(core, given->y, local, (tk_rows){2, 12, 99, 1}, NULL);
}

TEST_EACH(compact_rows_are_packed_and_may_overlap_in_global_memory, 2) {
    static const float wanted[] = {0,  1,  2,  5,  6, 7, 10, 11, 12, -5, -5, -5, -1,
                                   -5, -5, -5, -5, 0, 1, 2,  3,  1,  2,  3,  4,  -1};
    ASSERT_OK(run_on_950(copy_compactly, _i));
    ck_assert_mem_eq(r.y, wanted, sizeof wanted);
}

static void copy_in_loops(tk_core *core, const job *given) {
    tk_view local = filled(core);
    tk_set_copy_loops(core, TK_COPY_IN, (tk_copy_loop[]){{2, 40, 32 + 4 * given->faulty}, {3, 400, 64}});
    tk_data_copy_pad(core, local, given->x, 8);
    tk_set_copy_loops(core, TK_COPY_IN, NULL);
    tk_data_copy_pad(core, tk_view_at(local, 48), tk_view_at(given->x, 44), 8);
    send(core, given, local, 64);
}

TEST_EACH(loops_repeat_a_copy_until_they_are_reset, 2) {
    ASSERT_OK(run_on_950(copy_in_loops, _i));
    for (int i = 0; i < 64; i++)
        ck_assert_float_eq(r.y[i], i < 48 ? i % 8 + i / 8 % 2 * 10 + i / 16 * 100 : i < 56 ? i - 4 : -1);
}

static void send_compact_padding(tk_core *core, const job *given) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy_compact(core, local, given->x, (tk_rows){.count = 2, .length = 3}, NULL);
    send(core, given, local, 6 + given->faulty);
}

/* ---- Mutexes ---- */

static void lock_another_id(tk_core *core, const job *given) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_mutex_lock(core, TK_PIPE_MTE2, TK_CORE_MAX_MUTEX_ID);
    tk_data_copy(core, local, given->x, 8);
    tk_mutex_unlock(core, TK_PIPE_MTE2, TK_CORE_MAX_MUTEX_ID);
    tk_mutex_lock(core, TK_PIPE_MTE3, TK_CORE_MAX_MUTEX_ID - given->faulty);
    tk_data_copy(core, given->y, local, 8);
    tk_mutex_unlock(core, TK_PIPE_MTE3, TK_CORE_MAX_MUTEX_ID - given->faulty);
}

static void lock_twice(tk_core *core, const job *given) {
    tk_mutex_lock(core, TK_PIPE_V, 0);
    tk_mutex_lock(core, TK_PIPE_V, !given->faulty);
    tk_mutex_unlock(core, TK_PIPE_V, 0);
    tk_mutex_unlock(core, TK_PIPE_V, 1);
}

static void unlock_on_another_pipe(tk_core *core, const job *given) {
    tk_mutex_lock(core, TK_PIPE_V, 0);
    tk_mutex_unlock(core, given->faulty ? TK_PIPE_S : TK_PIPE_V, 0);
}

static void never_unlock(tk_core *core, const job *given) {
    if (given->faulty)
        tk_mutex_lock(core, TK_PIPE_V, 3);
}

static void lock_past_the_ids(tk_core *core, const job *given) {
    if (given->faulty)
        tk_mutex_lock(core, TK_PIPE_V, TK_CORE_MAX_MUTEX_ID + 1);
}

static const twins pairs[] = {
    {load_every_other, "unwritten-output", "bytes that nothing wrote in 'workspace'", .platform = "950"},
    {send_compact_padding, "unwritten-output", "the padding", .platform = "950"},
    {copy_in_loops, "misaligned", "36 bytes", .platform = "950"},
    {lock_another_id, "pipe-race", "may still be writing it on pipe MTE2", .platform = "950"},
    {lock_twice, "unpaired-flag", "mutex 0 is locked already, by pipe V", .platform = "950"},
    {unlock_on_another_pipe, "unpaired-flag", "mutex 0 is not locked by pipe S", .platform = "950"},
    {never_unlock, "unpaired-flag", "mutex 3 is never unlocked", .platform = "950"},
    {lock_past_the_ids, "parameter-range", "ids are 0 to 31", .platform = "950", .always = true},
    {never_unlock, "unsupported", "does not have Mutex", .platform = "910B"},
};

TEST_EACH(checked_mode_finds_each_mistake, TK_COUNT_OF(pairs)) {
    check_twins(&pairs[_i]);
}
