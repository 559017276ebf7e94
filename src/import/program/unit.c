/* The vendor compiles a source twice, for the host and for the device. Here it is compiled once: as a kernel
 * if it has any, and else as the plain C++ that it is. */
#include "import/program/unit.h"

#include <fnmatch.h>
#include <string.h>

#include "base/error.h"
#include "import/compile/layout.h"
#include "import/compile/search.h"
#include "import/host.h"
#include "import/kernel.h"
#include "import/program/rewrite.h"
#include "import/program/target.h"

#define PROLOGUE "tilekey-prologue.h"

typedef struct unit {
    const tk_program *program;
    tk_builder *builder;
    tk_step *step;
    tk_include_path search;
    bool uses_host; /* includes a header of the host's API */
    bool uses_tiling_api;
    bool has_threads;
} unit;

/* ---- What the source is made of ---- */

/* What `name` has between `start` and ".h", or NULL. */
static const char *stem_after(tk_scratchpad *scratch, const char *name, const char *start) {
    name = tk_path_name(name);
    if (fnmatch(tk_scratch_format(scratch, "%s?*.h", start), name, 0) != 0)
        return NULL;
    return tk_scratch_copy(scratch, name + strlen(start), strlen(name) - strlen(start) - strlen(".h"));
}

/* The vendor's build writes these, for each kernel and for each operator. NULL if `name` is no such header.
 */
static const char *generated_header(const unit *u, const char *name) {
    tk_scratchpad *scratch = &u->builder->scratch;
    const char *kernel = stem_after(scratch, name, "aclrtlaunch_"), *op = stem_after(scratch, name, "aclnn_");
    if (kernel)
        return tk_scratch_format(
            scratch, "#pragma once\n#include <tilekey/ascendc/launch/entry.h>\nTK_DECLARE_ENTRY(%s)\n",
            kernel);
    for (size_t i = 0; op && i < u->program->operators.count; i++)
        if (tk_is_spelling_of(u->program->operators.items[i].name, op))
            return u->program->operators.items[i].header;
    return NULL;
}

static void supply_headers(unit *u, const char *file) {
    const tk_paths *names = tk_search_written_includes(u->builder, file);
    for (size_t i = 0; names && i < names->count; i++) {
        const char *name = names->items[i] + 1, *text = generated_header(u, name);
        if (text)
            TK_ADD(&u->builder->scratch, &u->step->stand_ins, (tk_stand_in){name, text});
    }
}

static void note_forward(unit *u, const char *file) {
    const char *ours = tk_search_forwarded(u->builder, file);
    u->uses_host |= strncmp(ours, "host", strlen("host")) == 0;
    u->uses_tiling_api |= strcmp(ours, "host/tiling_api.h") == 0;
    u->step->has_kernels |= *ours && fnmatch("host*", ours, 0) != 0 && fnmatch("launch/acl*", ours, 0) != 0 &&
                            strcmp(ours, "types.h") != 0;
}

/* Only the source needs a copy, unless one of its headers does. Then all of them do, since a header that is
 * read in place would find its neighbours there. */
static tk_status read_files(unit *u) {
    tk_builder *builder = u->builder;
    tk_step *step = u->step;
    size_t copies = 0;
    for (size_t i = 0; i < step->inputs.count; i++) {
        const char *file = step->inputs.items[i];
        tk_rewritten rewritten;
        note_forward(u, file);
        if (i > 0 && !tk_builder_is_users(builder, step->source, file))
            continue;
        TK_TRY(tk_rewrite(&builder->scratch, file, &rewritten, builder->error));
        TK_ADD(&builder->scratch, &step->overlay, (tk_stand_in){file, rewritten.text});
        step->has_kernels |= rewritten.has_kernels;
        u->has_threads |= rewritten.has_threads;
        copies = !rewritten.has_changed ? copies : i == 0 ? 1 : SIZE_MAX;
        supply_headers(u, file);
    }
    step->overlay.count = TK_MIN(step->overlay.count, copies);
    return TK_OK;
}

/* ---- Its command ---- */

/* Checking is asked for when the program runs, so threads are always watched, unless the command has its own
 * use for the compiler's one sanitizer. */
static tk_paths choose_flags(const tk_program *program, bool has_kernels, bool has_threads) {
    tk_scratchpad *scratch = &program->builder->scratch;
    const tk_platform *platform = program->platform ? program->platform : tk_platform_default();
    const tk_paths *given = &program->command->flags;
    bool watches_threads = has_threads && platform->family == TK_FAMILY_950;
    for (size_t i = 0; i < given->count; i++)
        watches_threads &= fnmatch("-f*sanitize=*", given->items[i], 0) != 0;
    tk_target target = {0};
    TK_ADD_WORDS(scratch, &target.compile_flags, "-O2", "-fvisibility=default");
    if (has_kernels)
        tk_kernel_add_flags(scratch, platform, watches_threads, &target.compile_flags);
    tk_paths_add_all(scratch, &target.compile_flags, given->items, given->count);
    return tk_target_flags(program->builder, &target);
}

/* A source that has no kernels, and was not told of a chip, must not outvote one that was. */
static const char *write_prologue(const tk_program *program, bool has_kernels) {
    const tk_command *command = program->command;
    const tk_platform *platform = program->platform ? program->platform
                                  : has_kernels     ? tk_platform_default()
                                                    : NULL;
    const char *text = platform ? tk_program_settings(program->builder, platform, !command->manual_sync) : "";
    for (size_t i = 0; i < command->directives.count; i++)
        text = tk_scratch_format(&program->builder->scratch, "%s%s\n", text, command->directives.items[i]);
    return text;
}

/* An operator's search guesses at the folders that its build would name. A program's command names its own,
 * so here the guesses come after the system's. */
static void add_folders(const unit *u) {
    tk_builder *builder = u->builder;
    tk_scratchpad *scratch = &builder->scratch;
    if (u->step->overlay.count)
        TK_ADD_WORDS(scratch, &u->step->arguments, "-iquote", tk_path_parent(scratch, u->step->source));
    for (size_t i = 0; i < u->search.flags.count; i++) {
        const char *flag = u->search.flags.items[i], *folder = flag + strlen("-I");
        bool is_guess = strncmp(flag, "-I", 2) == 0 && strcmp(folder, builder->forwards) != 0 &&
                        strcmp(folder, builder->headers) != 0 &&
                        !tk_paths_have(&builder->include_folders, folder);
        TK_ADD(scratch, &u->step->arguments,
               is_guess ? tk_scratch_format(scratch, "-idirafter%s", folder) : flag);
    }
}

tk_status tk_program_source_step(const tk_program *program, const char *source, tk_step *step) {
    tk_builder *builder = program->builder;
    tk_scratchpad *scratch = &builder->scratch;
    unit u = {program, builder, step, tk_search_includes(builder, source), false, false, false};
    *step = (tk_step){.source = source, .suffix = ".o", .stand_ins = u.search.stand_ins};
    TK_ADD(scratch, &step->inputs, source);
    tk_paths_add_all(scratch, &step->inputs, u.search.headers.items, u.search.headers.count);
    TK_TRY(read_files(&u));

    step->arguments = choose_flags(program, step->has_kernels, u.has_threads);
    if (step->has_kernels) {
        const char *precompiled;
        TK_TRY(tk_precompile(builder, u.uses_host ? TK_MIXED_PROGRAM_HEADER : TK_PROGRAM_HEADER,
                             &step->arguments, &precompiled));
        TK_ADD_WORDS(scratch, &step->arguments, "-include", precompiled);
        if (u.uses_tiling_api)
            TK_ADD_WORDS(scratch, &step->arguments, "-include", "tilekey/ascendc/launch/tiling_structs.h");
    }
    add_folders(&u);
    TK_ADD(scratch, &step->stand_ins, (tk_stand_in){PROLOGUE, write_prologue(program, step->has_kernels)});
    TK_ADD_WORDS(scratch, &step->arguments, "-include", PROLOGUE, "-x", "c++", "-c", source);
    return TK_OK;
}

tk_step tk_program_operators_step(const tk_program *program) {
    tk_builder *builder = program->builder;
    tk_scratchpad *scratch = &builder->scratch;
    const char *text = tk_program_settings(builder, program->platform, !program->command->manual_sync);
    for (size_t i = 0; i < program->operators.count; i++)
        text = tk_scratch_format(scratch, "%s%s", text, program->operators.items[i].source);
    tk_step step = {.source = "/dev/null", .suffix = ".o", .arguments = choose_flags(program, false, false)};
    TK_ADD(scratch, &step.stand_ins, (tk_stand_in){PROLOGUE, text});
    TK_ADD_WORDS(scratch, &step.arguments, "-I", builder->headers, "-include", PROLOGUE, "-x", "c++", "-c",
                 step.source);
    return step;
}
