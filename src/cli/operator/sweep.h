/* tilekey sweep, a file for each step: sweep_space.c reads what may vary, sweep_draw.c draws a case,
 * sweep_trial.c runs it, sweep_shrink.c makes a failure small, and sweep.c tallies and reports. */
#ifndef TK_CLI_SWEEP_H
#define TK_CLI_SWEEP_H

#include "call.h"
#include "operators.h"

enum { SWEEP_LETTERS = 26, SWEEP_MAX_INPUTS = 2 * TK_OP_MAX_OPERANDS };

/* SplitMix64, so that a seed gives the same cases everywhere. */
static inline uint64_t sweep_random(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

/* ---- Cases ---- */

typedef struct sweep_input {
    size_t operand; /* the IR index */
    tk_dtype dtype; /* in a pattern, TK_DTYPE_UNDEFINED leaves it to be drawn */
    bool has_format, has_shape;
    tk_format format;
    tk_shape shape; /* a dimension of -1 stands for the letter A, -2 for B, and so on */
} sweep_input;

typedef struct sweep_case {
    uint64_t seed; /* which alone decides the data and the deterministic switch */
    size_t platform;
    bool deterministic;
    int64_t lengths[SWEEP_LETTERS];
    size_t input_count, attr_count;
    sweep_input inputs[SWEEP_MAX_INPUTS]; /* in the prototype's order */
    tk_attr attrs[TK_OP_MAX_ATTRS];
} sweep_case;

typedef struct sweep_range {
    bool given;
    double low, high;
} sweep_range;

typedef struct sweep_platform {
    const char *word;
    tk_platform platform;
} sweep_platform;

/* What the flags leave free. */
typedef struct sweep_space {
    const cli_args *args;
    const tk_op *op;
    sweep_input *patterns; /* one for each --in */
    size_t pattern_count;
    sweep_platform *platforms;
    size_t platform_count;
    cli_pairs attrs;
    tk_dtype_set dtypes;
    sweep_range ranges[TK_OP_MAX_OPERANDS];
    uint64_t tile, max_elements;
} sweep_space;

/* Returns the exit status. Free the space either way. */
int sweep_read_space(const cli_args *args, const tk_op *op, sweep_space *space);
void sweep_free_space(sweep_space *space);

/* False if, on the platform that was drawn, the first input takes none of the dtypes of --dtype. */
bool sweep_draw_case(const sweep_space *space, uint64_t seed, sweep_case *drawn);

tk_tensor_info sweep_input_info(const sweep_case *tried, size_t input);

/* The shell command that runs this case alone. Free it. */
char *sweep_repeat_command(const sweep_space *space, const sweep_case *tried);

/* ---- Trials ---- */

typedef struct sweep_bench {
    const sweep_space *space;
    cli_operators *operators;
    tk_runtime *runtime;
    tk_op *reference;
    bool has_function; /* the reference is the Lua function at the bottom of the stack */
    tk_tolerance tolerance;
    tk_diagnostic_fn *on_warning;
    void *warning_context;
} sweep_bench;

typedef enum sweep_verdict { SWEEP_PASSED, SWEEP_REFUSED, SWEEP_FAILED } sweep_verdict;

typedef struct sweep_result {
    sweep_verdict verdict;
    bool launched; /* and so has a key */
    uint64_t key;
    char kind[64]; /* of a failure: a finding's name, or the step that failed */
    tk_error error;
} sweep_result;

/* Returns the exit status. Close the bench either way. */
int sweep_open_bench(cli_operators *operators, const sweep_space *space, sweep_bench *bench);
void sweep_close_bench(sweep_bench *bench);

void sweep_try(const sweep_bench *bench, const sweep_case *tried, sweep_result *result);

/* Makes a case that fails as small as it will go while it fails in the same way. */
void sweep_shrink(const sweep_bench *bench, sweep_case *failing, sweep_result *result);

#endif
