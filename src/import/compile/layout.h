/* How Ascend C projects are laid out: repositories of groups of operators, with folders for each chip. Paths
 * are absolute, and the top of the file system is "". */
#ifndef TK_IMPORT_LAYOUT_H
#define TK_IMPORT_LAYOUT_H

#include <tilekey/platform.h>

#include "import/compile/stamps.h"

const char *tk_path_parent(tk_scratchpad *scratch, const char *path);

/* Whether `path` is `folder`, or lies under it. */
bool tk_path_is_within(const char *path, const char *folder);

/* The length of the folders that two paths share. */
size_t tk_path_shared_length(const char *a, const char *b);

/* The root of the repository or project that holds `folder`, or else `folder` itself. No search leaves it. */
const char *tk_layout_root(tk_stamps *stamps, const char *folder);

/* The operator's folder, if `file` lies in an op_host, op_kernel or op_graph; else the file's own folder. */
const char *tk_layout_home(tk_scratchpad *scratch, const char *file);

/* Whether a file or folder lies under a tests/ut. */
bool tk_layout_is_test(const char *path);

typedef enum tk_fit { FIT_OTHER_CHIP, FIT_ANY_CHIP, FIT_THIS_CHIP } tk_fit;

/* Whom a file is for, by a folder such as arch35 below its home, or a name such as add_tiling_arch35.cpp. */
tk_fit tk_layout_fit(const char *file, tk_family family);

/* Appends the source files under `folder`, but for its subfolders of tests, kernels, aclnn functions and
 * framework plugins. With `stamps`, each folder's entries are watched. */
void tk_layout_sources(tk_scratchpad *scratch, tk_stamps *stamps, const char *folder, tk_paths *found);

/* Appends the headers under `folder`, but for those of tests, examples and the vendor's kernel APIs. */
void tk_layout_headers(tk_scratchpad *scratch, const char *folder, tk_paths *found);

#endif
