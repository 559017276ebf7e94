/* Building users' C++ against our headers, with the system's compiler and through the cache. This layer knows
 * how Ascend C projects are laid out, but not what is being built: a target says that. */
#ifndef TK_IMPORT_BUILDER_H
#define TK_IMPORT_BUILDER_H

#include <tilekey/import.h>

#include "import/compile/cache.h"

/* It points into itself, so it must stay where it was opened. Its paths are absolute. */
typedef struct tk_builder {
    tk_scratchpad scratch;
    tk_stamps stamps; /* of everything that has been looked at */
    tk_cache cache;
    const tk_import_options *options;
    tk_error *error; /* never NULL */

    tk_paths compiler;        /* its first words */
    const char *headers;      /* the folder that holds tilekey/ */
    const char *forwards;     /* the folder of the vendor's header names */
    const char *archive;      /* libtilekey-ascendc.a */
    const char *library;      /* libtilekey.so */
    tk_paths checkouts;       /* of --with and TILEKEY_WITH */
    tk_paths include_folders; /* of -I */
    tk_paths defines;         /* as the compiler's flags */
    tk_digest toolchain;      /* the compiler, what its environment adds, and our version */
    tk_digest settings;       /* that, the lists above, and this library's own file */

    size_t steps_done, step_count;
    tk_names includes_by_file, headers_by_tree; /* search.c's memory */
} tk_builder;

/* Close it even if this fails. `options` has been through TK_READ_OPTIONS, and outlives the builder. */
tk_status tk_builder_open(tk_builder *builder, const tk_import_options *options, tk_error *error);
void tk_builder_close(tk_builder *builder);

/* Does `work` with a builder of its own, and again if the cache was deleted under it. `error` may be NULL. */
typedef tk_status tk_builder_work(tk_builder *builder, void *context);
tk_status tk_with_builder(const tk_import_options *options, tk_builder_work *work, void *context,
                          tk_error *error);

/* Finds the record of `key`, or has `make` give its product and its `note_count` notes. It then stands for as
 * long as everything that the builder has looked at is unchanged. */
typedef tk_status tk_record_maker(tk_builder *builder, const void *wanted, tk_record *record);
tk_status tk_builder_recall(tk_builder *builder, tk_digest key, size_t note_count, tk_record_maker *make,
                            const void *wanted, tk_record *record);

/* The absolute path, without links, of a folder that a user named. `role` is such as "the operator". */
tk_status tk_builder_find_folder(tk_builder *builder, const char *given, const char *role, const char **path);

/* Whether a file is one of our headers, or one that we wrote in the cache. */
bool tk_builder_owns(const tk_builder *builder, const char *file);

/* Whether a file is neither ours, nor the system's, nor in a checkout. One that holds `own` is the user's. */
bool tk_builder_is_users(const tk_builder *builder, const char *own, const char *file);

/* One shared library or program. */
typedef struct tk_target {
    const char
        *precompiled; /* one of our headers, such as "tilekey/ascendc/host.h", read before each source */
    tk_paths sources;
    tk_paths compile_flags; /* such as -O2; they are given to the linker too */
    tk_paths link_flags;    /* after the objects and our archive */
    const char *suffix;     /* of the product's name */
    const char *output;     /* if not NULL, the product is linked there each time, and not in the cache */
    const char
        *folder;      /* the operator's, from which missing definitions are sought; NULL: only in checkouts */
    tk_family family; /* decides between definitions in `arch` folders */

    /* For the sources under tests/ut: a header in place of the other, and more flags. */
    const char *test_precompiled;
    tk_paths test_flags;

    const struct tk_target *host; /* if not NULL, it says how to compile what lies in no op_kernel */

    const char *prologue, *epilogue; /* C++ to put around each source; both NULL, or neither */
} tk_target;

/* Compiles the sources, and any others that define what they lack, and links them. The product lies in the
 * cache, and stays there until the builder is closed. */
tk_status tk_build(tk_builder *builder, const tk_target *target, const char **product);

/* Its first steps, for a caller that compiles in a way of its own. `header` is one of ours, and `*included`
 * is what to give -include. */
tk_paths tk_target_flags(tk_builder *builder, const tk_target *target);
tk_status tk_precompile(tk_builder *builder, const char *header, const tk_paths *flags,
                        const char **included);

#endif
