/* Making a dispatcher. The outline says what each key selects, and the host what stands for that. */
#include <inttypes.h>
#include <string.h>

#include "base/diagnostic.h"
#include "base/error.h"
#include "base/names.h"
#include "base/options.h"
#include "dispatch/dispatcher.h"
#include "template/model.h"

/* Up to this many keys, a hash of them all stays in the first caches, and beats the template's finder. */
enum { FEW_KEYS = 2048 };

typedef struct shared_target {
    bool is_bound;
    const tk_dispatch_target *target;
} shared_target;

typedef struct known_struct {
    const char *name;
    const tk_struct *layout;
    shared_target *shared; /* by selection: the target of its keys that have this struct */
} known_struct;

typedef struct binder {
    tk_dispatcher_desc desc;
    tk_dispatcher *dispatcher;
    tk_names structs; /* to a known_struct; "" stands for no name */
    tk_arena scratch;
    tk_reporter reporter;
    tk_error *error;
} binder;

static known_struct *learn_struct(binder *b, const char *name) {
    tk_dispatcher *dispatcher = b->dispatcher;
    known_struct *known = tk_arena_alloc(&b->scratch, 1, sizeof *known);
    size_t selections = dispatcher->key_template ? dispatcher->key_template->selection_count : 0;
    if (!known || !(known->shared = tk_arena_alloc(&b->scratch, selections, sizeof *known->shared)) ||
        (name && !(known->name = tk_arena_string(&dispatcher->arena, name))))
        return NULL;
    const tk_struct *layout;
    tk_error why;
    if (!name || (!b->desc.outline->source && !b->desc.outline->struct_count))
        return known;
    if (tk_outline_find_struct(b->desc.outline, name, &layout, &why) != TK_OK) {
        tk_diagnostic warning = tk_diagnostic_of(TK_FINDING(UNRESOLVED), why.message,
                                                 "so its keys are dispatched without a layout");
        warning.severity = TK_WARNING;
        tk_report(&b->reporter, &warning);
        return known;
    }
    known->layout = layout;
    return TK_PUSH(&dispatcher->arena.allocator, &dispatcher->layouts, tk_struct_retain(layout)) ? known
                                                                                                 : NULL;
}

static tk_status find_struct(binder *b, uint64_t key, known_struct **known) {
    const char *name;
    TK_TRY(tk_outline_struct_of(b->desc.outline, key, &name, b->error));
    tk_name *entry =
        tk_names_enter(&b->structs, &b->scratch.allocator, name ? name : "", name ? strlen(name) : 0);
    if (entry && !entry->value)
        entry->value = learn_struct(b, name);
    *known = entry ? entry->value : NULL;
    return *known ? TK_OK : TK_FAIL_NO_MEMORY(b->error);
}

/* `*kept` is left NULL if the host has no kernel for the target. */
static tk_status add_target(binder *b, tk_dispatch_target target, const tk_dispatch_target **kept) {
    void *value = NULL;
    tk_error said;
    said.message[0] = '\0';
    tk_status status = b->desc.bind ? b->desc.bind(b->desc.context, &target, &value, &said) : TK_OK;
    if (status == TK_NO_KERNEL)
        return TK_OK;
    if (status != TK_OK)
        return TK_FAIL(b->error, status, "%s: binding key %" PRIu64 ": %s", b->dispatcher->name, target.key,
                       said.message[0] ? said.message : tk_status_text(status));
    target.value = value;
    *kept = tk_arena_copy(&b->dispatcher->arena, &target, 1, sizeof target);
    return *kept ? TK_OK : TK_FAIL_NO_MEMORY(b->error);
}

/* Finds the key's target, and adds it if it is new. */
static tk_status bind_key(binder *b, uint64_t key, const tk_dispatch_target **kept) {
    const tk_template *tpl = b->dispatcher->key_template;
    const tk_struct *layout;
    if (b->desc.outline->op && tk_op_struct_of(b->desc.outline->op, key, &layout, NULL) == TK_NO_KERNEL)
        return TK_OK;
    known_struct *known;
    TK_TRY(find_struct(b, key, &known));
    tk_dispatch_target target = {NULL, known->layout, known->name, key, SIZE_MAX};
    if (tpl)
        TK_TRY(tk_template_decode(tpl, key, NULL, &target.selection, b->error));
    if (!tpl || b->desc.each_key)
        return add_target(b, target, kept);
    shared_target *shared = &known->shared[target.selection];
    if (!shared->is_bound)
        TK_TRY(add_target(b, target, &shared->target));
    shared->is_bound = true;
    *kept = shared->target;
    return TK_OK;
}

static tk_status bind_keys(binder *b, const uint64_t *keys, size_t count) {
    tk_dispatcher *dispatcher = b->dispatcher;
    tk_key_slot *slots = NULL;
    if (tk_perfect_hash_build(&dispatcher->hash, keys, count, sizeof *keys, &dispatcher->arena))
        slots = tk_arena_alloc(&dispatcher->arena, tk_perfect_hash_size(&dispatcher->hash), sizeof *slots);
    if (!slots)
        return TK_FAIL_NO_MEMORY(b->error);
    dispatcher->by_key = slots;
    for (size_t i = 0; i < count; i++) {
        tk_key_slot *slot = &slots[tk_perfect_hash_slot(&dispatcher->hash, keys[i])];
        slot->key = keys[i];
        TK_TRY(bind_key(b, keys[i], &slot->target));
    }
    return TK_OK;
}

static tk_status bind_listed_keys(binder *b) {
    const tk_outline *outline = b->desc.outline;
    tk_dispatcher *dispatcher = b->dispatcher;
    dispatcher->key_count = outline->key_count;
    dispatcher->keys = tk_arena_copy(&dispatcher->arena, outline->keys, outline->key_count, sizeof(uint64_t));
    return dispatcher->keys ? bind_keys(b, outline->keys, outline->key_count) : TK_FAIL_NO_MEMORY(b->error);
}

/* ---- Templates ---- */

static tk_status bind_template_keys(binder *b, const tk_template *tpl) {
    if (tpl->key_count > TK_DISPATCHER_MAX_KEYS)
        return TK_FAIL(b->error, TK_LIMIT,
                       "%s has %" PRIu64 " keys, and at most %d can be bound one by one; %s",
                       b->dispatcher->name, tpl->key_count, TK_DISPATCHER_MAX_KEYS,
                       b->desc.each_key      ? "bind its selections instead"
                       : b->desc.outline->op ? "give it a `kernel` for the keys that no other takes"
                                             : "name the struct of each selection, or register a default");
    uint64_t *keys = tk_arena_alloc(&b->scratch, tpl->key_count, sizeof *keys);
    if (!keys)
        return TK_FAIL_NO_MEMORY(b->error);
    tk_keys *cursor;
    TK_TRY(tk_keys_new(tpl, &(tk_options){.allocator = &b->scratch.allocator}, &cursor, b->error));
    size_t count = 0;
    while (count < tpl->key_count && tk_keys_next(cursor, &keys[count]))
        count++;
    tk_keys_free(cursor);
    return bind_keys(b, keys, count);
}

static tk_status bind_selections(binder *b, const tk_template *tpl) {
    const tk_dispatch_target **targets =
        tk_arena_alloc(&b->dispatcher->arena, tpl->selection_count, sizeof(tk_dispatch_target *));
    if (!targets)
        return TK_FAIL_NO_MEMORY(b->error);
    b->dispatcher->by_selection = targets;
    for (size_t i = 0; i < tpl->selection_count; i++)
        TK_TRY(bind_key(b, tpl->boxes[i].lowest, &targets[i]));
    return TK_OK;
}

/* Where neither a selection nor the rules name a struct, a source's kernel can read another at each key. */
static bool selections_settle_structs(const tk_outline *outline) {
    const tk_template *tpl = outline->key_template;
    for (size_t i = 0; outline->source && !outline->rules && i < tpl->selection_count; i++)
        if (!tpl->selections[i].struct_name && outline->used_struct_count > 1)
            return false;
    return true;
}

/* A registered operator's kernels may take only some of a selection's keys. */
static bool kernels_take_all(const tk_op *op) {
    const tk_kernel *kernel;
    for (size_t i = 0; op && (kernel = tk_op_kernel(op, i)); i++)
        if (!kernel->key_count && !kernel->when)
            return true;
    return !op || !tk_op_kernel(op, 0);
}

static tk_status bind_all(binder *b) {
    const tk_outline *outline = b->desc.outline;
    b->dispatcher->name = tk_arena_string(&b->dispatcher->arena, outline->name);
    if (!b->dispatcher->name)
        return TK_FAIL_NO_MEMORY(b->error);
    const tk_template *tpl = outline->key_template;
    if (!tpl)
        return bind_listed_keys(b);
    b->dispatcher->key_template = tk_template_retain(tpl);
    bool by_key = b->desc.each_key || tpl->key_count <= FEW_KEYS || !selections_settle_structs(outline) ||
                  !kernels_take_all(outline->op);
    return by_key ? bind_template_keys(b, tpl) : bind_selections(b, tpl);
}

tk_status tk_dispatcher_new(const tk_dispatcher_desc *desc, const tk_options *options, tk_dispatcher **out,
                            tk_error *error) {
    *out = NULL;
    binder b = {.error = error};
    tk_options chosen;
    TK_TRY(TK_READ_OPTIONS(&b.desc, desc, each_key, error));
    TK_TRY(TK_READ_OPTIONS(&chosen, options, diagnostic_context, error));
    b.reporter = TK_REPORTER(&chosen);
    if (!b.desc.outline)
        return TK_FAIL(error, TK_INVALID, "a dispatcher needs an outline");
    TK_TRY(tk_outline_keys_known(b.desc.outline, error));

    tk_arena arena = b.scratch = tk_arena_new(chosen.allocator);
    b.dispatcher = tk_arena_alloc(&arena, 1, sizeof *b.dispatcher);
    if (!b.dispatcher)
        return TK_FAIL_NO_MEMORY(error);
    b.dispatcher->arena = arena;
    tk_status status = bind_all(&b);
    tk_names_free(&b.structs, &b.scratch.allocator);
    tk_arena_free(&b.scratch);
    if (status == TK_OK)
        *out = b.dispatcher;
    else
        tk_dispatcher_free(b.dispatcher);
    return status;
}

void tk_dispatcher_free(tk_dispatcher *dispatcher) {
    if (!dispatcher)
        return;
    for (size_t i = 0; i < dispatcher->layouts.count; i++)
        tk_struct_free(dispatcher->layouts.items[i]);
    tk_free(&dispatcher->arena.allocator, dispatcher->layouts.items);
    tk_template_free(dispatcher->key_template);
    tk_arena_free(&dispatcher->arena);
}
