/* A variant is an operator's kernel as it is compiled for one chip, one signature and one key.
 *
 * Its module is the author's kernel file between a prologue and an epilogue. It exports TK_VARIANT_ENTRY, a
 * tk_kernel_fn, and links against the shared libtilekey. In a host that has the library inside it, that is a
 * second copy. The library has no state of its own, so either copy may work on the other's cores. */
#ifndef TK_IMPORT_VARIANT_H
#define TK_IMPORT_VARIANT_H

#include "import/compile/builder.h"
#include "import/module_state.h"
#include "runtime/op.h"

#define TK_VARIANT_ENTRY "tilekey_kernel"

typedef struct tk_variant {
    const tk_op *op;
    const char *file; /* that has the entry point */
    const tk_platform *platform;
    const tk_operand_type *types; /* for each input, and then each output */
    uint64_t key;
    bool watches_threads; /* it tells checked mode of each access that a SIMT thread makes */
} tk_variant;

/* ---- variant.c ---- */

typedef struct tk_built_variant {
    const char *library; /* in the cache, until the builder is closed */
    bool waits;          /* for other blocks, so each needs a stack */
    bool has_threads;
} tk_built_variant;

tk_status tk_variant_build(tk_builder *builder, const tk_variant *variant, tk_built_variant *built);

/* The kernel file as it reads for the variant's signature, whatever its key. NULL if it cannot be read. */
tk_outline *tk_variant_outline(tk_builder *builder, const tk_variant *variant);

/* ---- wrapper.c ---- */

/* DTYPE_X, ORIG_DTYPE_X and FORMAT_X for each operand, as "NAME=VALUE". */
tk_paths tk_wrapper_macros(tk_scratchpad *scratch, const tk_variant *variant);

/* Gives the target its prologue and epilogue. `outline` is the variant's, and may be NULL. */
tk_status tk_wrapper_write(tk_builder *builder, const tk_variant *variant, const tk_outline *outline,
                           tk_target *target);

/* A prologue for a test that gives the key as it runs. Its `macros` and its own header of TilingData, which
 * may be NULL, outrank the variant's. */
const char *tk_wrapper_for_test(tk_builder *builder, const tk_variant *variant, const tk_paths *macros,
                                const char *tiling_header);

#endif
