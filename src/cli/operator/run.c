/* tilekey run: files in, one launch, and files out or compared. */
#include <stdlib.h>

#include "call.h"
#include "drafts.h"
#include "lua/binding/binding.h"
#include "operators.h"

typedef struct run_state {
    const cli_operators *operators;
    cli_call call;
    tk_tolerance tolerance;
    tk_auto_sync auto_sync;
    tk_draft **drafts; /* one for each --out */
    tk_draft *trace;
    tk_plan *plan;
    tk_tensor **tensors; /* of the launch */
} run_state;

static const tk_tensor *output_tensor(const run_state *run, size_t output, size_t member) {
    const tk_tiling *tiling = tk_plan_tiling(run->plan);
    size_t position = tk_tiling_instance_count(tiling) + member;
    for (size_t i = 0; i < output; i++)
        position += tk_tiling_output_count(tiling, i);
    return run->tensors[position];
}

/* Before the launch, so that a wrong path costs no waiting. */
static int open_drafts(run_state *run) {
    const char *trace = cli_value(run->operators->args, "trace");
    const cli_outputs *out = &run->call.out;
    run->drafts = cli_alloc(out->words.count, sizeof(tk_draft *));
    tk_error error;
    tk_status status = TK_OK;
    for (size_t i = 0; status == TK_OK && i < out->words.count; i++)
        status = cli_open_draft(out->items[i].spec.path, &run->drafts[i], &error);
    if (status == TK_OK && trace)
        status = cli_open_draft(trace, &run->trace, &error);
    if (status == TK_INVALID)
        return cli_usage_error(run->operators->args, "%s", error.message);
    return status == TK_OK ? CLI_OK : cli_fail_with(&error);
}

static int prepare(run_state *run) {
    tk_options options = cli_options;
    options.allocator = run->operators->lua ? tk_lua_library_options(run->operators->lua)->allocator : NULL;
    tk_error error;
    if (tk_plan_new(run->operators->op, &run->call.call, &options, &run->plan, &error) != TK_OK)
        return cli_fail_with(&error);
    run->tensors = cli_launch_tensors(&run->call, run->plan);
    return tk_plan_add_outputs(run->plan, run->tensors, &options, &error) == TK_OK ? CLI_OK
                                                                                   : cli_fail_with(&error);
}

static int launch(run_state *run, size_t threads) {
    tk_launch_options options = TK_LAUNCH_OPTIONS_INIT;
    options.checked = cli_has(run->operators->args, "checked");
    options.auto_sync = run->auto_sync;
    options.trace = run->trace ? tk_draft_write : NULL;
    options.trace_context = run->trace;

    tk_runtime *runtime;
    tk_error error;
    if (cli_new_runtime(run->operators, threads, &runtime, &error) != TK_OK)
        return cli_fail_with(&error);
    tk_status status =
        tk_launch(runtime, run->plan, run->tensors, tk_plan_tensor_count(run->plan), &options, &error);
    tk_runtime_free(runtime);
    if (status == TK_OK)
        return CLI_OK;
    /* The trace of a kernel that failed is whole, and is the one most wanted. */
    if (run->trace && (status == TK_KERNEL_FAULT || status == TK_IO))
        tk_draft_commit(run->trace, &error);
    return cli_fail_with(&error);
}

/* Completes what a file's words leave out from the output that it is for. */
static cli_tensor_spec described_by(cli_tensor_spec spec, const tk_tensor *output) {
    if (!spec.has_dtype)
        spec.info.dtype = tk_tensor_dtype(output);
    if (spec.shape_count == 0)
        spec.info.shape = *tk_tensor_shape(output);
    spec.has_dtype = true;
    spec.shape_count = 1;
    return spec;
}

static int save(const run_state *run) {
    tk_error error;
    for (size_t i = 0; i < run->call.out.words.count; i++) {
        const cli_output *file = &run->call.out.items[i];
        const tk_tensor *output = output_tensor(run, file->index, file->member);
        tk_tensor_info stated = described_by(file->spec, output).info;
        char text[TK_TENSOR_INFO_TEXT_SIZE];
        if (stated.dtype != tk_tensor_dtype(output) ||
            !tk_shape_equal(&stated.shape, tk_tensor_shape(output)))
            return cli_fail("--out %s: the output is %s, not as stated; the file's name is enough",
                            run->call.out.words.items[i].name,
                            tk_tensor_info_text(tk_tensor_get_info(output), text));
        /* The draft knows why a write failed, and says so when it is committed. */
        tk_status status = tk_tensor_write(output, file->spec.path, tk_draft_write, run->drafts[i], &error);
        if (status != TK_OK && status != TK_IO)
            return cli_fail_with(&error);
    }
    return cli_commit_drafts(&error) == TK_OK ? CLI_OK : cli_fail_with(&error);
}

static int compare(const run_state *run, size_t i) {
    const cli_output *file = &run->call.expected.items[i];
    const char *name = run->call.expected.words.items[i].name;
    const tk_tensor *output = output_tensor(run, file->index, file->member);
    cli_tensor_spec spec = described_by(file->spec, output);
    tk_tensor_info info;
    tk_tensor *expected = NULL;
    tk_comparison result;
    tk_error error;
    bool compared = cli_load_tensor(&spec, &info, &expected, &error) == TK_OK &&
                    tk_tensor_compare(output, expected, &run->tolerance, &result, &error) == TK_OK;
    tk_tensor_free(expected);
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    if (!compared)
        return cli_fail("--expect %s, which is %s: %s", name,
                        tk_tensor_info_text(tk_tensor_get_info(output), text), error.message);
    cli_print(stdout, "%s: %s\n", name, result.summary);
    return result.passed ? CLI_OK : CLI_FAILED;
}

static void print_outputs(const run_state *run) {
    const tk_op *op = run->operators->op;
    for (size_t i = 0; i < tk_op_output_count(op); i++)
        for (size_t member = 0; member < tk_tiling_output_count(tk_plan_tiling(run->plan), i); member++) {
            cli_print(stdout, "%s: ", tk_op_output(op, i)->name);
            tk_tensor_print(output_tensor(run, i, member), cli_write, stdout, NULL);
            putchar('\n');
        }
}

static int carry_out(run_state *run) {
    const cli_operators *operators = run->operators;
    uint64_t threads = 0;
    if (!cli_number(operators->args, "threads", 1, TK_RUNTIME_MAX_THREADS, &threads))
        return CLI_USAGE;
    CLI_TRY(cli_read_tolerance(operators->args, &run->tolerance));
    CLI_TRY(cli_read_auto_sync(operators->args, &run->auto_sync));
    CLI_TRY(cli_read_call(operators->args, operators->op, true, &run->call));
    CLI_TRY(open_drafts(run));
    CLI_TRY(prepare(run));
    CLI_TRY(launch(run, threads));

    /* Compared first, since an expected file may be about to be replaced. */
    int verdict = CLI_OK;
    for (size_t i = 0; i < run->call.expected.words.count; i++)
        if (compare(run, i) != CLI_OK)
            verdict = CLI_FAILED;
    CLI_TRY(save(run));
    if (!run->call.call.outputs)
        print_outputs(run);
    return verdict;
}

static int run_operator(cli_operators *operators) {
    run_state run = {.operators = operators};
    int status = carry_out(&run);
    cli_close_drafts();
    free(run.drafts);
    cli_free_tensors(run.tensors, run.plan);
    tk_plan_free(run.plan);
    cli_free_call(&run.call);
    return status;
}

static int run(const cli_args *args) {
    return cli_with_operators(args, run_operator);
}

static const cli_flag flags[] = {
    {"in", 0, "NAME=FILE", "an input; NAME repeats for a dynamic one"},
    {"out", 0, "NAME=FILE", "write an output; NAME repeats for a dynamic one"},
    {"expect", 0, "NAME=FILE", "compare an output with a file, and exit 1 if it is out of tolerance"},
    CLI_CALL_FLAGS,
    {"checked", 0, NULL, "enforce the platform's rules"},
    CLI_FLAG_AUTO_SYNC,
    {"threads", 0, "N", "run at most N blocks at once (default: one for each processor)"},
    {"trace", 0, "FILE", "write each block's calls as a Chrome trace, which Perfetto opens"},
    CLI_TOLERANCE_FLAGS,
    CLI_LOAD_FLAGS,
    {0},
};

const cli_command cli_run = {
    .name = "run",
    .operands = "OP",
    .summary = "run an operator on tensors in files",
    .details =
        "An input is x.npy, or headerless data as x.bin:float16:8x2048. A format may follow either, as in\n"
        "x.npy:NCHW, and a .npy file of bfloat16 needs its dtype: x.npy:bfloat16. For --out and --expect the\n"
        "file's name is enough. An --out with a dtype and a shape describes its output, in place of inference.\n"
        "An optional output is present if it is named. With neither flag, all outputs are printed. Files appear\n"
        "whole or not at all.",
    .examples =
        "tilekey run Add --in x1=a.npy --in x2=b.npy --out y=sum.npy\n"
        "tilekey run ReduceMax --in x=x.bin:float16:8x2048 --attr keep_dim=true --expect y=golden.bin\n"
        "tilekey run AddCustom --load add.lua --in x=a.npy --in y=b.npy --checked --trace add.json",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
