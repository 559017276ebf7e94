#include "import/module.h"

#include <dlfcn.h>
#include <strings.h>

#include "base/error.h"
#include "base/options.h"
#include "base/text.h"
#include "import/host.h"
#include "import/module_state.h"

static void release(void *context) {
    tk_module *module = context;
    tk_module_unload_kernels(module);
    tk_module_forget_keys(module);
    tk_watcher_tell(&module->watcher, TK_WATCH_ENTER_HOST, "a static destructor");
    if (module->host)
        module->entry->close(module->host);
    if (module->library)
        dlclose(module->library);
    tk_watcher_tell(&module->watcher, TK_WATCH_LEAVE, NULL);
    tk_arena_free(&module->arena);
}

static tk_status open_library(tk_module *module, const char *path, tk_error *error) {
    if (!(module->path = tk_arena_string(&module->arena, path)))
        return TK_FAIL_NO_MEMORY(error);
    tk_watcher_tell(&module->watcher, TK_WATCH_ENTER_HOST, "a static initialiser");
    module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    tk_watcher_tell(&module->watcher, TK_WATCH_LEAVE, NULL);
    if (!module->library)
        return TK_FAIL(error, TK_SYSTEM, "cannot load %s", dlerror());
    module->entry = dlsym(module->library, TK_MODULE_ENTRY);
    if (!module->entry || module->entry->version != TK_HOST_BRIDGE_VERSION)
        return TK_FAIL(error, TK_UNSUPPORTED, "%s is not a host module of this version of tilekey", path);
    return TK_OK;
}

static tk_status choose_type(const tk_host_module *entry, const char *hint, size_t *index, tk_error *error) {
    char buffer[1024];
    tk_text types = tk_text_in(buffer, sizeof buffer);
    for (*index = 0; entry->type_at(*index); ++*index) {
        if (hint && tk_is_spelling_of(entry->type_at(*index), hint))
            return TK_OK;
        tk_text_add(&types, "%s%s", *index ? ", " : "", entry->type_at(*index));
    }
    if (*index == 0)
        return TK_FAIL(error, TK_NOT_FOUND,
                       "the host sources define no operator: none of them has an OP_ADD");
    if (--*index == 0)
        return TK_OK;
    return TK_FAIL(error, TK_NOT_FOUND, "the host sources define %s, and none is named like '%s'", buffer,
                   hint ? hint : "");
}

static tk_status open_operator(tk_module *module, const tk_module_request *request, tk_error *error) {
    size_t index;
    TK_TRY(choose_type(module->entry, request->hint, &index, error));
    const tk_platform *platform = request->platform;
    tk_module_log log = {.arena = tk_arena_new(&module->arena.allocator)};
    tk_host_setting setting = tk_module_setting(module, platform ? platform : tk_platform_default(), &log);
    tk_watcher_tell(&module->watcher, TK_WATCH_ENTER_HOST, "the OpDef");
    module->host = module->entry->open(index, platform ? tk_platform_config_name(platform) : NULL, &setting);
    tk_watcher_tell(&module->watcher, TK_WATCH_LEAVE, NULL);
    tk_status status = tk_module_judge(&log, module->host ? TK_HOST_DONE : TK_HOST_BROKE, "its OpDef", error);
    tk_arena_free(&log.arena);
    if (status == TK_OK && platform)
        status = tk_module_check_platform(module, platform, error);
    return status == TK_OK ? TK_OK
                           : TK_FAIL(error, status, "%s: %s", module->entry->type_at(index), error->message);
}

tk_status tk_module_check_platform(const tk_module *module, const tk_platform *platform, tk_error *error) {
    const tk_op_desc *prototype = &module->host->prototype;
    char buffer[1024];
    tk_text chips = tk_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < prototype->platform_count; i++) {
        const char *chip = prototype->platforms[i].platform;
        if (tk_platform_name_matches(chip, platform->name) ||
            strcasecmp(chip, tk_platform_config_name(platform)) == 0)
            return TK_OK;
        tk_text_add(&chips, "%s%s", i ? ", " : "", chip);
    }
    if (prototype->platform_count == 0)
        return TK_OK;
    return TK_FAIL(error, TK_UNSUPPORTED, "its OpDef has no AddConfig for %s; choose a platform among %s",
                   platform->name, buffer);
}

static tk_status build(tk_module *module, const char *path, const tk_module_request *request,
                       const tk_options *options, tk_op **out, tk_error *error) {
    TK_TRY(open_library(module, path, error));
    TK_TRY(open_operator(module, request, error));
    TK_TRY(tk_module_learn_keys(module, request->outline, options, error));

    tk_op_desc desc = module->host->prototype;
    desc.determinism = TK_DETERMINISM_SUPPORTED;
    desc.allows =
        TK_ALLOW_DESCRIBED_OUTPUTS | TK_ALLOW_NO_BLOCKS | TK_ALLOW_LONGER_DATA | TK_ALLOW_NO_OUTPUTS;
    desc.auto_sync = request->auto_sync;
    desc.infer = tk_module_infer;
    desc.tiling = tk_module_tile;
    desc.context = module;
    desc.release = release;
    TK_TRY(tk_op_new(&desc, options, out, error));
    tk_module_adopt(module, *out);
    return TK_OK;
}

tk_status tk_module_load(const char *library_path, const tk_module_request *request, tk_op **out,
                         tk_error *error) {
    *out = NULL;
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&options, request->options, diagnostic_context, error));
    tk_arena arena = tk_arena_new(options.allocator);
    tk_module *module = tk_arena_alloc(&arena, 1, sizeof *module);
    if (!module)
        return TK_FAIL_NO_MEMORY(error);
    module->arena = arena;
    module->watcher = request->watcher;

    tk_error unwanted;
    tk_status status = build(module, library_path, request, &options, out, error ? error : &unwanted);
    if (status != TK_OK)
        release(module);
    return status;
}
