/* What the C tests share. A test registers itself with Check, in a test case named after its file:
 *
 *     TEST(empty_text_is_refused) { ck_assert(...); }
 *
 * CK_RUN_CASE=arena_test.c runs one file. Each passing ck_assert costs a system call, so a hot loop
 * uses `if (wrong) ck_abort_msg(...)`. */
#ifndef TK_TESTS_TEST_H
#define TK_TESTS_TEST_H

#include <check.h>
#include <string.h>

#include <tilekey/base.h>

#include "base/memory.h"

/* Runs the body `count` times, with `_i` from 0. */
#define TEST_EACH(name, count)                                                                               \
    static void name(int _i);                                                                                \
    __attribute__((constructor)) static void register_##name(void) {                                         \
        static const TTest test = {#name, name, __FILE__, __LINE__};                                         \
        test_register(&test, (int)(count));                                                                  \
    }                                                                                                        \
    static void name(int _i __attribute__((unused)))

#define TEST(name) TEST_EACH(name, 1)

void test_register(const TTest *test, int count);

#define ASSERT_CONTAINS(text, part)                                                                          \
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" is not in:\n%s", part, text)

/* These two expect a tk_error named `error`, and `call` to be given its address. */
#define ASSERT_OK(call)                                                                                      \
    do {                                                                                                     \
        error.message[0] = '\0';                                                                             \
        tk_status asserted = (call);                                                                         \
        ck_assert_msg(asserted == TK_OK, "%s: %s: %s", #call, tk_status_text(asserted), error.message);      \
    } while (0)

#define ASSERT_FAILS(call, wanted, part)                                                                     \
    do {                                                                                                     \
        error.message[0] = '\0';                                                                             \
        tk_status asserted = (call);                                                                         \
        ck_assert_msg(asserted == (wanted), "%s gave \"%s\", not \"%s\": %s", #call,                         \
                      tk_status_text(asserted), tk_status_text(wanted), error.message);                      \
        ASSERT_CONTAINS(error.message, part);                                                                \
    } while (0)

/* ---- Memory ---- */

typedef struct test_allocator {
    tk_allocator allocator; /* give the library this */
    _Atomic size_t requests;
    _Atomic size_t live_blocks;
    size_t failing_request; /* counted from 1; 0 for none */
} test_allocator;

void test_allocator_init(test_allocator *counter);

/* Runs `scenario` once for each allocation that it makes, failing that one, and then undisturbed. A
 * disturbed run must give TK_NO_MEMORY, the last one TK_OK, and none may leak. */
void test_each_allocation_failure(tk_status (*scenario)(const tk_allocator *allocator, tk_error *error));

/* ---- Fixtures ---- */

/* Text collected from a tk_write_fn or, formatted one after another, from a tk_diagnostic_fn. */
typedef struct test_log {
    char text[1 << 16];
    size_t length;
    size_t diagnostics;
} test_log;

tk_write_fn test_log_write;
tk_diagnostic_fn test_log_diagnostic;

/* SplitMix64, so that a seed gives the same cases everywhere. */
static inline uint64_t test_random(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

/* Makes an empty folder the working directory. It is removed when the program ends. */
void test_enter_scratch_folder(void);

/* Creates the folders on the way to `path` too. */
void test_write_file(const char *path, const void *bytes, size_t length);

#endif
