/* An operator's host is its op_host, less what is for other chips. Sources reach each other only through
 * registration by name, which no linker follows, so whatever that lacks is sought by name: in op_graph, among
 * the neighbouring operators, and last among the other chips' sources. */
#include "import/host.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/text.h"
#include "import/compile/glance.h"
#include "import/compile/layout.h"

/* What a source registers for the operator. */
enum { DEFINITION = 1, TILING = 2, SHAPES = 4, DTYPES = 8, TILING_TEMPLATE = 16 };

typedef struct finder {
    tk_builder *builder;
    const char *folder;
    tk_host *host;
    unsigned registered; /* by the sources chosen so far */
} finder;

static char *read_watched(finder *f, const char *source, const char *word) {
    tk_builder *builder = f->builder;
    return tk_stamps_see_file(&builder->stamps, source) ? tk_glance_read(&builder->scratch, source, word)
                                                        : NULL;
}

/* ---- Registrations ---- */

static bool spans(const char *start, const char *end, const char *part) {
    return memmem(start, (size_t)(end - start), part, strlen(part));
}

/* Repositories wrap the vendor's macros in their own, so a macro is known by a part of its name. */
static unsigned registration(const char *macro, const char *macro_end) {
    const char *statement_end = strchrnul(macro, ';');
    if (strncmp(macro, "OP_ADD", (size_t)(macro_end - macro)) == 0 && macro_end > macro)
        return DEFINITION;
    if (spans(macro, macro_end, "IMPL_OP"))
        return (spans(macro_end, statement_end, "Tiling(") ? TILING : 0) |
               (spans(macro_end, statement_end, "InferShape(") ? SHAPES : 0) |
               (spans(macro_end, statement_end, "InferDataType(") ? DTYPES : 0);
    if (spans(macro, macro_end, "TEMPLATE"))
        return TILING_TEMPLATE;
    if (spans(macro, macro_end, "LOG") || spans(macro, macro_end, "ERR") || spans(macro, macro_end, "DATA"))
        return 0;
    return spans(macro, macro_end, "TILING") ? TILING : spans(macro, macro_end, "INFER") ? SHAPES : 0;
}

/* Each is MACRO(Name...) or MACRO("Name"...), or a call in the OpDef. */
static unsigned registrations(finder *f, const char *source) {
    char *text = f->host->name ? read_watched(f, source, f->host->name) : NULL;
    unsigned found = 0;
    for (const char *at = text; at && (at = tk_glance_find(text, at, f->host->name)); at++) {
        const char *opening = tk_glance_space_before(text, at - (at > text && at[-1] == '"'));
        if (opening == text || opening[-1] != '(')
            continue;
        const char *macro_end = tk_glance_space_before(text, opening - 1);
        found |= registration(tk_glance_word_before(text, macro_end), macro_end);
    }
    if (found & DEFINITION)
        found |= (strstr(text, "SetTiling(") ? TILING : 0) | (strstr(text, "SetInferShape(") ? SHAPES : 0) |
                 (strstr(text, "SetInferDataType(") ? DTYPES : 0);
    tk_free(&f->builder->scratch.allocator, text);
    return found;
}

/* Adds those of `sources` that fit the chip so well, and register something that is wanted. */
static void add_registering(finder *f, const tk_paths *sources, tk_fit fit, unsigned wanted) {
    for (size_t i = 0; i < sources->count; i++) {
        const char *source = sources->items[i];
        unsigned lacking = wanted & (~f->registered | TILING_TEMPLATE);
        if (!lacking || tk_layout_fit(source, f->host->platform->family) != fit ||
            tk_paths_have(&f->host->sources, source))
            continue;
        unsigned found = registrations(f, source);
        if (found & lacking) {
            TK_ADD(&f->builder->scratch, &f->host->sources, source);
            f->registered |= found;
        }
    }
}

/* ---- The OpDef ---- */

static void add_defined_names(finder *f, const char *source, tk_paths *names) {
    char *text = read_watched(f, source, "OP_ADD");
    for (const char *at = text; at && (at = tk_glance_find(text, at, "OP_ADD")); at++) {
        const char *name = tk_glance_skip_space(at + strlen("OP_ADD"));
        name = *name == '(' ? tk_glance_skip_space(name + 1) : "";
        if (tk_glance_word_length(name))
            tk_paths_add_once(&f->builder->scratch, names,
                              tk_scratch_copy(&f->builder->scratch, name, tk_glance_word_length(name)));
    }
}

bool tk_is_spelling_of(const char *name, const char *spelling) {
    for (;; name++, spelling++) {
        name += strspn(name, "_");
        spelling += strspn(spelling, "_");
        if (!*name || tolower((unsigned char)*name) != tolower((unsigned char)*spelling))
            return !*name && !*spelling;
    }
}

static tk_status choose_name(finder *f, const tk_paths *sources, const char *shown) {
    const char *wanted = f->builder->options->name;
    tk_paths names = {0};
    for (size_t i = 0; i < sources->count; i++)
        add_defined_names(f, sources->items[i], &names);
    char listed[1024];
    tk_text list = tk_text_in(listed, sizeof listed);
    for (size_t i = 0; i < names.count; i++) {
        if (tk_is_spelling_of(names.items[i], wanted ? wanted : tk_path_name(f->folder)) ||
            (names.count == 1 && !wanted))
            f->host->name = names.items[i];
        tk_text_add(&list, "%s%s", i ? ", " : "", names.items[i]);
    }
    if (f->host->name || names.count == 0)
        return TK_OK; /* with none, a macro may yet hide an OP_ADD */
    if (wanted)
        return TK_FAIL(f->builder->error, TK_NOT_FOUND, "%s has no operator '%s'; it has %s", shown, wanted,
                       listed);
    return TK_FAIL(f->builder->error, TK_CONFLICT, "%s has several operators; choose one with --name: %s",
                   shown, listed);
}

/* The names are not always AddConfig's own arguments: some are looped over. */
static void note_chips(finder *f, const char *definition) {
    tk_scratchpad *scratch = &f->builder->scratch;
    const char *text = read_watched(f, definition, NULL);
    for (const char *at = text; at && (at = strcasestr(at, "\"ascend")); at++) {
        const char *name = tk_scratch_copy(scratch, at + 1, strcspn(at + 1, "\"\n"));
        const tk_platform *named;
        if (tk_platform_find(name, &named, NULL) == TK_OK)
            tk_paths_add_once(scratch, &f->host->chips, tk_platform_config_name(named));
    }
}

static const tk_platform *default_platform(const tk_paths *chips) {
    const char *name = tk_paths_have(chips, "ascend910b") || chips->count == 0 ? "ascend910b"
                       : tk_paths_have(chips, "ascend950")                     ? "ascend950"
                                                                               : chips->items[0];
    const tk_platform *platform;
    return tk_platform_find(name, &platform, NULL) == TK_OK ? platform : tk_platform_default();
}

tk_status tk_host_check_chip(const tk_host *host, tk_error *error) {
    if (host->chips.count == 0 || tk_paths_have(&host->chips, tk_platform_config_name(host->platform)))
        return TK_OK;
    char listed[1024];
    tk_text list = tk_text_in(listed, sizeof listed);
    for (size_t i = 0; i < host->chips.count; i++)
        tk_text_add(&list, "%s%s", i ? ", " : "", host->chips.items[i]);
    return TK_FAIL(error, TK_UNSUPPORTED, "%s: its OpDef has no AddConfig for %s; choose a platform among %s",
                   host->name, host->platform->name, listed);
}

/* ---- Choosing ---- */

/* A neighbour that defines an operator of the same name is another version of it. */
static tk_paths neighbours_sources(finder *f) {
    tk_builder *builder = f->builder;
    tk_scratchpad *scratch = &builder->scratch;
    const char *group = tk_path_parent(scratch, f->folder);
    tk_paths folders = {0}, sources = {0};
    if (strcmp(tk_layout_root(&builder->stamps, f->folder), f->folder) == 0)
        return sources;
    tk_stamp_of(&builder->stamps, tk_scratch_format(scratch, "%s/", group));
    tk_tree_list_folders(&scratch->arena, group, &folders.items, &folders.count);
    for (size_t i = 0; i < folders.count; i++) {
        size_t first = sources.count;
        tk_layout_sources(scratch, &builder->stamps,
                          tk_scratch_format(scratch, "%s/op_host", folders.items[i]), &sources);
        for (size_t j = first; j < sources.count; j++)
            if (registrations(f, sources.items[j]) & DEFINITION)
                sources.count = first;
    }
    return sources;
}

static void add_from_elsewhere(finder *f, const tk_paths *own) {
    tk_builder *builder = f->builder;
    tk_paths graph = {0};
    tk_layout_sources(&builder->scratch, &builder->stamps,
                      tk_scratch_format(&builder->scratch, "%s/op_graph", f->folder), &graph);
    add_registering(f, &graph, FIT_ANY_CHIP, SHAPES | DTYPES);

    tk_paths others = neighbours_sources(f);
    add_registering(f, &others, FIT_THIS_CHIP, TILING | SHAPES | TILING_TEMPLATE);
    add_registering(f, &others, FIT_ANY_CHIP, TILING | SHAPES | TILING_TEMPLATE);
    add_registering(f, own, FIT_OTHER_CHIP, DEFINITION | TILING | SHAPES);
    add_registering(f, &others, FIT_OTHER_CHIP, TILING);
}

tk_status tk_host_find(tk_builder *builder, const char *folder, const char *shown, tk_host *host) {
    tk_scratchpad *scratch = &builder->scratch;
    finder f = {builder, folder, host, 0};
    tk_paths own = {0};
    *host = (tk_host){0};
    tk_layout_sources(scratch, &builder->stamps, tk_scratch_format(scratch, "%s/op_host", folder), &own);
    if (own.count == 0)
        return TK_FAIL(builder->error, TK_NOT_FOUND,
                       "%s is not an operator that can be imported: it has no C++ sources in op_host\n"
                       "note: name the folder that holds an operator's op_host and op_kernel",
                       shown);
    TK_TRY(choose_name(&f, &own, shown));
    for (size_t i = 0; i < own.count; i++)
        if (registrations(&f, own.items[i]) & DEFINITION)
            note_chips(&f, own.items[i]);
    host->platform = builder->options->platform ? builder->options->platform : default_platform(&host->chips);

    for (size_t i = 0; i < own.count; i++)
        if (tk_layout_fit(own.items[i], host->platform->family) != FIT_OTHER_CHIP) {
            TK_ADD(scratch, &host->sources, own.items[i]);
            f.registered |= registrations(&f, own.items[i]);
        }
    add_from_elsewhere(&f, &own);
    return TK_OK;
}

tk_target tk_host_target(tk_builder *builder, const char *folder, const tk_host *host) {
    tk_target target = {
        .precompiled = "tilekey/ascendc/host.h", .folder = folder, .family = host->platform->family};
    tk_paths_add_all(&builder->scratch, &target.sources, host->sources.items, host->sources.count);
    /* The public build of ops-nn defines this. Its common code then seeks the vendor's closed tiling library
     * when it runs, and does without, rather than link against it. */
    TK_ADD(&builder->scratch, &target.compile_flags, "-DNN_ENABLE_DLOPEN_LEGACY");
    return target;
}
