/* A loaded host module, which is the context of its operator's functions.
 *
 *     module.c        loading it, and making the operator
 *     module_kernels.c  its kernels, loaded as launches need them
 *     module_call.c   inference and tiling
 *     module_keys.c   what the kernel will make of a key and its TilingData */
#ifndef TK_IMPORT_MODULE_STATE_H
#define TK_IMPORT_MODULE_STATE_H

#include <tilekey/outline.h>

#include "ascendc/bridge.h"
#include "base/arena.h"

typedef struct tk_module_kernels tk_module_kernels;

typedef struct tk_module {
    tk_arena arena;
    const char *path;
    tk_module_kernels *kernels;
    void *library;
    const tk_host_module *entry;
    tk_host_operator *host;
    tk_watcher watcher;

    tk_outline *outline;   /* of the kernel, or NULL */
    const char *only_read; /* see find_only_read */
    tk_struct **structs;   /* one for each of the host's; NULL where it has no layout */
} tk_module;

/* Fails with TK_UNSUPPORTED if the OpDef configures some chips, and not this one. */
tk_status tk_module_check_platform(const tk_module *module, const tk_platform *platform, tk_error *error);

/* ---- module_kernels.c ---- */

void tk_module_unload_kernels(tk_module *module);

/* ---- module_call.c ---- */

/* Where the operator's log goes while its code runs. */
typedef struct tk_module_log {
    tk_tiling *tiling; /* NULL while the OpDef is constructed */
    tk_arena arena;
    struct tk_logged_error *first, *last;
    bool ran_out; /* of memory */
} tk_module_log;

tk_host_setting tk_module_setting(const tk_module *module, const tk_platform *platform, tk_module_log *log);

/* Reports the errors that were logged, and fails unless the code was done. `stage` names it. */
tk_status tk_module_judge(const tk_module_log *log, tk_host_outcome outcome, const char *stage,
                          tk_error *error);

tk_status tk_module_infer(tk_tiling *tiling, tk_error *error);
tk_status tk_module_tile(tk_tiling *tiling, tk_error *error);

/* ---- module_keys.c ---- */

/* Keeps what `outline`, which may be NULL, says of the kernel, and lays out the host's own structs. */
tk_status tk_module_learn_keys(tk_module *module, const tk_outline *outline, const tk_options *options,
                               tk_error *error);
void tk_module_forget_keys(tk_module *module);

/* Gives `op` the kernel's template and keys, and has this file judge its plans. */
void tk_module_adopt(const tk_module *module, tk_op *op);

/* `type` is the struct that the tiling function wrote, or "". It is shown if the kernel's is not known. */
void tk_module_note_written(tk_tiling *tiling, const char *type);

/* What plain GET_TILING_DATA reads: by the registrations in `outline`, which may be NULL, else by
 * REGISTER_TILING_DATA_CLASS. NULL if neither says. */
const char *tk_module_struct_name(const tk_module *module, const tk_outline *outline, uint64_t key);

#endif
