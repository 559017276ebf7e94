/* Values to a key and back: codes.h turns one into the other, and finder.h says whether a selection has it.
 *
 * The usual way through each call needs no stack frame, because all else is in functions of its own. */
#include "base/error.h"
#include "template/model.h"

#define OUT_OF_LINE __attribute__((noinline))

/* A loop over the parameters would spend as much on counting as on them, so this jumps into an unrolled one.
 */
#define STEP(step, i)                                                                                        \
    case (i) + 1:                                                                                            \
        step(i);                                                                                             \
        __attribute__((fallthrough))
#define STEPS_4(step, i)                                                                                     \
    STEP(step, (i) + 3);                                                                                     \
    STEP(step, (i) + 2);                                                                                     \
    STEP(step, (i) + 1);                                                                                     \
    STEP(step, i)
#define STEPS_16(step, i)                                                                                    \
    STEPS_4(step, (i) + 12);                                                                                 \
    STEPS_4(step, (i) + 8);                                                                                  \
    STEPS_4(step, (i) + 4);                                                                                  \
    STEPS_4(step, i)
#define FOR_EACH_PARAM(count, step)                                                                          \
    switch (count) {                                                                                         \
        STEPS_16(step, 48);                                                                                  \
        STEPS_16(step, 32);                                                                                  \
        STEPS_16(step, 16);                                                                                  \
        STEPS_16(step, 0);                                                                                   \
    case 0: break;                                                                                           \
    default: __builtin_unreachable();                                                                        \
    }

_Static_assert(TK_TEMPLATE_MAX_PARAMS == 64, "FOR_EACH_PARAM has a step for each");

/* ---- Encoding ---- */

OUT_OF_LINE static tk_status finish_doubtful(const tk_template *tpl, const uint64_t *values, uint64_t found,
                                             uint64_t *key, tk_error *error) {
    size_t selection;
    if (!tk_finder_searches(tpl, found, &selection))
        return tk_template_refuse_values(tpl, values, error);
    *key = found;
    return TK_OK;
}

static inline tk_status finish(const tk_template *tpl, const uint64_t *values, uint64_t found, uint64_t *key,
                               tk_error *error) {
    size_t selection;
    if (!tk_finder_settles(&tpl->finder, found, &selection))
        return finish_doubtful(tpl, values, found, key, error);
    *key = found;
    return TK_OK;
}

/* All ones. If the compiler knew that, it would give each case a stub of its own and a second jump. */
static inline uint64_t no_parts(void) {
    uint64_t parts = UINT64_MAX;
    __asm__("" : "+r"(parts));
    return parts;
}

static inline size_t row_of(const tk_hashed_column *hashed, uint64_t value) {
    return value * hashed->multiplier >> TK_COLUMN_SHIFT;
}

/* For when some value is not in its hashed column. */
OUT_OF_LINE static tk_status encode_by_search(const tk_template *tpl, const uint64_t *values, uint64_t *key,
                                              tk_error *error) {
    uint64_t parts = UINT64_MAX;
    for (size_t i = 0; i < tpl->grid.count; i++) {
        const tk_hashed_column *hashed = &tpl->codes.hashed[i];
        size_t row = row_of(hashed, values[i]);
        parts &= hashed->values[row] == values[i] ? hashed->parts[row] : tk_codes_search(tpl, i, values[i]);
    }
    return finish(tpl, values, ~parts, key, error);
}

OUT_OF_LINE static tk_status refuse_count(const tk_template *tpl, size_t count, tk_error *error) {
    return TK_FAIL(error, TK_INVALID, "%s takes %zu value%s, one for each parameter, but got %zu", tpl->name,
                   tpl->grid.count, tpl->grid.count == 1 ? "" : "s", count);
}

#define TAKE_DIRECT(i)                                                                                       \
    if (__builtin_expect(values[i] >= TK_COLUMN_ROWS, false))                                                \
        return tk_template_refuse_values(tpl, values, error);                                                \
    parts &= direct[i].parts[values[i]]

#define TAKE_HASHED(i)                                                                                       \
    if (__builtin_expect(hashed[i].values[row_of(&hashed[i], values[i])] != values[i], false))               \
        return encode_by_search(tpl, values, key, error);                                                    \
    parts &= hashed[i].parts[row_of(&hashed[i], values[i])]

tk_status tk_template_encode(const tk_template *tpl, const uint64_t *values, size_t count, uint64_t *key,
                             tk_error *error) {
    if (__builtin_expect(count != tpl->grid.count, false))
        return refuse_count(tpl, count, error);
    uint64_t parts = no_parts();
    const tk_column *direct = tpl->codes.direct;
    if (__builtin_expect(direct != NULL, true)) {
        FOR_EACH_PARAM(count, TAKE_DIRECT)
    } else {
        const tk_hashed_column *hashed = tpl->codes.hashed;
        FOR_EACH_PARAM(count, TAKE_HASHED)
    }
    return finish(tpl, values, ~parts, key, error);
}

/* ---- Decoding ---- */

OUT_OF_LINE static tk_status decode_wide(const tk_template *tpl, uint64_t key, uint64_t *values) {
    for (uint64_t wide = tpl->codes.wide; wide; wide &= wide - 1)
        tk_template_value(tpl, (size_t)__builtin_ctzll(wide), key, &values[__builtin_ctzll(wide)]);
    return TK_OK;
}

/* The key is in a selection, so each of its codes is declared. */
OUT_OF_LINE static tk_status decode_values(const tk_template *tpl, uint64_t key, uint64_t *values) {
    const tk_decoder *decoders = tpl->codes.decoders;
#define GIVE(i) values[i] = decoders[i].values[key >> decoders[i].shift & decoders[i].mask]
    FOR_EACH_PARAM(tpl->grid.count, GIVE)
    return tpl->codes.wide ? decode_wide(tpl, key, values) : TK_OK;
}

static inline tk_status give(const tk_template *tpl, uint64_t key, size_t found, uint64_t *values,
                             size_t *selection) {
    if (selection)
        *selection = found;
    return values ? decode_values(tpl, key, values) : TK_OK;
}

OUT_OF_LINE static tk_status decode_doubtful(const tk_template *tpl, uint64_t key, uint64_t *values,
                                             size_t *selection, tk_error *error) {
    size_t found;
    return tk_finder_searches(tpl, key, &found) ? give(tpl, key, found, values, selection)
                                                : tk_template_refuse_key(tpl, key, error);
}

tk_status tk_template_decode(const tk_template *tpl, uint64_t key, uint64_t *values, size_t *selection,
                             tk_error *error) {
    size_t found;
    return tk_finder_settles(&tpl->finder, key, &found) ? give(tpl, key, found, values, selection)
                                                        : decode_doubtful(tpl, key, values, selection, error);
}

bool tk_template_value(const tk_template *tpl, size_t param, uint64_t key, uint64_t *value) {
    return param < tpl->grid.count &&
           tk_domain_value(&tpl->domains[param], tk_param_code(&tpl->params[param], key), value);
}

bool tk_template_kernel_type(const tk_template *tpl, uint64_t key, tk_kernel_type *kernel_type) {
    size_t selection = 0;
    if (tk_template_decode(tpl, key, NULL, &selection, NULL) != TK_OK)
        return false;
    for (size_t i = 0; i < tpl->grid.count; i++) {
        if (tpl->params[i].kind == TK_PARAM_KERNEL_TYPE) {
            *kernel_type = (tk_kernel_type)tk_param_code(&tpl->params[i], key);
            return true;
        }
    }
    *kernel_type = tpl->selections[selection].kernel_type;
    return tpl->selections[selection].has_kernel_type;
}
