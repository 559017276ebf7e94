/* Host modules: an operator's host sources, compiled against include/tilekey/ascendc and linked into a shared
 * library, and how one becomes an ordinary tk_op.
 *
 * To make one, compile each source as C++17 with -fPIC and -fvisibility=hidden, so that two modules share
 * nothing, and with the forwarding headers and tilekey's own on the include path. Link the objects, then
 * libtilekey-ascendc.a, with -shared and -u TK_MODULE_ENTRY. A module does not link against libtilekey. */
#ifndef TK_IMPORT_MODULE_H
#define TK_IMPORT_MODULE_H

#include <tilekey/outline.h>
#include <tilekey/watch.h>

#include "import/compile/builder.h"

/* The one symbol that a module exports. */
#define TK_MODULE_ENTRY "tilekey_host_module"

typedef struct tk_module_request {
    const tk_options *options; /* may be NULL */

    /* A module may define several operators. This picks one by its name or its folder's, so "RmsNorm" or
     * "rms_norm". It may be NULL, or match nothing, if there is only one. */
    const char *hint;

    /* The chip that the sources were chosen for. Loading fails with TK_UNSUPPORTED, and names the chips that
     * the OpDef configures, if this is not among them. NULL: any. */
    const tk_platform *platform;

    /* Made from the kernel's source, or NULL. It gives the template, rules, keys and structs, and need only
     * last for the call. */
    const tk_outline *outline;

    tk_watcher watcher;
    tk_auto_sync auto_sync;
} tk_module_request;

/* Loads the module, which runs its static initialisers, and makes an operator of it. The operator keeps the
 * module loaded. Fails with TK_NOT_FOUND if the module has no such OpDef, and with TK_SYSTEM and the loader's
 * own words if it cannot be loaded, as when a symbol is undefined. */
tk_status tk_module_load(const char *library_path, const tk_module_request *request, tk_op **out,
                         tk_error *error);

/* Lets an operator that tk_module_load has just made launch the kernel in `file`, which is NULL if it has
 * none. It keeps the builder's options, and builds with them later. */
tk_status tk_module_add_kernels(tk_op *op, const tk_builder *builder, const char *folder, const char *file);

/* Builds and loads the `most` first kernels now, in the order of their signatures and then their keys. */
tk_status tk_module_build_kernels(const tk_op *op, tk_builder *builder, const tk_platform *platform,
                                  uint64_t most);

#endif
