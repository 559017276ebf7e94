/* Sweeps: many calls of an operator, drawn at the edges where tiling goes wrong, and each run in checked mode
 * against a reference. The first failure of each kind is shrunk to a small case. A plan-only sweep launches
 * nothing and allocates no tensors, so it tries far more calls, and far longer ones. */
#ifndef TILEKEY_SWEEP_H
#define TILEKEY_SWEEP_H

#include <tilekey/runtime.h>

TK_BEGIN_DECLS

#define TK_SWEEP_MAX_CASES 100000000
#define TK_SWEEP_MAX_VALUES 1024 /* of an input that planning reads, in a plan-only sweep */

/* What is fixed of one input tensor. The rest is drawn. */
typedef struct tk_sweep_input {
    size_t operand; /* the IR index; one past the inputs describes an output */
    tk_dtype dtype; /* or TK_DTYPE_UNDEFINED */
    bool has_format, has_shape;
    tk_format format;
    tk_shape shape; /* a dimension of -1 is the length A, which varies; -2 is B, and so on */
} tk_sweep_input;

/* Reads DTYPE:SHAPE:FORMAT, or any of them, such as "float16:Mx16xN". Leaves `operand` alone. */
TK_API tk_status tk_sweep_input_parse(const char *text, tk_sweep_input *input, tk_error *error);

#define TK_SWEEP_EVERY_INPUT SIZE_MAX

/* The values of an input, or of every input that has no range of its own. */
typedef struct tk_sweep_range {
    size_t operand;
    double low, high;
} tk_sweep_range;

/* The named platforms that a tiling function can tell apart, for an `index` from 0. NULL past the last. */
TK_API const tk_platform *tk_sweep_platform_at(size_t index, bool of_every_family);

/* Gives what a call should, from `inputs` of its own, by instance index: new tensors for its first `*count`
 * output tensors. The sweep frees those even after a failure, and warns of any that is left out or NULL.
 * TK_MISMATCH and TK_UNSUPPORTED refuse the case. */
typedef tk_status tk_reference_fn(void *context, const tk_tiling *tiling, tk_tensor *const *inputs,
                                  tk_tensor **outputs, size_t *count, tk_error *error);

/* One case, with nothing left to draw but its data. Options with these fields and one case repeat it.
 * Only the library makes one, and later releases may add fields. */
typedef struct tk_sweep_case {
    uint64_t seed;
    size_t platform; /* an index into the options' platforms, or for tk_sweep_platform_at */
    const tk_sweep_input *inputs;
    size_t input_count;
    const tk_attr *attrs; /* their values are the options' own */
    size_t attr_count;

    bool deterministic;
    const double *const
        *values; /* with `plan_only`: for each of `inputs`, what planning read of it, or NULL */
} tk_sweep_case;

/* All the failures, or all the warnings, of one kind. Crashes are told apart by their lines too, and with
 * `plan_only` so are other failures, by their keys or messages. */
typedef struct tk_sweep_finding {
    bool is_failure;
    const char *kind; /* a finding's name, or else the step that failed, such as "wrong-result" */
    const char *message;
    uint64_t cases;
    tk_sweep_case example;
} tk_sweep_finding;

/* Only the library makes one, and later releases may add fields. */
typedef struct tk_sweep_report {
    uint64_t passed, failed, refused;
    const char *first_refusal;               /* or NULL */
    const tk_sweep_finding *const *findings; /* in the order found */
    size_t finding_count;

    const uint64_t *reached; /* the keys of the cases that passed or failed, ascending */
    size_t reached_count;
    uint64_t declared_count, unreached_count; /* of the template's keys, or of those that are listed */
    const uint64_t *unreached;                /* the lowest few */
    size_t unreached_listed;

    const char
        *uncompared; /* the outputs for which the reference gave nothing, such as "idx, mean"; or NULL */
} tk_sweep_report;

typedef enum tk_sweep_pace {
    TK_SWEEP_STEADY,
    TK_SWEEP_HASTY, /* one of thousands of plans: stop it after a moment, as a "timeout" */
    TK_SWEEP_AFRESH /* to confirm a failure: give it its full time, in a process that has run no other job */
} tk_sweep_pace;

/* One case, for `isolate` to run in a fork that was made since the sweep began: copy the `size` bytes at
 * `state` to the same address there, call `run`, and copy them back. One fork may take many jobs. */
typedef struct tk_sweep_job {
    void (*run)(void *state);
    void *state;
    size_t size;
    tk_sweep_pace pace;
    tk_diagnostic_fn *on_fault; /* call it last, with `state`, to fail the case, as when the fork has died */
} tk_sweep_job;

typedef struct tk_sweep_options {
    TK_OPTIONS_FIELDS;
    uint64_t cases; /* 0: 200, or 5000 with `plan_only` */
    uint64_t seed;  /* of the first case; each later one has the next */

    /* With any of these, an optional input is present only if it is among them. A dynamic one may repeat. */
    const tk_sweep_input *inputs;
    size_t input_count;
    const tk_attr *attrs; /* a name that repeats takes each of its values */
    size_t attr_count;
    const tk_platform *platforms; /* none: those of the default family */
    size_t platform_count;
    const tk_sweep_range *ranges; /* none: -4 to 4, and for integers -100 to 100 */
    size_t range_count;
    tk_dtype_set dtypes;   /* of the first input; 0: any */
    bool deterministic;    /* keeps the switch on; otherwise it varies, if the operator supports it */
    uint64_t tile;         /* the elements in the operator's tile; 0: powers of two are tried */
    uint64_t max_elements; /* of the largest input; 0: 262144, or 2^35 with `plan_only` */

    /* At most one of these two. The operator gets the inputs by position, and the attributes that it has too.
     */
    const tk_op *reference;
    tk_reference_fn *reference_fn;
    const tk_tolerance *tolerance;

    /* Called before each plan, reference and launch. Returning false ends the sweep with TK_CANCELLED. */
    bool (*proceed)(void *context, const tk_sweep_report *so_far);
    void *context; /* for this, `reference_fn` and `isolate` */

    tk_auto_sync auto_sync;

    /* Only plans, so the operator needs no kernel. If no shape among `inputs` has a letter, they are one good
     * call, whose lengths vary and stay equal where they were. Other shapes, required attributes and the
     * values that planning reads are guessed. A case depends on those before it: repeat one with tk_plan_new.
     */
    bool plan_only;

    /* Optional, for an operator that is not trusted. Its failure ends the sweep. */
    tk_status (*isolate)(void *context, const tk_sweep_job *job, tk_error *error);
} tk_sweep_options;

#define TK_SWEEP_OPTIONS_INIT TK_SIZED_INIT(tk_sweep_options)

/* Runs on the calling thread. Cases that fail are a result, not a failure. */
TK_API tk_status tk_sweep(const tk_op *op, const tk_sweep_options *options, tk_sweep_report **out,
                          tk_error *error);
TK_API void tk_sweep_report_free(tk_sweep_report *report);

TK_END_DECLS

#endif
