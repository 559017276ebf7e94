/* Choosing an operator's host sources, given only its folder. */
#ifndef TK_IMPORT_HOST_H
#define TK_IMPORT_HOST_H

#include "import/compile/builder.h"

typedef struct tk_host {
    const char *name;            /* as in OP_ADD, or NULL if no glance can tell */
    const tk_platform *platform; /* the caller's, or the OpDef's default */
    tk_paths sources;            /* those that register something; linking finds the rest */
    tk_paths chips;              /* the AddConfig names that the OpDef's file has */
} tk_host;

/* `shown` is the folder as the user gave it. */
tk_status tk_host_find(tk_builder *builder, const char *folder, const char *shown, tk_host *host);

/* A target of those sources, for the caller to finish. Whatever starts from it shares their objects. */
tk_target tk_host_target(tk_builder *builder, const char *folder, const tk_host *host);

/* Fails if the OpDef seems not to configure the chip. Only the loaded OpDef knows for sure, so this is for
 * explaining a build that failed. */
tk_status tk_host_check_chip(const tk_host *host, tk_error *error);

/* Whether "AddCustom" is meant by "add_custom". */
bool tk_is_spelling_of(const char *name, const char *spelling);

#endif
