/* Finding a header by the end of its path, which stands for all the folders that a build would list. */
#ifndef TK_SOURCE_HEADERS_H
#define TK_SOURCE_HEADERS_H

#include <tilekey/source.h>

#include "source/files/tree.h"

/* The headers of whole trees. A tree is walked when it is first asked about, and outlives any workspace. */
typedef struct tk_header_index {
    tk_arena arena;
    tk_paths checkouts;
    tk_names trees;
    tk_names by_name; /* the part after the last slash */
    bool out_of_memory;
} tk_header_index;

/* Fails for a checkout, of the options or of TILEKEY_WITH, that is no folder. Close the index either way. */
tk_status tk_header_index_open(tk_header_index *index, const tk_source_options *options, tk_error *error);
void tk_header_index_close(tk_header_index *index);

/* The one header under `tree` whose path ends in `name`, or NULL. Those of tests count only if no other does,
 * and never without `in_tests`. */
const char *tk_header_index_find(tk_header_index *index, const char *tree, const char *name, bool in_tests);

#endif
