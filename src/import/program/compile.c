/* tk_program_compile. Objects are made through the cache, and copied out of it. Linking is never cached,
 * since only the linker knows which libraries it reads. */
#include <stdlib.h>
#include <string.h>

#include <tilekey/draft.h>
#include <tilekey/program.h>

#include "base/error.h"
#include "base/options.h"
#include "base/text.h"
#include "import/compile/devkit.h"
#include "import/compile/failures.h"
#include "import/compile/process.h"
#include "import/program/target.h"
#include "import/program/unit.h"

typedef struct compiling {
    const tk_compile_request *request;
    const tk_import_options *given; /* without the command's include folders, which are not its operators' */
    tk_command command;
} compiling;

static tk_status answer(tk_builder *builder, const tk_compile_request *request) {
    tk_paths words = {0};
    tk_paths_add_all(&builder->scratch, &words, builder->compiler.items, builder->compiler.count);
    tk_paths_add_all(&builder->scratch, &words, request->words, request->word_count);
    TK_ADD(&builder->scratch, &words, NULL);
    const char *text = tk_process_run(&builder->scratch, &words);
    if (!text)
        return TK_FAIL(builder->error, TK_SYSTEM, "cannot run the compiler %s: %m",
                       builder->compiler.items[0]);
    tk_output output = {request->answer, request->answer_context, false};
    if (output.write)
        tk_output_string(&output, text);
    return tk_output_status(&output, builder->error);
}

/* If nothing names a chip, the first operator chooses it. */
static tk_status add_operator(tk_program *program, const tk_import_options *given, const char *shown) {
    tk_builder *builder = program->builder;
    tk_import_options options = *given;
    options.platform = program->platform;
    const char *folder;
    tk_op *op;
    tk_platform chosen;
    tk_aclnn written;
    TK_TRY(tk_builder_find_folder(builder, shown, "the operator", &folder));
    TK_TRY(tk_import(shown, &options, &op, &chosen, builder->error));
    tk_status status = tk_aclnn_write(&builder->scratch, op, folder, options.name, &written, builder->error);
    tk_op_free(op);
    TK_TRY(status);
    TK_ADD(&builder->scratch, &program->operators, written);
    return tk_platform_find(chosen.name, &program->platform, builder->error);
}

/* ---- Objects ---- */

static tk_status write_file(tk_builder *builder, const char *path, const char *bytes, size_t length) {
    tk_draft *draft;
    if (builder->scratch.ran_out)
        return TK_FAIL_NO_MEMORY(builder->error);
    TK_TRY(tk_draft_new(path, &(tk_options){sizeof(tk_options), .allocator = builder->options->allocator},
                        &draft, builder->error));
    tk_draft_write(draft, bytes, length);
    tk_status status = tk_draft_commit(draft, builder->error);
    tk_draft_free(draft);
    return status;
}

static const char *with_ending(tk_scratchpad *scratch, const char *path, const char *ending) {
    const char *dot = strrchr(tk_path_name(path), '.');
    return tk_scratch_format(scratch, "%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path,
                             ending);
}

static void add_for_make(tk_string *rule, const char *path) {
    for (; *path; path++)
        tk_string_add(rule, "%s%c", strchr(" \t#", *path) ? "\\" : *path == '$' ? "$" : "", *path);
}

/* The compiler's own rule would name our copies. */
static tk_status write_dependencies(tk_builder *builder, const tk_command *command, const tk_step *step,
                                    const char *object) {
    tk_string rule = {.allocator = &builder->scratch.allocator};
    add_for_make(&rule, command->dependency_target ? command->dependency_target : object);
    tk_string_add(&rule, ":");
    for (size_t i = 0; i < step->read.count; i++) {
        tk_string_add(&rule, " \\\n ");
        add_for_make(&rule, step->read.items[i]);
    }
    tk_string_add(&rule, "\n");
    const char *path =
        command->dependency_file ? command->dependency_file : with_ending(&builder->scratch, object, ".d");
    return write_file(builder, path, rule.bytes.items, rule.failed ? 0 : strlen(rule.bytes.items));
}

static tk_status write_object(tk_builder *builder, const tk_command *command, const tk_step *step) {
    const char *path =
        command->output ? command->output : with_ending(&builder->scratch, tk_path_name(step->source), ".o");
    size_t length;
    const char *bytes = tk_scratch_read(&builder->scratch, step->product, &length);
    if (!bytes)
        return TK_FAIL(builder->error, TK_IO, "cannot read %s: %m", step->product);
    TK_TRY(write_file(builder, path, bytes, length));
    return command->wants_dependencies ? write_dependencies(builder, command, step, path) : TK_OK;
}

/* ---- Linking ---- */

/* As for an operator, what the objects lack is borrowed from the checkouts, such as asc-devkit's tiling API.
 */
static tk_status link_program(const tk_program *program, const tk_step *steps, size_t count) {
    tk_builder *builder = program->builder;
    tk_scratchpad *scratch = &builder->scratch;
    const tk_command *command = program->command;
    tk_target target = {.precompiled = "tilekey/ascendc/host.h",
                        .output = command->output ? command->output : "a.out",
                        .family = (program->platform ? program->platform : tk_platform_default())->family};
    tk_paths *words = &target.link_flags;
    tk_paths_add_all(scratch, words, command->flags.items, command->flags.count);
    TK_ADD(scratch, words, "-Wl,-z,undefs"); /* a shared library may leave symbols to whoever loads it */
    for (size_t i = 0; i < command->inputs.count; i++)
        TK_ADD(scratch, words,
               command->inputs.items[i].source ? (count--, steps++)->product : command->inputs.items[i].word);
    if (count > 0)
        TK_ADD(scratch, words, steps->product);
    if (!tk_paths_have(words, "-shared"))
        TK_ADD(scratch, words, "-Wl,-z,defs");
    tk_program_add_libraries(builder, words);
    const char *product;
    return tk_build(builder, &target, &product);
}

static tk_status compile(tk_builder *builder, void *context) {
    const compiling *work = context;
    const tk_command *command = &work->command;
    if (command->goal == GOAL_ANSWER)
        return answer(builder, work->request);
    tk_program program = {.builder = builder, .command = command, .platform = command->platform};
    for (size_t i = 0; i < work->request->operator_count; i++)
        TK_TRY(add_operator(&program, work->given, work->request->operators[i]));

    TK_ARRAY(tk_step) steps = {0};
    for (size_t i = 0; i < command->inputs.count; i++) {
        tk_step step;
        if (!command->inputs.items[i].source)
            continue;
        TK_TRY(tk_program_source_step(&program, command->inputs.items[i].source, &step));
        TK_ADD(&builder->scratch, &steps, step);
    }
    if (command->goal == GOAL_LINK && program.operators.count > 0)
        TK_ADD(&builder->scratch, &steps, tk_program_operators_step(&program));
    TK_TRY(tk_devkit_run_steps(builder, steps.items, steps.count));
    for (size_t i = 0; i < steps.count; i++)
        if (steps.items[i].log)
            return tk_fail_compiling(builder, &steps.items[i]);

    for (size_t i = 0; command->goal == GOAL_OBJECTS && i < steps.count; i++)
        TK_TRY(write_object(builder, command, &steps.items[i]));
    return command->goal == GOAL_LINK ? link_program(&program, steps.items, steps.count) : TK_OK;
}

static bool has_all(const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!texts || !texts[i])
            return false;
    return true;
}

tk_status tk_program_compile(const tk_compile_request *given_request, const tk_import_options *given,
                             tk_error *error) {
    tk_compile_request request;
    tk_import_options options;
    TK_TRY(TK_READ_OPTIONS(&request, given_request, answer_context, error));
    TK_TRY(TK_READ_OPTIONS(&options, given, context, error));
    if (!has_all(request.words, request.word_count) || !has_all(request.operators, request.operator_count) ||
        !has_all(options.include_folders, options.include_folder_count))
        return TK_FAIL(error, TK_INVALID, "a word, an operator or an include folder is NULL");
    /* A running program finds its chip by name. */
    const tk_platform *platform = NULL;
    if (options.platform)
        TK_TRY(tk_platform_find(options.platform->name, &platform, error));

    tk_scratchpad scratch;
    tk_scratch_open(&scratch, options.allocator);
    compiling work = {.request = &request, .given = &options};
    tk_status status =
        tk_command_read(&scratch, request.words, request.word_count, platform, &work.command, error);
    if (status == TK_OK) {
        tk_paths *folders = &work.command.include_folders;
        tk_paths_add_all(&scratch, folders, options.include_folders, options.include_folder_count);
        tk_import_options own = options;
        own.include_folders = folders->items;
        own.include_folder_count = folders->count;
        status = scratch.ran_out ? TK_FAIL_NO_MEMORY(error) : tk_with_builder(&own, compile, &work, error);
    }
    tk_scratch_close(&scratch);
    return status;
}
