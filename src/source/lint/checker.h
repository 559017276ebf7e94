/* What check.c, which goes through the files, shares with operator.c, which compares them. */
#ifndef TK_SOURCE_CHECKER_H
#define TK_SOURCE_CHECKER_H

#include "source/read/reader.h"

/* One reading of a file. */
typedef struct tk_member {
    const char *path;
    tk_side side;
    tk_source *source;
} tk_member;

/* The files of one operator, or of one folder that belongs to none. */
typedef struct tk_operator_files {
    const char *folder;
    bool is_operator;
    TK_ARRAY(tk_member) members;
} tk_operator_files;

/* Finds what is wrong between host and kernel. It may leave the workspace failed. */
void tk_lint_operator(tk_workspace *workspace, const tk_source_options *options,
                      const tk_operator_files *files);

/* Whether a kernel calls SyncAll while its host starts several blocks and never asks for batch mode. */
bool tk_find_unscheduled_sync_all(tk_workspace *workspace, const tk_operator_files *files, tk_arena *arena,
                                  tk_position *sync_all, tk_position *sets_blocks);

#endif
