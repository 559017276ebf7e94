/* Launching kernels. A runtime owns the threads and the memory that launches need, and keeps both, so that a
 * repeat launch of a C kernel allocates nothing.
 *
 * A runtime runs one launch at a time, and refuses another meanwhile. The calling thread runs blocks itself,
 * and wakes others only for work that is long enough to repay it. They start when first needed; if the system
 * refuses them, launches go on without. Every block runs in the floating-point mode that the caller has at
 * the launch.
 *
 * The child of a fork may use and free a runtime that was idle then, and starts its own threads. */
#ifndef TILEKEY_RUNTIME_H
#define TILEKEY_RUNTIME_H

#include <tilekey/plan.h>

TK_BEGIN_DECLS

#define TK_RUNTIME_MAX_THREADS 1024
#define TK_RUNTIME_MAX_STACK 1073741824 /* bytes */

typedef struct tk_runtime tk_runtime;

typedef struct tk_runtime_options {
    TK_OPTIONS_FIELDS;
    size_t threads;    /* the caller's included; 0: one for each usable processor, within any CPU quota */
    size_t stack_size; /* for each block of a C kernel that uses SyncAll; 0: 256 KiB */
} tk_runtime_options;

#define TK_RUNTIME_OPTIONS_INIT TK_SIZED_INIT(tk_runtime_options)

TK_API tk_status tk_runtime_new(const tk_runtime_options *options, tk_runtime **out, tk_error *error);
TK_API void tk_runtime_free(tk_runtime *runtime);

TK_API size_t tk_runtime_threads(const tk_runtime *runtime);

/* Ends the launch that is running, or else the next one, with TK_CANCELLED. No more blocks start, and outputs
 * are left partly written. Safe from any thread, and from a signal handler. */
TK_API void tk_runtime_cancel(tk_runtime *runtime);

/* ---- Launching ---- */

/* Findings go to `on_diagnostic`, or else to the runtime's. `allocator` is not used. A checked or traced
 * launch runs on the calling thread alone. */
typedef struct tk_launch_options {
    TK_OPTIONS_FIELDS;
    bool checked;       /* enforce the rules of the plan's platform */
    tk_write_fn *trace; /* receives each block's calls, as a Chrome trace */
    void *trace_context;
    tk_auto_sync auto_sync;
} tk_launch_options;

#define TK_LAUNCH_OPTIONS_INIT TK_SIZED_INIT(tk_launch_options)

/* Runs `plan` on `tensors`: its inputs by instance index, and then its outputs likewise. Each must be as
 * planned, and a value-dependent input must hold the same values. An output that has an input's name must
 * have its memory. Any other may, if the kernel allows. */
TK_API tk_status tk_launch(tk_runtime *runtime, const tk_plan *plan, tk_tensor *const *tensors, size_t count,
                           const tk_launch_options *options, tk_error *error);

/* How many tensors a launch takes. */
TK_API size_t tk_plan_tensor_count(const tk_plan *plan);

/* A new tensor for an output, by its position among the output tensors. It is zeroed, unless a host-only C
 * kernel will write it. */
TK_API tk_status tk_plan_new_output(const tk_plan *plan, size_t output, const tk_options *options,
                                    tk_tensor **out, tk_error *error);

/* Completes the `tensors` of a launch, whose inputs are there. Each output that is NULL gets a new tensor, or
 * a view of the input whose name it has. The caller frees those, also after a failure. */
TK_API tk_status tk_plan_add_outputs(const tk_plan *plan, tk_tensor **tensors, const tk_options *options,
                                     tk_error *error);

/* Plans `call`, which must give tensors, and launches it. `outputs` receives a tensor to free for each of the
 * operator's, or NULL for an absent one: the call's own, retained, or as tk_plan_add_outputs gives from the
 * runtime's allocator. An operator with a dynamic output needs tk_launch. */
TK_API tk_status tk_run(tk_runtime *runtime, const tk_op *op, const tk_call *call,
                        const tk_launch_options *options, tk_tensor **outputs, tk_error *error);

/* A launch with no inference or tiling, as in the vendor's kernel launch mode. */
typedef struct tk_direct_call {
    size_t struct_size;
    uint64_t key;
    size_t blocks;
    const void *data; /* the TilingData */
    size_t data_size;
    size_t workspace;
    const tk_buffer *buffers; /* one for each input and then each output, by IR index */
    size_t buffer_count;
    const tk_platform *platform; /* NULL: the default */
    bool deterministic;
    uint64_t schedule_mode; /* a tk_schedule_mode */
} tk_direct_call;

#define TK_DIRECT_CALL_INIT TK_SIZED_INIT(tk_direct_call)

/* Checks the key, the block count, the size of the data and the form of each ListTensorDesc. The pointers in
 * a list are trusted. */
TK_API tk_status tk_launch_direct(tk_runtime *runtime, const tk_op *op, const tk_direct_call *call,
                                  const tk_launch_options *options, tk_error *error);

TK_END_DECLS

#endif
