/* Shorthands for failing. */
#ifndef TK_BASE_ERROR_H
#define TK_BASE_ERROR_H

#include <tilekey/base.h>

/* tk_error_set, in a form that lets the compiler see that the result is `status`. */
#define TK_FAIL(error, status, ...) (tk_error_set(error, status, __VA_ARGS__), (status))

#define TK_FAIL_NO_MEMORY(error) TK_FAIL(error, TK_NO_MEMORY, "out of memory")

/* Returns from the calling function if `call` fails. */
#define TK_TRY(call)                                                                                         \
    do {                                                                                                     \
        tk_status tried = (call);                                                                            \
        if (tried != TK_OK)                                                                                  \
            return tried;                                                                                    \
    } while (0)

/* Fails with "cannot <action> <path>: <what errno says>". */
tk_status tk_fail_errno(tk_error *error, const char *action, const char *path);

#endif
