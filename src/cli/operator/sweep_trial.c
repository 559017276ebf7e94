/* One case of a sweep: data, a plan, a checked launch, and the reference. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lua/op.h"
#include "lua/tensor.h"
#include "sweep.h"

typedef struct trial {
    const sweep_bench *bench;
    const sweep_case *tried;
    sweep_result *result;
    const tk_tiling *tiling;
    size_t compared;                                           /* outputs that the reference gave */
    tk_tensor *tensors[SWEEP_MAX_INPUTS + TK_OP_MAX_OPERANDS]; /* inputs, then outputs */
    tk_tensor *expected[TK_OP_MAX_OPERANDS];
} trial;

/* ---- Data ---- */

/* Reals lie on a grid coarse enough that short sums are exact even in 16 bits, so a reference that adds in
 * another order or precision still agrees. In some cases the last element is the only largest one, because a
 * maximum that misses a ragged tail is otherwise right by luck. */
static void fill(tk_tensor *tensor, sweep_range range, uint64_t state) {
    tk_dtype dtype = tk_tensor_dtype(tensor);
    uint64_t grid = dtype == TK_BFLOAT16 ? 64 : 512;
    tk_dtype_kind kind = tk_dtype_kind_of(dtype);
    bool whole = kind != TK_KIND_REAL && kind != TK_KIND_COMPLEX;
    if (!range.given) {
        double most = kind == TK_KIND_BOOL ? 1
                      : whole ? fmin(100, ldexp(1, (int)tk_dtype_bits(dtype) - (kind == TK_KIND_SIGNED)) - 1)
                              : 4;
        range =
            (sweep_range){.low = kind == TK_KIND_BOOL || kind == TK_KIND_UNSIGNED ? 0 : -most, .high = most};
    }
    double low = whole ? ceil(range.low) : range.low, step = whole ? 1 : (range.high - low) / (double)grid;
    uint64_t steps = whole ? (uint64_t)fmax(floor(range.high) - low, 0) : grid;
    bool peaks_last = sweep_random(&state) % 2 && steps > 1;

    void *data = tk_tensor_data(tensor);
    for (size_t i = 0, count = tk_tensor_count(tensor); i < count; i++) {
        uint64_t position =
            peaks_last && i + 1 == count ? steps : sweep_random(&state) % (steps + !peaks_last);
        double imag = kind == TK_KIND_COMPLEX ? low + step * (double)(sweep_random(&state) % grid) : 0;
        /* What the dtype cannot hold stays 0. */
        tk_scalar_store(dtype, data, i, tk_scalar_complex(low + step * (double)position, imag), NULL);
    }
}

static tk_status make_inputs(trial *t, tk_input *inputs, tk_error *error) {
    const sweep_space *space = t->bench->space;
    uint64_t state = ~t->tried->seed;
    for (size_t i = 0; i < t->tried->input_count; i++) {
        size_t operand = t->tried->inputs[i].operand;
        tk_tensor_info info = sweep_input_info(t->tried, i);
        tk_status status = tk_tensor_new(&info, NULL, &t->tensors[i], error);
        if (status != TK_OK)
            return status;
        fill(t->tensors[i], space->ranges[operand], sweep_random(&state));
        inputs[i] = (tk_input){.name = tk_op_input(space->op, operand)->name, .tensor = t->tensors[i]};
    }
    return TK_OK;
}

/* ---- The reference ---- */

static const tk_options *script_options(const sweep_bench *bench) {
    return bench->operators->lua ? tk_lua_library_options(bench->operators->lua) : NULL;
}

/* What the device would make of the reference is beside the point. */
static void ignore_finding(void *context, const tk_diagnostic *finding) {
    (void)context, (void)finding;
}

/* It gets the inputs by position, and those attributes that it has too. */
static tk_status run_reference_op(trial *t, tk_error *error) {
    const tk_op *reference = t->bench->reference;
    tk_input inputs[SWEEP_MAX_INPUTS + TK_OP_MAX_OPERANDS] = {0};
    tk_attr attrs[TK_OP_MAX_ATTRS];
    tk_call call = {.inputs = inputs, .attrs = attrs};
    for (size_t i = 0, operand = 0; i < t->tried->input_count; i++) {
        for (; operand < t->tried->inputs[i].operand; operand++)
            call.input_count += tk_tiling_input_count(t->tiling, operand) == 0;
        inputs[call.input_count++].tensor = t->tensors[i];
    }
    for (size_t i = 0; tk_op_attr(reference, i); i++) {
        const tk_attr *attr = tk_tiling_attr(t->tiling, tk_op_attr(reference, i)->attr.name);
        if (attr)
            attrs[call.attr_count++] = *attr;
    }
    size_t own = tk_op_output_count(t->tiling->op), given = tk_op_output_count(reference);
    t->compared = own < given ? own : given;
    tk_launch_options options = {.on_diagnostic = ignore_finding};
    return tk_run(t->bench->runtime, reference, &call, &options, t->expected, error);
}

static void push_tensor(lua_State *L, const tk_tensor *tensor) {
    tk_lua_expect_allocation(L, tk_tensor_bytes(tensor));
    tk_tensor **slot = tk_lua_new_tensor(L);
    *slot = tk_tensor_retain(tensor);
}

static void push_arguments(lua_State *L, const trial *t) {
    const tk_op *op = t->tiling->op;
    luaL_checkstack(L, TK_OP_MAX_OPERANDS + LUA_MINSTACK, NULL);
    tk_tensor *const *next = t->tensors;
    for (size_t operand = 0; operand < tk_op_input_count(op); operand++) {
        size_t members = tk_tiling_input_count(t->tiling, operand);
        if (tk_op_input(op, operand)->presence == TK_DYNAMIC) {
            lua_newtable(L);
            for (size_t member = 1; member <= members; member++) {
                push_tensor(L, *next++);
                lua_rawseti(L, -2, (lua_Integer)member);
            }
        } else if (members) {
            push_tensor(L, *next++);
        } else {
            lua_pushnil(L);
        }
    }
    lua_newtable(L);
    const tk_attr *attr;
    for (size_t i = 0; (attr = tk_tiling_attr_at(t->tiling, i)); i++) {
        tk_lua_push_attr(L, attr);
        lua_setfield(L, -2, attr->name);
    }
}

/* Called with the trial and the function. */
static int call_reference(lua_State *L) {
    trial *t = lua_touserdata(L, 1);
    push_arguments(L, t);
    lua_call(L, lua_gettop(L) - 2, LUA_MULTRET);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    size_t returned = (size_t)lua_gettop(L) - 1, outputs = tk_op_output_count(t->tiling->op);
    if (returned == 0 || returned > outputs)
        tk_lua_fail(L, "it returned %zu values, but must return a tensor for each output", returned);
    for (; t->compared < returned; t->compared++) {
        const tk_tensor *tensor = tk_lua_test_tensor(L, 2 + (int)t->compared);
        if (!tensor)
            tk_lua_fail(L, "it returned a %s, but must return a tensor for each output",
                        luaL_typename(L, 2 + (int)t->compared));
        t->expected[t->compared] = tk_tensor_retain(tensor);
    }
    return 0;
}

static tk_status run_reference_function(trial *t, tk_error *error) {
    lua_State *L = t->bench->operators->lua;
    tk_lua_refill(L);
    lua_settop(L, 1);
    lua_pushcfunction(L, tk_lua_traceback);
    lua_pushcfunction(L, call_reference);
    lua_pushlightuserdata(L, t);
    lua_pushvalue(L, 1);
    int status = lua_pcall(L, 2, 0, 2);
    return status == LUA_OK ? TK_OK : tk_lua_take_error(L, status, error);
}

/* ---- The trial ---- */

/* `step` is the kind of the failure, unless checked mode has named a finding. */
static bool succeeded(trial *t, tk_status status, const char *step) {
    if (status != TK_OK) {
        t->result->verdict = SWEEP_FAILED;
        if (!t->result->kind[0])
            snprintf(t->result->kind, sizeof t->result->kind, "%s", step);
    }
    return status == TK_OK;
}

static bool accepted(trial *t, tk_status status, const char *step) {
    if (status != TK_MISMATCH && status != TK_UNSUPPORTED)
        return succeeded(t, status, step);
    t->result->verdict = SWEEP_REFUSED;
    return false;
}

static void note_finding(void *context, const tk_diagnostic *finding) {
    const trial *t = context;
    if (finding->severity == TK_ERROR && finding->name)
        snprintf(t->result->kind, sizeof t->result->kind, "%s", finding->name);
    else if (finding->severity == TK_WARNING && t->bench->on_warning)
        t->bench->on_warning(t->bench->warning_context, finding);
}

static tk_status launch(trial *t, const tk_plan *plan, tk_error *error) {
    size_t count = t->tried->input_count;
    tk_status status = TK_OK;
    for (size_t i = 0; status == TK_OK && tk_tiling_output(t->tiling, i); i++)
        status = tk_tensor_new(tk_tiling_output(t->tiling, i), script_options(t->bench), &t->tensors[count++],
                               error);
    tk_launch_options options = {.on_diagnostic = note_finding, .diagnostic_context = t, .checked = true};
    t->result->launched = status == TK_OK;
    t->result->key = t->tiling->key;
    return status == TK_OK ? tk_launch(t->bench->runtime, plan, t->tensors, count, &options, error) : status;
}

static tk_status compare(const trial *t, tk_error *error) {
    for (size_t i = 0; i < t->compared; i++) {
        const char *name = tk_op_output(t->tiling->op, i)->name;
        tk_comparison comparison;
        if (tk_tensor_compare(t->tensors[t->tried->input_count + i], t->expected[i], &t->bench->tolerance,
                              &comparison, error) != TK_OK)
            return tk_error_set(error, TK_MISMATCH, "%s: %s", name, error->message);
        if (!comparison.passed)
            return tk_error_set(error, TK_MISMATCH, "%s %s", name, comparison.summary);
    }
    return TK_OK;
}

static void judge(trial *t, const tk_plan *plan, tk_error *error) {
    const sweep_bench *bench = t->bench;
    t->tiling = tk_plan_tiling(plan);
    /* The reference goes first, so that a kernel which writes to its inputs cannot change the answer. */
    tk_error of_reference;
    tk_status status = bench->reference      ? run_reference_op(t, &of_reference)
                       : bench->has_function ? run_reference_function(t, &of_reference)
                                             : TK_OK;
    if (bench->operators->lua)
        tk_lua_refill(bench->operators->lua);
    if (!succeeded(t, launch(t, plan, error), "launch"))
        return;
    if (accepted(t, status, "reference"))
        succeeded(t, compare(t, error), "wrong-result");
    else
        tk_error_set(error, status, "the reference: %s", of_reference.message);
}

void sweep_try(const sweep_bench *bench, const sweep_case *tried, sweep_result *result) {
    *result = (sweep_result){.verdict = SWEEP_PASSED};
    trial t = {.bench = bench, .tried = tried, .result = result};
    tk_input inputs[SWEEP_MAX_INPUTS];
    tk_call call = {
        .inputs = inputs,
        .input_count = tried->input_count,
        .attrs = tried->attrs,
        .attr_count = tried->attr_count,
        .platform = &bench->space->platforms[tried->platform].platform,
        .deterministic = tried->deterministic,
    };
    if (bench->operators->lua)
        tk_lua_refill(bench->operators->lua);
    tk_plan *plan = NULL;
    if (accepted(&t, make_inputs(&t, inputs, &result->error), "inputs") &&
        accepted(&t, tk_plan_new(bench->space->op, &call, NULL, &plan, &result->error), "plan"))
        judge(&t, plan, &result->error);

    tk_plan_free(plan);
    for (size_t i = 0; i < sizeof t.tensors / sizeof t.tensors[0]; i++)
        tk_tensor_free(t.tensors[i]);
    for (size_t i = 0; i < TK_OP_MAX_OPERANDS; i++)
        tk_tensor_free(t.expected[i]);
}

/* ---- The bench ---- */

static int open_reference(sweep_bench *bench, const char *name) {
    tk_error error;
    if (!cli_has_extension(name, ".lua"))
        return tk_registry_get_op(bench->operators->registry, name, &bench->reference, &error) == TK_OK
                   ? CLI_OK
                   : cli_fail_with(&error);
    CLI_TRY(cli_run_script(bench->operators, name));
    lua_settop(bench->operators->lua, 1);
    bench->has_function = lua_isfunction(bench->operators->lua, 1);
    return bench->has_function ? CLI_OK
                               : cli_fail("%s must return a function from the inputs to the outputs", name);
}

int sweep_open_bench(cli_operators *operators, const sweep_space *space, sweep_bench *bench) {
    *bench = (sweep_bench){.space = space, .operators = operators};
    const char *reference = cli_value(operators->args, "against");
    CLI_TRY(cli_read_tolerance(operators->args, &bench->tolerance));
    if (reference)
        CLI_TRY(open_reference(bench, reference));
    tk_error error;
    return cli_new_runtime(operators, 1, &bench->runtime, &error) == TK_OK ? CLI_OK : cli_fail_with(&error);
}

void sweep_close_bench(sweep_bench *bench) {
    tk_runtime_free(bench->runtime);
    tk_op_free(bench->reference);
}
