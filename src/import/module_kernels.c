/* An imported operator's kernels. Each variant is built and loaded when a launch first needs it, and stays
 * until the operator goes. */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "base/error.h"
#include "import/lines.h"
#include "import/module.h"
#include "import/variant.h"

typedef struct loaded_variant {
    tk_variant variant;
    tk_platform platform;
    void *library;
    tk_kernel kernel;
    bool has_threads;
    struct loaded_variant *next;
} loaded_variant;

struct tk_module_kernels {
    tk_import_options options; /* with absolute paths, since the working folder may change */
    const char *file;          /* or NULL */
    pthread_mutex_t lock;      /* over `loaded`, and the module's arena */
    loaded_variant *loaded;
    const char *folder;
    pthread_mutex_t placing; /* blocks may fail at once, and the allocator need not expect that */
};

static tk_import_options options_for(const tk_module_kernels *kernels, const tk_reporter *reporter) {
    tk_import_options options = kernels->options;
    options.on_diagnostic = reporter->callback;
    options.diagnostic_context = reporter->context;
    return options;
}

/* ---- Loading ---- */

static tk_status open_library(loaded_variant *loaded, const char *path, tk_error *error) {
    loaded->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!loaded->library)
        return TK_FAIL(error, TK_SYSTEM, "cannot load the kernel: %s", dlerror());
    const char *(*its_version)(void);
    *(void **)&its_version = dlsym(loaded->library, "tk_version");
    *(void **)&loaded->kernel.run = dlsym(loaded->library, TK_VARIANT_ENTRY);
    if (loaded->kernel.run && its_version && strcmp(its_version(), tk_version()) == 0)
        return TK_OK;
    dlclose(loaded->library);
    return TK_FAIL(
        error, TK_MISMATCH,
        "the kernel was linked against another libtilekey than this program's %s: install that one",
        tk_version());
}

typedef struct loading {
    const tk_variant *variant;
    loaded_variant *loaded;
} loading;

static tk_status build_and_load(tk_builder *builder, void *context) {
    const loading *work = context;
    tk_built_variant built;
    TK_TRY(tk_variant_build(builder, work->variant, &built));
    work->loaded->kernel.uses_sync_all = built.waits;
    work->loaded->has_threads = built.has_threads;
    return open_library(work->loaded, built.library, builder->error);
}

static tk_status load(tk_module *module, const tk_variant *variant, const tk_reporter *reporter,
                      tk_error *error) {
    tk_module_kernels *kernels = module->kernels;
    tk_import_options options = options_for(kernels, reporter);
    loaded_variant made = {*variant, *variant->platform, .next = kernels->loaded};
    TK_TRY(tk_with_builder(&options, build_and_load, &(loading){variant, &made}, error));

    made.variant.types = tk_arena_copy(&module->arena, variant->types, tk_op_operand_count(variant->op),
                                       sizeof *variant->types);
    loaded_variant *kept = made.variant.types ? tk_arena_copy(&module->arena, &made, 1, sizeof made) : NULL;
    if (!kept) {
        dlclose(made.library);
        return TK_FAIL_NO_MEMORY(error);
    }
    kept->variant.platform = &kept->platform;
    kernels->loaded = kept;
    return TK_OK;
}

static bool is_same(const tk_variant *a, const tk_variant *b) {
    return a->key == b->key && a->watches_threads == b->watches_threads &&
           a->platform->system_workspace == b->platform->system_workspace &&
           memcmp(a->types, b->types, tk_op_operand_count(a->op) * sizeof *a->types) == 0;
}

static tk_status find_or_load(tk_module *module, const tk_variant *wanted, const tk_reporter *reporter,
                              const loaded_variant **found, tk_error *error) {
    for (*found = module->kernels->loaded; *found; *found = (*found)->next)
        if (is_same(&(*found)->variant, wanted))
            return TK_OK;
    TK_TRY(load(module, wanted, reporter, error));
    *found = module->kernels->loaded;
    return TK_OK;
}

static tk_status find_kernel(const tk_tiling *tiling, const tk_operand_type *types, bool checked,
                             const tk_reporter *reporter, const tk_kernel **kernel, tk_error *error) {
    tk_module *module = tiling->op->context;
    tk_module_kernels *kernels = module->kernels;
    if (!kernels->file)
        return TK_FAIL(
            error, TK_NO_KERNEL,
            "its op_kernel has no file with a __global__ function for %s, or several of which none is the "
            "operator's: call the file, or that function, as the operator is called",
            tiling->platform->name);
    if (tiling->platform->family != tiling->op->imported_for.family)
        return TK_FAIL(error, TK_UNSUPPORTED, "its kernel was chosen for %s; import it again for %s",
                       tiling->op->imported_for.name, tiling->platform->name);
    tk_variant wanted = {tiling->op, kernels->file, tiling->platform, types, tiling->key, false};

    pthread_mutex_lock(&kernels->lock);
    const loaded_variant *found;
    tk_status status = find_or_load(module, &wanted, reporter, &found, error);
    /* Watching slows every access, so it is only for a kernel that turns out to have threads. */
    wanted.watches_threads = status == TK_OK && checked && found->has_threads;
    if (wanted.watches_threads)
        status = find_or_load(module, &wanted, reporter, &found, error);
    if (status == TK_OK)
        *kernel = &found->kernel;
    pthread_mutex_unlock(&kernels->lock);
    return status;
}

/* ---- Findings ---- */

static void place(void *context, const void *address, const tk_diagnostic *finding, const tk_reporter *then) {
    tk_module_kernels *kernels = context;
    pthread_mutex_lock(&kernels->placing);
    tk_lines_place_call(kernels->folder, &kernels->options, address, finding, then);
    pthread_mutex_unlock(&kernels->placing);
}

/* ---- The operator's ---- */

/* It stands for all the variants in tk_op_kernel. No launch reaches it. */
static tk_status run_unspecialised(tk_core *core, const tk_args *args) {
    return tk_core_fail(core, TK_UNSUPPORTED,
                        "the kernel of %s is compiled for each call, so it runs only as that operator's",
                        tk_op_name(args->op));
}

static const char *const *keep_texts(tk_arena *arena, const char *const *texts, size_t count) {
    const char **kept = tk_arena_copy(arena, texts, count, sizeof *texts);
    for (size_t i = 0; kept && i < count; i++)
        if (!tk_keep_string(arena, &kept[i]))
            return NULL;
    return kept;
}

tk_status tk_module_add_kernels(tk_op *op, const tk_builder *builder, const char *folder, const char *file) {
    tk_module *module = op->context;
    tk_arena *arena = &module->arena;
    tk_import_options options = *builder->options;
    options.allocator = &arena->allocator;
    options.platform = NULL;
    options.name = NULL;
    options.checkouts =
        keep_texts(arena, builder->checkouts.items, options.checkout_count = builder->checkouts.count);
    options.include_folders = keep_texts(arena, builder->include_folders.items,
                                         options.include_folder_count = builder->include_folders.count);
    options.defines = keep_texts(arena, options.defines, options.define_count);
    tk_module_kernels *kernels = tk_arena_alloc(arena, 1, sizeof *kernels);
    if (!kernels || !options.checkouts || !options.include_folders || !options.defines ||
        !tk_keep_string(arena, &file) || !tk_keep_string(arena, &folder))
        return TK_FAIL_NO_MEMORY(builder->error);
    *kernels = (tk_module_kernels){options, file,   PTHREAD_MUTEX_INITIALIZER,
                                   NULL,    folder, PTHREAD_MUTEX_INITIALIZER};
    module->kernels = kernels;

    op->find_kernel = find_kernel;
    op->locator = (tk_locator){.place = place, .context = kernels};
    op->watcher = options.watcher;
    op->kernels[0] = (tk_kernel){.run = run_unspecialised, .name = file};
    op->kernel_count = file != NULL;
    return TK_OK;
}

void tk_module_unload_kernels(tk_module *module) {
    for (const loaded_variant *each = module->kernels ? module->kernels->loaded : NULL; each;
         each = each->next)
        dlclose(each->library);
}
