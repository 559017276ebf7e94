/* From a key to its target. */
#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/keys.h"
#include "dispatch/dispatcher.h"
#include "template/model.h"

static inline const tk_dispatch_target *look_up_key(const tk_perfect_hash *hash, const tk_key_slot *slots,
                                                    uint64_t key) {
    const tk_key_slot *slot = &slots[tk_perfect_hash_slot(hash, key)];
    const tk_dispatch_target *target = slot->target;
    return slot->key == key ? target : NULL;
}

/* Out of line, so that the usual way needs no stack frame. */
__attribute__((noinline)) static const tk_dispatch_target *look_up_doubtful(const tk_dispatcher *dispatcher,
                                                                            uint64_t key) {
    size_t selection;
    return tk_finder_searches(dispatcher->key_template, key, &selection) ? dispatcher->by_selection[selection]
                                                                         : NULL;
}

static inline const tk_dispatch_target *look_up_selection(const tk_dispatcher *dispatcher,
                                                          const tk_finder *finder, uint64_t key) {
    size_t selection;
    return tk_finder_settles(finder, key, &selection) ? dispatcher->by_selection[selection]
                                                      : look_up_doubtful(dispatcher, key);
}

const tk_dispatch_target *tk_dispatcher_lookup(const tk_dispatcher *dispatcher, uint64_t key) {
    if (dispatcher->by_key)
        return look_up_key(&dispatcher->hash, dispatcher->by_key, key);
    return look_up_selection(dispatcher, &dispatcher->key_template->finder, key);
}

size_t tk_dispatcher_lookup_many(const tk_dispatcher *dispatcher, const uint64_t *keys, size_t count,
                                 const tk_dispatch_target **targets) {
    /* The tables are copied, since for all the compiler knows `targets` could overlap them. */
    const tk_key_slot *slots = dispatcher->by_key;
    size_t refused = 0;
    if (slots) {
        const tk_perfect_hash hash = dispatcher->hash;
        for (size_t i = 0; i < count; i++)
            refused += !(targets[i] = look_up_key(&hash, slots, keys[i]));
    } else {
        const tk_finder finder = dispatcher->key_template->finder;
        for (size_t i = 0; i < count; i++)
            refused += !(targets[i] = look_up_selection(dispatcher, &finder, keys[i]));
    }
    return refused;
}

/* Of the listed keys that are not refused too. False if all are. */
static bool find_nearest(const tk_dispatcher *dispatcher, uint64_t key, uint64_t *nearest) {
    const uint64_t *keys = dispatcher->keys;
    size_t count = dispatcher->key_count, above = tk_keys_below(keys, count, key);
    for (size_t below = above; below > 0 || above < count;) {
        bool down = below > 0 && (above == count || key - keys[below - 1] <= keys[above] - key);
        *nearest = down ? keys[--below] : keys[above++];
        if (tk_dispatcher_lookup(dispatcher, *nearest))
            return true;
    }
    return false;
}

static tk_status refuse_unlisted(const tk_dispatcher *dispatcher, uint64_t key, tk_error *error) {
    char hint[64] = "";
    uint64_t nearest;
    if (error && find_nearest(dispatcher, key, &nearest))
        snprintf(hint, sizeof hint, "; the nearest key is %" PRIu64, nearest);
    return TK_FAIL(error, TK_NO_KERNEL, "%s has no kernel for key %" PRIu64 "%s", dispatcher->name, key,
                   hint);
}

tk_status tk_dispatcher_check_key(const tk_dispatcher *dispatcher, uint64_t key, tk_error *error) {
    if (tk_dispatcher_lookup(dispatcher, key))
        return TK_OK;
    if (dispatcher->key_template)
        TK_TRY(tk_template_decode(dispatcher->key_template, key, NULL, NULL, error));
    else if (!tk_keys_hold(dispatcher->keys, dispatcher->key_count, key))
        return refuse_unlisted(dispatcher, key, error);
    return TK_FAIL(error, TK_NO_KERNEL, "%s has the key %" PRIu64 ", but no kernel was bound to it",
                   dispatcher->name, key);
}
