/* Why a key has no kernel, and which keys nearby have one. */
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "template/model.h"

enum { PIECE_SIZE = 1400 };

static size_t params_apart(const tk_template *tpl, uint64_t a, uint64_t b) {
    size_t count = 0;
    for (size_t i = 0; i < tpl->grid.count; i++)
        count += tk_param_code(&tpl->params[i], a ^ b) != 0;
    return count;
}

static uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

static bool is_nearer(const tk_template *tpl, uint64_t key, uint64_t a, uint64_t b) {
    size_t a_apart = params_apart(tpl, key, a), b_apart = params_apart(tpl, key, b);
    if (a_apart != b_apart)
        return a_apart < b_apart;
    return distance(key, a) != distance(key, b) ? distance(key, a) < distance(key, b) : a < b;
}

size_t tk_template_nearest(const tk_template *tpl, uint64_t key, uint64_t *keys, size_t capacity) {
    key &= tk_low_bits(tpl->bits);
    size_t count = 0;
    for (size_t i = 0; i < tpl->selection_count; i++) {
        uint64_t offer = tk_box_nearest(&tpl->grid, &tpl->boxes[i], key);
        size_t place = count;
        while (place > 0 && is_nearer(tpl, key, offer, keys[place - 1]))
            place--;
        if (place == capacity)
            continue;
        count = TK_MIN(count + 1, capacity);
        memmove(keys + place + 1, keys + place, (count - place - 1) * sizeof *keys);
        keys[place] = offer;
    }
    return count;
}

void tk_template_add_values(tk_text *text, const tk_template *tpl, uint64_t key, uint64_t mask) {
    const char *separator = "";
    for (size_t i = 0; i < tpl->grid.count; i++) {
        uint64_t value;
        if (!tk_param_code(&tpl->params[i], mask) || !tk_template_value(tpl, i, key, &value))
            continue;
        tk_text_add(text, "%s%s = ", separator, tpl->params[i].name);
        tk_domain_add_value(text, &tpl->domains[i], tpl->params[i].kind, value);
        separator = ", ";
    }
}

/* For a key whose values are each declared, but not selected together. */
static void add_unselected(tk_text *text, const tk_template *tpl, uint64_t key) {
    uint64_t nearest = 0;
    tk_template_nearest(tpl, key, &nearest, 1);
    char piece[PIECE_SIZE];
    tk_text values = tk_text_in(piece, sizeof piece);
    tk_template_add_values(&values, tpl, key, UINT64_MAX);
    tk_text_add(text, "no selection has %s\nthe nearest key, %" PRIu64 ", has ", piece, nearest);
    tk_template_add_values(text, tpl, nearest, key ^ nearest);
}

static void add_undeclared(tk_text *text, const tk_template *tpl, size_t param, const char *what,
                           uint64_t number) {
    tk_text_add(text, "%s has no %s %" PRIu64 "; it takes ", tpl->params[param].name, what, number);
    tk_domain_add_declared(text, &tpl->domains[param], &tpl->params[param]);
}

static void add_fault_of_values(tk_text *text, const tk_template *tpl, const uint64_t *values) {
    uint64_t key = 0;
    for (size_t i = 0; i < tpl->grid.count; i++) {
        uint64_t code;
        if (!tk_domain_code(&tpl->domains[i], values[i], &code)) {
            add_undeclared(text, tpl, i, "value", values[i]);
            return;
        }
        key |= code << tpl->params[i].shift;
    }
    add_unselected(text, tpl, key);
}

static void add_fault_of_key(tk_text *text, const tk_template *tpl, uint64_t key) {
    if (key > tk_low_bits(tpl->bits)) {
        tk_text_add(text, "bit %d is set, but the parameters end at bit %" PRIu32, 63 - __builtin_clzll(key),
                    tpl->bits - 1);
        return;
    }
    for (size_t i = 0; i < tpl->grid.count; i++) {
        const tk_param *param = &tpl->params[i];
        uint64_t value;
        if (!tk_template_value(tpl, i, key, &value)) {
            add_undeclared(text, tpl, i, param->kind == TK_PARAM_UINT ? "value at index" : "value",
                           tk_param_code(param, key));
            return;
        }
    }
    add_unselected(text, tpl, key);
}

tk_status tk_template_refuse_values(const tk_template *tpl, const uint64_t *values, tk_error *error) {
    if (!error)
        return TK_NO_KERNEL;
    tk_text text = tk_text_in(error->message, sizeof error->message);
    add_fault_of_values(&text, tpl, values);
    return TK_FAIL(error, TK_NO_KERNEL, "%s has no kernel for these values: %s", tpl->name, error->message);
}

tk_status tk_template_refuse_key(const tk_template *tpl, uint64_t key, tk_error *error) {
    if (!error)
        return TK_NO_KERNEL;
    tk_text text = tk_text_in(error->message, sizeof error->message);
    add_fault_of_key(&text, tpl, key);
    return TK_FAIL(error, TK_NO_KERNEL, "%s has no kernel for key %" PRIu64 ": %s", tpl->name, key,
                   error->message);
}
