/* What changed between two versions of an operator, whether each has a template or lists its keys. */
#ifndef TK_CLI_CHANGES_H
#define TK_CLI_CHANGES_H

#include "loader.h"

/* A key, or a struct, and what there is to say of it. */
typedef struct cli_change {
    uint64_t key;
    const char *struct_name;
    char *detail;
} cli_change;

typedef struct cli_change_list {
    uint64_t count; /* of all, listed or not */
    cli_change *items;
    size_t listed;
} cli_change_list;

typedef struct cli_changes {
    const cli_source *before, *after;
    uint64_t most_listed;                       /* keys, of each kind */
    cli_change_list keys[TK_KEY_UNCHANGED + 1]; /* by tk_key_change; the unchanged are only counted */
    cli_change_list structs;                    /* that both versions use, with another layout */
} cli_changes;

/* Both sources must have keys. Returns the exit status, having reported a failure. */
int cli_compare_keys(cli_changes *changes);

void cli_compare_structs(cli_changes *changes);

/* Takes the change's `detail`. */
void cli_list_change(cli_change_list *list, cli_change change);

#endif
