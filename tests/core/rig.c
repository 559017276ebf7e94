#include "rig.h"

#include <stdio.h>

#include "base/error.h"

void rig_init(rig *r) {
    *r = (rig){.phases = 1};
    for (int i = 0; i < LENGTH; i++) {
        r->x[i] = (float)i;
        r->y[i] = r->workspace[i] = -1;
    }
    r->regions[0] = (tk_region){"x", r->x, sizeof r->x, TK_FLOAT32, TK_REGION_INPUT};
    r->regions[1] = (tk_region){"y", r->y, sizeof r->y, TK_FLOAT32, TK_REGION_UPDATED};
    r->regions[2] =
        (tk_region){"workspace", r->workspace, sizeof r->workspace, TK_FLOAT32, TK_REGION_WORKSPACE};
    r->grid = (tk_grid){.platform = tk_platform_default(),
                        .blocks = 1,
                        .batch_mode = true,
                        .regions = r->regions,
                        .region_count = TK_COUNT_OF(r->regions),
                        .reporter = {test_log_diagnostic, &r->log}};
}

static tk_status run_blocks(rig *r, tk_core **cores, kernel_fn *kernel, tk_error *error) {
    job given = {tk_region_view(&r->regions[0], 0), tk_region_view(&r->regions[1], 1),
                 tk_region_view(&r->regions[2], 2), .faulty = r->faulty};
    for (; given.phase < r->phases; given.phase++, tk_grid_release(&r->grid))
        for (given.block = 0; given.block < r->grid.blocks; given.block++) {
            tk_core **core = &cores[r->phases > 1 ? given.block : 0];
            if (!*core && !(*core = tk_core_new(r->grid.allocator)))
                return TK_FAIL_NO_MEMORY(error);
            if (given.phase == 0)
                tk_core_begin(*core, &r->grid, given.block, r);
            kernel(*core, &given);
            if (given.phase + 1 < r->phases && tk_core_status(*core) == TK_OK)
                tk_core_arrive(*core);
            else
                TK_TRY(tk_core_end(*core, error));
        }
    return TK_OK;
}

tk_status rig_run(rig *r, kernel_fn *kernel, tk_error *error) {
    tk_core *cores[MOST_BLOCKS] = {0};
    TK_TRY(tk_grid_begin(&r->grid, error));
    tk_status status = run_blocks(r, cores, kernel, error);
    for (size_t i = 0; i < MOST_BLOCKS; i++)
        tk_core_free(cores[i]);
    return tk_grid_end(&r->grid, status, error);
}

static tk_status run_twin(rig *r, const twins *pair, bool faulty, bool checked, tk_error *error) {
    rig_init(r);
    r->faulty = faulty;
    r->phases = TK_MAX(pair->phases, 1);
    r->grid.blocks = TK_MAX(pair->blocks, 1);
    r->grid.checked = checked;
    r->grid.manual_sync = pair->manual_sync;
    if (pair->platform)
        TK_TRY(tk_platform_find(pair->platform, &r->grid.platform, error));
    if (pair->length)
        r->regions[0].size = r->regions[1].size = pair->length * sizeof(float);
    if (pair->writes_y)
        r->regions[1].role = TK_REGION_OUTPUT;
    return rig_run(r, pair->kernel, error);
}

void check_twins(const twins *pair) {
    static rig r;
    tk_error error;
    char name[64];
    snprintf(name, sizeof name, "[%s]", pair->name);

    ASSERT_OK(run_twin(&r, pair, false, true, &error));
    ck_assert_str_eq(r.log.text, "");
    ASSERT_OK(run_twin(&r, pair, false, false, &error));

    if (pair->warns)
        ASSERT_OK(run_twin(&r, pair, true, true, &error));
    else
        ASSERT_FAILS(run_twin(&r, pair, true, true, &error), TK_KERNEL_FAULT, pair->message);
    ck_assert_uint_eq(r.log.diagnostics, 1);
    ASSERT_CONTAINS(r.log.text, pair->warns ? "warning: " : "error: ");
    ASSERT_CONTAINS(r.log.text, pair->message);
    ASSERT_CONTAINS(r.log.text, name);
    ASSERT_CONTAINS(r.log.text, "\nnote: ");
    if (strcmp(pair->name, "unwritten-output") != 0) {
        ASSERT_CONTAINS(r.log.text, "_test.c:");
        ASSERT_CONTAINS(r.log.text, ": block ");
    }

    tk_status unchecked = run_twin(&r, pair, true, false, &error);
    ck_assert_msg(unchecked == (pair->always ? TK_KERNEL_FAULT : TK_OK), "unchecked: %s", error.message);
    ck_assert_str_eq(r.log.text, "");
}

void check_silent(const twins *pair) {
    static rig r;
    tk_error error;
    ASSERT_OK(run_twin(&r, pair, true, true, &error));
    ck_assert_str_eq(r.log.text, "");
}

tk_view loaded(tk_core *core, const job *given, size_t count) {
    tk_view local = tk_init_buffer(core, TK_FLOAT32, count);
    tk_data_copy(core, local, given->x, count);
    tk_pipe_barrier(core, TK_PIPE_ALL);
    return local;
}
