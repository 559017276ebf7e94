/* A template as the library holds it. */
#ifndef TK_TEMPLATE_MODEL_H
#define TK_TEMPLATE_MODEL_H

#include "base/refcount.h"
#include "template/box.h"
#include "template/codes.h"
#include "template/domain.h"
#include "template/finder.h"

struct tk_template {
    tk_finder finder;
    tk_codes codes;
    tk_field_grid grid; /* its count is that of the parameters */
    uint32_t bits;      /* that the parameters take together */
    tk_param *params;
    tk_domain *domains;

    size_t selection_count;
    tk_selection *selections;
    tk_box *boxes;

    const char *name;
    tk_position position;
    uint64_t key_count;
    tk_refcount references;
    tk_arena arena;
};

static inline uint64_t tk_param_code(const tk_param *param, uint64_t key) {
    return key >> param->shift & tk_low_bits(param->bits);
}

/* The first parameter of this name, or the number of parameters. */
size_t tk_template_param_named(const tk_template *tpl, const char *name);

/* The declared name that `name` is likely a slip for, or NULL. */
const char *tk_template_param_like(const tk_template *tpl, const char *name);

/* Both return TK_NO_KERNEL, and tell `error` which parameters are off. */
tk_status tk_template_refuse_values(const tk_template *tpl, const uint64_t *values, tk_error *error);
tk_status tk_template_refuse_key(const tk_template *tpl, uint64_t key, tk_error *error);

/* For messages: "A = 1, B = 0 (float32)", for the parameters whose fields have a bit of `mask`. */
void tk_template_add_values(tk_text *text, const tk_template *tpl, uint64_t key, uint64_t mask);

#endif
