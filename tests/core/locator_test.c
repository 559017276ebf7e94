/* Positions that are return addresses. Here byte n of `code` stands for line n. */
#define TK_NO_POSITIONS

#include "core/rig.h"

static const char code[100];

static void place(void *asked, const void *address, const tk_diagnostic *finding, const tk_reporter *then) {
    tk_diagnostic placed = *finding;
    placed.position = (tk_position){"kernel.cpp", (uint32_t)((uintptr_t)address - (uintptr_t)code), 0};
    ++*(int *)asked;
    tk_report(then, &placed);
}

static tk_core *at_line(tk_core *core, int line) {
    return tk_core_at(core, NULL, (uint32_t)(uintptr_t)&code[line]);
}

static void copy_through(tk_core *core, const job *given) {
    tk_core_act_as_device(core);
    tk_view tile = tk_init_buffer(at_line(core, 10), TK_FLOAT32, 8);
    tk_data_copy(at_line(core, 20), tile, given->x, 8);
    if (!given->faulty)
        tk_pipe_barrier(at_line(core, 30), TK_PIPE_ALL);
    tk_data_copy(at_line(core, 90), given->y, tile, 8);
}

TEST(an_address_is_resolved_only_for_a_finding) {
    static rig r;
    tk_error error;
    int asked = 0;
    for (int faulty = 0; faulty < 2; faulty++) {
        rig_init(&r);
        r.grid.checked = true;
        r.grid.locator = (tk_locator){place, &asked, (uintptr_t)&code[50]};
        r.faulty = faulty;
        ck_assert_int_eq(rig_run(&r, copy_through, &error), faulty ? TK_KERNEL_FAULT : TK_OK);
        ck_assert_int_eq(asked, faulty ? 2 : 0);
    }
    ASSERT_CONTAINS(error.message, "kernel.cpp:90: block 0: DataCopy");
    ASSERT_CONTAINS(error.message, "the DataCopy of line 20");
}
