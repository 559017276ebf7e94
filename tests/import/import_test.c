/* tk_import from C: its callbacks, its memory and its threads. The Lua tests beside this have the rest. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include <tilekey/import.h>

#include "support/test.h"

#define EXAMPLE TK_SOURCE_ROOT "/examples/scale_custom"

/* An operator that no cache has seen, since its folder is new. */
static void write_operator(const char *text) {
    test_enter_scratch_folder();
    test_write_file("op/op_host/op.cpp", text, strlen(text));
}

static const char whole_operator[] = "#include \"" EXAMPLE "/op_host/scale_custom.cpp\"\n";

typedef struct watcher {
    size_t steps, commands, steps_allowed;
    bool saw_source;
} watcher;

static bool note_progress(void *context, const char *file, size_t done, size_t count) {
    watcher *watching = context;
    ck_assert_uint_lt(done, count);
    watching->saw_source |= file && strstr(file, "/op/op_host/op.cpp");
    return watching->steps++ < watching->steps_allowed;
}

static void note_command(void *context, const char *const *words) {
    ck_assert_ptr_nonnull(words[0]);
    ((watcher *)context)->commands++;
}

TEST(a_build_reports_its_steps_and_can_be_cancelled) {
    write_operator(whole_operator);
    watcher watching = {0};
    tk_import_options options = TK_IMPORT_OPTIONS_INIT;
    options.on_progress = note_progress;
    options.on_command = note_command;
    options.context = &watching;
    tk_error error;
    tk_op *op;
    ASSERT_FAILS(tk_import("op", &options, &op, NULL, &error), TK_CANCELLED, "cancelled");
    ck_assert_uint_eq(watching.commands, 0);

    tk_platform platform;
    watching = (watcher){.steps_allowed = SIZE_MAX};
    ASSERT_OK(tk_import("op", &options, &op, &platform, &error));
    ck_assert_str_eq(tk_op_name(op), "ScaleCustom");
    ck_assert_str_eq(platform.name, "Ascend910B1");
    ck_assert(watching.saw_source && watching.commands == watching.steps);
    tk_op_free(op);
}

TEST(a_compile_error_is_a_diagnostic) {
    write_operator("\nint x = y;\n");
    static test_log log;
    tk_import_options options = {.on_diagnostic = test_log_diagnostic, .diagnostic_context = &log};
    tk_error error;
    tk_op *op;
    ASSERT_FAILS(tk_import("op", &options, &op, NULL, &error), TK_SYNTAX, "op.cpp:2:9: ");
    ck_assert_ptr_null(op);
    ck_assert_uint_eq(log.diagnostics, 1);
    ASSERT_CONTAINS(log.text, "[compile-error]");
}

TEST(missing_arguments_are_refused) {
    tk_error error;
    tk_op *op;
    ASSERT_FAILS(tk_import(NULL, NULL, &op, NULL, &error), TK_INVALID, "needs a folder");
    ASSERT_FAILS(tk_import(EXAMPLE, &(tk_import_options){.checkout_count = 1}, &op, NULL, &error), TK_INVALID,
                 "NULL");
    ASSERT_FAILS(tk_import(EXAMPLE, &(tk_import_options){.define_count = 1}, &op, NULL, &error), TK_INVALID,
                 "no name");
    ck_assert_int_eq(tk_import("/nonexistent", NULL, &op, NULL, NULL), TK_NOT_FOUND);
}

static void *import_operator(void *error) {
    tk_op *op;
    tk_import("op", NULL, &op, NULL, error);
    return op;
}

/* The loader's own lock orders a module's static initialisers before another thread's use of it, and
 * ThreadSanitizer cannot see that lock. */
const char *__tsan_default_suppressions(void);  // NOLINT(bugprone-reserved-identifier)
const char *__tsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier)
    return "race:dlopen\nrace:open_library\nrace:dlclose\n";
}

TEST(threads_import_at_once) {
    write_operator(whole_operator);
    pthread_t threads[3];
    tk_error errors[TK_COUNT_OF(threads)];
    for (size_t i = 0; i < TK_COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, import_operator, &errors[i]), 0);
    for (size_t i = 0; i < TK_COUNT_OF(threads); i++) {
        void *op;
        pthread_join(threads[i], &op);
        ck_assert_msg(op, "%s", errors[i].message);
        tk_op_free(op);
    }
}

/* A new file in op_host makes each run search again, though it compiles nothing. */
static tk_status import_after_a_change(const tk_allocator *allocator, tk_error *error) {
    remove("op/op_host/notes");
    test_write_file("op/op_host/notes", "", 0);
    tk_op *op;
    tk_status status = tk_import("op", &(tk_import_options){.allocator = allocator}, &op, NULL, error);
    tk_op_free(op);
    return status;
}

TEST(running_out_of_memory_leaks_nothing) {
    write_operator(whole_operator);
    tk_error error;
    ASSERT_OK(import_after_a_change(NULL, &error));
    test_each_allocation_failure(import_after_a_change);
}
