#include "rig.h"

static rig r;
static tk_error error;

static void copy_and_wait(tk_core *core, const job *given) {
    if (given->phase == 0)
        tk_data_copy(core, tk_init_buffer(core, TK_FLOAT32, 16), given->x, given->faulty ? 32 : 16);
}

static void trace_to(tk_write_fn *write) {
    rig_init(&r);
    r.grid.blocks = r.phases = 2;
    r.grid.trace = write;
    r.grid.trace_context = &r.log;
}

static size_t occurrences(const char *part) {
    size_t count = 0;
    for (const char *at = r.log.text; (at = strstr(at, part)); at++)
        count++;
    return count;
}

TEST(each_call_is_a_slice_on_its_blocks_pipe) {
    trace_to(test_log_write);
    ASSERT_OK(rig_run(&r, copy_and_wait, &error));
    ASSERT_CONTAINS(r.log.text, "\"pid\":8,\"tid\":8,\"args\":{\"name\":\"block 1\"}}");
    ASSERT_CONTAINS(r.log.text, "\"pid\":8,\"tid\":10,\"args\":{\"name\":\"MTE2\"}}");
    ASSERT_CONTAINS(r.log.text, "{\"name\":\"DataCopy\",\"ph\":\"X\",\"pid\":8,\"tid\":10,\"ts\":");
    ck_assert_uint_eq(occurrences("\"bytes read\":64,\"bytes written\":64}"), 2);
    ck_assert_uint_eq(occurrences("\"SyncAll\""), 2);
    ck_assert_uint_eq(occurrences("\"ph\":\"X\""), 6);
}

TEST(the_trace_of_a_failed_launch_is_whole) {
    trace_to(test_log_write);
    r.faulty = true;
    ASSERT_FAILS(rig_run(&r, copy_and_wait, &error), TK_KERNEL_FAULT, "out-of-bounds");
    ck_assert_uint_eq(occurrences("\"DataCopy\""), 1);
    ck_assert_str_eq(r.log.text + r.log.length - 6, "}}\n]}\n");
}

static bool refuse(void *context, const char *bytes, size_t length) {
    (void)context, (void)bytes, (void)length;
    return false;
}

TEST(a_writer_that_fails_fails_the_launch) {
    trace_to(refuse);
    ASSERT_FAILS(rig_run(&r, copy_and_wait, &error), TK_IO, "the trace could not be written");
}
