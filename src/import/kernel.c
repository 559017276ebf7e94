#include "import/kernel.h"

#include <stdlib.h>
#include <string.h>

#include <tilekey/cpu.h>

#include "import/compile/glance.h"
#include "import/compile/layout.h"
#include "source/files/chips.h"

/* Without its folder, its extension or an "_apt". */
static const char *plain_name(tk_scratchpad *scratch, const char *file) {
    const char *name = tk_path_name(file), *apt = strstr(name, "_apt.");
    return tk_scratch_copy(scratch, name, apt ? (size_t)(apt - name) : strcspn(name, "."));
}

/* ---- The entry point ---- */

/* The declaration that has `global` in it. Its name follows the `void`. */
static tk_entry_point entry_at(tk_scratchpad *scratch, const char *text, const char *global) {
    const char *start = global, *name = tk_glance_find(text, global, "void");
    while (start > text && !strchr(";}#", start[-1]))
        start--;
    name = name ? tk_glance_skip_space(name + strlen("void")) : global + strlen(global);
    const char *head = tk_scratch_copy(scratch, start, (size_t)(name - start));
    return (tk_entry_point){tk_scratch_copy(scratch, name, tk_glance_word_length(name)),
                            strstr(head, "\"C\"")};
}

tk_entry_point tk_kernel_find_entry(tk_builder *builder, const char *file, const char *op_name) {
    const char *text = tk_glance_read(&builder->scratch, file, NULL);
    tk_entry_point entry = {0};
    for (const char *at = text; at && (at = tk_glance_find(text, at, "__global__")); at++) {
        tk_entry_point found = entry_at(&builder->scratch, text, at);
        if (*found.name && (!entry.name || (tk_is_spelling_of(op_name, found.name) &&
                                            !tk_is_spelling_of(op_name, entry.name))))
            entry = found;
    }
    /* It may come from a header, or from a macro. */
    if (!entry.name)
        entry.name = plain_name(&builder->scratch, file);
    return entry;
}

/* ---- The file ---- */

/* Beside NAME.cpp, the 950's kernel is NAME_apt.cpp or arch35/NAME.cpp. Where no file has the operator's
 * name, an entry point may. */
static int rank(tk_builder *builder, const char *file, const tk_host *host) {
    tk_family family = host->platform->family;
    bool is_apt = strstr(tk_path_name(file), "_apt.");
    tk_fit fit = !is_apt                   ? tk_layout_fit(file, family)
                 : family == TK_FAMILY_950 ? FIT_THIS_CHIP
                                           : FIT_OTHER_CHIP;
    bool is_named = host->name && tk_is_spelling_of(host->name, plain_name(&builder->scratch, file));
    if (!tk_stamps_see_file(&builder->stamps, file) ||
        (!is_named && !tk_glance_read(&builder->scratch, file, "__global__")))
        return 0;
    bool has_named_entry =
        !is_named && host->name &&
        tk_is_spelling_of(host->name, tk_kernel_find_entry(builder, file, host->name).name);
    return 1 + 4 * (int)fit + 2 * is_named + has_named_entry;
}

const char *tk_kernel_find(tk_builder *builder, const char *folder, const tk_host *host) {
    tk_paths files = {0};
    tk_layout_sources(&builder->scratch, &builder->stamps,
                      tk_scratch_format(&builder->scratch, "%s/op_kernel", folder), &files);
    const char *best = NULL;
    int best_rank = 0;
    for (size_t i = 0; i < files.count; i++) {
        int file_rank = rank(builder, files.items[i], host);
        best = file_rank > best_rank ? files.items[i] : file_rank == best_rank ? NULL : best;
        best_rank = TK_MAX(best_rank, file_rank);
    }
    return best;
}

/* ---- Reading ---- */

tk_paths tk_kernel_chip_macros(tk_scratchpad *scratch, const tk_platform *platform) {
    tk_paths macros = {0};
    tk_chip_macro each[TK_CHIP_MAX_MACROS];
    for (size_t i = 0, count = tk_chip_macros(platform, each); i < count; i++)
        TK_ADD(scratch, &macros, tk_scratch_format(scratch, "%s=%ld", each[i].name, each[i].value));
    return macros;
}

/* The flags name instructions, not "native", since one cache may serve several machines. */
void tk_kernel_add_flags(tk_scratchpad *scratch, const tk_platform *platform, bool watches_threads,
                         tk_paths *flags) {
    /* A call's line comes from its return address, and results must not depend on what is fused. */
    TK_ADD_WORDS(scratch, flags, "-O2", "-fno-optimize-sibling-calls", "-ffp-contract=off",
                 "-fno-math-errno");
    if (strncmp(tk_cpu_isa_name(), "avx", strlen("avx")) == 0)
        TK_ADD_WORDS(scratch, flags, "-mavx2", "-mfma", "-mf16c");
    tk_paths macros = tk_kernel_chip_macros(scratch, platform);
    for (size_t i = 0; i < macros.count; i++)
        TK_ADD(scratch, flags, tk_scratch_format(scratch, "-D%s", macros.items[i]));
    /* A compiler takes only one sanitizer. */
    const char *users = getenv("TILEKEY_KERNEL_FLAGS");
    if (watches_threads && !(users && strstr(users, "-fsanitize=")))
        TK_ADD_WORDS(scratch, flags, "-fsanitize=thread", "-DTK_WATCHED_THREADS");
    tk_paths_split(scratch, users, " \t", flags);
}

tk_outline *tk_kernel_outline(tk_builder *builder, const char *file, const tk_platform *platform,
                              const tk_paths *macros) {
    tk_scratchpad *scratch = &builder->scratch;
    const tk_import_options *given = builder->options;
    tk_paths defines = tk_kernel_chip_macros(scratch, platform);
    tk_paths_add_all(scratch, &defines, macros->items, macros->count);
    tk_paths_add_all(scratch, &defines, given->defines, given->define_count);
    tk_source_options options = {sizeof options,
                                 given->allocator,
                                 .defines = defines.items,
                                 .define_count = defines.count,
                                 .include_folders = builder->include_folders.items,
                                 .include_folder_count = builder->include_folders.count,
                                 .checkouts = builder->checkouts.items,
                                 .checkout_count = builder->checkouts.count};
    tk_source *source = NULL;
    tk_outline *outline = NULL;
    tk_status status = tk_source_load(file, &options, &source, NULL);
    if (status == TK_OK) {
        tk_outline_desc desc = {sizeof desc, .name = file, .source = source};
        status = tk_outline_new(&desc, &(tk_options){.allocator = given->allocator}, &outline, NULL);
        tk_source_free(source);
    }
    scratch->ran_out |= status == TK_NO_MEMORY;
    return outline;
}
