/* The registry is an array sorted by name, under one lock. Whatever it drops is freed after unlocking,
 * because an operator's `release` may come back to the registry. */
#include <pthread.h>
#include <string.h>

#include <tilekey/registry.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"

/* One of `op` and `key_template` is NULL. The other owns `name`. */
typedef struct entry {
    const char *name;
    tk_op *op;
    tk_template *key_template;
} entry;

struct tk_registry {
    tk_allocator allocator;
    pthread_mutex_t mutex;
    TK_ARRAY(entry) entries;
};

static void lock(const tk_registry *registry) {
    pthread_mutex_lock((pthread_mutex_t *)&registry->mutex);
}

static void unlock(const tk_registry *registry) {
    pthread_mutex_unlock((pthread_mutex_t *)&registry->mutex);
}

static entry share(entry shared) {
    if (shared.op)
        tk_op_retain(shared.op);
    else
        tk_template_retain(shared.key_template);
    return shared;
}

static void drop(entry dropped) {
    tk_op_free(dropped.op);
    tk_template_free(dropped.key_template);
}

/* Gives where `name` is or would go, and whether it is there. */
static bool locate(const tk_registry *registry, const char *name, size_t *index) {
    size_t low = 0, high = registry->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(registry->entries.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < registry->entries.count && strcmp(registry->entries.items[low].name, name) == 0;
}

static tk_status find(const tk_registry *registry, const char *name, const char *what, size_t *index,
                      tk_error *error) {
    if (!name)
        return TK_FAIL(error, TK_INVALID, "the name is NULL");
    if (locate(registry, name, index))
        return TK_OK;
    const char *nearest = NULL;
    for (size_t i = 0; error && i < registry->entries.count; i++)
        nearest = tk_nearer_name(name, nearest, registry->entries.items[i].name);
    if (nearest)
        return TK_FAIL(error, TK_NOT_FOUND, "no %s is named '%s'; did you mean '%s'?", what, name, nearest);
    return TK_FAIL(error, TK_NOT_FOUND, "no %s is named '%s'", what, name);
}

tk_status tk_registry_new(const tk_options *given, tk_registry **out, tk_error *error) {
    *out = NULL;
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, diagnostic_context, error));
    tk_allocator allocator = tk_allocator_or_default(options.allocator);
    tk_registry *registry = tk_alloc(&allocator, 1, sizeof *registry);
    if (!registry)
        return TK_FAIL_NO_MEMORY(error);
    *registry = (tk_registry){.allocator = allocator, .mutex = PTHREAD_MUTEX_INITIALIZER};
    *out = registry;
    return TK_OK;
}

void tk_registry_free(tk_registry *registry) {
    if (!registry)
        return;
    while (registry->entries.count)
        drop(registry->entries.items[--registry->entries.count]);
    pthread_mutex_destroy(&registry->mutex);
    tk_free(&registry->allocator, registry->entries.items);
    tk_free(&registry->allocator, registry);
}

static tk_status add(tk_registry *registry, entry added, bool replace, tk_error *error) {
    tk_status status = TK_OK;
    entry replaced = {0};
    size_t index;
    lock(registry);
    bool taken = locate(registry, added.name, &index);
    if (taken && !replace) {
        status =
            TK_FAIL(error, TK_EXISTS, "the registry already has %s named '%s': remove it, or set `replace`",
                    registry->entries.items[index].op ? "an operator" : "a template", added.name);
    } else if (taken) {
        replaced = registry->entries.items[index];
        registry->entries.items[index] = share(added);
    } else if (TK_RESERVE(&registry->allocator, &registry->entries, registry->entries.count + 1)) {
        entry *place = &registry->entries.items[index];
        memmove(place + 1, place, (registry->entries.count++ - index) * sizeof *place);
        *place = share(added);
    } else {
        status = TK_FAIL_NO_MEMORY(error);
    }
    unlock(registry);
    drop(replaced);
    return status;
}

tk_status tk_registry_add_op(tk_registry *registry, const tk_op *op, bool replace, tk_error *error) {
    return add(registry, (entry){.name = tk_op_name(op), .op = (tk_op *)op}, replace, error);
}

tk_status tk_registry_add_template(tk_registry *registry, const tk_template *key_template, bool replace,
                                   tk_error *error) {
    entry added = {.name = tk_template_name(key_template), .key_template = (tk_template *)key_template};
    if (!added.name || !added.name[0])
        return TK_FAIL(error, TK_INVALID, "a template needs a name to be registered");
    return add(registry, added, replace, error);
}

static tk_status get(const tk_registry *registry, const char *name, const char *what, entry *found,
                     tk_error *error) {
    size_t index;
    lock(registry);
    tk_status status = find(registry, name, what, &index, error);
    if (status == TK_OK)
        *found = share(registry->entries.items[index]);
    unlock(registry);
    return status;
}

tk_status tk_registry_get_op(const tk_registry *registry, const char *name, tk_op **out, tk_error *error) {
    *out = NULL;
    entry found = {0};
    TK_TRY(get(registry, name, "operator", &found, error));
    *out = found.op;
    tk_template_free(found.key_template);
    return *out ? TK_OK : TK_FAIL(error, TK_NOT_FOUND, "'%s' is a template, not an operator", name);
}

tk_status tk_registry_get_template(const tk_registry *registry, const char *name, tk_template **out,
                                   tk_error *error) {
    *out = NULL;
    entry found = {0};
    TK_TRY(get(registry, name, "template", &found, error));
    const tk_template *key_template = found.op ? tk_op_template(found.op) : found.key_template;
    *out = key_template ? tk_template_retain(key_template) : NULL;
    drop(found);
    return *out ? TK_OK : TK_FAIL(error, TK_NOT_FOUND, "the operator '%s' has no template", name);
}

tk_status tk_registry_remove(tk_registry *registry, const char *name, tk_error *error) {
    entry removed = {0};
    size_t index;
    lock(registry);
    tk_status status = find(registry, name, "operator or template", &index, error);
    if (status == TK_OK) {
        entry *place = &registry->entries.items[index];
        removed = *place;
        memmove(place, place + 1, (--registry->entries.count - index) * sizeof *place);
    }
    unlock(registry);
    drop(removed);
    return status;
}

bool tk_registry_next(const tk_registry *registry, const char *after, tk_op **op,
                      tk_template **key_template) {
    entry next = {0};
    size_t index = 0;
    lock(registry);
    if (after && locate(registry, after, &index))
        index++;
    if (index < registry->entries.count)
        next = share(registry->entries.items[index]);
    unlock(registry);
    *op = next.op;
    *key_template = next.key_template;
    return next.name != NULL;
}
