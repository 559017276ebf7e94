/* Findings about flags, and pipes that nothing orders. */
#include "rig.h"

static void mend(tk_core *core, const job *given, tk_pipe from, tk_pipe to) {
    if (!given->faulty)
        hand_over(core, from, to);
}

static void wait_alone(tk_core *core, const job *given) {
    tk_set_flag(core, TK_PIPE_MTE2, TK_PIPE_V, 0);
    tk_wait_flag(core, TK_PIPE_MTE2, TK_PIPE_V, given->faulty);
}

static void set_twice(tk_core *core, const job *given) {
    tk_set_flag(core, TK_PIPE_V, TK_PIPE_MTE3, 3);
    tk_set_flag(core, TK_PIPE_V, TK_PIPE_MTE3, given->faulty ? 3 : 4);
    tk_wait_flag(core, TK_PIPE_V, TK_PIPE_MTE3, 4);
    tk_wait_flag(core, TK_PIPE_V, TK_PIPE_MTE3, 3);
}

static void set_alone(tk_core *core, const job *given) {
    tk_set_flag(core, TK_PIPE_MTE3, TK_PIPE_MTE2, 5);
    if (!given->faulty)
        tk_wait_flag(core, TK_PIPE_MTE3, TK_PIPE_MTE2, 5);
}

static void leave_atomics_on(tk_core *core, const job *given) {
    tk_set_atomic(core, TK_ATOMIC_ADD);
    if (!given->faulty)
        tk_set_atomic(core, TK_ATOMIC_NONE);
}

static void compute_before_the_load(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy(core, a, given->x, 8);
    mend(core, given, TK_PIPE_MTE2, TK_PIPE_V);
    tk_abs(core, a, a, 8);
}

static void set_the_flag_too_early(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 16);
    tk_data_copy(core, a, given->x, 8);
    tk_set_flag(core, TK_PIPE_MTE2, TK_PIPE_V, 0);
    tk_data_copy(core, tk_view_at(a, 8), given->x, 8);
    tk_wait_flag(core, TK_PIPE_MTE2, TK_PIPE_V, 0);
    tk_abs(core, a, a, given->faulty ? 16 : 8);
}

static void get_after_a_vector_barrier(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_duplicate(core, a, ONE, 8);
    tk_pipe_barrier(core, given->faulty ? TK_PIPE_V : TK_PIPE_ALL);
    tk_get_value(core, a, 0);
}

static void compute_on_scalar_writes(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 64);
    for (size_t i = 0; i < 64; i++)
        tk_set_value(core, a, i, ONE);
    mend(core, given, TK_PIPE_S, TK_PIPE_V);
    tk_abs(core, a, a, 1);
}

static void reload_while_storing(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8);
    tk_data_copy(core, given->y, a, 8);
    mend(core, given, TK_PIPE_MTE3, TK_PIPE_MTE2);
    tk_data_copy(core, a, given->x, 8);
}

static void load_twice(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 16);
    tk_data_copy(core, a, given->x, 16);
    if (!given->faulty)
        tk_pipe_barrier(core, TK_PIPE_MTE2);
    tk_data_copy(core, tk_view_at(a, 8), given->x, 8);
}

static void interleave_rows(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 64);
    tk_rows rows = {.count = 3, .length = 8, .dst_gap = 8};
    tk_data_copy_rows(core, a, given->x, rows);
    tk_data_copy_rows(core, tk_view_at(a, given->faulty ? 16 : 8), given->x, rows);
}

static void load_what_is_being_stored(tk_core *core, const job *given) {
    tk_data_copy(core, given->workspace, loaded(core, given, 8), 8);
    mend(core, given, TK_PIPE_MTE3, TK_PIPE_MTE2);
    tk_data_copy(core, tk_init_buffer(core, TK_FLOAT32, 8), given->workspace, 8);
}

static void pass_through_the_wrong_queue(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, given->faulty ? TK_QUEUE_IN : TK_QUEUE_THROUGH, TK_FLOAT32, 8, 2);
    for (size_t offset = 0; offset < LENGTH; offset += 8) {
        tk_view a = tk_queue_alloc(core, queue);
        tk_data_copy(core, a, tk_view_at(given->x, offset), 8);
        tk_queue_enque(core, queue, a);
        a = tk_queue_deque(core, queue);
        tk_data_copy(core, tk_view_at(given->y, offset), a, 8);
        tk_queue_free(core, queue, a);
    }
}

/* The scalar pipe issues the store, so it is enough that the scalar pipe has waited. */
static void order_through_a_third_pipe(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy(core, a, given->x, 8);
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_V);
    mend(core, given, TK_PIPE_V, TK_PIPE_S);
    tk_data_copy(core, given->y, a, 8);
}

/* ---- What auto-sync would order ---- */

static void chain_vector_calls(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8), b = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_abs(core, a, a, 8);
    if (!given->faulty)
        tk_pipe_barrier(core, TK_PIPE_V);
    tk_abs(core, b, a, 8);
}

static void chain_with_a_flag(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8);
    tk_abs(core, a, a, 8);
    if (!given->faulty)
        tk_set_flag(core, TK_PIPE_V, TK_PIPE_V, 0);
    tk_abs(core, a, a, 8);
}

static void chain_across_a_load(tk_core *core, const job *given) {
    tk_view ones = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_duplicate(core, ones, ONE, 8);
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy(core, a, given->x, 8);
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_V);
    if (!given->faulty)
        tk_pipe_barrier(core, TK_PIPE_V);
    tk_add(core, a, a, ones, 8);
}

static void overwrite_a_vector_source(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8);
    tk_abs(core, tk_init_buffer(core, TK_FLOAT32, 8), a, 8);
    if (!given->faulty)
        tk_pipe_barrier(core, TK_PIPE_V);
    tk_duplicate(core, a, ONE, 8);
}

static void set_while_storing(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8);
    tk_data_copy(core, given->y, a, 8);
    mend(core, given, TK_PIPE_MTE3, TK_PIPE_S);
    tk_set_value(core, a, 0, ONE);
}

/* The compiler's wait for the GetValue orders the store too. */
static void store_after_a_get(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8), b = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_duplicate(core, a, ONE, 8);
    tk_duplicate(core, b, ONE, 8);
    if (!given->faulty)
        tk_get_value(core, b, 0);
    tk_data_copy(core, given->y, a, 8);
}

/* ---- Calls that wait by themselves ---- */

static void get_a_sum(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 64), sum = tk_init_buffer(core, TK_FLOAT32, 8);
    if (given->faulty)
        tk_whole_reduce_sum(core, sum, a, 64);
    else
        tk_reduce_sum(core, sum, a, a, 64);
    tk_get_value(core, sum, 0);
}

static void store_an_index(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 128), largest = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_reduce_max(core, largest, a, a, TK_ORDER_VALUE_INDEX, given->faulty ? 64 : 65);
    tk_data_copy_pad(core, given->y, largest, 2);
}

static void store_a_largest(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 128), largest = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_reduce_max(core, largest, a, a, TK_ORDER_VALUE, 128);
    mend(core, given, TK_PIPE_V, TK_PIPE_MTE3);
    tk_data_copy_pad(core, given->y, largest, 1);
}

/* ---- Flags and barriers that a platform lacks ---- */

static void flag_the_vector_pipe(tk_core *core, const job *given) {
    tk_pipe to = given->faulty ? TK_PIPE_V : TK_PIPE_S;
    tk_set_flag(core, TK_PIPE_V, to, 0);
    tk_wait_flag(core, TK_PIPE_V, to, 0);
}

static void flag_a_copy_pipe(tk_core *core, const job *given) {
    tk_pipe to = given->faulty ? TK_PIPE_MTE3 : TK_PIPE_S;
    tk_set_flag(core, TK_PIPE_MTE3, to, 0);
    tk_wait_flag(core, TK_PIPE_MTE3, to, 0);
}

static void bar_the_scalar_pipe(tk_core *core, const job *given) {
    tk_pipe_barrier(core, given->faulty ? TK_PIPE_S : TK_PIPE_V);
}

static void use_a_high_id(tk_core *core, const job *given) {
    uint32_t id = given->faulty ? 6 : 3;
    tk_set_flag(core, TK_PIPE_V, TK_PIPE_S, id);
    tk_wait_flag(core, TK_PIPE_V, TK_PIPE_S, id);
}

static const twins cases[] = {
    {.kernel = chain_vector_calls, "pipe-race", "put a PipeBarrier on V", .manual_sync = true},
    {.kernel = chain_with_a_flag, "pipe-race", "put a PipeBarrier on V", .manual_sync = true},
    {.kernel = chain_across_a_load,
     "pipe-race",
     "put a PipeBarrier on V",
     .manual_sync = true,
     .warns = true},
    {.kernel = overwrite_a_vector_source,
     "pipe-race",
     "reading it on pipe V",
     .manual_sync = true,
     .warns = true},
    {.kernel = set_while_storing, "pipe-race", "or turn auto-sync on", .manual_sync = true},
    {.kernel = store_after_a_get, "pipe-race", "from V to MTE3"},
    {.kernel = get_a_sum, "pipe-race", "from V to S", .manual_sync = true},
    {.kernel = store_an_index, "pipe-race", "from V to MTE3"},
    {.kernel = store_a_largest, "pipe-race", "from V to MTE3", .platform = "950"},
    {.kernel = flag_the_vector_pipe, "unsupported", "no flag from V to V", .platform = "950"},
    {.kernel = flag_a_copy_pipe, "unsupported", "use a PipeBarrier"},
    {.kernel = bar_the_scalar_pipe, "unsupported", "no barrier on S"},
    {.kernel = bar_the_scalar_pipe, "unsupported", "no barrier on S", .platform = "310B", .warns = true},
    {.kernel = use_a_high_id, "parameter-range", "ids are 0 to 3", .platform = "910A"},
    {.kernel = use_a_high_id, "parameter-range", "for the system", .platform = "950", .warns = true},
    {.kernel = wait_alone, "unpaired-flag", "WaitFlag: flag 1 from MTE2 to V is not set"},
    {.kernel = set_twice, "unpaired-flag", "SetFlag: flag 3 from V to MTE3 is set already"},
    {.kernel = set_alone, "unpaired-flag", "SetFlag: flag 5 from MTE3 to MTE2 is never waited for"},
    {.kernel = leave_atomics_on, "atomic-left-on", "SetAtomicAdd: the mode is still on", .warns = true},
    {.kernel = compute_before_the_load, "pipe-race", "is read on pipe V while the DataCopy of line"},
    {.kernel = set_the_flag_too_early, "pipe-race", "may still be writing it on pipe MTE2"},
    {.kernel = get_after_a_vector_barrier,
     "pipe-race",
     "put SetFlag and WaitFlag from V to S",
     .manual_sync = true},
    {.kernel = compute_on_scalar_writes, "pipe-race", "while the SetValue of line", .manual_sync = true},
    {.kernel = reload_while_storing, "pipe-race", "may still be reading it on pipe MTE3"},
    {.kernel = load_twice, "pipe-race", "put a PipeBarrier on MTE2"},
    {.kernel = interleave_rows, "pipe-race", "put a PipeBarrier on MTE2"},
    {.kernel = load_what_is_being_stored, "pipe-race", "from MTE3 to MTE2"},
    {.kernel = pass_through_the_wrong_queue, "pipe-race", "from MTE2 to MTE3", .writes_y = true},
    {.kernel = order_through_a_third_pipe, "pipe-race", "from MTE2 to MTE3"},
};

TEST_EACH(unordered_pipes_are_found, TK_COUNT_OF(cases)) {
    check_twins(&cases[_i]);
}

static const twins sound[] = {
    {.kernel = get_after_a_vector_barrier},
    {.kernel = compute_on_scalar_writes},
    {.kernel = set_while_storing},
    {.kernel = chain_vector_calls},
    {.kernel = chain_vector_calls, .platform = "950", .manual_sync = true},
    {.kernel = chain_vector_calls, .platform = "310B", .manual_sync = true},
    {.kernel = store_a_largest, .manual_sync = true},
    {.kernel = flag_the_vector_pipe},
    {.kernel = use_a_high_id},
};

TEST_EACH(what_the_compiler_or_the_chip_orders_is_no_finding, TK_COUNT_OF(sound)) {
    check_silent(&sound[_i]);
}

static void do_nothing(tk_core *core, const job *given) {
    (void)core, (void)given;
}

TEST_EACH(sync_all_between_several_blocks_needs_batch_mode, 4) {
    static rig r;
    tk_error error;
    rig_init(&r);
    r.phases = 3;
    r.grid.checked = true;
    r.grid.blocks = 1 + _i % 2;
    r.grid.batch_mode = _i / 2;
    ASSERT_OK(rig_run(&r, do_nothing, &error));
    ck_assert_uint_eq(r.log.diagnostics, _i == 1);
    if (_i == 1)
        ASSERT_CONTAINS(r.log.text, "[unscheduled-sync-all]");
}
