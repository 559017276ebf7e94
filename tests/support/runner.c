#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/test.h"

/* Only a guard against hangs: emulators and sanitizers are slow. */
enum { TIMEOUT_SECONDS = 600 };

static Suite *suite;
static char scratch_root[] = "/tmp/tilekey-test-XXXXXX";

void test_register(const TTest *test, int count) {
    static TCase *file_case;
    static const char *file;
    if (!suite)
        suite = suite_create("tilekey");
    if (!file || strcmp(file, test->file) != 0) {
        file = test->file;
        file_case = tcase_create(basename(file));
        tcase_set_timeout(file_case, TIMEOUT_SECONDS);
        suite_add_tcase(suite, file_case);
    }
    tcase_add_loop_test(file_case, test, 0, count);
}

void test_enter_scratch_folder(void) {
    char folder[] = "XXXXXX";
    ck_assert(chdir(scratch_root) == 0 && mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

/* Input at a limit must not take the machine with it. A sanitizer reserves terabytes, so it goes uncapped. */
static void cap_memory(void) {
#ifndef TK_SANITIZED
    const rlim_t cap = (rlim_t)2 << 30;
    setrlimit(RLIMIT_DATA, &(struct rlimit){cap, cap});
#endif
}

int main(void) {
    cap_memory();
    if (!mkdtemp(scratch_root)) {
        perror(scratch_root);
        return EXIT_FAILURE;
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
