/* tilekey/program.h from C. programs_test.lua has what compiled programs do. */
#include <tilekey/program.h>
#include <tilekey/vector.h>

#include "support/test.h"

enum { COUNT = 16 };

typedef struct copying {
    float from[COUNT], to[2 * COUNT];
    size_t stored;
} copying;

static tk_status copy(tk_core *core, const tk_args *args) {
    copying *work = args->context;
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 2 * COUNT);
    tk_data_copy(core, local, tk_view_of_address(core, work->from, TK_FLOAT32), COUNT);
    tk_sync_all(core);
    tk_data_copy(core, tk_view_of_address(core, work->to, TK_FLOAT32), local, work->stored);
    return tk_core_status(core);
}

static tk_status launch(tk_memory_use from, tk_memory_use to, size_t stored, tk_error *error) {
    copying work = {.from[COUNT - 1] = 7, .stored = stored};
    tk_memory memories[] = {{"from", work.from, sizeof work.from, from}, {"to", work.to, sizeof work.to, to}};
    tk_program_call call = {sizeof call,          "copy",           copy, &work, .blocks = 1,
                            .memories = memories, .memory_count = 2};
    tk_runtime *runtime;
    ck_assert_int_eq(tk_runtime_new(NULL, &runtime, NULL), TK_OK);
    tk_status status = tk_program_launch(runtime, &call, &(tk_launch_options){.checked = true}, error);
    tk_runtime_free(runtime);
    ck_assert(status != TK_OK || work.to[COUNT - 1] == 7);
    return status;
}

TEST(each_use_of_memory_has_its_rules) {
    tk_error error;
    ASSERT_OK(launch(TK_MEMORY_READ_ONLY, TK_MEMORY_NEW, COUNT, &error));
    ASSERT_OK(launch(TK_MEMORY_FILLED, TK_MEMORY_SCRATCH, 2 * COUNT, &error));
    ASSERT_FAILS(launch(TK_MEMORY_FILLED, TK_MEMORY_FILLED, 2 * COUNT, &error), TK_KERNEL_FAULT,
                 "bytes 64 to 127");
    ASSERT_FAILS(launch(TK_MEMORY_NEW, TK_MEMORY_NEW, COUNT, &error), TK_KERNEL_FAULT,
                 "bytes 0 to 63 of output 'to'");
    ASSERT_FAILS(launch(TK_MEMORY_FILLED, TK_MEMORY_READ_ONLY, COUNT, &error), TK_KERNEL_FAULT, "read-only");
    ASSERT_FAILS(launch(TK_MEMORY_FILLED, (tk_memory_use)9, COUNT, &error), TK_INVALID,
                 "copy: memory 1 needs");
}

TEST(incomplete_requests_are_refused) {
    tk_error error;
    ASSERT_FAILS(tk_program_launch(NULL, NULL, NULL, &error), TK_INVALID, "needs a name");
    ASSERT_FAILS(tk_program_compile(NULL, NULL, &error), TK_INVALID, "no file to compile");
    ASSERT_FAILS(tk_program_compile(&(tk_compile_request){.word_count = 1}, NULL, &error), TK_INVALID,
                 "NULL");
}
