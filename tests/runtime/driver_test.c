#include <stdio.h>

#include "runtime/rig.h"

/* A driver that writes down what is asked of it. Each block stops at one barrier. */
typedef struct diary {
    char text[256];
    const char *failing; /* the entry at which to fail */
    uint32_t numbers[3], resumes[3];
} diary;

static tk_status write_down(diary *self, const char *verb, const uint32_t *block, tk_error *error) {
    char *entry = self->text + strlen(self->text);
    snprintf(entry, 16, "%s%.*u ", verb, block ? 1 : 0, block ? *block : 0);
    return strcmp(entry, self->failing) == 0 ? tk_error_set(error, TK_SCRIPT_ERROR, "failed at %s", entry)
                                             : TK_OK;
}

static tk_status begin(void *context, const tk_args *args, void **launch, tk_error *error) {
    for (size_t i = 0; i < args->workspace.size; i++)
        ck_assert_int_eq(((char *)args->workspace.data)[i]++, 0);
    *launch = context;
    return write_down(context, "begin", NULL, error);
}

static tk_status start(void *launch, tk_core *core, void **block, tk_error *error) {
    diary *self = launch;
    self->numbers[tk_block_index(core)] = tk_block_index(core);
    *block = &self->numbers[tk_block_index(core)];
    return write_down(self, "s", *block, error);
}

static tk_status resume(void *launch, void *block, bool *done, tk_error *error) {
    diary *self = launch;
    *done = self->resumes[*(uint32_t *)block]++ == 1;
    return write_down(self, "r", block, error);
}

static void destroy(void *launch, void *block) {
    write_down(launch, "d", block, NULL);
}

static void end(void *launch) {
    write_down(launch, "end", NULL, NULL);
}

TEST(whatever_starts_is_destroyed_once) {
    static const tk_kernel_driver driver = {begin, start, resume, destroy, end};
    const char *const cases[][2] = {
        {"", "begin s0 r0 s1 r1 s2 r2 r0 d0 r1 d1 r2 d2 end "},
        {"begin ", "begin "},
        {"s1 ", "begin s0 r0 s1 d0 end "},
        {"r2 ", "begin s0 r0 s1 r1 s2 r2 d2 d0 d1 end "},
    };
    tk_error error;
    tk_runtime *runtime = rig_runtime(4);
    tk_tensor *tensors[] = {TENSOR(TK_INT8, 1), TENSOR(TK_INT8, 1)};
    for (size_t i = 0; i < TK_COUNT_OF(cases); i++) {
        diary written = {.failing = cases[i][0]};
        const tk_plan *plan =
            rig_blocks((tk_kernel){.driver = &driver, .context = &written}, 3, tensors[0], false);
        ASSERT_FAILS(tk_launch(runtime, plan, tensors, 2, NULL, &error), i ? TK_SCRIPT_ERROR : TK_OK,
                     cases[i][0]);
        ck_assert_str_eq(written.text, cases[i][1]);
    }
}
