/* Building a target: the precompiled header, then its sources, then linking. Whatever the linker misses is
 * borrowed from other folders, round by round, as from an archive that is compiled on demand. */
#include <string.h>

#include "base/error.h"
#include "import/compile/definitions.h"
#include "import/compile/devkit.h"
#include "import/compile/failures.h"
#include "import/compile/glance.h"
#include "import/compile/layout.h"
#include "import/compile/search.h"

typedef struct member {
    const char *source, *object;
    const char *wanted_for; /* the symbol that it was borrowed for, or NULL */
} member;

/* How some of the sources are compiled. */
typedef struct recipe {
    const tk_target *target;
    const char *precompiled, *test_precompiled; /* once they are needed */
} recipe;

typedef struct build {
    tk_builder *builder;
    const tk_target *target;
    recipe own, host;
    TK_ARRAY(member) members, wrong_guesses;
    tk_definitions definitions;
} build;

tk_paths tk_target_flags(tk_builder *builder, const tk_target *target) {
    tk_scratchpad *scratch = &builder->scratch;
    tk_paths flags = {0};
    /* -g1 gives each address a line; in DWARF 5, addr2line 2.40 takes a unit's first header for its source.
     * With a section for each function, what is never called need not link. */
    TK_ADD_WORDS(scratch, &flags, "-std=c++17", "-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing",
                 "-gdwarf-4", "-g1", "-ffunction-sections", "-fdata-sections", "-pipe");
    /* Only the first error is shown. g++, which the vendor uses, lets narrowing pass. */
    TK_ADD_WORDS(scratch, &flags, "-w", "-fmax-errors=1", "-ftabstop=1", "-Wno-c++11-narrowing");
    tk_paths_add_all(scratch, &flags, target->compile_flags.items, target->compile_flags.count);
    tk_paths_add_all(scratch, &flags, builder->defines.items, builder->defines.count);
    return flags;
}

tk_status tk_precompile(tk_builder *builder, const char *header, const tk_paths *flags,
                        const char **included) {
    tk_scratchpad *scratch = &builder->scratch;
    tk_step step = {.source = tk_scratch_format(scratch, "%s/%s", builder->headers, header),
                    .suffix = ".h.gch"};
    tk_paths_add_all(scratch, &step.arguments, flags->items, flags->count);
    TK_ADD_WORDS(scratch, &step.arguments, "-I", builder->forwards, "-I", builder->headers, "-x",
                 "c++-header", step.source);
    TK_TRY(tk_steps_run(builder, &step, 1));
    if (!step.product)
        return tk_fail_compiling(builder, &step);
    /* Both compilers take X.h.gch when they are told to include X.h. */
    *included = tk_scratch_copy(scratch, step.product, strlen(step.product) - strlen(".gch"));
    return TK_OK;
}

/* A kernel's file may also have a host function that launches it with <<<>>>, which nothing here calls.
 * Returns the text without those statements, or NULL if it has none. */
static const char *without_launches(tk_scratchpad *scratch, const char *source) {
    char *text = tk_glance_read(scratch, source, NULL);
    bool has_any = false;
    for (char *at = text; at && (at = strstr(at, "<<<")); at++) {
        char *start = at, *end = at + strcspn(at, ";\"");
        if (*end != ';' || !memmem(at, (size_t)(end - at), ">>>", strlen(">>>")))
            continue;
        while (start > text && !strchr(";{}\n", start[-1]))
            start--;
        for (has_any = true; start < end; start++)
            *start = strchr("\\\n", *start) ? *start : ' ';
    }
    return has_any ? tk_scratch_format(scratch, "#line 1 \"%s\"\n%s", source, text) : NULL;
}

static void wrap(build *b, tk_step *step) {
    tk_scratchpad *scratch = &b->builder->scratch;
    const char *source = step->source, *cut = without_launches(scratch, source);
    if (cut) {
        TK_ADD(scratch, &step->inputs, source);
        source = "tilekey-kernel.h";
        TK_ADD(scratch, &step->stand_ins, (tk_stand_in){source, cut});
        TK_ADD_WORDS(scratch, &step->arguments, "-iquote", tk_path_parent(scratch, step->source));
    }
    TK_ADD(scratch, &step->stand_ins, (tk_stand_in){"tilekey-prologue.h", b->target->prologue});
    TK_ADD(scratch, &step->stand_ins, (tk_stand_in){"tilekey-epilogue.h", b->target->epilogue});
    TK_ADD_WORDS(scratch, &step->arguments, "-include", "tilekey-prologue.h", "-include", source, "-include",
                 "tilekey-epilogue.h", "-x", "c++", "-c", "/dev/null");
}

static tk_status compiling_step(build *b, const char *source, tk_step *step) {
    tk_scratchpad *scratch = &b->builder->scratch;
    recipe *how = b->host.target && !strstr(source, "/op_kernel/") ? &b->host : &b->own;
    const tk_target *target = how->target;
    bool is_test = target->test_precompiled && tk_layout_is_test(source);
    *step = (tk_step){.source = source, .suffix = ".o", .arguments = tk_target_flags(b->builder, target)};
    if (is_test)
        tk_paths_add_all(scratch, &step->arguments, target->test_flags.items, target->test_flags.count);
    const char **precompiled = is_test ? &how->test_precompiled : &how->precompiled;
    if (!*precompiled)
        TK_TRY(tk_precompile(b->builder, is_test ? target->test_precompiled : target->precompiled,
                             &step->arguments, precompiled));

    tk_include_path search = tk_search_includes(b->builder, source);
    TK_ADD_WORDS(scratch, &step->arguments, "-include", *precompiled);
    tk_paths_add_all(scratch, &step->arguments, search.flags.items, search.flags.count);
    step->stand_ins = search.stand_ins;
    /* The compiler lists what it read. This list changes as well when a new header hides an old one. */
    step->inputs = search.headers;
    if (target->prologue && tk_paths_have(&target->sources, source))
        wrap(b, step);
    else
        TK_ADD_WORDS(scratch, &step->arguments, "-c", source);
    for (size_t i = 0; i < search.headers.count; i++)
        tk_paths_add_once(scratch, &b->definitions.headers, search.headers.items[i]);
    return TK_OK;
}

/* Compiles the members from `first` on. */
static tk_status compile(build *b, size_t first) {
    TK_ARRAY(tk_step) steps = {0};
    for (size_t i = first; i < b->members.count; i++) {
        tk_step step;
        TK_TRY(compiling_step(b, b->members.items[i].source, &step));
        TK_ADD(&b->builder->scratch, &steps, step);
    }
    TK_TRY(tk_devkit_run_steps(b->builder, steps.items, steps.count));
    for (size_t i = 0; i < steps.count; i++) {
        const tk_step *step = &steps.items[i];
        if (step->log)
            return tk_fail_compiling(b->builder, step);
        b->members.items[first + i].object = step->product;
    }
    return TK_OK;
}

static tk_step linking_step(build *b) {
    tk_scratchpad *scratch = &b->builder->scratch;
    const tk_target *target = b->target;
    tk_step step = {.suffix = target->suffix, .output = target->output};
    tk_paths_add_all(scratch, &step.arguments, target->compile_flags.items, target->compile_flags.count);
    for (size_t i = 0; i < b->members.count; i++)
        TK_ADD(scratch, &step.arguments, b->members.items[i].object);
    TK_ADD_WORDS(scratch, &step.arguments, b->builder->archive, "-Wl,--gc-sections,-z,defs");
    /* A borrowed source may be another chip's, and repeat a definition. The first one stands. */
    if (b->members.count > target->sources.count)
        TK_ADD(scratch, &step.arguments, "-Wl,-z,muldefs");
    tk_paths_add_all(scratch, &step.arguments, target->link_flags.items, target->link_flags.count);
    TK_ADD(scratch, &step.inputs, b->builder->archive);
    return step;
}

/* A source that was borrowed for a symbol which is still missing was a wrong guess. */
static void drop_wrong_guesses(build *b, const tk_paths *missing) {
    size_t kept = 0;
    for (size_t i = 0; i < b->members.count; i++) {
        member each = b->members.items[i];
        if (each.wanted_for && tk_paths_have(missing, each.wanted_for))
            TK_ADD(&b->builder->scratch, &b->wrong_guesses, each);
        else
            b->members.items[kept++] = each;
    }
    b->members.count = kept;
}

static const char *next_guess(build *b, const char *symbol) {
    tk_paths ruled_out = {0};
    for (size_t i = 0; i < b->members.count; i++)
        TK_ADD(&b->builder->scratch, &ruled_out, b->members.items[i].source);
    for (size_t i = 0; i < b->wrong_guesses.count; i++)
        if (strcmp(b->wrong_guesses.items[i].wanted_for, symbol) == 0)
            TK_ADD(&b->builder->scratch, &ruled_out, b->wrong_guesses.items[i].source);
    return tk_definitions_find(&b->definitions, symbol, &ruled_out);
}

static void borrow(build *b, const tk_paths *missing) {
    for (size_t i = 0, first = b->members.count; i < missing->count; i++) {
        const char *symbol = missing->items[i];
        bool is_expected = false;
        for (size_t j = first; j < b->members.count && !is_expected; j++)
            is_expected = tk_definitions_suggest(&b->definitions, b->members.items[j].source, symbol);
        const char *source = is_expected ? NULL : next_guess(b, symbol);
        if (source)
            TK_ADD(&b->builder->scratch, &b->members, (member){.source = source, .wanted_for = symbol});
    }
}

tk_status tk_build(tk_builder *builder, const tk_target *target, const char **product) {
    build b = {builder, target, .own.target = target, .host.target = target->host,
               .definitions = {.builder = builder, .target = target}};
    for (size_t i = 0; i < target->sources.count; i++)
        TK_ADD(&builder->scratch, &b.members, (member){.source = target->sources.items[i]});

    /* No source is tried twice for one symbol, so the rounds end. */
    for (size_t compiled = 0;;) {
        TK_TRY(compile(&b, compiled));
        tk_step step = linking_step(&b);
        TK_TRY(tk_steps_run(builder, &step, 1));
        if ((*product = step.product))
            return TK_OK;
        tk_paths missing = tk_undefined_symbols(&builder->scratch, step.log);
        drop_wrong_guesses(&b, &missing);
        compiled = b.members.count;
        borrow(&b, &missing);
        if (b.members.count == compiled)
            return tk_fail_linking(builder, step.log);
    }
}
