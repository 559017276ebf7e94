/* The host's C kernels, which a script may name in an operator: kernel = "scale". */
#ifndef TILEKEY_LUA_KERNEL_H
#define TILEKEY_LUA_KERNEL_H

#include <tilekey/kernel.h>

TK_BEGIN_DECLS

/* How deep the Lua functions of operators may plan or call other operators. */
#define TK_LUA_MAX_NESTED_CALLS 16

/* The script chooses the tensors and the TilingData. So if it is not trusted, state the counts and the size,
 * and reach memory only through calls on the core, which check their bounds. */
typedef struct tk_lua_kernel {
    const char *name;
    tk_kernel_fn *run;
    void *context; /* what `run` finds in its arguments */
    bool uses_sync_all;
    bool host_only;

    /* An operator with other counts, or a launch with TilingData of another size, is refused. 0: any. */
    size_t input_count, output_count;
    size_t data_size;
} tk_lua_kernel;

TK_END_DECLS

#endif
