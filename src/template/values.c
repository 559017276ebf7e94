/* A parameter's values as people write them. */
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/text.h"
#include "template/model.h"

const char *tk_template_value_name(const tk_template *tpl, size_t param, uint64_t value) {
    if (param >= tpl->grid.count)
        return NULL;
    return tk_domain_shown_name(&tpl->domains[param], tpl->params[param].kind, value);
}

bool tk_param_kind_parse_value(tk_param_kind kind, const char *text, uint64_t *value) {
    tk_dtype dtype;
    tk_format format;
    tk_kernel_type kernel_type;
    if (tk_key_parse(text, value, NULL) == TK_OK)
        return true;
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        *value = strcasecmp(text, "true") == 0;
        return kind == TK_PARAM_BOOL || kind == TK_PARAM_UINT;
    }
    if ((kind == TK_PARAM_DTYPE || kind == TK_PARAM_DATATYPE) && tk_dtype_parse(text, &dtype, NULL) == TK_OK)
        *value = dtype;
    else if (kind == TK_PARAM_FORMAT && tk_format_parse(text, &format, NULL) == TK_OK)
        *value = format;
    else if (kind == TK_PARAM_KERNEL_TYPE && tk_kernel_type_parse(text, &kernel_type, NULL) == TK_OK)
        *value = kernel_type;
    else
        return false;
    return true;
}

/* An author who writes `#define MY_FP32 1` does not mean float16, although that is the vendor's 1. */
static bool author_means_otherwise(const tk_domain *domain, tk_param_kind kind, uint64_t value) {
    const char *name = tk_domain_name(domain, value);
    uint64_t meant;
    return (kind == TK_PARAM_DTYPE || kind == TK_PARAM_FORMAT) && name &&
           !(tk_param_kind_parse_value(kind, name, &meant) && meant == value);
}

static bool read_value(const tk_domain *domain, tk_param_kind kind, const char *text, uint64_t *value) {
    if (tk_key_parse(text, value, NULL) == TK_OK)
        return true;
    for (size_t i = 0; i < domain->label_count; i++) {
        if (strcmp(domain->labels[i].name, text) == 0) {
            *value = domain->labels[i].value;
            return true;
        }
    }
    return tk_param_kind_parse_value(kind, text, value) && !author_means_otherwise(domain, kind, *value);
}

tk_status tk_template_parse_value(const tk_template *tpl, size_t param, const char *text, uint64_t *value,
                                  tk_error *error) {
    if (param >= tpl->grid.count)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "%s has no parameter at index %zu", tpl->name, param);
    const tk_domain *domain = &tpl->domains[param];
    uint64_t read, code;
    if (read_value(domain, tpl->params[param].kind, text, &read) && tk_domain_code(domain, read, &code)) {
        *value = read;
        return TK_OK;
    }
    char declared[1024];
    tk_text list = tk_text_in(declared, sizeof declared);
    tk_domain_add_declared(&list, domain, &tpl->params[param]);
    return TK_FAIL(error, TK_NOT_FOUND, "parameter %s of %s has no value '%.100s'; it takes %s",
                   tpl->params[param].name, tpl->name, text, declared);
}

const char *tk_template_values_text(const tk_template *tpl, uint64_t key, uint64_t mask, char *out,
                                    size_t size) {
    tk_text text = tk_text_in(out, size);
    const tk_param *param;
    for (size_t i = 0; (param = tk_template_param(tpl, i)); i++) {
        if (!(mask >> param->shift & UINT64_MAX >> (64 - param->bits)))
            continue;
        uint64_t value;
        tk_text_add(&text, "%s%s = ", text.length ? ", " : "", param->name);
        const char *name =
            tk_template_value(tpl, i, key, &value) ? tk_template_value_name(tpl, i, value) : "?";
        if (name)
            tk_text_add(&text, "%s", name);
        else
            tk_text_add(&text, "%" PRIu64, value);
    }
    return out;
}
