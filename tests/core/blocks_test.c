/* What a block asks of whoever drives it: barriers, turns, cancellation and memory. */
#include "rig.h"

#include <pthread.h>

static rig r;
static tk_error error;
static int waits;
static tk_status verdict;

static tk_status count_wait(void *driver) {
    ck_assert_ptr_eq(driver, &r);
    waits++;
    return verdict;
}

static void wait_twice(tk_core *core, const job *given) {
    tk_sync_all(core);
    tk_set_value(core, given->y, 0, ONE);
    tk_sync_all(core);
}

TEST(sync_all_waits_in_the_hook) {
    rig_init(&r);
    ASSERT_FAILS(rig_run(&r, wait_twice, &error), TK_KERNEL_FAULT, "[undeclared-sync-all]");

    r.grid.barrier = count_wait;
    waits = 0;
    verdict = TK_CANCELLED;
    ASSERT_FAILS(rig_run(&r, wait_twice, &error), TK_CANCELLED, "block 0 was stopped in SyncAll");
    ck_assert_float_eq(r.y[0], -1);
    ck_assert_int_eq(waits, 1);

    verdict = TK_OK;
    ASSERT_OK(rig_run(&r, wait_twice, &error));
    ck_assert_int_eq(waits, 3);
}

static void accumulate(tk_core *core, const job *given) {
    tk_data_copy(core, given->workspace, given->x, 8);
    tk_set_atomic(core, TK_ATOMIC_ADD);
    tk_data_copy(core, given->y, given->x, 8);
}

TEST(only_atomic_copies_wait_for_their_turn) {
    rig_init(&r);
    r.grid.blocks = 3;
    r.grid.wait_turn = count_wait;
    waits = 0;
    verdict = TK_OK;
    ASSERT_OK(rig_run(&r, accumulate, &error));
    ck_assert_int_eq(waits, 3);
    ck_assert_float_eq(r.workspace[2], 2);
    ck_assert_float_eq(r.y[2], 5);

    verdict = TK_CANCELLED;
    ASSERT_FAILS(rig_run(&r, accumulate, &error), TK_CANCELLED, "was stopped in DataCopy");
    ck_assert_float_eq(r.y[2], 5);
}

enum { THREADS = 4, ROUNDS = 5000 };

static void *add_often(void *core) {
    tk_set_atomic(core, TK_ATOMIC_ADD);
    for (int i = 0; i < ROUNDS; i++)
        tk_data_copy(core, tk_region_view(&r.regions[1], 1), tk_region_view(&r.regions[0], 0), LENGTH);
    return NULL;
}

TEST(threads_lose_no_atomic_update) {
    rig_init(&r);
    ASSERT_OK(tk_grid_begin(&r.grid, &error));
    tk_core *cores[THREADS];
    pthread_t threads[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        cores[i] = tk_core_new(NULL);
        tk_core_begin(cores[i], &r.grid, i, NULL);
        ck_assert_int_eq(pthread_create(&threads[i], NULL, add_often, cores[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ASSERT_OK(tk_core_end(cores[i], &error));
        tk_core_free(cores[i]);
    }
    ASSERT_OK(tk_grid_end(&r.grid, TK_OK, &error));
    for (int i = 0; i < LENGTH; i++)
        ck_assert_float_eq(r.y[i], (float)(i * THREADS * ROUNDS - 1));
}

static atomic_bool cancelled;

static void run_until_cancelled(tk_core *core, const job *given) {
    for (size_t i = 0; tk_core_status(core) == TK_OK; i++) {
        cancelled = i == 5;
        tk_set_value(core, given->y, i, ONE);
    }
}

TEST(the_next_call_sees_a_cancellation) {
    rig_init(&r);
    r.grid.cancelled = &cancelled;
    ASSERT_FAILS(rig_run(&r, run_until_cancelled, &error), TK_CANCELLED, "cancelled");
    ck_assert_float_eq(r.y[4], 1);
    ck_assert_float_eq(r.y[5], -1);
}

static void object(tk_core *core, const job *given) {
    ck_assert_uint_eq(tk_block_index(core), given->block);
    ck_assert_uint_eq(tk_block_count(core), 3);
    ck_assert_ptr_eq(tk_core_platform(core), r.grid.platform);
    ck_assert(tk_core_is_checked(core) == r.grid.checked && tk_core_is_observed(core) == r.grid.checked);
    tk_core_warn(core, "odd-value", "%d is odd", 7);
    if (given->block == 2)
        tk_core_fail(core, TK_OUT_OF_RANGE, "index %d is too large", 9);
}

TEST_EACH(a_kernel_has_findings_of_its_own, 2) {
    rig_init(&r);
    r.grid.blocks = 3;
    r.grid.checked = _i;
    ASSERT_FAILS(rig_run(&r, object, &error), TK_OUT_OF_RANGE, ": block 2: index 9 is too large");
    ck_assert_uint_eq(r.log.diagnostics, _i);
    ck_assert(!_i || strstr(r.log.text, "warning: block 0: 7 is odd [odd-value]"));
}

static void use_everything(tk_core *core, const job *given) {
    tk_view a = loaded(core, given, 8);
    tk_core_warn(core, "note", "a warning needs memory too");
    for (size_t i = 0; i < 4; i++)
        tk_data_copy(core, tk_view_at(given->y, 64 * i + 8 * given->block), a, 8);
}

static tk_status launch_observed(const tk_allocator *allocator, tk_error *failure) {
    rig_init(&r);
    r.grid.blocks = r.phases = 2;
    r.grid.checked = true;
    r.regions[2].size = 1 << 20; /* never touched, but its shadow takes allocations of its own */
    r.grid.allocator = allocator;
    r.grid.trace = test_log_write;
    r.grid.trace_context = &r.log;
    return rig_run(&r, use_everything, failure);
}

TEST(any_allocation_may_fail) {
    test_each_allocation_failure(launch_observed);
}

static size_t requests_of_block(tk_core *core, test_allocator *counter) {
    size_t before = counter->requests;
    ASSERT_OK(tk_grid_begin(&r.grid, &error));
    tk_core_begin(core, &r.grid, 0, NULL);
    tk_view all = tk_init_buffer(core, TK_UINT8, r.grid.platform->ub_capacity);
    tk_set_value(core, all, all.size - 1, ONE);
    ASSERT_OK(tk_grid_end(&r.grid, tk_core_end(core, &error), &error));
    return counter->requests - before;
}

TEST(a_core_allocates_only_when_a_platform_needs_more) {
    test_allocator counter;
    test_allocator_init(&counter);
    rig_init(&r);
    r.grid.allocator = &counter.allocator;
    tk_core *core = tk_core_new(&counter.allocator);
    ck_assert_uint_gt(requests_of_block(core, &counter), 0);
    ck_assert_uint_eq(requests_of_block(core, &counter), 0);
    ASSERT_OK(tk_platform_find("310P", &r.grid.platform, &error));
    ck_assert_uint_gt(requests_of_block(core, &counter), 0);
    r.grid.platform = tk_platform_default();
    ck_assert_uint_eq(requests_of_block(core, &counter), 0);
    tk_core_free(core);
    ck_assert_uint_eq(counter.live_blocks, 0);
}
