/* The include path of a source, worked out from its place and its #include lines, since no CMake is run. It
 * does not depend on the operator that wants the source, so operators share their common objects. */
#ifndef TK_IMPORT_SEARCH_H
#define TK_IMPORT_SEARCH_H

#include "import/compile/steps.h"

typedef struct tk_include_path {
    tk_paths flags;         /* for the compiler */
    tk_paths headers;       /* all that the source may include, under any #if, but for the system's */
    tk_stand_ins stand_ins; /* for the names that only an installed tree has */
} tk_include_path;

tk_include_path tk_search_includes(tk_builder *builder, const char *source);

/* The names in a file's #include lines, each with its opening quote or bracket. NULL if memory ran out. */
const tk_paths *tk_search_written_includes(tk_builder *builder, const char *file);

/* The header of ours that `file` forwards to, such as "host/log.h". "" if it is no forward, or leads kernels
 * elsewhere than hosts. */
const char *tk_search_forwarded(tk_builder *builder, const char *file);

#endif
