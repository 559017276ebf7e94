/* What checked mode finds in the accesses of SIMT threads. */
#include <tilekey/simt.h>

#include "core/check/threads.h"
#include "rig.h"

/* One thread for each of `count` floats, `stride` apart. */
static void use_each(tk_core *core, tk_view view, ptrdiff_t first, size_t count, size_t stride,
                     tk_thread_use use) {
    for (size_t i = 0; i < count && tk_core_status(core) == TK_OK; i++) {
        uintptr_t address = (uintptr_t)view.data + ((size_t)first + i * stride) * sizeof(float);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside every object. */
        tk_thread_access(TK_HERE(core), (const void *)address, sizeof(float), use, NULL);
    }
    if (tk_core_is_checked(core))
        tk_threads_settle(core);
}

static void write_past_the_end(tk_core *core, const job *given) {
    use_each(core, given->y, 0, 100 + given->faulty, 1, TK_THREAD_WRITES);
}

static void read_the_slack(tk_core *core, const job *given) {
    use_each(core, given->x, 0, 100 + given->faulty, 1, TK_THREAD_READS);
}

static void read_before_the_start(tk_core *core, const job *given) {
    use_each(core, given->x, -given->faulty, 8, 1, TK_THREAD_READS);
}

static void write_an_input(tk_core *core, const job *given) {
    use_each(core, given->faulty ? given->x : given->y, 0, 1, 1, TK_THREAD_WRITES);
}

static void miss_an_element(tk_core *core, const job *given) {
    use_each(core, given->y, given->block, LENGTH / 2 - given->faulty, 2, TK_THREAD_WRITES);
}

static void share_an_element(tk_core *core, const job *given) {
    use_each(core, given->y, (ptrdiff_t)given->block * 70, 70 + given->faulty, 1, TK_THREAD_WRITES);
}

static void add_without_atomics(tk_core *core, const job *given) {
    use_each(core, given->y, 5, 9, 0, given->faulty ? TK_THREAD_WRITES : TK_THREAD_UPDATES);
}

static void add_to_garbage(tk_core *core, const job *given) {
    use_each(core, given->workspace, 0, 9, 1, TK_THREAD_WRITES);
    use_each(core, given->workspace, 0, 9 + given->faulty, 1, TK_THREAD_UPDATES);
}

static void read_a_buffer_early(tk_core *core, const job *given) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 8);
    tk_data_copy(core, local, given->x, 8);
    if (!given->faulty)
        hand_over(core, TK_PIPE_MTE2, TK_PIPE_V);
    use_each(core, local, 0, 8, 1, TK_THREAD_READS);
}

static void load_an_output_early(tk_core *core, const job *given) {
    use_each(core, given->y, 0, 8, 1, TK_THREAD_WRITES);
    if (!given->faulty)
        hand_over(core, TK_PIPE_V, TK_PIPE_MTE2);
    tk_data_copy(core, tk_init_buffer(core, TK_FLOAT32, 8), given->y, 8);
}

static const twins pairs[] = {
    {write_past_the_end, "out-of-bounds", "element 100 of 'y', which has 100", .length = 100},
    {read_the_slack, "tensor-slack", "element 100 of 'x'", .length = 100, .warns = true},
    {read_before_the_start, "out-of-bounds", "element -1 of 'x'", .length = 100},
    {write_an_input, "input-written", "the input 'x'", .blocks = 1},
    {miss_an_element, "unwritten-output", "elements 254 to 255", .blocks = 2, .writes_y = true},
    {share_an_element, "block-race", "writes element 70 of 'y', which block 0 wrote", .blocks = 2},
    {add_without_atomics, "block-race", "element 5 of 'y'", .blocks = 2},
    {add_to_garbage, "unwritten-read", "element 9 of 'workspace'", .blocks = 1},
    {read_a_buffer_early, "pipe-race", "may still be writing it on pipe MTE2", .blocks = 1},
    {load_an_output_early, "pipe-race", "may still be writing it on pipe V", .blocks = 1},
};

TEST_EACH(checked_mode_finds_each_mistake_of_a_thread, TK_COUNT_OF(pairs)) {
    twins pair = pairs[_i];
    pair.platform = "950";
    check_twins(&pair);
}
