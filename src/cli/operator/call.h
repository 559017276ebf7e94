/* The words in which a command line describes a call: tensors, attributes, a platform and a tolerance.
 * Each function that returns an int gives the exit status, having reported a failure. */
#ifndef TK_CLI_CALL_H
#define TK_CLI_CALL_H

#include <tilekey/plan.h>

#include "cli.h"

/* Returns from the calling function unless `step` gives CLI_OK, or TK_OK, which equals it. */
#define CLI_TRY(step)                                                                                        \
    do {                                                                                                     \
        int tried = (step);                                                                                  \
        if (tried != CLI_OK)                                                                                 \
            return tried;                                                                                    \
    } while (0)

#define CLI_CALL_FLAGS                                                                                       \
    {"attr", 0, "NAME=VALUE", "set an attribute, such as dim=-1 or pads=1,1"},                               \
        {"platform", 0, "NAME", "the chip, such as 310P3 or 910B,vector_cores=64 (default Ascend910B1)"}, {  \
        "deterministic", 0, NULL, "ask for the same bits on every run"                                       \
    }

#define CLI_FLAG_AUTO_SYNC                                                                                   \
    { "auto-sync", 0, "on|off", "whether the compiler adds waits of its own (default: as the operator says)" }

#define CLI_TOLERANCE_FLAGS                                                                                  \
    {"threshold", 0, "T", "the mean relative error is below T, the largest below 10 T (default: by dtype)"}, \
        {"rtol", 0, "R",                                                                                     \
         "in place of that rule: an element misses if it is off by over A + R * |expected|"},                \
        {"atol", 0, "A", "see --rtol"}, {                                                                    \
        "misses", 0, "SHARE", "the share of the elements that may miss, such as 0.001 (default 0)"           \
    }

/* ---- NAME=VALUE ---- */

typedef struct cli_pair {
    char *name;
    char *value; /* in the same block */
} cli_pair;

typedef struct cli_pairs {
    cli_pair *items;
    size_t count;
} cli_pairs;

/* Every value of a flag, in order. Free them either way. */
int cli_read_pairs(const cli_args *args, const char *flag, cli_pairs *pairs);
void cli_free_pairs(cli_pairs *pairs);

/* ---- Tensors: FILE:DTYPE:SHAPE:FORMAT, each part optional. A second shape or format is the origin's. ----
 */

typedef struct cli_tensor_spec {
    const char *path; /* NULL if there is none */
    bool has_dtype;
    size_t shape_count, format_count;
    tk_tensor_info info; /* of these, only what is given */
} cli_tensor_spec;

/* Cuts `text` up, and points into it. */
tk_status cli_parse_tensor_spec(char *text, bool needs_path, cli_tensor_spec *spec, tk_error *error);

/* Describes the tensor in `info` and, if `tensor` is not NULL, reads it. */
tk_status cli_load_tensor(const cli_tensor_spec *spec, tk_tensor_info *info, tk_tensor **tensor,
                          tk_error *error);

/* ---- The rest ---- */

/* A name, and then any changes to it, such as "910B,vector_cores=64,ub_size=261888". NULL is the default. */
int cli_parse_platform(const char *text, tk_platform *platform);

int cli_read_tolerance(const cli_args *args, tk_tolerance *tolerance);
int cli_read_auto_sync(const cli_args *args, tk_auto_sync *auto_sync);

/* One --out or --expect. */
typedef struct cli_output {
    size_t index, member; /* the IR index, and the place in a dynamic output */
    cli_tensor_spec spec;
} cli_output;

typedef struct cli_outputs {
    cli_pairs words;
    cli_output *items;
} cli_outputs;

/* A call as --in, --out, --expect and CLI_CALL_FLAGS give it. */
typedef struct cli_call {
    tk_call call;
    cli_pairs input_words, attr_words;
    cli_outputs out, expected;
    tk_input *inputs, *outputs;
    tk_tensor_info *infos; /* the inputs', and then the outputs' */
    tk_attr *attrs;
    tk_platform platform;
} cli_call;

/* Without `with_data`, only value-dependent inputs are read. Free the call either way. */
int cli_read_call(const cli_args *args, const tk_op *op, bool with_data, cli_call *call);
void cli_free_call(cli_call *call);

/* The tensors for a launch of the call's plan, each retained. An input that has no data is NULL, and so is
 * every output. */
tk_tensor **cli_launch_tensors(const cli_call *call, const tk_plan *plan);
void cli_free_tensors(tk_tensor **tensors, const tk_plan *plan);

#endif
