/* Making an outline, and the questions that it answers whatever it was made from. */
#include <tilekey/outline.h>

#include <string.h>

#include "analysis/changes.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/keys.h"
#include "base/names.h"
#include "base/options.h"
#include "base/text.h"
#include "rules/choice.h"
#include "source/read/reader.h"

typedef struct owned_outline {
    tk_outline outline; /* first */
    tk_arena arena;
    TK_ARRAY(tk_struct_info) structs;
    TK_ARRAY(const char *) used;
    tk_names is_used, branches, classes; /* the last two by key */
} owned_outline;

/* The first item under a name stays. False when memory runs out. */
static bool enter(owned_outline *own, tk_names *names, const void *name, size_t length, const void *item) {
    tk_name *entry = tk_names_enter(names, &own->arena.allocator, name, length);
    if (entry && !entry->value)
        entry->value = (void *)item;
    return entry != NULL;
}

/* ---- From C++ ---- */

/* The struct that REGISTER_TILING_DATA_CLASS gives the operator, unless several operators disagree. */
static const char *default_data_class(const tk_source *source) {
    const char *found = NULL;
    const tk_data_class *class;
    for (size_t i = 0; (class = tk_source_data_class(source, i)); i++) {
        if (class->has_key || tk_class_is_nested(class))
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
    outline->platform = source->chip;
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
    for (size_t i = 0; i < count; i++) {
        const tk_kernel_key *branch = tk_source_key(source, i);
        keys[i] = branch->key;
        if (!enter(own, &own->branches, &branch->key, sizeof branch->key, branch))
            return false;
    }
    const tk_data_class *class;
    for (size_t i = 0; (class = tk_source_data_class(source, i)); i++)
        if (class->has_key && !enter(own, &own->classes, &class->key, sizeof class->key, class))
            return false;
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

static bool use(owned_outline *own, const char *name) {
    if (!name || tk_names_get(&own->is_used, name, strlen(name)))
        return true;
    return enter(own, &own->is_used, name, strlen(name), name) &&
           TK_PUSH(&own->arena.allocator, &own->used, name);
}

static bool find_used_structs(owned_outline *own) {
    const tk_outline *outline = &own->outline;
    const tk_source *source = outline->source;
    bool ok = use(own, outline->default_struct);
    const tk_selection *selection;
    for (size_t i = 0; outline->key_template && (selection = tk_template_selection(outline->key_template, i));
         i++)
        ok = ok && use(own, selection->struct_name);
    for (size_t i = 0; outline->rules && i < tk_rules_struct_count(outline->rules); i++)
        ok = ok && use(own, tk_rules_struct_name(outline->rules, i));
    for (size_t i = 0; source && i < source->classes.count; i++)
        ok = ok && (tk_class_is_nested(&source->classes.items[i]) ||
                    use(own, source->classes.items[i].struct_name));
    for (size_t i = 0; source && i < source->keys.count; i++)
        ok = ok && use(own, source->keys.items[i].struct_read);
    for (size_t i = 0; source && i < source->read_steps.count; i++)
        ok = ok && use(own, source->read_steps.items[i].struct_name);
    own->outline.used_structs = own->used.items;
    own->outline.used_struct_count = own->used.count;
    return ok;
}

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
        !(desc.source ? take_source(own, desc.source) : take_registration(own, &desc)) ||
        !find_used_structs(own)) {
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
    tk_free(&own->arena.allocator, own->used.items);
    tk_names_free(&own->is_used, &own->arena.allocator);
    tk_names_free(&own->branches, &own->arena.allocator);
    tk_names_free(&own->classes, &own->arena.allocator);
    tk_arena_free(&own->arena);
}

/* ---- Questions ---- */

static tk_status pass_on(const tk_error *cause, tk_error *error) {
    return cause->status == TK_OK ? TK_OK : tk_error_set(error, cause->status, "%s", cause->message);
}

tk_status tk_outline_keys_known(const tk_outline *outline, tk_error *error) {
    if (outline->template_error.status != TK_NOT_FOUND)
        return pass_on(&outline->template_error, error);
    if (outline->keys_error.status != TK_NOT_FOUND)
        return pass_on(&outline->keys_error, error);
    /* Each says "NAME has no ...", and often ends in the same reason. */
    const char *first = outline->template_error.message, *second = outline->keys_error.message;
    const char *first_reason = strchrnul(first, ';'), *second_reason = strchrnul(second, ';');
    if (strcmp(first, second) == 0)
        return pass_on(&outline->keys_error, error);
    bool repeats = strcmp(first_reason, second_reason) == 0;
    return TK_FAIL(error, TK_NOT_FOUND, "%.*s\n%s",
                   repeats ? (int)(first_reason - first) : (int)strlen(first), first, second);
}

bool tk_outline_has_key(const tk_outline *outline, uint64_t key) {
    return outline->key_template ? tk_template_decode(outline->key_template, key, NULL, NULL, NULL) == TK_OK
                                 : tk_keys_hold(outline->keys, outline->key_count, key);
}

const tk_kernel_key *tk_outline_branch(const tk_outline *outline, uint64_t key) {
    return tk_names_get(&((const owned_outline *)outline)->branches, (const char *)&key, sizeof key);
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

const tk_data_class *tk_outline_class(const tk_outline *outline, uint64_t key) {
    return tk_names_get(&((const owned_outline *)outline)->classes, (const char *)&key, sizeof key);
}

tk_status tk_outline_for_chip(const tk_outline *outline, const tk_platform *chip,
                              const tk_allocator *allocator, tk_outline **out, tk_error *error) {
    const tk_source *source = outline->source ? tk_source_for_chip(outline->source, chip) : NULL;
    tk_outline_desc desc = {.name = outline->name, .source = source};
    *out = NULL;
    return source && source != outline->source
               ? tk_outline_new(&desc, &(tk_options){.allocator = allocator}, out, error)
               : TK_OK;
}

tk_status tk_outline_struct_of(const tk_outline *outline, uint64_t key, const char **name, tk_error *error) {
    TK_TRY(tk_choose_struct(outline->key_template, outline->rules, key, name, error));
    if (!outline->key_template && outline->rules_error.status != TK_NOT_FOUND)
        TK_TRY(pass_on(&outline->rules_error, error));
    if (!*name && tk_outline_class(outline, key))
        *name = tk_outline_class(outline, key)->struct_name;
    const tk_kernel_key *branch = *name ? NULL : tk_outline_branch(outline, key);
    if (branch)
        *name = branch->struct_read;
    if (!*name && outline->source)
        *name = tk_source_struct_read(outline->source, key);
    if (!*name)
        *name = outline->default_struct;
    return TK_OK;
}

tk_status tk_outline_find_struct(const tk_outline *outline, const char *name, const tk_struct **layout,
                                 tk_error *error) {
    if (outline->source)
        return tk_source_find_struct(outline->source, name, layout, error);
    size_t partial_matches = 0;
    for (size_t i = 0; i < outline->struct_count; i++) {
        bool exact = strcmp(outline->structs[i].name, name) == 0;
        if (!exact && !tk_name_is_short_for(name, outline->structs[i].name))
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
