/* Calling a built-in operator in a line or two. All that these
 * functions make is freed when the program ends. */
#ifndef TK_TESTS_OPS_CALL_H
#define TK_TESTS_OPS_CALL_H

#include <tilekey/builtins.h>
#include <tilekey/runtime.h>

#include "support/test.h"

/* A tensor such as ("float16", "2x3"), whose elements repeat the given values. */
#define TENSOR(dtype, shape, ...) make_tensor(dtype, shape, TK_ITEMS(double, __VA_ARGS__))
tk_tensor *make_tensor(const char *dtype, const char *shape, const double *values, size_t count);

/* Seeded values between -1 and 1. */
tk_tensor *random_tensor(const char *dtype, const char *shape);

tk_tensor *in_format(const tk_tensor *tensor, tk_format format);
double value_at(const tk_tensor *tensor, size_t index);
const tk_op *builtin(const char *name);

enum { CALL_MAX_INPUTS = 12 };

typedef struct call {
    const char *op;
    const tk_tensor *inputs[CALL_MAX_INPUTS];
    const char *attrs; /* such as "dim=0 keep_dim=true" */
    const char *platform;
    bool deterministic;
    size_t threads; /* 0: one */
    const tk_launch_options *options;

    /* Results. */
    tk_plan *plan;
    tk_tensor *outputs[2];
} call;

tk_status try_plan(call *described, tk_error *error);
tk_status try_call(call *described, tk_error *error);

/* The call must succeed. Returns its first output. */
tk_tensor *run_call(call *described);
#define RUN(...) run_call(&(call){.op = __VA_ARGS__})

#define ASSERT_REFUSED(status, part, ...)                                                                    \
    do {                                                                                                     \
        tk_error error;                                                                                      \
        ASSERT_FAILS(try_call(&(call){.op = __VA_ARGS__}, &error), status, part);                            \
    } while (0)

/* The name of the mode that the plan's key selects. */
const char *mode_of(const tk_plan *plan);

/* Dtype, shape and values must match, those of floats to within `tolerance`. */
void assert_close(const tk_tensor *got, const tk_tensor *want, double tolerance);
#define ASSERT_TENSOR(got, ...) assert_close(got, TENSOR(__VA_ARGS__), 0)

#endif
