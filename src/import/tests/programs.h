/* Building one of an operator's GoogleTest files into a program, for the chip of the builder's options. */
#ifndef TK_IMPORT_TEST_PROGRAMS_H
#define TK_IMPORT_TEST_PROGRAMS_H

#include "import/host.h"

typedef struct tk_test_source {
    const char *folder; /* the operator's */
    const char *path;
} tk_test_source;

tk_status tk_host_test_build(tk_builder *builder, const tk_test_source *test, const char **program);
tk_status tk_kernel_test_build(tk_builder *builder, const tk_test_source *test, const char **program);

/* The host's sources, with what its tests are compiled with, and GoogleTest. */
tk_target tk_host_test_target(tk_builder *builder, const tk_test_source *test, const tk_host *host);

/* The chip that a kernel test's CMakeLists.txt builds it for, or NULL. */
const tk_platform *tk_kernel_test_platform(tk_builder *builder, const tk_test_source *test);

#endif
