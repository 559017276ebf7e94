/* A registry holds templates and operators by name. The two share one set of names.
 *
 * Every call but tk_registry_free is safe from many threads, also while others add and remove. That is
 * why a lookup returns a reference of its own. */
#ifndef TILEKEY_REGISTRY_H
#define TILEKEY_REGISTRY_H

#include <tilekey/op.h>

TK_BEGIN_DECLS

typedef struct tk_registry tk_registry;

/* An empty registry. */
TK_API tk_status tk_registry_new(const tk_options *options, tk_registry **out, tk_error *error);
TK_API void tk_registry_free(tk_registry *registry);

/* Retains the operator or template under its own name. A name that is taken fails with TK_EXISTS, unless
 * `replace` is set; existing plans keep the old operator. */
TK_API tk_status tk_registry_add_op(tk_registry *registry, const tk_op *op, bool replace, tk_error *error);
TK_API tk_status tk_registry_add_template(tk_registry *registry, const tk_template *key_template,
                                          bool replace, tk_error *error);

/* The caller frees `*out`. Both fail with TK_NOT_FOUND, and suggest the nearest name. The name of an
 * operator also finds its template. */
TK_API tk_status tk_registry_get_op(const tk_registry *registry, const char *name, tk_op **out,
                                    tk_error *error);
TK_API tk_status tk_registry_get_template(const tk_registry *registry, const char *name, tk_template **out,
                                          tk_error *error);

TK_API tk_status tk_registry_remove(tk_registry *registry, const char *name, tk_error *error);

/* Finds the entry whose name follows `after` in strcmp order, or the first if `after` is NULL. One of `*op`
 * and `*key_template` becomes a reference for the caller to free, and the other NULL. False at the end. */
TK_API bool tk_registry_next(const tk_registry *registry, const char *after, tk_op **op,
                             tk_template **key_template);

TK_END_DECLS

#endif
