/* Findings about the cache between the scalar pipe and global memory. */
#include "rig.h"

static void flush(tk_core *core, tk_view view, size_t element) {
    view = tk_view_at(view, element);
    tk_data_cache_clean_and_invalid(core, &view);
}

static void copy_what_was_set(tk_core *core, const job *given) {
    tk_set_value(core, given->y, 20, ONE);
    flush(core, given->y, given->faulty ? 0 : 16);
    tk_data_copy(core, tk_init_buffer(core, TK_FLOAT32, 32), given->y, 32);
}

/* The setter has ended by the time that the other block reads, but on a device they run together. */
static void flush_after_the_barrier(tk_core *core, const job *given) {
    if (given->block == 0 && given->phase == 0)
        tk_set_value(core, given->workspace, 3, ONE);
    if (given->block == 0 && given->phase == given->faulty)
        tk_data_cache_clean_and_invalid(core, NULL);
    if (given->block == 1 && given->phase == 1)
        tk_get_value(core, given->workspace, 3);
}

static void get_again_after_a_copy(tk_core *core, const job *given) {
    if (given->block == 0 && given->phase == 1)
        tk_data_copy(core, given->y, loaded(core, given, 8), 8);
    if (given->block == 1 && given->phase != 1) {
        if (!given->faulty)
            flush(core, given->y, 0);
        tk_get_value(core, given->y, 2);
        tk_get_value(core, given->y, 8);
    }
}

static void copy_beside_what_was_set(tk_core *core, const job *given) {
    tk_set_value(core, given->y, 0, ONE);
    tk_data_copy(core, tk_view_at(given->y, given->faulty ? 8 : 16), loaded(core, given, 8), 8);
}

static void share_a_line_across_a_barrier(tk_core *core, const job *given) {
    if (given->block == given->phase)
        tk_set_value(core, given->y, given->block, ONE);
    if (!given->faulty)
        flush(core, given->y, 0);
}

static const twins cases[] = {
    {.kernel = copy_what_was_set, "stale-cache", "reads element 20 of 'y', which the SetValue of line 10"},
    {.kernel = copy_what_was_set, "stale-cache", "block 0's cache", .platform = "310P", .warns = true},
    {.kernel = flush_after_the_barrier,
     "stale-cache",
     "block 1: GetValue: reads element 3",
     .blocks = 2,
     .phases = 2},
    {.kernel = get_again_after_a_copy,
     "stale-cache",
     "element 2 of 'y' has changed since line",
     .blocks = 2,
     .phases = 3},
    {.kernel = copy_beside_what_was_set, "stale-cache", "may undo this", .warns = true},
    {.kernel = share_a_line_across_a_barrier,
     "stale-cache",
     "may undo this",
     .blocks = 2,
     .phases = 2,
     .warns = true},
};

TEST_EACH(a_stale_cache_is_found, TK_COUNT_OF(cases)) {
    check_twins(&cases[_i]);
}

static void read_back(tk_core *core, const job *given) {
    tk_data_copy(core, given->y, loaded(core, given, 16), 16);
    tk_set_value(core, given->y, 1, tk_get_value(core, given->y, 0));
    tk_get_value(core, given->y, 1);
}

TEST(a_block_sees_its_own_values_and_lines_that_it_never_held) {
    check_silent(&(twins){.kernel = read_back});
}
