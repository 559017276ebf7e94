/* Reading Ascend C sources as they are, without the toolkit: their template, rules, structs and keys.
 *
 * The vendor's macros, constants and nested structs are built in, and a header that is missing is passed
 * over. What cannot be worked out is never guessed: asking for it fails with the cause, such as the missing
 * header, the unknown constant or the -D that a branch depends on. */
#ifndef TILEKEY_SOURCE_H
#define TILEKEY_SOURCE_H

#include <tilekey/findings.h>
#include <tilekey/platform.h>

TK_BEGIN_DECLS

typedef struct tk_template tk_template;
typedef struct tk_struct tk_struct;
typedef struct tk_rules tk_rules;

#define TK_SOURCE_MAX_FILE_BYTES (8 << 20)
#define TK_SOURCE_MAX_FOLDER_BYTES                                                                           \
    (64 << 20) /* of a folder that is loaded as one source, with its includes */
#define TK_SOURCE_MAX_INCLUDE_DEPTH 200
#define TK_SOURCE_MAX_TOKENS (4 << 20) /* that one file, its includes and its macros give */
#define TK_SOURCE_MAX_NESTING 200      /* of macro calls, conditionals, scopes and constant expressions */

typedef struct tk_source_options {
    TK_OPTIONS_FIELDS;
    const char *const *defines; /* "NAME" or "NAME=VALUE", as after -D */
    size_t define_count;
    const char *const *include_folders; /* as after -I */
    size_t include_folder_count;

    /* The chip, which chooses among an operator's kernels and defines __NPU_ARCH__ and its kin. If it is
     * NULL, a folder is read for the chip that importing would choose, and a file for none. The other chips
     * are then read too, for outlines to compare, unless `defines` name one. */
    const tk_platform *platform;
    const char *const *checkouts; /* that have headers, such as opbase; TILEKEY_WITH lists more */
    size_t checkout_count;
} tk_source_options;

#define TK_SOURCE_OPTIONS_INIT TK_SIZED_INIT(tk_source_options)

/* ---- Loading ---- */

/* Everything that a source gives lives as long as the source; retain a handle to keep it longer. */
typedef struct tk_source tk_source;

/* Reads a header, a kernel file, an operator's folder or a pipe. A kernel file in an op_kernel comes with its
 * operator's host, and a header with whatever it needs from a file that includes it.
 *
 * Fails only if the source cannot be read at all: it is absent, binary or past a limit. Faults inside it go
 * to `on_diagnostic`, and each part that they do not touch is still there. */
TK_API tk_status tk_source_load(const char *path, const tk_source_options *options, tk_source **out,
                                tk_error *error);

/* The same for text in memory. `path` names it in messages, and is where the search for includes starts. */
TK_API tk_status tk_source_parse(const char *path, const char *text, size_t length,
                                 const tk_source_options *options, tk_source **out, tk_error *error);

TK_API tk_source *tk_source_retain(const tk_source *source);
TK_API void tk_source_free(tk_source *source);

/* ---- Parts ----
 *
 * Each call that gives a part fails with TK_NOT_FOUND if the source has none, and with another status if it
 * has one that is wrong or cannot be worked out. The message gives the cause. */

/* ASCENDC_TPL_ARGS_DECL with its ASCENDC_TPL_SEL. */
TK_API tk_status tk_source_template(const tk_source *source, const tk_template **out, tk_error *error);

/* REGISTER_TILING_DEFAULT with each REGISTER_TILING_FOR_TILINGKEY, checked on the source's own keys. A faulty
 * rule is a finding, and fails only the lookups that it leaves in doubt. */
TK_API tk_status tk_source_rules(const tk_source *source, const tk_rules **out, tk_error *error);

/* One REGISTER_TILING_FOR_TILINGKEY. */
typedef struct tk_kernel_rule {
    const char *expression; /* as written, whether or not it compiles */
    const char *struct_name;
    tk_position position;
} tk_kernel_rule;

/* One argument of TILING_KEY_IS or TILING_KEY_LIST, or the key 0 of an entry function that has neither. */
typedef struct tk_kernel_key {
    uint64_t key;
    const char *name;        /* the macro or constant that it is written as, or NULL */
    const char *struct_read; /* by GET_TILING_DATA_WITH_STRUCT in its branch, or NULL */
    int kernel_type;         /* by KERNEL_TASK_TYPE, else the kernel's; -1 if neither is stated */
    tk_position position;
} tk_kernel_key;

/* What a kernel file registers and branches on. */
typedef struct tk_kernel_info {
    const char *default_struct; /* or NULL */
    tk_position default_position;
    bool no_tiling;  /* REGISTER_NONE_TILING */
    int kernel_type; /* KERNEL_TASK_TYPE_DEFAULT, or -1 */
    size_t rule_count;
    size_t key_count;
} tk_kernel_info;

/* Succeeds even if a rule does not compile or a key cannot be worked out. */
TK_API tk_status tk_source_kernel(const tk_source *source, const tk_kernel_info **out, tk_error *error);

/* Both in the order written, and NULL past the end. A key that is written twice is given once. */
TK_API const tk_kernel_rule *tk_source_rule(const tk_source *source, size_t index);
TK_API const tk_kernel_key *tk_source_key(const tk_source *source, size_t index);

/* TK_OK if tk_source_key gives at least one key and left none out. A template's keys are not among them. */
TK_API tk_status tk_source_keys_known(const tk_source *source, tk_error *error);

/* A plain struct or a BEGIN_TILING_DATA_DEF, in the source or in what it includes. */
typedef struct tk_struct_info {
    const char *name;        /* with its namespaces */
    const tk_struct *layout; /* NULL if it cannot be worked out */
    const char *cause;       /* why `layout` is NULL */
    tk_position position;
} tk_struct_info;

/* NULL past the end. Where names repeat, those of the source's own file come last. Classes that hold
 * pointers, and others that cannot be TilingData, are left out. */
TK_API const tk_struct_info *tk_source_struct(const tk_source *source, size_t index);

/* Finds a struct by its name or an alias. A name that the source registers means what it does there.
 * Otherwise namespaces may be left out where that is not ambiguous. */
TK_API tk_status tk_source_find_struct(const tk_source *source, const char *name, const tk_struct **out,
                                       tk_error *error);

/* One REGISTER_TILING_DATA_CLASS. */
typedef struct tk_data_class {
    const char *op; /* without the "_<key>" of the per-key form */
    bool has_key;
    uint64_t key;
    const char *struct_name;
    tk_position position;
} tk_data_class;

/* NULL past the end. */
TK_API const tk_data_class *tk_source_data_class(const tk_source *source, size_t index);

/* ---- Checking ---- */

typedef struct tk_check_hooks {
    size_t struct_size;
    void *context;
    /* Called before each file. Returning false ends the check with TK_CANCELLED. May be NULL. */
    bool (*on_file)(void *context, const char *path, size_t index, size_t count);
    /* Called with each file that was read, for checks of the caller's own. May be NULL. */
    void (*on_source)(void *context, const tk_source *source);
    /* Whether to leave out the file at this absolute path. It can still be included. May be NULL. */
    bool (*leaves_out)(void *context, const char *path);
} tk_check_hooks;

#define TK_CHECK_HOOKS_INIT TK_SIZED_INIT(tk_check_hooks)

/* Lints files, and the C++ files of trees. Each finding goes to `on_diagnostic` once, however many files
 * include its header. A file that cannot be read is a finding too, and the rest are still checked; a path
 * that does not exist fails the call. `hooks` may be NULL. */
TK_API tk_status tk_check(const char *const *paths, size_t count, const tk_source_options *options,
                          const tk_check_hooks *hooks, tk_error *error);

/* Adds bytes to a fingerprint that starts as 0. Every release gives the same result, so it can be stored. It
 * tells texts apart, but is no defence against forgery. */
TK_API uint64_t tk_fingerprint(uint64_t so_far, const void *bytes, size_t length);

TK_END_DECLS

#endif
