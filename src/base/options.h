/* Reading a caller's struct that starts with `struct_size`. */
#ifndef TK_BASE_OPTIONS_H
#define TK_BASE_OPTIONS_H

#include <tilekey/base.h>

/* The size of `type` up to and including `field`. */
#define TK_SIZE_THROUGH(type, field)                                                                         \
    ((offsetof(type, field) + sizeof(__typeof__(((type *)0)->field)) + _Alignof(type) - 1) /                 \
     _Alignof(type) * _Alignof(type))

/* Copies `given`, which may be NULL, into `out`, with zeros for the fields that the caller's release did
 * not have. `last_field` ended the struct in the first release, and stays as it is when the struct grows. */
#define TK_READ_OPTIONS(out, given, last_field, error)                                                       \
    tk_options_read(out, sizeof *(out), TK_SIZE_THROUGH(__typeof__(*(out)), last_field), given, error)

tk_status tk_options_read(void *out, size_t size, size_t first_size, const void *given, tk_error *error);

#endif
