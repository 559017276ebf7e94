/* Building a variant. As for a whole import, one record stands for it, and while the files that it lists are
 * unchanged nothing is searched, read or compiled. */
#include "import/variant.h"

#include <string.h>

#include "base/error.h"
#include "import/compile/layout.h"
#include "import/kernel.h"
#include "import/thread_variables.h"

tk_outline *tk_variant_outline(tk_builder *builder, const tk_variant *variant) {
    tk_paths macros = tk_wrapper_macros(&builder->scratch, variant);
    return tk_kernel_outline(builder, variant->file, variant->platform, &macros);
}

/* The linker has dropped whatever is never called, so the symbols that remain tell. */
static bool may_call(tk_scratchpad *scratch, const char *library, const char *symbol) {
    size_t length;
    const char *bytes = tk_scratch_read(scratch, library, &length);
    return !bytes || memmem(bytes, length, symbol, strlen(symbol));
}

/* The record's two notes are whether it waits, and whether it has threads. */
static tk_status build(tk_builder *builder, const void *wanted, tk_record *record) {
    const tk_variant *variant = wanted;
    tk_scratchpad *scratch = &builder->scratch;
    tk_target target = {.precompiled = "tilekey/ascendc/kernel/entry.h",
                        .suffix = ".so",
                        .folder = tk_layout_home(scratch, variant->file),
                        .family = variant->platform->family};
    TK_ADD(scratch, &target.sources, variant->file);
    tk_kernel_add_flags(scratch, variant->platform, variant->watches_threads, &target.compile_flags);
    TK_ADD_WORDS(scratch, &target.link_flags, "-shared", builder->library, "-Xlinker", "-rpath", "-Xlinker",
                 tk_path_parent(scratch, builder->library));
    /* Our archive has the functions that the sanitizer's runtime would. */
    if (tk_paths_have(&target.compile_flags, "-DTK_WATCHED_THREADS"))
        TK_ADD(scratch, &target.link_flags, "-fno-sanitize=thread");

    tk_outline *outline = tk_variant_outline(builder, variant);
    tk_status status = tk_wrapper_write(builder, variant, outline, &target);
    tk_outline_free(outline);
    TK_TRY(status);
    TK_TRY(tk_build(builder, &target, &record->product));
    bool has_threads = may_call(scratch, record->product, "tk_run_threads");
    TK_ADD_WORDS(scratch, &record->notes, may_call(scratch, record->product, "tk_sync_all") ? "waits" : "",
                 has_threads ? "threads" : "");
    return has_threads ? tk_refuse_thread_variables(builder, variant->file) : TK_OK;
}

tk_status tk_variant_build(tk_builder *builder, const tk_variant *variant, tk_built_variant *built) {
    const tk_module *module = variant->op->context;
    tk_paths flags = {0}, macros = tk_wrapper_macros(&builder->scratch, variant);
    tk_kernel_add_flags(&builder->scratch, variant->platform, variant->watches_threads, &flags);
    tk_digest key = builder->settings;
    tk_digest_add_text(&key, module->path); /* its name says what the host's structs were made of */
    tk_digest_add_text(&key, variant->op->name);
    tk_digest_add_text(&key, variant->file);
    tk_digest_add_texts(&key, &flags);
    tk_digest_add_texts(&key, &macros);
    tk_digest_add(&key, &variant->key, sizeof variant->key);
    tk_digest_add(&key, &variant->platform->system_workspace, sizeof variant->platform->system_workspace);

    tk_record record;
    TK_TRY(tk_builder_recall(builder, key, 2, build, variant, &record));
    *built = (tk_built_variant){record.product, *record.notes.items[0], *record.notes.items[1]};
    return TK_OK;
}
