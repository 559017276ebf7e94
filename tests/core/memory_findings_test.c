/* Findings about bytes: unwritten, past a tensor, or shared between blocks. */
#include "rig.h"

/* ---- Unwritten ---- */

static void compute_past_the_data(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 32);
    tk_data_copy(core, a, given->x, 16);
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_V);
    tk_abs(core, a, a, 32);
    tk_get_value(core, a, 15 + given->faulty);
}

static void read_padding(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_padding padding = {.right = 3, .fill = !given->faulty, .value = ONE};
    tk_data_copy_pad_rows(core, a, given->x, (tk_rows){.count = 1, .length = 5}, &padding);
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_V);
    tk_abs(core, a, a, 8);
    tk_get_value(core, a, 5);
}

static void count_on_the_last_tile(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, TK_QUEUE_OUT, TK_FLOAT32, 8, 1);
    for (int tile = 0; tile < 2; tile++) {
        tk_view a = tk_queue_alloc(core, queue);
        if (tile == 0 || !given->faulty)
            tk_duplicate(core, a, ONE, 8);
        tk_add(core, a, a, a, 8);
        tk_get_value(core, a, 0);
        tk_queue_free(core, queue, a);
    }
}

static void copy_out_garbage(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy(core, given->y, given->faulty ? a : loaded(core, given, 8), 8);
}

static void read_beside_a_partial_result(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    if (given->phase == 0) {
        tk_set_value(core, a, 0, ONE);
        hand_over(core, TK_PIPE_S, TK_PIPE_MTE3);
        tk_data_copy(core, given->workspace, a, 8);
    } else {
        tk_data_copy(core, a, given->workspace, 8);
        hand_over(core, TK_PIPE_MTE2, TK_PIPE_S);
        tk_get_value(core, a, given->faulty);
    }
}

static void accumulate_without_clearing(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8);
    if (given->phase == 0 && given->block == 0 && !given->faulty)
        tk_data_copy(core, given->workspace, a, 8);
    if (given->phase == 1) {
        tk_set_atomic(core, TK_ATOMIC_ADD);
        tk_data_copy(core, given->workspace, a, 8);
        tk_set_atomic(core, TK_ATOMIC_NONE);
    }
}

static void accumulate_garbage(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_set_value(core, a, 0, ONE);
    tk_set_atomic(core, TK_ATOMIC_ADD);
    tk_data_copy_pad(core, given->y, a, 1 + given->faulty);
    tk_set_atomic(core, TK_ATOMIC_NONE);
}

static void store_the_workspace(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy(core, a, given->workspace, 8);
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_MTE3);
    tk_data_copy(core, given->y, a, 8);
    tk_pipe_barrier(core, TK_PIPE_MTE3);
    if (!given->faulty)
        tk_data_copy(core, given->y, loaded(core, given, 8), 8);
}

static void forget_the_tail(tk_core *core, const job *given) {
    tk_data_copy_pad(core, given->y, loaded(core, given, 96), 96);
    if (!given->faulty)
        tk_data_copy_pad(core, tk_view_at(given->y, 96), loaded(core, given, 8), 4);
}

static void compute_less_than_is_copied(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 16);
    tk_duplicate(core, a, ONE, given->faulty ? 13 : 16);
    hand_over(core, TK_PIPE_V, TK_PIPE_MTE3);
    tk_data_copy(core, given->y, a, 16);
}

/* ---- Past the end ---- */

static void read_into_slack(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 128);
    for (int repeat = 0; repeat < 3; repeat++) {
        tk_data_copy_pad(core, a, given->x, given->faulty ? 112 : 100);
        tk_pipe_barrier(core, TK_PIPE_MTE2);
    }
}

static void read_past_slack(tk_core *core, const job *given) {
    tk_data_copy_pad(core, tk_init_buffer(core, TK_FLOAT32, 128), given->x, given->faulty ? 113 : 100);
}

static void set_in_slack(tk_core *core, const job *given) {
    tk_set_value(core, tk_view_at(given->y, given->faulty ? 111 : 99), 0, ONE);
}

static void pass_a_slice(tk_core *core, const job *given) {
    tk_get_value(core, tk_view_slice(given->x, 90, 5), 4 + given->faulty);
}

static void pass_a_buffer(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 16);
    tk_data_copy(core, tk_view_at(a, 8), given->x, given->faulty ? 16 : 8);
}

static void read_as_a_wider_dtype(tk_core *core, const job *given) {
    tk_view wide = tk_view_as(given->x, TK_INT64);
    tk_data_copy(core, tk_init_buffer(core, TK_INT64, LENGTH), wide, given->faulty ? LENGTH : LENGTH / 2);
}

static void pack_short_rows(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, given->faulty ? 24 : 32);
    tk_data_copy_pad_rows(core, a, given->x, (tk_rows){.count = 4, .length = 6}, NULL);
}

static void write_an_input(tk_core *core, const job *given) {
    tk_set_value(core, given->faulty ? given->x : given->y, 0, ONE);
}

/* ---- Between blocks ---- */

static void overwrite_a_neighbour(tk_core *core, const job *given) {
    tk_data_copy_pad(core, tk_view_at(given->y, 10 * given->block), loaded(core, given, 16),
                     given->faulty ? 16 : 10);
}

/* Without the barrier, both steps are in the first phase. */
static bool is_step(const job *given, uint32_t step) {
    return given->phase == (given->faulty ? 0 : step);
}

static void read_a_neighbours_result(tk_core *core, const job *given) {
    if (given->block == 0 && is_step(given, 0))
        tk_data_copy(core, given->workspace, loaded(core, given, 128), 128);
    if (given->block == 1 && is_step(given, 1))
        tk_get_value(core, given->workspace, 70);
}

static void overwrite_what_was_read(tk_core *core, const job *given) {
    if (given->block < 2 && is_step(given, 0))
        tk_get_value(core, given->y, 3);
    if (given->block == 1 && is_step(given, 1))
        tk_set_value(core, given->y, 3, ONE);
}

static void add_without_atomics(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8);
    tk_set_atomic(core, given->faulty && given->block == 2 ? TK_ATOMIC_NONE : TK_ATOMIC_ADD);
    tk_data_copy(core, given->y, a, 8);
    tk_set_atomic(core, TK_ATOMIC_NONE);
}

static void clear_while_others_add(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8);
    if (given->block == 0 && is_step(given, 0))
        tk_data_copy(core, given->y, a, 8);
    tk_pipe_barrier(core, TK_PIPE_MTE3);
    tk_set_atomic(core, TK_ATOMIC_ADD);
    if (is_step(given, 1))
        tk_data_copy(core, given->y, a, 8);
    tk_set_atomic(core, TK_ATOMIC_NONE);
}

static void share_a_cache_line(tk_core *core, const job *given) {
    tk_set_value(core, given->y, given->block * (16 - given->faulty), ONE);
}

static const twins cases[] = {
    {.kernel = compute_past_the_data,
     "unwritten-read",
     "reads element 16 of its buffer, which is garbage; it comes from bytes that nothing wrote in the buffer "
     "from the InitBuffer of line 7"},
    {.kernel = read_padding, "unwritten-read", "the padding, which has no value, of the DataCopyPad of line"},
    {.kernel = count_on_the_last_tile, "unwritten-read", "in the buffer from the AllocTensor of line"},
    {.kernel = copy_out_garbage,
     "unwritten-output",
     "DataCopy left garbage in elements 0 to 7 of output 'y'"},
    {.kernel = accumulate_garbage, "unwritten-read", "src reads element 1 of its buffer, which is garbage"},
    {.kernel = store_the_workspace, "unwritten-output", "comes from bytes that nothing wrote in 'workspace'"},
    {.kernel = read_as_a_wider_dtype,
     "out-of-bounds",
     "'x' is float32, and is viewed here as int64",
     .always = true},
    {.kernel = pack_short_rows,
     "out-of-bounds",
     "4 rows of 24, but in the unified buffer each row takes 32",
     .always = true},
    {.kernel = read_beside_a_partial_result, "unwritten-read", "GetValue: ", .phases = 2},
    {.kernel = accumulate_without_clearing,
     "unwritten-read",
     "dst reads element 0 of 'workspace'",
     .blocks = 2,
     .phases = 2},
    {.kernel = forget_the_tail,
     "unwritten-output",
     "nothing wrote elements 96 to 99 of output 'y', which has 100",
     .length = 100,
     .writes_y = true},
    {.kernel = compute_less_than_is_copied,
     "unwritten-output",
     "DataCopy left garbage in elements 13 to 15",
     .length = 16,
     .writes_y = true},
    {.kernel = read_into_slack,
     "tensor-slack",
     "src reaches element 111 of 'x', which has 100",
     .length = 100,
     .warns = true,
     .always = true},
    {.kernel = read_past_slack,
     "out-of-bounds",
     "src reaches element 112 of 'x'",
     .length = 100,
     .always = true},
    {.kernel = set_in_slack,
     "tensor-slack",
     "element 111 of 'y'",
     .length = 100,
     .warns = true,
     .always = true},
    {.kernel = pass_a_slice,
     "out-of-bounds",
     "element 95 of 'x', but the view has 5 elements from element 90",
     .length = 100,
     .always = true},
    {.kernel = pass_a_buffer, "out-of-bounds", "dst reaches element 23 of its buffer", .always = true},
    {.kernel = write_an_input, "input-written", "read-only", .always = true},
    {.kernel = overwrite_a_neighbour,
     "block-race",
     "block 1: DataCopyPad: writes element 10 of 'y', which block 0 wrote",
     .blocks = 3},
    {.kernel = read_a_neighbours_result,
     "block-race",
     "reads element 70 of 'workspace', which block 0 wrote",
     .blocks = 2,
     .phases = 2},
    {.kernel = overwrite_what_was_read,
     "block-race",
     "writes element 3 of 'y', which block 0 read",
     .blocks = 2,
     .phases = 2},
    {.kernel = add_without_atomics,
     "block-race",
     "block 2: DataCopy: writes element 0 of 'y', which block 0 atomically",
     .blocks = 3},
    {.kernel = clear_while_others_add,
     "block-race",
     "atomically updates element 0 of 'y', which block 0 wrote",
     .blocks = 2,
     .phases = 2},
    {.kernel = share_a_cache_line,
     "shared-cache-line",
     "element 15 of 'y' shares a 64-byte cache line with element 0",
     .blocks = 2},
};

TEST_EACH(misused_memory_is_found, TK_COUNT_OF(cases)) {
    check_twins(&cases[_i]);
}

static void shift_in_place(tk_core *core, const job *given) {
    tk_view a = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy(core, a, tk_view_at(given->x, 8 * (given->block + given->faulty)), 8);
    hand_over(core, TK_PIPE_MTE2, TK_PIPE_MTE3);
    tk_data_copy(core, tk_view_at(given->y, 8 * given->block), a, 8);
}

TEST(an_input_that_is_also_the_output_shares_its_shadow) {
    static rig r;
    tk_error error;
    rig_init(&r);
    r.grid.blocks = 2;
    r.grid.checked = true;
    r.regions[1] = (tk_region){"y", r.x, sizeof r.x, TK_FLOAT32, TK_REGION_OUTPUT};
    ASSERT_OK(rig_run(&r, shift_in_place, &error));
    r.faulty = true;
    ASSERT_FAILS(rig_run(&r, shift_in_place, &error), TK_KERNEL_FAULT,
                 "element 8 of 'y', which block 0 read");
}
