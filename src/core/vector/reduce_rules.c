/* The device reduces each repeat into the scratch, and then those results in further rounds. The scalar pipe
 * usually fetches the last one, and so waits for the vector pipe. */
#include "core/vector/reduce_rules.h"

#include "core/check/pipes.h"

/* A short last repeat of a count is reduced by itself, afterwards. */
static size_t first_round(const tk_vector_job *job, const tk_walk *walk) {
    return job->args->repeats ? walk->repeats : TK_MAX(walk->count / walk->lanes, 1);
}

/* Each round leaves pairs of a value and an index. To trace the index, all of them are kept. */
static size_t rounds_with_index(size_t repeats, size_t lanes) {
    size_t end = 2 * repeats;
    for (size_t left = end; left > 2;) {
        left = 2 * ((left + lanes - 1) / lanes);
        end = tk_round_up(end, lanes / TK_REPEAT_BLOCKS) + left;
    }
    return end;
}

static size_t scratch_elements(const tk_vector_job *job, const tk_walk *walk, tk_reduction_goal goal) {
    enum { IN_REGISTERS = 4 };
    tk_family family = job->core->platform->family;
    size_t repeats = first_round(job, walk);
    bool counted = !job->args->repeats;
    if (family == TK_FAMILY_950)
        return goal == TK_GOAL_SUM && counted && walk->repeats > IN_REGISTERS ? repeats : 0;
    switch (goal) {
    case TK_GOAL_SUM: return counted && family == TK_FAMILY_910B ? 0 : repeats;
    case TK_GOAL_VALUE: return 2 * repeats;
    default: return walk->repeats == 1 ? 0 : rounds_with_index(repeats, walk->lanes);
    }
}

bool tk_reduction_use_scratch(const tk_vector_job *job, const tk_walk *walk, tk_reduction_goal goal) {
    size_t size = scratch_elements(job, walk, goal) * job->bits / 8;
    return tk_job_spoils_scratch(job, size, tk_span_of(size));
}

static bool ends_on_scalar_pipe(const tk_vector_job *job, const tk_walk *walk, tk_reduction_goal goal) {
    bool counted = !job->args->repeats;
    if (job->core->platform->family == TK_FAMILY_950)
        return goal == TK_GOAL_SUM && counted && tk_dtype_kind_of(job->dtype) == TK_KIND_REAL;
    if (goal == TK_GOAL_SUM)
        return counted || walk->repeats <= walk->lanes;
    return goal == TK_GOAL_VALUE || walk->repeats > 1;
}

void tk_reduction_wait(const tk_vector_job *job, const tk_walk *walk, tk_reduction_goal goal) {
    if (ends_on_scalar_pipe(job, walk, goal))
        tk_pipes_order(job->core, TK_PIPE_V, TK_PIPE_S);
}
