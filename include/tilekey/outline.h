/* Outlines: which keys an operator has, and what each selects, whether it was read from C++ or registered.
 * Two outlines can be compared, and one can be written as Ascend C. */
#ifndef TILEKEY_OUTLINE_H
#define TILEKEY_OUTLINE_H

#include <tilekey/op.h>
#include <tilekey/source.h>

TK_BEGIN_DECLS

/* Give `source`, or any of the rest. An operator's own template and rules outrank those given beside it. */
typedef struct tk_outline_desc {
    size_t struct_size;
    const char *name; /* for messages, such as a file's path; required */
    const tk_source *source;
    const tk_op *op;
    const tk_template *key_template;
    const tk_rules *rules;
    const tk_struct *const *structs;
    size_t struct_count;
} tk_outline_desc;

#define TK_OUTLINE_DESC_INIT TK_SIZED_INIT(tk_outline_desc)

/* Only the library makes one, and later releases may add fields. It keeps all that it points to alive. */
typedef struct tk_outline {
    const char *name;
    const tk_source *source; /* either may be NULL */
    const tk_op *op;

    /* NULL if absent or wrong. The error then says why, and is TK_NOT_FOUND only if the part is absent. */
    const tk_template *key_template;
    const tk_rules *rules;
    tk_error template_error, rules_error;

    /* The keys that kernels and rules list, ascending; a template's are not among them. `keys_error` has the
     * status TK_OK only if there are some, and none is missing. */
    const uint64_t *keys;
    size_t key_count;
    tk_error keys_error;

    const char *default_struct;    /* or NULL */
    const tk_struct_info *structs; /* each after those that it is made of */
    size_t struct_count;

    const char *const *used_structs; /* the names that keys select or kernels read, each once */
    size_t used_struct_count;
    const tk_platform *platform; /* that a source was read for, or NULL */
} tk_outline;

TK_API tk_status tk_outline_new(const tk_outline_desc *desc, const tk_options *options, tk_outline **out,
                                tk_error *error);
TK_API void tk_outline_free(tk_outline *outline);

/* ---- Keys ---- */

/* TK_OK if there is a template, or else a whole list of keys. */
TK_API tk_status tk_outline_keys_known(const tk_outline *outline, tk_error *error);

/* Whether the template has the key or, with no template, whether it is listed. */
TK_API bool tk_outline_has_key(const tk_outline *outline, uint64_t key);

/* The name of the struct that `key` is read as: by its selection or the rules, else by
 * REGISTER_TILING_DATA_CLASS, else as its branch or what that calls reads it, else the default. It is NULL if
 * nothing says. Fails if the rules are wrong at this key. */
TK_API tk_status tk_outline_struct_of(const tk_outline *outline, uint64_t key, const char **name,
                                      tk_error *error);

/* Namespaces may be left out where that is not ambiguous. */
TK_API tk_status tk_outline_find_struct(const tk_outline *outline, const char *name, const tk_struct **layout,
                                        tk_error *error);

/* What a kernel file says of a key that it branches on, or NULL. */
TK_API const tk_kernel_key *tk_outline_branch(const tk_outline *outline, uint64_t key);

/* The name of the key's own kernel type, else of the kernel's default, or NULL. */
TK_API const char *tk_outline_kernel_type(const tk_outline *outline, uint64_t key);

/* Reports what an answer about `*key`, or about all keys if that is NULL, must be read with: a conflict of
 * rules, a key that the vendor's build would not find, a branch that reads another struct, keys that lie
 * behind a -D, a key that none of a registered operator's kernels takes, or a chip for which the answer
 * differs. Each is a warning or a note. */
TK_API tk_status tk_outline_review(const tk_outline *outline, const uint64_t *key, const tk_options *options,
                                   tk_error *error);

/* ---- Comparing two versions ---- */

/* A key, or a struct, and what there is to say of it. */
typedef struct tk_change {
    uint64_t key;
    const char *struct_name; /* NULL for a key */
    const char *detail;      /* may be empty */
} tk_change;

typedef struct tk_change_list {
    uint64_t count; /* of all, listed or not */
    const tk_change *items;
    size_t listed;
} tk_change_list;

/* Only the library makes one, and later releases may add fields. */
typedef struct tk_changes {
    bool breaks;                               /* binaries of the old version may not work with the new */
    tk_change_list keys[TK_KEY_UNCHANGED + 1]; /* by tk_key_change; the unchanged are only counted */
    tk_change_list structs;                    /* that both versions use, with another layout */

    /* The structs, or with no `struct_name` the keys, that matter and could not be compared. Any of these
     * sets `breaks`, since nothing is known of them. */
    tk_change_list uncompared;

    /* Where chips give different results, there is one for each group of them, and `breaks` also covers those
     * that follow. Otherwise both are NULL. */
    const char *chips; /* such as "910B, 310P" */
    const struct tk_changes *next;
} tk_changes;

/* Lists the lowest `most_listed` keys of each kind. Both outlines must know their keys, unless both have only
 * structs. Sources that were loaded for no chip are compared on each that they tell apart. A struct that is
 * not compared also draws the warning "uncompared-struct". */
TK_API tk_status tk_outline_compare(const tk_outline *before, const tk_outline *after, size_t most_listed,
                                    const tk_options *options, tk_changes **out, tk_error *error);
TK_API void tk_changes_free(tk_changes *changes);

/* ---- Writing Ascend C ---- */

typedef struct tk_header {
    const char *name; /* such as "add_custom_tiling_key.h" */
    const char *text;
} tk_header;

/* Only the library makes one, and later releases may add fields. */
typedef struct tk_headers {
    const tk_header *items; /* each after those that it needs */
    size_t count;
} tk_headers;

/* Writes a header for the structs, one for the template and one for the kernel's entry point, leaving out any
 * that would be empty. If they are `separate` files, they include one another. Fails for an outline of C++,
 * and for a name that C++ would not take. */
TK_API tk_status tk_outline_emit(const tk_outline *outline, bool separate, const tk_options *options,
                                 tk_headers **out, tk_error *error);
TK_API void tk_headers_free(tk_headers *headers);

typedef enum tk_header_state {
    TK_HEADER_UNEDITED, /* as some emit wrote it, so that replacing it loses nothing */
    TK_HEADER_EDITED,   /* by hand, since this very header was written */
    TK_HEADER_FOREIGN   /* edited since another was, or never emitted */
} tk_header_state;

/* Judges the text of the file that `header` would replace. */
TK_API tk_header_state tk_header_judge(const tk_header *header, const char *text, size_t length);

TK_END_DECLS

#endif
