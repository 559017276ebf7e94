/* Views, buffers and queues, and the findings about them. */
#include "rig.h"

#include <stdio.h>

static rig r;
static tk_error error;

static double value_at(tk_core *core, tk_view view, size_t index) {
    return tk_scalar_to_double(tk_get_value(core, view, index));
}

static void narrow_views(tk_core *core, const job *given) {
    ck_assert_uint_eq(tk_view_count(given->x), LENGTH);
    ck_assert_double_eq(value_at(core, tk_view_at(given->x, 10), 5), 15);
    ck_assert_uint_eq(tk_view_count(tk_view_slice(given->x, 10, 20)), 20);
    ck_assert_uint_eq(tk_view_count(tk_view_slice(given->x, LENGTH - 3, SIZE_MAX)), 3);
    ck_assert_uint_eq(tk_view_count(tk_view_at(given->x, LENGTH + 1)), 0);
    ck_assert_uint_eq(tk_view_count(tk_view_at(given->x, SIZE_MAX / 4 + 1)), 0);
    ck_assert_uint_eq(tk_get_value(core, tk_view_as(given->x, TK_UINT32), 1).u, 0x3F800000);

    tk_view nibbles = tk_view_as(given->y, TK_INT4);
    ck_assert_uint_eq(tk_view_count(nibbles), 8 * LENGTH);
    tk_set_value(core, tk_view_at(nibbles, 2), 1, tk_scalar_signed(-3));
    ck_assert_int_eq(tk_get_value(core, nibbles, 3).i, -3);
    ck_assert_int_eq(tk_view_at(nibbles, 1).space, TK_SPACE_NONE);
}

TEST(a_view_holds_only_what_its_parent_does) {
    rig_init(&r);
    ASSERT_OK(rig_run(&r, narrow_views, &error));
}

static void go_round(tk_core *core, const job *given) {
    (void)given;
    tk_queue queue = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT16, 17, 3);
    tk_view a = tk_queue_alloc(core, queue), b = tk_queue_alloc(core, queue);
    ck_assert_uint_eq(tk_view_count(a), 32);
    ck_assert_ptr_eq(b.data, (char *)a.data + 64);
    tk_queue_enque(core, queue, b);
    tk_queue_enque(core, queue, a);
    ck_assert_ptr_eq(tk_queue_deque(core, queue).data, b.data);
    ck_assert_ptr_eq(tk_queue_deque(core, queue).data, a.data);
    tk_queue_free(core, queue, a);
    tk_queue_free(core, queue, b);
    tk_view c = tk_queue_alloc(core, queue);
    ck_assert_ptr_eq(c.data, (char *)a.data + 128);
    tk_queue_free(core, queue, c);
}

TEST_EACH(queues_are_first_in_first_out_and_hand_out_buffers_in_turn, 2) {
    rig_init(&r);
    r.grid.checked = _i;
    ASSERT_OK(rig_run(&r, go_round, &error));
}

/* Reads the last element of each of `buffers` buffers, and leaves 42 there. */
static double leavings(tk_core *core, tk_grid *grid, int buffers) {
    double found = 0;
    tk_core_begin(core, grid, 0, NULL);
    while (buffers-- > 0) {
        tk_view local = tk_init_buffer(core, TK_FLOAT32, 8);
        found += value_at(core, local, 7);
        tk_set_value(core, local, 7, tk_scalar_real(42));
    }
    ASSERT_OK(tk_core_end(core, &error));
    return found;
}

TEST(a_script_finds_only_what_its_own_launch_left) {
    tk_core *cores[] = {tk_core_new(NULL), tk_core_new(NULL)};
    for (int launch = 0; launch < 2; launch++) {
        tk_grid grid = {.platform = tk_platform_default(), .blocks = 3, .scripted = true};
        ck_assert_double_eq(leavings(cores[0], &grid, 1), 0);
        ck_assert_double_eq(leavings(cores[0], &grid, 3), 42);
        ck_assert_double_eq(leavings(cores[1], &grid, 2), 0);
    }
    tk_core_free(cores[0]);
    tk_core_free(cores[1]);
}

static uint32_t failing_line;

static void fail_and_go_on(tk_core *core, const job *given) {
    ck_assert_ptr_null(tk_core_error(core));
    failing_line = __LINE__ + 1;
    ck_assert_double_eq(value_at(core, given->x, 1) + tk_get_value(core, given->x, LENGTH).real, 1);
    tk_set_value(core, given->y, 0, ONE);
    tk_queue queue = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 1);
    tk_view local = tk_queue_alloc(core, queue);
    tk_data_copy(core, given->y, local, 8);
    tk_queue_enque(core, queue, local);
    tk_queue_free(core, queue, tk_queue_deque(core, queue));
    ck_assert_int_eq(tk_core_fail(core, TK_INVALID, "too late"), TK_KERNEL_FAULT);
}

TEST(the_first_failure_sticks_and_has_its_position) {
    rig_init(&r);
    ASSERT_FAILS(rig_run(&r, fail_and_go_on, &error), TK_KERNEL_FAULT, "reaches element 256 of 'x'");
    char position[64];
    snprintf(position, sizeof position, "buffers_test.c:%u: block 0: GetValue: ", failing_line);
    ASSERT_CONTAINS(error.message, position);
    ck_assert_float_eq(r.y[0], -1);
}

/* ---- Findings ---- */

static void fill_the_unified_buffer(tk_core *core, const job *given) {
    tk_init_queue(core, TK_QUEUE_IN, TK_UINT8, 64 * 1024, 2);
    tk_init_buffer(core, TK_UINT8, 64 * 1024 + given->faulty);
}

static void ask_for_an_absurd_buffer(tk_core *core, const job *given) {
    tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, given->faulty ? SIZE_MAX / 2 : 8, 4);
}

static void take_every_buffer(tk_core *core, const job *given) {
    for (int i = 0; i < TK_CORE_MAX_BUFFERS + given->faulty; i++)
        tk_init_buffer(core, TK_FLOAT32, 8);
}

static void crowd_one_position(tk_core *core, const job *given) {
    for (int i = 0; i < 4; i++) {
        tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 2);
        tk_init_queue(core, TK_QUEUE_OUT, TK_FLOAT32, 8, 2);
    }
    tk_init_queue(core, given->faulty ? TK_QUEUE_IN : TK_QUEUE_THROUGH, TK_FLOAT32, 8, 1);
}

static void crowd_the_first_generation(tk_core *core, const job *given) {
    tk_init_queue(core, TK_QUEUE_OUT, TK_FLOAT32, 8, 4 + given->faulty);
}

static void select_under_data(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 64), bits = tk_view_as(a, TK_UINT8),
            dst = tk_init_buffer(core, TK_FLOAT32, 64);
    tk_view rest = tk_init_buffer(core, TK_UINT8, 192 * 1024 - 512);
    tk_set_value(core, rest, 184 * 1024 - 512 - 1 + given->faulty, ONE);
    tk_select(core, dst, bits, a, a, 64);
}

static void allocate_without_freeing(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 2);
    for (int i = 0; i < 3; i++) {
        tk_view local = tk_queue_alloc(core, queue);
        if (!given->faulty)
            tk_queue_free(core, queue, local);
    }
}

static void dequeue_nothing(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 1);
    tk_view local = tk_queue_alloc(core, queue);
    if (!given->faulty)
        tk_queue_enque(core, queue, local);
    tk_queue_free(core, queue, tk_queue_deque(core, queue));
}

static void pass_the_depth(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 2);
    tk_queue_set_depth(core, queue, given->faulty ? 1 : 2);
    for (int i = 0; i < 2; i++)
        tk_queue_enque(core, queue, tk_queue_alloc(core, queue));
    for (int i = 0; i < 2; i++)
        tk_queue_free(core, queue, tk_queue_deque(core, queue));
}

static void free_to_another_queue(tk_core *core, const job *given) {
    tk_queue in = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 1);
    tk_queue out = tk_init_queue(core, TK_QUEUE_OUT, TK_FLOAT32, 8, 1);
    tk_queue_free(core, given->faulty ? out : in, tk_queue_alloc(core, in));
}

static void free_twice(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 1);
    tk_view local = tk_queue_alloc(core, queue);
    for (int i = 0; i <= given->faulty; i++)
        tk_queue_free(core, queue, local);
}

static void use_while_queued(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, TK_QUEUE_OUT, TK_FLOAT32, 8, 1);
    tk_view local = tk_queue_alloc(core, queue);
    tk_duplicate(core, local, ONE, 8);
    tk_queue_enque(core, queue, local);
    if (given->faulty)
        tk_data_copy(core, given->y, local, 8);
    tk_queue_free(core, queue, tk_queue_deque(core, queue));
}

static void leak(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 1);
    tk_view local = tk_queue_alloc(core, queue);
    if (!given->faulty)
        tk_queue_free(core, queue, local);
}

static void leave_queued(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 1);
    tk_queue_enque(core, queue, tk_queue_alloc(core, queue));
    if (!given->faulty)
        tk_queue_free(core, queue, tk_queue_deque(core, queue));
}

static void use_the_last_lease(tk_core *core, const job *given) {
    tk_queue queue = tk_init_queue(core, TK_QUEUE_OUT, TK_FLOAT32, 8, 1);
    tk_view old = tk_queue_alloc(core, queue);
    tk_queue_free(core, queue, old);
    tk_view fresh = tk_queue_alloc(core, queue);
    tk_duplicate(core, given->faulty ? old : fresh, ONE, 8);
    tk_queue_free(core, queue, fresh);
}

static void keep_a_buffer(tk_core *core, const job *given) {
    static tk_view kept;
    if (given->block == 0 || !given->faulty)
        kept = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_duplicate(core, kept, ONE, 8);
}

static void keep_a_queue(tk_core *core, const job *given) {
    static tk_queue kept;
    if (given->block == 0 || !given->faulty)
        kept = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, 8, 1);
    tk_queue_free(core, kept, tk_queue_alloc(core, kept));
}

static const twins cases[] = {
    {.kernel = fill_the_unified_buffer,
     "buffer-capacity",
     "InitBuffer: 1 x 65568 bytes do not fit: 131072 of the 196608 that Ascend910B1 has",
     .always = true},
    {.kernel = ask_for_an_absurd_buffer, "buffer-capacity", "do not fit", .always = true},
    {.kernel = take_every_buffer,
     "buffer-count",
     "1 more buffers after 64 pass the limit of 64",
     .always = true},
    {.kernel = crowd_one_position, "buffer-count", "the input queues have 9 buffers together"},
    {.kernel = crowd_the_first_generation, "buffer-count", "the device allows 4", .platform = "910A"},
    {.kernel = select_under_data, "reserved-top", "from byte 188416 on, but byte 188416 holds data"},
    {.kernel = allocate_without_freeing,
     "queue-misuse",
     "AllocTensor: all 2 of the queue's buffers",
     .always = true},
    {.kernel = dequeue_nothing, "queue-misuse", "DeQue: the queue is empty", .always = true},
    {.kernel = pass_the_depth, "queue-misuse", "EnQue: the queue is full at its depth of 1", .always = true},
    {.kernel = free_to_another_queue, "queue-misuse", "not a buffer of this queue", .always = true},
    {.kernel = free_twice, "use-after-free", "FreeTensor: the view has been freed", .always = true},
    {.kernel = use_while_queued, "queue-misuse", "src has been in its queue since the EnQue of line"},
    {.kernel = leak, "queue-leak", "AllocTensor: this buffer of 32 bytes is never freed"},
    {.kernel = leave_queued, "queue-leak", "EnQue: this buffer of 32 bytes is never dequeued"},
    {.kernel = use_the_last_lease, "use-after-free", "Duplicate: dst has been freed"},
    {.kernel = keep_a_buffer,
     "use-after-free",
     "block 1: Duplicate: dst is a buffer of another block",
     .blocks = 2},
    {.kernel = keep_a_queue, "queue-misuse", "this block has no such queue", .blocks = 2, .always = true},
};

TEST_EACH(misused_buffers_are_found, TK_COUNT_OF(cases)) {
    check_twins(&cases[_i]);
}
