/* Attributes: the named values, besides tensors, that an operator is called with. */
#ifndef TILEKEY_ATTR_H
#define TILEKEY_ATTR_H

#include <tilekey/types.h>

TK_BEGIN_DECLS

#define TK_ATTR_MAX_ITEMS 65536 /* in a list; in a list of lists, all together */

typedef enum tk_attr_kind {
    TK_ATTR_INT,
    TK_ATTR_FLOAT,
    TK_ATTR_BOOL,
    TK_ATTR_STRING,
    TK_ATTR_DTYPE,
    TK_ATTR_LIST_INT,
    TK_ATTR_LIST_FLOAT,
    TK_ATTR_LIST_BOOL,
    TK_ATTR_LIST_LIST_INT,
    /* Only in a call: `string` is read as the kind that the operator declares. So "-1", "true", "float16",
     * "1,2", "[1, 2]" or "[[1, 2], [3]]". */
    TK_ATTR_TEXT
} tk_attr_kind;

/* Such as "list_int". NULL for an unknown kind. */
TK_API const char *tk_attr_kind_name(tk_attr_kind kind);

typedef struct tk_int_list {
    const int64_t *items;
    size_t count;
} tk_int_list;

/* A call may give an int for a float, and an int or a string for a dtype. */
typedef struct tk_attr {
    const char *name;
    tk_attr_kind kind;
    union {
        int64_t integer;
        float real;
        bool boolean;
        const char *string;
        tk_dtype dtype;
        const int64_t *integers;
        const float *reals;
        const bool *booleans;
        const tk_int_list *lists;
    };
    size_t count; /* of a list */
} tk_attr;

/* Initialisers, for C. */
#define TK_INT_ATTR(label, value)                                                                            \
    { .name = (label), .kind = TK_ATTR_INT, .integer = (value) }
#define TK_FLOAT_ATTR(label, value)                                                                          \
    { .name = (label), .kind = TK_ATTR_FLOAT, .real = (value) }
#define TK_BOOL_ATTR(label, value)                                                                           \
    { .name = (label), .kind = TK_ATTR_BOOL, .boolean = (value) }
#define TK_STRING_ATTR(label, value)                                                                         \
    { .name = (label), .kind = TK_ATTR_STRING, .string = (value) }
#define TK_DTYPE_ATTR(label, value)                                                                          \
    { .name = (label), .kind = TK_ATTR_DTYPE, .dtype = (value) }
#define TK_TEXT_ATTR(label, value)                                                                           \
    { .name = (label), .kind = TK_ATTR_TEXT, .string = (value) }

/* Writes the value as TK_ATTR_TEXT would give it, cut to `size` bytes, and returns `out`. */
TK_API const char *tk_attr_text(const tk_attr *attr, char *out, size_t size);

/* An attribute in a prototype. */
typedef struct tk_attr_desc {
    tk_attr attr; /* its name, its kind and, unless it is required, its default */
    const char *summary;
    bool required;
    /* Inclusive bounds on a number, or on each number of a list. A zeroed scalar is no bound. */
    tk_scalar min, max;
    const char *const *choices; /* the legal values of a string; none: any */
    size_t choice_count;
} tk_attr_desc;

/* Initialisers for `min` and `max`. */
#define TK_INT_BOUND(value)                                                                                  \
    { .kind = TK_KIND_SIGNED, .i = (value) }
#define TK_FLOAT_BOUND(value)                                                                                \
    { .kind = TK_KIND_REAL, .real = (value) }

TK_END_DECLS

#endif
