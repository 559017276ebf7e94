/* Plans: one call of an operator, checked, inferred and tiled, and ready to launch many times.
 *
 * A plan is immutable and keeps its operator alive. Many threads may launch it at once, each on its own
 * runtime. Planning reports the note "ai-cpu" if the device would leave its vector cores for this call. */
#ifndef TILEKEY_PLAN_H
#define TILEKEY_PLAN_H

#include <tilekey/op.h>

TK_BEGIN_DECLS

typedef struct tk_plan tk_plan;

/* One tensor of a call. Give `tensor`, or `info` to plan without data; a value-dependent input needs data,
 * unless its values are optional.
 *
 * Name all inputs or none. Named ones come in any order, and a dynamic input's name repeats. Unnamed ones
 * come in the prototype's order: an optional input that is left out is an empty entry, unless only such
 * inputs follow, and a dynamic one takes all that the inputs after it leave. */
typedef struct tk_input {
    const char *name;
    const tk_tensor *tensor;
    const tk_tensor_info *info;
} tk_input;

/* How much of an imported operator's log is reported. Its warnings and errors always are; the rest are notes.
 */
typedef enum tk_log_detail { TK_LOG_WARNINGS, TK_LOG_INFO, TK_LOG_DEBUG } tk_log_detail;

typedef struct tk_call {
    size_t struct_size;
    const tk_input *inputs;
    size_t input_count;
    const tk_attr *attrs; /* by name, in any order */
    size_t attr_count;
    const tk_platform *platform; /* NULL: the default */
    bool deterministic;          /* the same bits on every run, for every number of threads */

    /* Output tensors, always by name. One that has only its name is inferred. `info` describes it in place of
     * inference, if the operator allows that; inference is not run when all are so described. `tensor` is
     * what the caller means to launch with, and describes only an output that nothing infers.
     *
     * An optional output is present if it is named here, or if `outputs` is NULL. A dynamic one has as many
     * tensors as its name comes; if never, as many as inference says, or as the input that it is like has, or
     * one. */
    const tk_input *outputs;
    size_t output_count;

    /* If the tiling function succeeds but what it set draws an error, tk_plan_new fails as usual and still
     * gives the plan. That can be read and must be freed, but cannot be launched. */
    bool keep_faulty_plan;

    tk_log_detail log_detail;
} tk_call;

#define TK_CALL_INIT TK_SIZED_INIT(tk_call)

/* Fails with TK_MISMATCH if the prototype does not take the call, and shows the nearest signatures that it
 * does take; with TK_OUT_OF_RANGE for an attribute outside its bounds or choices; with TK_NO_KERNEL if the
 * key has no kernel; or as the operator's own functions do. */
TK_API tk_status tk_plan_new(const tk_op *op, const tk_call *call, const tk_options *options, tk_plan **out,
                             tk_error *error);
TK_API void tk_plan_free(tk_plan *plan);

/* ---- Contents. They live as long as the plan. ---- */

/* The operator, platform, key, blocks and workspace; and through tiling.h the tensors, attributes and data.
 */
TK_API const tk_tiling *tk_plan_tiling(const tk_plan *plan);

/* The macro or constant by which an imported kernel tests for the key, or NULL. */
TK_API const char *tk_plan_key_name(const tk_plan *plan);

/* What the key selects; NULL for what the operator lacks. A struct may have a name and no layout. */
TK_API const char *tk_plan_struct_name(const tk_plan *plan);
TK_API const tk_struct *tk_plan_struct(const tk_plan *plan);
TK_API const tk_kernel *tk_plan_kernel(const tk_plan *plan);

/* True if inputs were promoted to float64 or complex128, for which the device falls back to its AI CPU. */
TK_API bool tk_plan_needs_ai_cpu(const tk_plan *plan);

TK_END_DECLS

#endif
