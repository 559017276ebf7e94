/* Kernels: what runs once for each block, and what it is given. core.h and vector.h have what it can do. */
#ifndef TILEKEY_KERNEL_H
#define TILEKEY_KERNEL_H

#include <tilekey/core.h>

TK_BEGIN_DECLS

#define TK_LAUNCH_MAX_BLOCKS 65535

typedef struct tk_op tk_op;

/* The same for every block of a launch. Only the library makes one, and later releases may add fields.
 * Attributes and shapes are not here: as on the device, they come only through the TilingData. */
typedef struct tk_args {
    const tk_op *op;
    void *context; /* the kernel's, or else the operator's */
    uint64_t key;
    const uint64_t *params; /* the values of the template's parameters, in their order */
    const void *data;       /* the TilingData, aligned for any scalar */
    size_t data_size;
    const struct tk_struct *layout; /* the struct that the key selects, or NULL */

    /* By IR index. An absent input or output has NULL data. A dynamic one is the bytes of its ListTensorDesc.
     */
    const tk_view *inputs;
    const tk_view *outputs;
    tk_view workspace; /* aligned to 64 bytes; it starts as garbage */
    bool deterministic;
} tk_args;

/* Returns tk_core_status, or fails through tk_core_fail. */
typedef tk_status tk_kernel_fn(tk_core *core, const tk_args *args);

/* The value of the template parameter `name`. If there is none, this fails the block and gives 0. */
TK_API uint64_t tk_args_param(tk_core *core, const tk_args *args, const char *name);

/* The tensors of an input or an output, whatever its presence. Past the last, the view is empty. */
TK_API size_t tk_args_member_count(const tk_args *args, size_t input);
TK_API tk_view tk_args_member(const tk_args *args, size_t input, size_t member);
TK_API size_t tk_args_output_count(const tk_args *args, size_t output);
TK_API tk_view tk_args_output_member(const tk_args *args, size_t output, size_t member);

/* How a kernel in another language runs, always on the calling thread. Between `begin` and `end`, each block
 * is started, resumed until it is done, and destroyed. A resume that is not done stands at SyncAll, and the
 * next comes when all blocks do. What fails to begin or start is not ended or destroyed; a block may be
 * destroyed at any barrier. Buffers and workspace are cleared for such a kernel, so that it cannot read
 * another's leavings. */
typedef struct tk_kernel_driver {
    tk_status (*begin)(void *context, const tk_args *args, void **launch, tk_error *error);
    tk_status (*start)(void *launch, tk_core *core, void **block, tk_error *error);
    tk_status (*resume)(void *launch, void *block, bool *done, tk_error *error);
    void (*destroy)(void *launch, void *block);
    void (*end)(void *launch);
} tk_kernel_driver;

typedef struct tk_kernel {
    /* One of these two. The blocks of `run` are spread over the runtime's threads. The driver is not copied.
     */
    tk_kernel_fn *run;
    const tk_kernel_driver *driver;
    void *context; /* for either; NULL: the operator's */

    const char *name; /* optional, for messages */

    /* It takes the keys that are listed, and those for which the expression `when` holds; with neither, all.
     * The expression may name the template's parameters. */
    const uint64_t *keys;
    size_t key_count;
    const char *when;

    size_t data_size; /* if not 0, TilingData of any other size is refused */

    /* `run` calls tk_sync_all, so each block gets a stack of its own. A block may move to another thread at a
     * barrier, and so must keep no lock or thread-local address across one. */
    bool uses_sync_all;

    /* A reference for the host, which may work on global memory in place, and must write all of its outputs.
     * Checked mode leaves it alone. */
    bool host_only;
} tk_kernel;

/* An input or output of a direct launch. An absent one has NULL data, and so may an output that is an input.
 */
typedef struct tk_buffer {
    void *data;
    size_t size; /* in bytes */
    tk_dtype dtype;
    /* For a dynamic one, `data` is a ListTensorDesc of tensors of `dtype`. This may give the bytes behind
     * each of its pointers. Otherwise its shapes do; and if it has none, tk_args_member gives views of no
     * size. */
    const size_t *member_sizes;
} tk_buffer;

TK_END_DECLS

#endif
