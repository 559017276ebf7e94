#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "support/test.h"

bool test_log_write(void *context, const char *bytes, size_t length) {
    test_log *log = context;
    if (length >= sizeof log->text - log->length)
        return false;
    memcpy(log->text + log->length, bytes, length);
    log->length += length;
    log->text[log->length] = '\0';
    return true;
}

void test_log_diagnostic(void *context, const tk_diagnostic *diagnostic) {
    test_log *log = context;
    char text[4096];
    test_log_write(log, text, tk_diagnostic_format(diagnostic, text, sizeof text));
    test_log_write(log, "\n", 1);
    log->diagnostics++;
}

void test_write_file(const char *path, const void *bytes, size_t length) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file != NULL, "cannot create %s", path);
    ck_assert_uint_eq(fwrite(bytes, 1, length, file), length);
    ck_assert_int_eq(fclose(file), 0);
}
