/* tk_import. One record in the cache stands for a whole import: it names the module, and lists every file and
 * folder that the search and the compiler looked at. While those are unchanged, nothing else is done. */
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "import/auto_sync.h"
#include "import/compile/layout.h"
#include "import/kernel.h"
#include "import/module.h"
#include "runtime/op.h"

/* The notes of that record. An empty one means none. */
enum { NOTE_NAME, NOTE_PLATFORM, NOTE_KERNEL, NOTE_AUTO_SYNC, NOTE_COUNT };

typedef struct named_folder {
    const char *path, *shown;
} named_folder;

static tk_status build_host(tk_builder *builder, const void *wanted, tk_record *record) {
    const char *folder = ((const named_folder *)wanted)->path, *shown = ((const named_folder *)wanted)->shown;
    tk_scratchpad *scratch = &builder->scratch;
    tk_host host;
    TK_TRY(tk_host_find(builder, folder, shown, &host));
    const char *kernel = tk_kernel_find(builder, folder, &host);
    TK_ADD_WORDS(scratch, &record->notes, host.name ? host.name : tk_path_name(folder), host.platform->name,
                 kernel ? kernel : "", tk_has_auto_sync(builder, folder, &host) ? "on" : "");

    tk_target target = tk_host_target(builder, folder, &host);
    target.suffix = ".so";
    TK_ADD_WORDS(scratch, &target.link_flags, "-shared", "-u", TK_MODULE_ENTRY);
    /* Our archive has what the checks call, so the sanitizer's library is not linked. */
    if (builder->options->checks_overflow) {
        TK_ADD(scratch, &target.compile_flags, "-fsanitize=signed-integer-overflow");
        TK_ADD(scratch, &target.link_flags, "-fno-sanitize=signed-integer-overflow");
    }
    tk_status status = tk_build(builder, &target, &record->product);
    if (status == TK_SYNTAX || status == TK_NOT_FOUND)
        TK_TRY(tk_host_check_chip(&host, builder->error));
    return status;
}

static tk_status find_or_build_host(tk_builder *builder, const char *folder, const char *shown,
                                    tk_record *record) {
    const tk_platform *platform = builder->options->platform;
    tk_digest key = builder->settings;
    tk_digest_add_text(&key, folder);
    tk_digest_add_text(&key, builder->options->name);
    tk_digest_add(&key, &builder->options->checks_overflow, sizeof(bool));
    tk_digest_add_text(&key, platform ? tk_family_name(platform->family) : NULL);

    return tk_builder_recall(builder, key, NOTE_COUNT, build_host, &(named_folder){folder, shown}, record);
}

typedef struct importing {
    const char *shown;
    tk_op **op;
    tk_platform *platform; /* may be NULL */
} importing;

static tk_status add_kernels(tk_builder *builder, tk_op *op, const char *folder, const char *file,
                             const tk_platform *platform) {
    tk_import_kernels wanted = builder->options->kernels;
    op->imported_for = *platform;
    TK_TRY(tk_module_add_kernels(op, builder, folder, file));
    if (wanted == TK_KERNELS_WHEN_LAUNCHED)
        return TK_OK;
    return tk_module_build_kernels(op, builder, platform, wanted == TK_KERNELS_FIRST ? 1 : UINT64_MAX);
}

static tk_status import(tk_builder *builder, void *context) {
    const importing *work = context;
    const char *shown = work->shown;
    const tk_import_options *options = builder->options;
    const char *folder;
    tk_record record;
    TK_TRY(tk_builder_find_folder(builder, shown, "the operator", &folder));
    TK_TRY(find_or_build_host(builder, folder, shown, &record));

    const char *const *notes = record.notes.items;
    tk_options plain = {sizeof plain, options->allocator, options->on_diagnostic,
                        options->diagnostic_context};
    tk_module_request request = {.options = &plain,
                                 .hint = notes[NOTE_NAME],
                                 .platform = options->platform,
                                 .watcher = options->watcher};
    if (!request.platform)
        TK_TRY(tk_platform_find(notes[NOTE_PLATFORM], &request.platform, builder->error));
    const char *kernel = *notes[NOTE_KERNEL] ? notes[NOTE_KERNEL] : NULL;
    tk_outline *outline =
        kernel ? tk_kernel_outline(builder, kernel, request.platform, &(tk_paths){0}) : NULL;
    tk_op *op = NULL;
    request.outline = outline;
    request.auto_sync = *notes[NOTE_AUTO_SYNC] ? TK_AUTO_SYNC_ON : TK_AUTO_SYNC_OFF;
    tk_status status = builder->scratch.ran_out
                           ? TK_NO_MEMORY
                           : tk_module_load(record.product, &request, &op, builder->error);
    tk_outline_free(outline);
    if (status == TK_OK)
        status = add_kernels(builder, op, folder, kernel, request.platform);
    if (status != TK_OK) {
        tk_op_free(op);
        return status;
    }
    *work->op = op;
    if (work->platform)
        *work->platform = *request.platform;
    return TK_OK;
}

tk_status tk_import(const char *folder, const tk_import_options *given, tk_op **out, tk_platform *platform,
                    tk_error *error) {
    tk_import_options options;
    if (!folder || !out)
        return TK_FAIL(error, TK_INVALID, "importing needs a folder, and a place for the result");
    *out = NULL;
    TK_TRY(TK_READ_OPTIONS(&options, given, context, error));
    if ((unsigned)options.kernels > TK_KERNELS_ALL)
        return TK_FAIL(error, TK_INVALID, "%d is not a tk_import_kernels", (int)options.kernels);
    if (options.platform)
        TK_TRY(tk_platform_check(options.platform, error));

    return tk_with_builder(&options, import, &(importing){folder, out, platform}, error);
}
