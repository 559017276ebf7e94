/* As much of C++ as keys and offsets depend on: scopes, integer constants, types and structs.
 *
 * Each declaration is worked out where it stands. One that cannot be keeps its cause, and passes that on to
 * whatever uses it, so a message can name the first thing that was unknown. */
#ifndef TK_SOURCE_SCOPE_H
#define TK_SOURCE_SCOPE_H

#include "source/preprocess/unit.h"

struct tk_scope {
    tk_scope *parent;
    const char *prefix; /* of qualified names, such as "optiling::"; NULL in a block or a C++ template */
    struct tk_used_scope *used;
    uint32_t last_search;
    const char *instance_name; /* in the scope of a template's arguments, what the struct is called */
};

typedef struct tk_type {
    tk_field_type field;
    const tk_struct *layout; /* for TK_FIELD_STRUCT */
    bool is_array;
    size_t count;
    tk_scope *members; /* what may follow "::" */
    tk_cause cause;
    struct tk_struct_template *pattern; /* of a C++ template that can be given arguments */
    bool is_not_data;                   /* has pointers or the like, and so is surely not TilingData */
} tk_type;

/* An integer. The bits of a signed one are sign-extended. */
typedef struct tk_value {
    uint64_t bits;
    tk_field_type type;
    tk_cause cause;
} tk_value;

typedef enum tk_entity_kind { ENTITY_NAMESPACE, ENTITY_TYPE, ENTITY_CONSTANT } tk_entity_kind;

typedef struct tk_entity {
    struct tk_entity_key {
        const tk_scope *scope;
        const tk_symbol *name;
    } key;
    tk_entity_kind kind;
    const tk_token *token;
    tk_type type; /* a namespace has only `members` */
    tk_value value;
    tk_struct *owned_layout;
    tk_phrase written; /* what an alias or a template's parameter stands for, if it is one */
    tk_scope *written_in;
    bool is_definition; /* of a struct that may be TilingData */
} tk_entity;

/* ---- scope.c: NULL means that the workspace has failed, or for a lookup that nothing was found ---- */

/* `name` is NULL for a block. */
tk_scope *tk_scope_new(tk_unit *unit, tk_scope *parent, const tk_symbol *name);
void tk_scope_use(tk_unit *unit, tk_scope *scope, tk_scope *used);
tk_entity *tk_scope_declare(tk_unit *unit, tk_scope *scope, const tk_token *name, tk_entity_kind kind);

/* Declares a type, and lists it in the unit's `types` if it may be a struct. */
tk_entity *tk_scope_declare_type(tk_unit *unit, tk_scope *scope, const tk_token *name, tk_type type);

/* Looks in `scope` alone. */
tk_entity *tk_scope_own(tk_unit *unit, const tk_scope *scope, const tk_symbol *name);

/* Takes a name such as a::b::c, and looks it up. Sets `*last` to its last part, or NULL if none is next. */
const tk_entity *tk_scope_take_name(tk_unit *unit, tk_scope *scope, tk_phrase *span, const tk_token **last);

/* ---- types.c ---- */

typedef struct tk_attributes {
    uint32_t align;
    bool packed;
    tk_cause cause;
} tk_attributes;

/* Takes any alignas, __attribute__ and [[...]], and adds what they say. */
void tk_take_attributes(tk_unit *unit, tk_scope *scope, tk_phrase *span, tk_attributes *attributes);

/* Takes the name of a type. False if none is next. The vendor's structs come in `style`. */
bool tk_take_type(tk_unit *unit, tk_scope *scope, tk_phrase *span, tk_struct_style style, tk_type *type);

/* The type that is the whole of `span`, which must not be empty. */
tk_type tk_whole_type(tk_unit *unit, tk_scope *scope, tk_phrase span, tk_struct_style style);

/* Makes `type` an array of `count` of what it was. */
void tk_type_repeat(tk_type *type, tk_value count, const tk_token *token);

/* Takes a declarator such as `*name` or `name[4][2]`, and changes `type` to match. Gives the name or NULL. */
const tk_token *tk_take_declarator(tk_unit *unit, tk_scope *scope, tk_phrase *span, tk_type *type);

bool tk_type_is_integer(const tk_type *type);
size_t tk_type_size(const tk_type *type);
size_t tk_type_alignment(const tk_type *type);

/* ---- templates.c ---- */

/* A C++ template of a struct, which is read again for each list of arguments. */
typedef struct tk_struct_template {
    tk_scope *scope;
    tk_phrase params, definition;
    const tk_token *name;
    bool is_in_use;
} tk_struct_template;

/* Takes one item of a list between angle brackets, with its comma. */
tk_phrase tk_take_template_item(tk_unit *unit, tk_phrase *list);

/* The name that such an item declares, or NULL. */
const tk_token *tk_template_item_name(tk_unit *unit, tk_phrase param);

/* The struct that `arguments`, which are read in `scope`, make of a pattern. */
tk_type tk_instantiate(tk_unit *unit, tk_scope *scope, tk_struct_template *pattern, tk_phrase arguments);

/* The type that std::conditional or conditional_t gives. `after` follows the arguments. False if `name` is
 * neither, or its condition is unknown. */
bool tk_choose_type(tk_unit *unit, tk_scope *scope, const tk_token *name, tk_phrase arguments,
                    tk_phrase after, tk_type *type);

/* ---- atvoss.c ---- */

/* Works out ARGUMENT::SIZE, where `argument`, which may be NULL, is a graph. False if it is none. */
bool tk_atvoss_size(tk_unit *unit, const tk_entity *argument, const tk_token *size, tk_value *value);

/* ---- constants.c ---- */

/* Takes as much of `span` as makes a constant expression. A token must come before `span` if it is empty. */
tk_value tk_take_constant(tk_unit *unit, tk_scope *scope, tk_phrase *span);

/* The same, for one that must be the whole of `span`. */
tk_value tk_whole_constant(tk_unit *unit, tk_scope *scope, tk_phrase span);

tk_value tk_value_convert(tk_value value, tk_field_type type);
bool tk_value_is_negative(tk_value value);

/* ---- declarations.c ---- */

/* Preprocesses `root` and reads its declarations. The unit needs closing even if that fails. */
bool tk_unit_open(tk_unit *unit);
void tk_unit_close(tk_unit *unit);

/* Takes one statement or declaration, up to its ';' or the end of its block. Stops before a stray '}'. */
void tk_take_statement(tk_unit *unit, tk_scope *scope, tk_phrase *span);

/* ---- structs.c and enums.c: each takes a definition, and is false if none is next ---- */

bool tk_take_enum(tk_unit *unit, tk_scope *scope, tk_phrase *span, tk_type *type);

/* With `in_typedef`, a struct that has no name is given the one that follows it. */
bool tk_take_struct(tk_unit *unit, tk_scope *scope, tk_phrase *span, bool in_typedef, tk_type *type);
bool tk_take_tiling_def(tk_unit *unit, tk_scope *scope, tk_phrase *span);

#endif
