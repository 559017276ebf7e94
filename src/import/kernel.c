#include "import/kernel.h"

#include <inttypes.h>
#include <string.h>

#include "import/compile/glance.h"
#include "import/compile/layout.h"

/* Beside NAME.cpp, the 950's kernel is NAME_apt.cpp or arch35/NAME.cpp. */
static int rank(tk_builder *builder, const char *file, const tk_host *host) {
    tk_family family = host->platform->family;
    const char *name = tk_path_name(file);
    size_t stem = strcspn(name, ".");
    bool is_apt = stem > strlen("_apt") && strncmp(name + stem - strlen("_apt"), "_apt", strlen("_apt")) == 0;
    tk_fit fit = !is_apt                   ? tk_layout_fit(file, family)
                 : family == TK_FAMILY_950 ? FIT_THIS_CHIP
                                           : FIT_OTHER_CHIP;
    const char *plain = tk_scratch_copy(&builder->scratch, name, stem - (is_apt ? strlen("_apt") : 0));
    bool is_named = host->name && tk_is_spelling_of(host->name, plain);
    if (!tk_stamps_see_file(&builder->stamps, file) ||
        (!is_named && !tk_glance_read(&builder->scratch, file, "__global__")))
        return 0;
    return 1 + 2 * (int)fit + is_named;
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

static uint32_t core_version(tk_family family) {
    switch (family) {
    case TK_FAMILY_910A: return 100;
    case TK_FAMILY_310P: return 200;
    case TK_FAMILY_910B: return 220;
    case TK_FAMILY_310B: return 300;
    case TK_FAMILY_950: return 310;
    }
    return 0;
}

tk_outline *tk_kernel_outline(tk_builder *builder, const char *file, const tk_platform *platform) {
    tk_scratchpad *scratch = &builder->scratch;
    const tk_import_options *given = builder->options;
    tk_paths defines = {0};
    TK_ADD_WORDS(scratch, &defines,
                 tk_scratch_format(scratch, "__CCE_AICORE__=%" PRIu32, core_version(platform->family)),
                 tk_scratch_format(scratch, "__NPU_ARCH__=%" PRIu32, tk_platform_npu_arch(platform)));
    tk_paths_add_all(scratch, &defines, given->defines, given->define_count);
    tk_source_options options = {sizeof options,
                                 given->allocator,
                                 .defines = defines.items,
                                 .define_count = defines.count,
                                 .include_folders = builder->include_folders.items,
                                 .include_folder_count = builder->include_folders.count};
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
