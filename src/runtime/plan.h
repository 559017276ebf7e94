/* A plan from the inside. Planning fills it in stages, a file for each:
 *
 *     bind.c        the call's tensors and attributes, put where the prototype has them
 *     signature.c   promotion, and the signature that the inputs have
 *     infer.c       the outputs
 *     limits.c      the catalogue's limits
 *     plan.c        the tiling function, and what its key selects */
#ifndef TK_RUNTIME_PLAN_H
#define TK_RUNTIME_PLAN_H

#include <tilekey/plan.h>

#include "base/diagnostic.h"
#include "runtime/op.h"

#define TK_NO_ENTRY SIZE_MAX

/* One tensor of the call. */
typedef struct tk_instance {
    tk_tensor_info info;
    size_t bytes;
    size_t operand; /* outputs count on from the inputs */
    size_t entry;   /* among the call's inputs or outputs; TK_NO_ENTRY for an output that it does not name */
    const void *data; /* a copy, for a value-dependent input */
} tk_instance;

/* A faulty plan is left at TK_STAGE_TILED. */
typedef enum tk_plan_stage {
    TK_STAGE_INFERRING,
    TK_STAGE_TILING,
    TK_STAGE_TILED,
    TK_STAGE_READY
} tk_plan_stage;

struct tk_plan {
    tk_tiling tiling; /* first, so that the functions of tiling.h find the rest */
    tk_plan_stage stage;
    tk_arena arena;
    tk_op *op;
    tk_platform platform;
    const tk_signatures *signatures;
    size_t signature;     /* the first that the inputs have */
    tk_reporter reporter; /* the planner's; not used once it has the plan */
    tk_log_detail log_detail;
    const char *reported_error; /* the first that the operator's functions reported, or NULL */

    tk_instance *instances; /* the inputs' and then the outputs' */
    size_t instance_count;
    size_t *starts;    /* operand i has the instances from starts[i] up to starts[i + 1] */
    size_t list_bytes; /* room for the ListTensorDescs of all dynamic operands */
    bool has_packed_output;
    tk_attr *attrs;

    void *data;
    size_t data_size;
    const size_t *workspaces; /* NULL until they are set */
    size_t workspace_count, only_workspace;
    tk_dispatch dispatch;
};

static inline size_t tk_plan_member_count(const tk_plan *plan, size_t operand) {
    return plan->starts[operand + 1] - plan->starts[operand];
}

/* The first tensor of an operand, or NULL if it is absent. */
static inline const tk_tensor_info *tk_plan_first(const tk_plan *plan, size_t operand) {
    return tk_plan_member_count(plan, operand) ? &plan->instances[plan->starts[operand]].info : NULL;
}

/* The instance whose memory an output's instance has: an input's, or else itself. */
static inline size_t tk_plan_shared_instance(const tk_plan *plan, size_t instance) {
    size_t operand = plan->instances[instance].operand, owner = operand;
    tk_op_output_is_input(plan->op, operand - plan->op->prototype.input_count, &owner);
    return plan->starts[owner] + instance - plan->starts[operand];
}

/* The dtype that an operand which is present has in signatures. */
static inline tk_dtype tk_plan_dtype(const tk_plan *plan, size_t operand) {
    return plan->signatures->operands[operand].promoted ? plan->tiling.promoted
                                                        : tk_plan_first(plan, operand)->dtype;
}

tk_status tk_bind_tensors(tk_plan *plan, const tk_call *call, tk_error *error);
tk_status tk_bind_attrs(tk_plan *plan, const tk_call *call, tk_error *error);

/* Promotes the inputs, and finds the first signature that they have. */
tk_status tk_signature_of_inputs(tk_plan *plan, tk_error *error);
tk_status tk_signature_check_outputs(const tk_plan *plan, tk_error *error);

tk_status tk_infer_outputs(tk_plan *plan, const tk_call *call, tk_error *error);

/* Fails if an output has more or fewer bytes than the input that it is. */
tk_status tk_check_in_place(const tk_plan *plan, tk_error *error);

/* Calls `function`, if there is one, as the stage that `plan` is in. */
tk_status tk_plan_call(tk_plan *plan, tk_tiling_fn *function, void *context, tk_error *error);

tk_status tk_limits_check_attrs(const tk_plan *plan, tk_error *error);
tk_status tk_limits_check_dtypes(const tk_plan *plan, tk_error *error);

/* Warns of elements that the catalogue says the device is not precise for. */
void tk_limits_check_values(const tk_op *op, const char *input, const tk_view *values,
                            const tk_reporter *reporter);

/* The dtype or format that a bound parameter must equal. False if it is unbound, or its tensor is absent. */
bool tk_plan_bound_value(const tk_plan *plan, const tk_param *param, uint64_t *value);

/* Fails if the key gives a bound parameter another value than that. */
tk_status tk_plan_check_bindings(const tk_plan *plan, tk_error *error);

/* Checks the block count and the schedule mode. */
tk_status tk_check_grid(size_t blocks, uint64_t schedule_mode, const tk_reporter *reporter, tk_error *error);

#endif
