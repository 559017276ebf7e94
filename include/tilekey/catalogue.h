/* The limits that the vendor's operator specification puts on operators by name.
 *
 * They apply to any operator that bears a listed name, compared without regard to case, and are enforced
 * when it is planned or launched. */
#ifndef TILEKEY_CATALOGUE_H
#define TILEKEY_CATALOGUE_H

#include <tilekey/platform.h>
#include <tilekey/types.h>

TK_BEGIN_DECLS

typedef enum tk_limit_kind {
    TK_LIMIT_ATTR_MAX,         /* the integer attribute `attr` is at most `bound` */
    TK_LIMIT_SIGNATURE,        /* on `product`, the dtypes are those of one such entry */
    TK_LIMIT_INPUT_MAGNITUDE,  /* the device loses precision beyond +-`bound`: a warning in checked mode */
    TK_LIMIT_DETERMINISTIC,    /* involves deterministic computing, and supports it */
    TK_LIMIT_NOT_DETERMINISTIC /* involves it and does not support it, so the switch is refused */
} tk_limit_kind;

typedef struct tk_limit {
    const char *op;
    tk_limit_kind kind;
    unsigned families; /* the platforms of `product`: bit n stands for tk_family n */
    const char *text;  /* the limit in words */
    const char *attr;
    int64_t bound;
    const char *product;
    tk_dtype dtypes[4]; /* of x, filter, bias and y */
} tk_limit;

/* The limit at `index` among those on the operator named `op`, or among all if `op` is NULL. NULL past the
 * last one. Limits are static data. */
TK_API const tk_limit *tk_catalogue_limit(const char *op, size_t index);

TK_END_DECLS

#endif
