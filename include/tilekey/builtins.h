/* The built-in operators: host references with NumPy's arithmetic and the vendor's promotion and Cast.
 * `tilekey ops` lists them. */
#ifndef TILEKEY_BUILTINS_H
#define TILEKEY_BUILTINS_H

#include <tilekey/registry.h>

TK_BEGIN_DECLS

/* Adds every built-in operator to `registry`, allocating them as `options` says.
 *
 * Fails with TK_EXISTS if one of their names is taken. A failure leaves the registry as it was. */
TK_API tk_status tk_registry_add_builtins(tk_registry *registry, const tk_options *options, tk_error *error);

TK_END_DECLS

#endif
