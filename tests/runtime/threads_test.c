#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <tilekey/vector.h>

#include "runtime/rig.h"

enum { BLOCKS = 48 };

/* Long enough for the caller to ask for help, and it leaves the processor to the helpers. */
static void pause_briefly(void) {
    nanosleep(&(struct timespec){.tv_nsec = 300000}, NULL);
}

static tk_status launch(tk_runtime *runtime, tk_kernel kernel, size_t blocks, tk_tensor *y, tk_error *error) {
    tk_tensor *tensors[] = {rig_tensor(tk_tensor_get_info(y)), y};
    return tk_launch(runtime, rig_blocks(kernel, blocks, y, false), tensors, 2, NULL, error);
}

/* ---- The pool ---- */

static tk_status note_thread(tk_core *core, const tk_args *args) {
    pause_briefly();
    tk_init_buffer(core, TK_UINT8, 32);
    ((int32_t *)args->outputs[0].data)[tk_block_index(core)] +=
        pthread_equal(pthread_self(), *(pthread_t *)args->context) ? 1 : 100;
    return tk_core_status(core);
}

static size_t blocks_of_helpers(tk_runtime *runtime) {
    tk_error error;
    pthread_t caller = pthread_self();
    tk_tensor *y = TENSOR(TK_INT32, BLOCKS);
    ASSERT_OK(launch(runtime, (tk_kernel){.run = note_thread, .context = &caller}, BLOCKS, y, &error));
    size_t helped = 0;
    for (size_t i = 0; i < BLOCKS; i++) {
        int32_t mark = ((int32_t *)tk_tensor_data(y))[i];
        ck_assert(mark == 1 || mark == 100);
        helped += mark == 100;
    }
    return helped;
}

static tk_status divide_by_three(tk_core *core, const tk_args *args) {
    pause_briefly();
    if (*(bool *)args->context)
        tk_sync_all(core);
    pause_briefly();
    volatile float one = 1;
    ((float *)args->outputs[0].data)[tk_block_index(core)] = one / 3;
    return tk_core_status(core);
}

TEST_EACH(every_block_rounds_as_the_caller_does_at_the_launch, 2) {
    tk_error error;
    tk_runtime *runtime = rig_runtime(4);
    tk_tensor *y = TENSOR(TK_FLOAT32, BLOCKS);
    bool meets = _i;
    tk_kernel kernel = {.run = divide_by_three, .uses_sync_all = meets, .context = &meets};
    for (int round = 0; round < 4; round++) {
        fesetround(round % 2 ? FE_DOWNWARD : FE_TONEAREST);
        tk_status status = launch(runtime, kernel, BLOCKS, y, &error);
        fesetround(FE_TONEAREST);
        ck_assert_int_eq(status, TK_OK);
        for (size_t i = 0; i < BLOCKS; i++)
            ck_assert_uint_eq(((uint32_t *)tk_tensor_data(y))[i], round % 2 ? 0x3EAAAAAA : 0x3EAAAAAB);
    }
}

/* ThreadSanitizer and qemu-user cannot start a thread in the child of a process that has threads. */
#if defined(__SANITIZE_THREAD__) || !defined(__x86_64__)
enum { FORK_CASES = 1 };
#else
enum { FORK_CASES = 2 };
#endif

TEST_EACH(the_child_of_a_fork_frees_the_runtime_and_may_first_use_it, FORK_CASES) {
    tk_error error;
    tk_runtime *runtime;
    ASSERT_OK(tk_runtime_new(&(tk_runtime_options){.threads = 4}, &runtime, &error));
    blocks_of_helpers(runtime);
    pid_t child = fork();
    if (child == 0) {
        while (_i == 1 && blocks_of_helpers(runtime) == 0)
            pause_briefly();
        tk_runtime_free(runtime);
        _exit(0);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    blocks_of_helpers(runtime);
    tk_runtime_free(runtime);
}

TEST(every_block_runs_once_and_the_caller_takes_some) {
    ck_assert_uint_eq(blocks_of_helpers(rig_runtime(1)), 0);
    tk_runtime *runtime = rig_runtime(4);
    size_t helped = 0;
    for (int tries = 0; tries < 100 && helped == 0; tries++)
        helped = blocks_of_helpers(runtime);
    ck_assert(helped > 0 && helped < BLOCKS);
}

TEST(a_launch_goes_on_when_no_thread_can_start) {
    pthread_attr_t usual, impossible;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, (size_t)1 << 60);
    ck_assert_int_eq(pthread_setattr_default_np(&impossible), 0);
    size_t helped = blocks_of_helpers(rig_runtime(4));
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&impossible);
    pthread_attr_destroy(&usual);
    ck_assert_uint_eq(helped, 0);
}

TEST(the_limits_of_a_runtime_are_exact) {
    tk_error error;
    tk_runtime *runtime;
    ck_assert_uint_eq(tk_runtime_threads(rig_runtime(TK_RUNTIME_MAX_THREADS)), TK_RUNTIME_MAX_THREADS);
    ck_assert_uint_ge(tk_runtime_threads(rig_runtime(0)), 1);
    ASSERT_FAILS(
        tk_runtime_new(&(tk_runtime_options){.threads = TK_RUNTIME_MAX_THREADS + 1}, &runtime, &error),
        TK_LIMIT, "1025 threads");
    ASSERT_FAILS(
        tk_runtime_new(&(tk_runtime_options){.stack_size = TK_RUNTIME_MAX_STACK + 1}, &runtime, &error),
        TK_LIMIT, "stack");
    ASSERT_OK(tk_runtime_new(&(tk_runtime_options){.stack_size = TK_RUNTIME_MAX_STACK}, &runtime, &error));
    tk_runtime_free(runtime);
}

static tk_status fail_from_block_five(tk_core *core, const tk_args *args) {
    (void)args;
    for (int i = 0; i < (tk_block_index(core) == 5 ? 10 : 1); i++)
        pause_briefly();
    return tk_block_index(core) < 5 ? TK_OK : tk_core_fail(core, TK_MISMATCH, "no good");
}

TEST(the_lowest_failing_block_is_reported_and_the_pool_survives) {
    tk_error error;
    tk_runtime *runtime = rig_runtime(4);
    ASSERT_FAILS(
        launch(runtime, (tk_kernel){.run = fail_from_block_five}, BLOCKS, TENSOR(TK_INT32, 1), &error),
        TK_MISMATCH, "block 5: no good");
    ck_assert_uint_lt(blocks_of_helpers(runtime), BLOCKS);
}

/* ---- SyncAll ---- */

/* Three times, each block takes its neighbour's number and adds 1. */
static tk_status pass_along(tk_core *core, const tk_args *args) {
    uint32_t block = tk_block_index(core);
    int32_t *shared = args->workspace.data, held = (int32_t)block;
    tk_view local = tk_init_buffer(core, TK_INT32, 8);
    tk_set_value(core, local, 0, tk_scalar_signed(held));
    for (int round = 0; round < 3; round++) {
        if (round == 1)
            pause_briefly();
        shared[block] = held;
        tk_sync_all(core);
        held = shared[(block + 1) % tk_block_count(core)] + 1;
        tk_sync_all(core);
    }
    ((int32_t *)args->outputs[0].data)[tk_get_value(core, local, 0).i] = held;
    return tk_core_status(core);
}

static const tk_kernel passing = {.run = pass_along, .uses_sync_all = true};

static bool has_passed(const tk_tensor *y) {
    for (int32_t i = 0; i < BLOCKS; i++)
        if (((const int32_t *)tk_tensor_data(y))[i] != (i + 3) % BLOCKS + 3)
            return false;
    return true;
}

TEST_EACH(all_blocks_meet_on_any_number_of_threads, 3) {
    tk_error error;
    tk_runtime *runtime = rig_runtime((const size_t[]){1, 2, 7}[_i]);
    for (int again = 0; again < 2; again++) {
        tk_tensor *y = TENSOR(TK_INT32, BLOCKS);
        ASSERT_OK(launch(runtime, passing, BLOCKS, y, &error));
        ck_assert(has_passed(y));
    }
}

typedef struct leaver {
    uint32_t block;
    tk_status status;
    atomic_int started, ended;
} leaver;

static tk_status leave_before_the_second_barrier(tk_core *core, const tk_args *args) {
    leaver *who = args->context;
    who->started++;
    pause_briefly();
    tk_sync_all(core);
    if (tk_block_index(core) != who->block)
        tk_sync_all(core);
    who->ended++;
    return tk_block_index(core) == who->block ? who->status : tk_core_status(core);
}

TEST_EACH(a_barrier_that_cannot_be_passed_is_an_error_and_every_block_ends, 2) {
    const struct {
        size_t blocks;
        leaver who;
        tk_status status;
        const char *part;
    } cases[] = {
        {8, {.block = 0}, TK_KERNEL_FAULT, "block 1: SyncAll: block 0 has ended without coming here"},
        {8,
         {.block = 7},
         TK_KERNEL_FAULT,
         "block 0: SyncAll: block 7 has ended without coming here, so the device would wait for ever [early-exit]"},
        {8, {.block = 3, .status = TK_IO}, TK_IO, "block 3: the kernel returned"},
        {BLOCKS + 1,
         {.block = 99},
         TK_KERNEL_FAULT,
         "49 blocks cannot all meet on the 48 vector cores of Ascend910B1 [sync-all-blocks]"},
    };
    tk_error error;
    tk_runtime *runtime = rig_runtime(_i ? 3 : 1);
    tk_tensor *y = TENSOR(TK_INT32, BLOCKS);
    for (size_t i = 0; i < TK_COUNT_OF(cases); i++) {
        leaver who = cases[i].who;
        tk_kernel kernel = {.run = leave_before_the_second_barrier, .context = &who, .uses_sync_all = true};
        ASSERT_FAILS(launch(runtime, kernel, cases[i].blocks, y, &error), cases[i].status, cases[i].part);
        ck_assert_int_eq(who.ended, who.started);
    }
    ASSERT_FAILS(launch(runtime, (tk_kernel){.run = pass_along}, 1, y, &error), TK_KERNEL_FAULT,
                 "undeclared-sync-all");
    ASSERT_OK(launch(runtime, passing, BLOCKS, y, &error));
    ck_assert(has_passed(y));
}

/* ---- Determinism ---- */

static float term(uint32_t block) {
    return (float)(block % 2 ? 1e8 : -1e8) / (float)(block + 1) + (float)block;
}

/* Later blocks are ready sooner. */
static tk_status add_atomically(tk_core *core, const tk_args *args) {
    for (uint32_t i = tk_block_index(core) % 4; i < 4; i++)
        pause_briefly();
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_duplicate(core, local, tk_scalar_real(term(tk_block_index(core))), 8);
    tk_set_atomic(core, TK_ATOMIC_ADD);
    tk_data_copy(core, args->outputs[0], local, 8);
    tk_set_atomic(core, TK_ATOMIC_NONE);
    return tk_core_status(core);
}

TEST_EACH(deterministic_atomics_go_in_the_order_of_blocks, 3) {
    tk_error error;
    float wanted = 0;
    for (uint32_t block = 0; block < BLOCKS; block++)
        wanted += term(block);
    tk_tensor *tensors[] = {TENSOR(TK_FLOAT32, 8), TENSOR(TK_FLOAT32, 8)};
    const tk_plan *plan =
        rig_blocks((tk_kernel){.run = add_atomically, .uses_sync_all = _i == 2}, BLOCKS, tensors[0], true);
    ASSERT_OK(tk_launch(rig_runtime(_i ? 4 : 1), plan, tensors, 2, NULL, &error));
    ck_assert_mem_eq(tk_tensor_data(tensors[1]), &wanted, sizeof wanted);
}

/* ---- Cancelling and sharing ---- */

static tk_runtime *to_cancel;

static void cancel(int signal_number) {
    (void)signal_number;
    tk_runtime_cancel(to_cancel); // NOLINT(bugprone-signal-handler): it is made to be called here
}

static tk_status interrupt_and_go_on(tk_core *core, const tk_args *args) {
    ++*(int *)args->context;
    if (tk_block_index(core) == 2)
        raise(SIGUSR1);
    while (tk_block_index(core) == 2 && tk_core_status(core) == TK_OK)
        tk_pipe_barrier(core, TK_PIPE_ALL);
    return tk_core_status(core);
}

TEST(a_signal_handler_cancels_one_launch) {
    tk_error error;
    int started = 0;
    tk_tensor *y = TENSOR(TK_INT32, BLOCKS);
    to_cancel = rig_runtime(1);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = cancel}, NULL);
    tk_kernel kernel = {.run = interrupt_and_go_on, .context = &started};
    ASSERT_FAILS(launch(to_cancel, kernel, BLOCKS, y, &error), TK_CANCELLED, "Op: the launch was cancelled");
    ck_assert_int_eq(started, 3);
    ASSERT_OK(launch(to_cancel, kernel, 2, y, &error));

    tk_runtime_cancel(to_cancel);
    ASSERT_FAILS(launch(to_cancel, kernel, 2, y, &error), TK_CANCELLED, "cancelled");
    ck_assert_int_eq(started, 5);
}

static tk_status cancel_between_barriers(tk_core *core, const tk_args *args) {
    pause_briefly();
    for (int round = 0; tk_core_status(core) == TK_OK; round++) {
        tk_sync_all(core);
        if (round == 2 && tk_block_index(core) == 4)
            tk_runtime_cancel(args->context);
    }
    return tk_core_status(core);
}

TEST(cancelling_ends_blocks_that_wait_at_a_barrier) {
    tk_error error;
    tk_runtime *runtime = rig_runtime(3);
    tk_tensor *y = TENSOR(TK_INT32, BLOCKS);
    ASSERT_FAILS(
        launch(runtime,
               (tk_kernel){.run = cancel_between_barriers, .context = runtime, .uses_sync_all = true}, 8, y,
               &error),
        TK_CANCELLED, "cancelled");
    ASSERT_OK(launch(runtime, passing, BLOCKS, y, &error));
    ck_assert(has_passed(y));
}

static tk_status launch_again(tk_core *core, const tk_args *args) {
    tk_error error;
    tk_status status = tk_launch_direct(args->context, args->op, NULL, NULL, &error);
    return tk_core_fail(core, status, "%s", error.message);
}

TEST(a_busy_runtime_refuses_another_launch) {
    tk_error error;
    tk_runtime *runtime = rig_runtime(1);
    ASSERT_FAILS(
        launch(runtime, (tk_kernel){.run = launch_again, .context = runtime}, 1, TENSOR(TK_INT8, 1), &error),
        TK_INVALID, "busy");
}

typedef struct sharer {
    const tk_plan *plan;
    tk_runtime *runtime;
    tk_tensor *tensors[2];
    pthread_t thread;
} sharer;

static void *launch_shared(void *argument) {
    sharer *self = argument;
    return tk_launch(self->runtime, self->plan, self->tensors, 2, NULL, NULL) == TK_OK ? self : NULL;
}

TEST(threads_launch_one_plan_on_their_own_runtimes) {
    tk_tensor *x = TENSOR(TK_INT32, BLOCKS);
    const tk_plan *plan = rig_blocks(passing, BLOCKS, x, false);
    sharer sharers[3];
    for (sharer *each = sharers; each < sharers + 3; each++) {
        *each = (sharer){.plan = plan, .runtime = rig_runtime(2), .tensors = {x, TENSOR(TK_INT32, BLOCKS)}};
        ck_assert_int_eq(pthread_create(&each->thread, NULL, launch_shared, each), 0);
    }
    for (sharer *each = sharers; each < sharers + 3; each++) {
        void *result;
        pthread_join(each->thread, &result);
        ck_assert(result == each && has_passed(each->tensors[1]));
    }
}

/* Quick the first time, so that the helpers sit that launch out. */
static tk_status slow_on_repeats(tk_core *core, const tk_args *args) {
    if (*(const int *)args->context)
        pause_briefly();
    tk_init_buffer(core, TK_UINT8, 32);
    return tk_core_status(core);
}

TEST_EACH(a_repeat_launch_allocates_nothing, 2) {
    tk_error error;
    test_allocator counter;
    test_allocator_init(&counter);
    tk_runtime *runtime;
    ASSERT_OK(tk_runtime_new(&(tk_runtime_options){.allocator = &counter.allocator, .threads = 3}, &runtime,
                             &error));
    int repeat = 0;
    tk_tensor *tensors[] = {TENSOR(TK_INT32, BLOCKS), TENSOR(TK_INT32, BLOCKS)};
    const tk_plan *plan = rig_blocks(_i ? passing : (tk_kernel){.run = slow_on_repeats, .context = &repeat},
                                     4, tensors[0], false);
    ASSERT_OK(tk_launch(runtime, plan, tensors, 2, NULL, &error));
    size_t requests = counter.requests;
    for (repeat = 1; repeat < 80; repeat++)
        ASSERT_OK(tk_launch(runtime, plan, tensors, 2, NULL, &error));
    ck_assert_uint_eq(counter.requests, requests);
    tk_runtime_free(runtime);
    ck_assert_uint_eq(counter.live_blocks, 0);
}
