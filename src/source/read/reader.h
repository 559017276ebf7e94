/* A tk_source, and the readers that fill one in from a unit. */
#ifndef TK_SOURCE_READER_H
#define TK_SOURCE_READER_H

#include <tilekey/rules.h>
#include <tilekey/template.h>

#include "base/refcount.h"
#include "source/declare/scope.h"
#include "source/files/tree.h"

/* A constant that the host passes to SetTilingKey. */
typedef struct tk_host_key {
    uint64_t key;
    tk_position position;
} tk_host_key;

/* It owns its strings, and so outlives the workspace. That of a folder borrows from its `members`. */
struct tk_source {
    tk_refcount references;
    tk_arena arena;
    const char *path;
    tk_verdict template_verdict, kernel_verdict, keys_verdict, rules_verdict;
    const char *no_struct_excuse; /* why a struct may be absent, or NULL */

    tk_template *tpl;
    tk_rules *rules;
    tk_kernel_info kernel;
    TK_ARRAY(tk_kernel_rule) rule_texts;
    TK_ARRAY(tk_kernel_key) keys;
    TK_ARRAY(tk_struct_info) structs;
    TK_ARRAY(tk_struct_info) other_types; /* aliases, and classes that are not listed */
    TK_ARRAY(tk_data_class) classes;
    TK_ARRAY(tk_struct *) owned_layouts;
    TK_ARRAY(tk_source *) members;

    /* For checks between files. */
    bool has_entry;         /* a __global__ function */
    bool declares_template; /* whether or not it could be read */
    bool is_partial;        /* some of its keys or selections may be out of sight */
    bool depends_on_chip;
    bool hides_kernel; /* a skipped branch has rules or keys */
    TK_ARRAY(tk_host_key) host_keys;
    tk_position sync_all, sets_blocks; /* the first SyncAll, and SetBlockDim of several; else no file */
    bool may_ask_for_batch;
    tk_paths borrowed; /* a host's: the source files of its headers from outside the operator */
};

/* One argument of TILING_KEY_IS or TILING_KEY_LIST. */
typedef struct tk_key_use {
    uint64_t key;
    const tk_site *site;
    const tk_token *token;
    tk_phrase written;
    size_t index;                     /* in the source's keys */
    const struct tk_key_use *earlier; /* of the same key */
    tk_phrase condition, body;        /* of the `if` that tests it; otherwise empty */
} tk_key_use;

typedef struct tk_reader {
    tk_unit *unit;
    tk_source *source;
    bool is_fragment;
    bool has_second_template;
    TK_ARRAY(tk_param) params; /* as declared, even if the template is faulty; none if any is unreadable */
    TK_ARRAY(tk_key_use *) uses;
    tk_names uses_by_key; /* the last of each */
    const tk_site *default_site;
    TK_ARRAY(const tk_site *) rule_sites;
    const char *last_file, *last_file_kept; /* so that positions share their file's name */
} tk_reader;

/* ---- source.c ---- */

typedef struct tk_reading {
    const tk_source_options *options;
    bool every_branch;
    bool is_fragment;     /* a header that was only found in a tree, and may be meant to follow another */
    bool lints;           /* also looks for faults that do not keep anything from being read */
    tk_text_set *reached; /* if not NULL, gains the path of each file that was included */
} tk_reading;

tk_status tk_source_options_read(tk_source_options *options, const tk_source_options *given, tk_error *error);

/* NULL once the workspace has failed. */
tk_source *tk_source_new(tk_workspace *workspace, const char *path);
tk_source *tk_source_read(tk_workspace *workspace, tk_file *file, const tk_reading *reading);

/* Copies into the source. NULL stays NULL. */
const char *tk_keep_text(tk_reader *reader, const char *text);
tk_position tk_keep_position(tk_reader *reader, const tk_token *token);

/* The part of a name after its last "::". */
const char *tk_unqualified(const char *name);

/* ---- folder.c ---- */

tk_source *tk_source_read_folder(tk_workspace *workspace, const char *path, const tk_source_options *options);

/* ---- The readers, in the order in which they run ---- */

void tk_read_template(tk_reader *reader);
void tk_read_kernel(tk_reader *reader);
void tk_read_rules(tk_reader *reader);
void tk_read_types(tk_reader *reader);
void tk_lint_kernel(tk_reader *reader);
void tk_lint_host(tk_reader *reader);
void tk_note_schedule(tk_reader *reader);

/* ---- What they share ---- */

static inline int tk_site_word(const tk_site *site) {
    return site->token->symbol->word;
}

#define TK_EACH_SITE(site, unit)                                                                             \
    for (const tk_site *site = (unit)->sites.items, *last_site = site ? site + (unit)->sites.count : NULL;   \
         site != last_site; site++)

static inline tk_key_use *tk_last_use(const tk_reader *reader, uint64_t key) {
    return tk_names_get(&reader->uses_by_key, (const char *)&key, sizeof key);
}

/* The struct that GET_TILING_DATA_WITH_STRUCT or REGISTER_TILING_DEFAULT names; empty if none. */
tk_phrase tk_site_struct(tk_unit *unit, const tk_site *site);

/* From "[else] if (condition) body", and false for any other statement. */
bool tk_take_if(tk_unit *unit, tk_phrase *span, tk_phrase *condition, tk_phrase *body);

/* The next GET_TILING_DATA or _WITH_STRUCT after `site` in the branch of a key, or NULL. A branch that
 * tests keys again has none. */
const tk_site *tk_next_read(tk_unit *unit, const tk_key_use *use, const tk_site *site);

/* Whether `part` is `whole`, or its first base or member at any depth, and so is sound to read instead. */
bool tk_struct_starts_with(const tk_struct *whole, const tk_struct *part);

/* Warns if a parameter's name is given in another's place. `names` holds one or NULL for each parameter. */
void tk_lint_order(tk_reader *reader, const tk_token *const *names, const char *role);

/* ---- template_build.c ---- */

/* Gives the source its template, or its verdict. `branches` has the doubtful branch of each selection. */
void tk_build_template(tk_reader *reader, const tk_template_desc *desc, const tk_branch *const *branches,
                       tk_location location);

/* ---- template_values.c ---- */

/* One ASCENDC_TPL_*_DECL or _SEL. */
typedef struct tk_entry {
    const tk_token *macro;
    tk_phrase arguments;
    tk_scope *scope;
    tk_verdict *verdict;
} tk_entry;

/* Both are false, having reported why, if the entry cannot be read. */
bool tk_read_param(tk_unit *unit, tk_entry entry, tk_param *param);
bool tk_read_property(tk_unit *unit, tk_entry entry, tk_selection *selection);

/* A macro's argument that the vendor takes unexpanded. NULL if it is no name. */
const char *tk_take_raw_name(tk_unit *unit, tk_phrase *span);

bool tk_list_has(const tk_value_list *list, uint64_t value);

#endif
