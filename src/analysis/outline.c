/* Making an outline, and the questions that it answers whatever it was made from. */
#include <tilekey/outline.h>

#include <string.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/keys.h"
#include "base/options.h"
#include "base/text.h"
#include "rules/choice.h"

typedef struct owned_outline {
    tk_outline outline; /* first */
    tk_arena arena;
    TK_ARRAY(tk_struct_info) structs;
} owned_outline;

/* ---- From C++ ---- */

/* The vendor has nested structs registered too, under their own name and "Op". */
static bool registers_nested_struct(const tk_data_class *class) {
    size_t length = strlen(class->struct_name);
    return strncmp(class->op, class->struct_name, length) == 0 && strcmp(class->op + length, "Op") == 0;
}

/* The struct that REGISTER_TILING_DATA_CLASS gives the operator, unless several operators disagree. */
static const char *default_data_class(const tk_source *source) {
    const char *found = NULL;
    const tk_data_class *class;
    for (size_t i = 0; (class = tk_source_data_class(source, i)); i++) {
        if (class->has_key || registers_nested_struct(class))
            continue;
        if (found && strcmp(found, class->struct_name) != 0)
            return NULL;
        found = class->struct_name;
    }
    return found;
}

static bool take_source(owned_outline *own, const tk_source *source) {
    tk_outline *outline = &own->outline;
    outline->source = tk_source_retain(source);
    tk_source_template(source, &outline->key_template, &outline->template_error);
    tk_source_rules(source, &outline->rules, &outline->rules_error);
    tk_source_keys_known(source, &outline->keys_error);
    const tk_kernel_info *kernel;
    if (tk_source_kernel(source, &kernel, NULL) == TK_OK)
        outline->default_struct = kernel->default_struct;
    if (!outline->default_struct)
        outline->default_struct = default_data_class(source);

    size_t count = 0;
    while (tk_source_key(source, count))
        count++;
    uint64_t *keys = tk_arena_alloc(&own->arena, count, sizeof *keys);
    if (!keys)
        return false;
    for (size_t i = 0; i < count; i++)
        keys[i] = tk_source_key(source, i)->key;
    outline->keys = keys;
    outline->key_count = tk_sort_keys(keys, count);

    for (size_t i = 0; tk_source_struct(source, i); i++)
        if (!TK_PUSH(&own->arena.allocator, &own->structs, *tk_source_struct(source, i)))
            return false;
    return true;
}

/* ---- From a registration ---- */

static bool add_struct(owned_outline *own, const tk_struct *layout) {
    for (size_t i = 0; i < own->structs.count; i++)
        if (own->structs.items[i].layout == layout)
            return true;
    const tk_struct_desc *desc = tk_struct_description(layout);
    for (size_t i = 0; i < desc->base_count; i++)
        if (!add_struct(own, desc->bases[i]))
            return false;
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++)
        if (field->nested && !add_struct(own, field->nested))
            return false;
    return TK_PUSH(&own->arena.allocator, &own->structs,
                   (tk_struct_info){.name = desc->name, .layout = layout}) &&
           tk_struct_retain(layout);
}

static void note_absence(tk_error *error, const tk_outline *outline, bool present, const char *what) {
    if (!present)
        tk_error_set(error, TK_NOT_FOUND, "%s has no %s", outline->name, what);
}

static bool take_registration(owned_outline *own, const tk_outline_desc *desc) {
    tk_outline *outline = &own->outline;
    const tk_op *op = desc->op;
    const tk_rules *rules = op && tk_op_rules(op) ? tk_op_rules(op) : desc->rules;
    const tk_template *key_template = op && tk_op_template(op) ? tk_op_template(op) : desc->key_template;
    if (!key_template && rules)
        key_template = tk_rules_template(rules);
    outline->op = op ? tk_op_retain(op) : NULL;
    outline->rules = rules ? tk_rules_retain(rules) : NULL;
    outline->key_template = key_template ? tk_template_retain(key_template) : NULL;
    outline->keys = op      ? tk_op_keys(op, &outline->key_count)
                    : rules ? tk_rules_keys(rules, &outline->key_count)
                            : NULL;
    if (rules)
        outline->default_struct = tk_rules_struct_name(rules, 0);
    else if (op && tk_op_struct(op, 0))
        outline->default_struct = tk_struct_name(tk_op_struct(op, 0));
    note_absence(&outline->template_error, outline, key_template, "template");
    note_absence(&outline->rules_error, outline, rules, "rules");
    note_absence(&outline->keys_error, outline, outline->key_count, "list of keys in its rules or kernels");

    bool added = true;
    for (size_t i = 0; added && i < desc->struct_count; i++)
        added = add_struct(own, desc->structs[i]);
    for (size_t i = 0; added && op && tk_op_struct(op, i); i++)
        added = add_struct(own, tk_op_struct(op, i));
    return added;
}

/* ---- From either ---- */

tk_status tk_outline_new(const tk_outline_desc *given, const tk_options *given_options, tk_outline **out,
                         tk_error *error) {
    tk_outline_desc desc;
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&desc, given, struct_count, error));
    TK_TRY(TK_READ_OPTIONS(&options, given_options, diagnostic_context, error));
    if (!desc.name)
        return TK_FAIL(error, TK_INVALID, "an outline needs a name");
    if (desc.source && (desc.op || desc.key_template || desc.rules || desc.struct_count))
        return TK_FAIL(error, TK_INVALID, "the outline of a source takes no other parts");

    tk_arena arena = tk_arena_new(options.allocator);
    owned_outline *own = tk_arena_alloc(&arena, 1, sizeof *own);
    if (!own)
        return TK_FAIL_NO_MEMORY(error);
    own->arena = arena;
    own->outline.name = tk_arena_string(&own->arena, desc.name);
    if (!own->outline.name ||
        !(desc.source ? take_source(own, desc.source) : take_registration(own, &desc))) {
        tk_outline_free(&own->outline);
        return TK_FAIL_NO_MEMORY(error);
    }
    own->outline.structs = own->structs.items;
    own->outline.struct_count = own->structs.count;
    *out = &own->outline;
    return TK_OK;
}

void tk_outline_free(tk_outline *outline) {
    owned_outline *own = (owned_outline *)outline;
    if (!own)
        return;
    if (!outline->source) {
        for (size_t i = 0; i < own->structs.count; i++)
            tk_struct_free((tk_struct *)own->structs.items[i].layout);
        tk_template_free((tk_template *)outline->key_template);
        tk_rules_free((tk_rules *)outline->rules);
        tk_op_free((tk_op *)outline->op);
    }
    tk_source_free((tk_source *)outline->source);
    tk_free(&own->arena.allocator, own->structs.items);
    tk_arena_free(&own->arena);
}

/* ---- Questions ---- */

static tk_status pass_on(const tk_error *cause, tk_error *error) {
    return cause->status == TK_OK ? TK_OK : tk_error_set(error, cause->status, "%s", cause->message);
}

tk_status tk_outline_keys_known(const tk_outline *outline, tk_error *error) {
    if (outline->template_error.status != TK_NOT_FOUND)
        return pass_on(&outline->template_error, error);
    if (outline->keys_error.status == TK_NOT_FOUND)
        return TK_FAIL(error, TK_NOT_FOUND, "%s\n%s", outline->template_error.message,
                       outline->keys_error.message);
    return pass_on(&outline->keys_error, error);
}

bool tk_outline_has_key(const tk_outline *outline, uint64_t key) {
    return outline->key_template ? tk_template_decode(outline->key_template, key, NULL, NULL, NULL) == TK_OK
                                 : tk_keys_hold(outline->keys, outline->key_count, key);
}

const tk_kernel_key *tk_outline_branch(const tk_outline *outline, uint64_t key) {
    const tk_kernel_key *branch;
    for (size_t i = 0; outline->source && (branch = tk_source_key(outline->source, i)); i++)
        if (branch->key == key)
            return branch;
    return NULL;
}

const char *tk_outline_kernel_type(const tk_outline *outline, uint64_t key) {
    tk_kernel_type type;
    if (outline->key_template && tk_template_kernel_type(outline->key_template, key, &type))
        return tk_kernel_type_name(type);
    const tk_kernel_key *branch = tk_outline_branch(outline, key);
    if (branch)
        return tk_kernel_type_name((tk_kernel_type)branch->kernel_type);
    const tk_kernel_info *kernel;
    if (outline->source && tk_source_kernel(outline->source, &kernel, NULL) == TK_OK)
        return tk_kernel_type_name((tk_kernel_type)kernel->kernel_type);
    return NULL;
}

static const char *data_class_of_key(const tk_outline *outline, uint64_t key) {
    const tk_data_class *class;
    for (size_t i = 0; outline->source && (class = tk_source_data_class(outline->source, i)); i++)
        if (class->has_key && class->key == key)
            return class->struct_name;
    return NULL;
}

tk_status tk_outline_struct_of(const tk_outline *outline, uint64_t key, const char **name, tk_error *error) {
    TK_TRY(tk_choose_struct(outline->key_template, outline->rules, key, name, error));
    if (!outline->key_template && outline->rules_error.status != TK_NOT_FOUND)
        TK_TRY(pass_on(&outline->rules_error, error));
    if (!*name)
        *name = data_class_of_key(outline, key);
    const tk_kernel_key *branch = *name ? NULL : tk_outline_branch(outline, key);
    if (branch)
        *name = branch->struct_read;
    if (!*name)
        *name = outline->default_struct;
    return TK_OK;
}

static bool ends_in_name(const char *qualified, const char *name) {
    size_t spare = strlen(qualified) - strlen(name);
    return strlen(qualified) > strlen(name) && qualified[spare - 1] == ':' &&
           strcmp(qualified + spare, name) == 0;
}

tk_status tk_outline_find_struct(const tk_outline *outline, const char *name, const tk_struct **layout,
                                 tk_error *error) {
    if (outline->source)
        return tk_source_find_struct(outline->source, name, layout, error);
    size_t partial_matches = 0;
    for (size_t i = 0; i < outline->struct_count; i++) {
        bool exact = strcmp(outline->structs[i].name, name) == 0;
        if (!exact && !ends_in_name(outline->structs[i].name, name))
            continue;
        *layout = outline->structs[i].layout;
        if (exact)
            return TK_OK;
        partial_matches++;
    }
    if (partial_matches == 1)
        return TK_OK;

    char buffer[1024];
    tk_text names = tk_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < outline->struct_count; i++)
        tk_text_add(&names, "%s%s", i ? ", " : "", outline->structs[i].name);
    return TK_FAIL(error, TK_NOT_FOUND, "%s has %s struct '%s'; it has %s", outline->name,
                   partial_matches ? "more than one" : "no", name, names.length ? buffer : "none");
}
