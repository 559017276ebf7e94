/* Templates: the ASCENDC_TPL_* way of making a TilingKey.
 *
 * A template declares parameters, which take consecutive fields of the key from the lowest bit up, and
 * selections, which say for which combinations of values a kernel exists. A selection stands for the cross
 * product of its choices; nothing here expands one, so 2^60 keys cost as little as two.
 *
 * A template never changes, and everything that it returns lives as long as it does. Parameters and
 * selections are numbered from 0, in the order of their description. */
#ifndef TILEKEY_TEMPLATE_H
#define TILEKEY_TEMPLATE_H

#include <tilekey/types.h>

TK_BEGIN_DECLS

#define TK_TEMPLATE_MAX_PARAMS 64 /* each takes at least one of the key's bits */
#define TK_TEMPLATE_MAX_SELECTIONS 4096
#define TK_TEMPLATE_MAX_VALUES 131072 /* listed values and ranges, in all parameters and selections */

/* ---- Describing a template ---- */

typedef enum tk_param_kind {
    TK_PARAM_UINT,       /* its declared width; holds the index of the value among the declared ones */
    TK_PARAM_BOOL,       /* 1 bit */
    TK_PARAM_DTYPE,      /* 8 bits, like those below; holds a number of the author's choice */
    TK_PARAM_DATATYPE,   /* holds a tk_dtype */
    TK_PARAM_FORMAT,     /* holds a tk_format, or a number of the author's choice */
    TK_PARAM_KERNEL_TYPE /* holds a tk_kernel_type: the shared kernel type */
} tk_param_kind;

/* "uint", "bool", "dtype", "datatype", "format" or "kernel_type"; NULL for anything else. */
TK_API const char *tk_param_kind_name(tk_param_kind kind);

/* Reads a value before any template exists: a number, true or false for a bool or uint, or the kind's dtype,
 * format or kernel type in any spelling. */
TK_API bool tk_param_kind_parse_value(tk_param_kind kind, const char *text, uint64_t *value);

typedef struct tk_value_range {
    uint64_t first, last; /* both included */
} tk_value_range;

/* The values of each range in turn, then the listed ones. None may repeat. */
typedef struct tk_value_list {
    const tk_value_range *ranges;
    size_t range_count;
    const uint64_t *values;
    size_t value_count;
    const char *const *names; /* NULL, or for each of `values` the author's name for it or NULL */
} tk_value_list;

/* ASCENDC_TPL_INPUT and _OUTPUT: the tensor whose dtype or format a parameter must equal. */
typedef enum tk_param_binding { TK_UNBOUND, TK_FROM_INPUT, TK_FROM_OUTPUT } tk_param_binding;

typedef struct tk_param {
    const char *name;
    tk_param_kind kind;
    uint32_t bits;      /* a uint needs it; for other kinds, 0 means the kind's width */
    tk_value_list list; /* if a bound one has none, it gains the values that are selected, ascending */
    tk_param_binding binding;
    uint32_t tensor_index; /* of the bound input or output */
    tk_position position;  /* optional, like every position here */
    uint32_t shift;        /* the field's lowest bit; worked out, and ignored in a description */
} tk_param;

/* Some of one parameter's values. */
typedef struct tk_choice {
    const char *param;
    tk_value_list list;
    tk_position position;
} tk_choice;

typedef struct tk_selection {
    const tk_choice *choices; /* one for each parameter, in any order */
    size_t choice_count;
    const char *struct_name; /* NULL: the operator's default struct */
    bool deterministic;
    bool has_kernel_type; /* on all selections or none, and never beside a TK_PARAM_KERNEL_TYPE */
    tk_kernel_type kernel_type;
    tk_position position;
} tk_selection;

typedef struct tk_template_desc {
    size_t struct_size;
    const char *name;
    const tk_param *params;
    size_t param_count;
    const tk_selection *selections; /* no two may share a key */
    size_t selection_count;
    tk_position position;
} tk_template_desc;

#define TK_TEMPLATE_DESC_INIT TK_SIZED_INIT(tk_template_desc)

typedef struct tk_template tk_template;

/* Checks the description and builds its template. Every fault goes to the diagnostic callback, with a
 * stable name and the nearest position; `error` gets the first. */
TK_API tk_status tk_template_new(const tk_template_desc *desc, const tk_options *options, tk_template **out,
                                 tk_error *error);
TK_API tk_template *tk_template_retain(const tk_template *tpl);
TK_API void tk_template_free(tk_template *tpl);

/* ---- Looking inside ---- */

TK_API const char *tk_template_name(const tk_template *tpl);
TK_API tk_position tk_template_position(const tk_template *tpl);
TK_API uint64_t tk_template_key_count(const tk_template *tpl);

/* The parameter has its `bits` and `shift` filled in. NULL past the last. */
TK_API size_t tk_template_param_count(const tk_template *tpl);
TK_API const tk_param *tk_template_param(const tk_template *tpl, size_t param);

/* Fails with TK_NOT_FOUND, and suggests a name. Never allocates. */
TK_API tk_status tk_template_find_param(const tk_template *tpl, const char *name, size_t *param,
                                        tk_error *error);

/* The selection has its choices in the order of the parameters. NULL past the last. */
TK_API size_t tk_template_selection_count(const tk_template *tpl);
TK_API const tk_selection *tk_template_selection(const tk_template *tpl, size_t selection);

/* The author's name for a value, from the declaration or else a selection; failing that, the name of the
 * datatype or kernel type. NULL if it has none. */
TK_API const char *tk_template_value_name(const tk_template *tpl, size_t param, uint64_t value);

/* Reads a declared value: a number, the author's name for it, true or false, or a dtype, format or kernel
 * type in any spelling. A dtype or format never stands for a number that the author named otherwise. */
TK_API tk_status tk_template_parse_value(const tk_template *tpl, size_t param, const char *text,
                                         uint64_t *value, tk_error *error);

/* ---- Keys: none of these allocates ---- */

/* The key of `values`, one for each parameter. Fails with TK_NO_KERNEL unless a selection has them, and
 * then names the parameters that are off. Pass no `error` where failure is routine. */
TK_API tk_status tk_template_encode(const tk_template *tpl, const uint64_t *values, size_t count,
                                    uint64_t *key, tk_error *error);

/* The reverse. `values` has room for every parameter; it and `selection` may be NULL. */
TK_API tk_status tk_template_decode(const tk_template *tpl, uint64_t key, uint64_t *values, size_t *selection,
                                    tk_error *error);

/* One parameter's value in any key, selected or not. False if its field holds no declared value. */
TK_API bool tk_template_value(const tk_template *tpl, size_t param, uint64_t key, uint64_t *value);

/* The kernel type of a key, from its selection or the shared parameter. False if it has none. */
TK_API bool tk_template_kernel_type(const tk_template *tpl, uint64_t key, tk_kernel_type *kernel_type);

/* Writes up to `capacity` keys that exist, those that differ from `key` in the fewest parameters first, and
 * returns how many. Each selection offers its one nearest key. */
TK_API size_t tk_template_nearest(const tk_template *tpl, uint64_t key, uint64_t *keys, size_t capacity);

/* Writes "T = float16, TILES = 8" for the parameters whose fields have a bit of `mask`, cut to `size` bytes,
 * and returns `out`. A value that is not declared is "?". */
TK_API const char *tk_template_values_text(const tk_template *tpl, uint64_t key, uint64_t mask, char *out,
                                           size_t size);

/* ---- Listing and filtering ---- */

#define TK_KEYS_MAX_PIECES 65536 /* into which filters with several choices may cut the selections */

/* A cursor over some of a template's keys, for one thread at a time. It keeps the template alive. */
typedef struct tk_keys tk_keys;

/* Starts with all the keys. */
TK_API tk_status tk_keys_new(const tk_template *tpl, const tk_options *options, tk_keys **out,
                             tk_error *error);
TK_API void tk_keys_free(tk_keys *keys);

/* Keeps the keys for which at least one of `choices` holds. Values that were not declared match nothing.
 * Both filters rewind the cursor; a failure changes nothing. */
TK_API tk_status tk_keys_keep(tk_keys *keys, const tk_choice *choices, size_t count, tk_error *error);
TK_API void tk_keys_keep_deterministic(tk_keys *keys, bool deterministic);

/* How many keys the filters have kept, wherever the cursor is. */
TK_API uint64_t tk_keys_count(const tk_keys *keys);

/* Gives the keys in ascending order, then false. */
TK_API bool tk_keys_next(tk_keys *keys, uint64_t *key);

/* ---- Comparing two versions ---- */

/* Once a parameter has moved to other bits, the smaller template's keys are compared one by one. */
#define TK_DIFF_MAX_MOVED_KEYS 4194304
#define TK_DIFF_MAX_PIECES 65536 /* pairs of an old and a new selection that share keys */

typedef enum tk_key_change {
    TK_KEY_ADDED,
    TK_KEY_REMOVED,
    TK_KEY_CHANGED, /* in both, with another value, struct, kernel type or determinism */
    TK_KEY_UNCHANGED
} tk_key_change;

typedef struct tk_diff_options {
    TK_OPTIONS_FIELDS;
    const char *default_before, *default_after; /* the structs of selections that name none */
} tk_diff_options;

#define TK_DIFF_OPTIONS_INIT TK_SIZED_INIT(tk_diff_options)

typedef struct tk_diff tk_diff;

/* Parameters are paired by name; one whose name is gone pairs with a new name of the same kind at the same
 * bits. A parameter with no partner changes the keys in which its field is not 0. Keeps both templates. */
TK_API tk_status tk_diff_new(const tk_template *before, const tk_template *after,
                             const tk_diff_options *options, tk_diff **out, tk_error *error);
TK_API void tk_diff_free(tk_diff *diff);

TK_API uint64_t tk_diff_count(const tk_diff *diff, tk_key_change change);

/* The lowest key from `from` up that has this change. False if there is none. */
TK_API bool tk_diff_next(const tk_diff *diff, tk_key_change change, uint64_t from, uint64_t *key);

/* The parameter of `after` that is paired with `param` of `before`. False if there is none. */
TK_API bool tk_diff_partner(const tk_diff *diff, size_t param, size_t *partner);

TK_END_DECLS

#endif
