/* A tk_source, and the readers that fill one in from a unit. */
#ifndef TK_SOURCE_READER_H
#define TK_SOURCE_READER_H

#include <tilekey/rules.h>
#include <tilekey/template.h>

#include "base/refcount.h"
#include "source/declare/scope.h"
#include "source/files/tree.h"
#include "source/read/conditions.h"

/* A constant that the host passes to SetTilingKey. */
typedef struct tk_host_key {
    uint64_t key;
    tk_position position;
} tk_host_key;

/* A finding that bears on what the source answers: for one key, or for all. */
typedef struct tk_caveat {
    tk_diagnostic diagnostic;
    bool has_key;
    uint64_t key;
} tk_caveat;

/* One of the types that share the last part of their names. */
typedef struct tk_namesake {
    const tk_struct_info *info;
    bool is_listed, is_registered;
    const struct tk_namesake *next; /* what comes later in the source comes first here */
} tk_namesake;

/* One step on the way from the entry function to its reads of TilingData. */
typedef struct tk_read_step {
    const tk_test *test; /* NULL for a read */
    bool wanted;         /* unless the test can give this, go on at `skip_to` */
    size_t skip_to;
    const char *struct_name; /* NULL for whichever is registered */
} tk_read_step;

typedef TK_ARRAY(tk_struct_info) tk_struct_infos;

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
    tk_struct_infos structs;
    tk_struct_infos other_types; /* aliases, and classes that are not listed */
    tk_struct_infos registered;  /* under the names that the vendor's macros give them */
    tk_names namesakes;          /* of all three lists */
    TK_ARRAY(tk_data_class) classes;
    TK_ARRAY(tk_read_step) read_steps;
    TK_ARRAY(tk_caveat) caveats;
    TK_ARRAY(tk_struct *) owned_layouts;
    TK_ARRAY(tk_source *) members;

    /* Chips. */
    const tk_platform *chip;           /* the one that it was read for, or NULL */
    bool tells_chips_apart;            /* by its macros or its files' names */
    unsigned chips;                    /* for which it has a reading; 0 if it is the same for all */
    unsigned configured;               /* by its OpDef, or 0 */
    tk_source *by_chip[TK_CHIP_COUNT]; /* by family; NULL where this reading is the one */

    bool reads_registered;  /* has a plain GET_TILING_DATA */
    bool may_hide_keys;     /* has none, but a missing header or a skipped branch may */
    bool selects_nothing;   /* has a template with no selections */
    uint64_t hidden_digest; /* of what any build may have that this reading lacks; see is_partial */

    /* For checks between files. */
    bool hides_includes;    /* a skipped branch has one */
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
    bool is_fragment, lints;
    const uint64_t *subject; /* the key that findings are about, while there is one */
    bool is_repeat;          /* the finding has been made of another key */
    tk_reporter reporter;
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

    tk_file *includer; /* if not NULL, the file is read as it stands in this one; see tk_unit */
    const tk_text_set *root_includes;
    bool *met_root, *lent_macros;
} tk_reading;

/* NULL once the workspace has failed. */
tk_source *tk_source_new(tk_workspace *workspace, const char *path);
tk_source *tk_source_read(tk_workspace *workspace, tk_file *file, const tk_reading *reading);

/* Copies into the source. NULL stays NULL. */
const char *tk_keep_text(tk_reader *reader, const char *text);
tk_position tk_keep_position(tk_reader *reader, const tk_token *token);

/* The part of a name after its last "::". */
const char *tk_unqualified(const char *name);

/* ---- load.c ---- */

tk_status tk_source_options_read(tk_source_options *options, const tk_source_options *given, tk_error *error);

/* The source as it reads for a chip, which may be itself. NULL if the operator is not built for that chip. */
const tk_source *tk_source_for_chip(const tk_source *source, const tk_platform *chip);

/* The same as tk_source_read, and if some of its keys are out of sight, gives it their digest. */
tk_source *tk_source_read_for_answers(tk_workspace *workspace, tk_file *file, const tk_reading *reading);

/* ---- context.c ---- */

/* Reads a header by itself, unless it depends on a neighbour that includes it. */
tk_source *tk_source_read_header(tk_workspace *workspace, tk_file *header, const tk_reading *reading);

/* ---- operator.c ---- */

/* What a glance at an operator's folder tells. Its text lives in the workspace. */
typedef struct tk_operator_folder {
    const char *shown, *path;
    const char *name; /* its OpDef's, or else its folder's */
    unsigned chips;   /* that the OpDef configures, or 0 */
    tk_paths files;   /* for the caller to discard */
    tk_file *kernel;  /* if the user named one */
} tk_operator_folder;

/* `path` is absolute and without links. */
tk_operator_folder tk_glance_at_operator(tk_workspace *workspace, const char *path);

/* The file of a neighbouring operator's host that registers this one's TilingData, or NULL. */
tk_file *tk_find_borrowed_host(tk_workspace *workspace, const tk_operator_folder *folder, unsigned chips);

/* Authors write one name as HAS_BIAS, hasBias and hasBias_. */
bool tk_are_alike(const char *a, const char *b);

/* ---- folder.c and merge.c ---- */

/* `chip` chooses the files, and the options' platform defines the macros. If no kernel is for that chip, the
 * result has none, unless it `may_borrow` another's. */
tk_source *tk_source_read_folder(tk_workspace *workspace, const tk_operator_folder *folder,
                                 const tk_platform *chip, bool may_borrow, const tk_source_options *options);

/* Gives `whole` the structs and classes of its members. Those of `kernel`, which may be NULL, outrank. */
void tk_merge_types(tk_workspace *workspace, tk_source *whole, const tk_source *kernel, const char *op_name);

/* Gives it the keys and rules, or the template, of a member. */
void tk_merge_kernel(tk_workspace *workspace, tk_source *whole, const tk_source *member);
void tk_merge_template(tk_workspace *workspace, tk_source *whole, const tk_source *member);

/* ---- structs.c ---- */

/* Call once the source has all its types. */
void tk_index_types(tk_workspace *workspace, tk_source *source);

const tk_namesake *tk_source_namesakes(const tk_source *source, const char *name);

/* The vendor has nested structs registered too, under their own name and "Op". */
bool tk_class_is_nested(const tk_data_class *class);

/* Whether it is sound to read the struct `read` where `class` is registered. */
bool tk_class_allows(const tk_source *source, const tk_data_class *class, const char *read);

/* ---- reads.c ---- */

/* The one struct that the entry function, or what it calls, can read at this key. Else NULL. */
const char *tk_source_struct_read(const tk_source *source, uint64_t key);

/* ---- The readers, in the order in which they run ---- */

void tk_read_template(tk_reader *reader);
void tk_read_kernel(tk_reader *reader);
void tk_read_rules(tk_reader *reader);
void tk_find_reads(tk_reader *reader);
void tk_read_types(tk_reader *reader);
void tk_lint_keys(tk_reader *reader);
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

/* The name of the __global__ function at a site, or NULL. Sets `body` unless it is only declared there. */
const tk_token *tk_site_entry(tk_unit *unit, const tk_site *site, tk_phrase *body);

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
