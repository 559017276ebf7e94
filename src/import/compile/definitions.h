/* Finding the source that defines a symbol which the linker misses. The vendor links a whole repository into
 * one library, so an operator may call into any other folder, or into a checkout. */
#ifndef TK_IMPORT_DEFINITIONS_H
#define TK_IMPORT_DEFINITIONS_H

#include "import/compile/builder.h"

/* It starts zeroed but for the first two. */
typedef struct tk_definitions {
    tk_builder *builder;
    const tk_target *target;
    tk_paths headers; /* that the sources include; a definition mostly lies near its declaration */
    tk_names sources_by_folder;
} tk_definitions;

/* The likeliest source for a symbol as C++ spells it, but for those `ruled_out`. NULL if none is likely. */
const char *tk_definitions_find(tk_definitions *definitions, const char *symbol, const tk_paths *ruled_out);

/* Whether a glance at the source suggests that it defines the symbol. */
bool tk_definitions_suggest(tk_definitions *definitions, const char *source, const char *symbol);

#endif
