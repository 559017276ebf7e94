/* tk_import. One record in the cache stands for a whole import: it names the module, and lists every file and
 * folder that the search and the compiler looked at. While those are unchanged, nothing else is done. */
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "import/compile/layout.h"
#include "import/kernel.h"
#include "import/module.h"
#include "runtime/op.h"

/* The notes of that record. An empty one means none. */
enum { NOTE_NAME, NOTE_PLATFORM, NOTE_KERNEL, NOTE_COUNT };

static tk_status build_host(tk_builder *builder, const char *folder, const char *shown, tk_record *record) {
    tk_scratchpad *scratch = &builder->scratch;
    tk_host host;
    TK_TRY(tk_host_find(builder, folder, shown, &host));
    const char *kernel = tk_kernel_find(builder, folder, &host);
    *record = (tk_record){0};
    TK_ADD_WORDS(scratch, &record->notes, host.name ? host.name : tk_path_name(folder), host.platform->name,
                 kernel ? kernel : "");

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

    /* What an old record watched must not pass into the new one. */
    tk_stamps recorded = tk_stamps_new(&builder->scratch);
    if (tk_cache_find(&builder->cache, key, &recorded, record) && record->notes.count == NOTE_COUNT)
        return TK_OK;
    TK_TRY(build_host(builder, folder, shown, record));
    record->inputs = builder->stamps.paths;
    tk_cache_claim(&builder->cache, key, true);
    tk_status status = tk_cache_record(&builder->cache, key, &builder->stamps, record, builder->error);
    tk_cache_release(&builder->cache, key);
    tk_cache_trim(&builder->cache);
    return status;
}

static tk_status import(tk_builder *builder, const char *shown, tk_op **out, tk_platform *chosen) {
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
    tk_outline *outline =
        *notes[NOTE_KERNEL] ? tk_kernel_outline(builder, notes[NOTE_KERNEL], request.platform) : NULL;
    request.outline = outline;
    tk_status status = builder->scratch.ran_out
                           ? TK_NO_MEMORY
                           : tk_module_load(record.product, &request, out, builder->error);
    tk_outline_free(outline);
    if (status == TK_OK && chosen)
        *chosen = *request.platform;
    return status;
}

tk_status tk_import(const char *folder, const tk_import_options *given, tk_op **out, tk_platform *platform,
                    tk_error *error) {
    tk_import_options options;
    if (!folder || !out)
        return TK_FAIL(error, TK_INVALID, "importing needs a folder, and a place for the result");
    *out = NULL;
    TK_TRY(TK_READ_OPTIONS(&options, given, context, error));
    if (options.platform)
        TK_TRY(tk_platform_check(options.platform, error));

    tk_error failure;
    tk_platform chosen;
    tk_status status;
    /* The cache may be deleted at any time, even under a build. */
    for (int tries_left = 3; tries_left > 0;) {
        tk_builder builder;
        status = tk_builder_open(&builder, &options, &failure);
        status = status == TK_OK ? import(&builder, folder, out, &chosen) : status;
        if (status != TK_OK && builder.scratch.ran_out)
            status = TK_FAIL_NO_MEMORY(&failure);
        bool is_worth_retrying =
            status != TK_OK && status != TK_CANCELLED && tk_cache_was_deleted(&builder.cache);
        tries_left = is_worth_retrying ? tries_left - 1 : 0;
        tk_builder_close(&builder);
    }
    if (status == TK_OK)
        (*out)->imported_for = chosen;
    if (status == TK_OK && platform)
        *platform = chosen;
    if (status != TK_OK && error)
        *error = failure;
    return status;
}
