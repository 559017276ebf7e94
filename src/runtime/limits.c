/* Enforcing the catalogue on operators that bear a listed name. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include <tilekey/catalogue.h>

#include "base/error.h"
#include "base/text.h"
#include "runtime/plan.h"

static tk_status check_attr(const tk_plan *plan, const tk_limit *limit, tk_error *error) {
    const tk_attr *attr = tk_tiling_attr(&plan->tiling, limit->attr);
    if (!attr || attr->kind != TK_ATTR_INT || attr->integer <= limit->bound)
        return TK_OK;
    return TK_FAIL(error, TK_OUT_OF_RANGE,
                   "attribute '%s' is %" PRId64 ", but the specification allows at most %" PRId64, attr->name,
                   attr->integer, limit->bound);
}

tk_status tk_limits_check_attrs(const tk_plan *plan, tk_error *error) {
    const tk_limit *limit;
    for (size_t i = 0; (limit = tk_catalogue_limit(plan->op->name, i)); i++)
        if (limit->kind == TK_LIMIT_ATTR_MAX)
            TK_TRY(check_attr(plan, limit, error));
    return TK_OK;
}

/* x, filter and bias are the first three inputs, and y the first output. */
static const tk_tensor_info *convolution_tensor(const tk_plan *plan, size_t index) {
    return index < 3 ? tk_tiling_input(&plan->tiling, index, 0) : tk_tiling_output(&plan->tiling, 0);
}

static bool has_dtypes(const tk_plan *plan, const tk_limit *limit) {
    for (size_t i = 0; i < TK_COUNT_OF(limit->dtypes); i++) {
        const tk_tensor_info *info = convolution_tensor(plan, i);
        if (info && info->dtype != limit->dtypes[i])
            return false;
    }
    return true;
}

static tk_status fail_dtypes(const tk_plan *plan, const char *legal, tk_error *error) {
    const char *names[4];
    for (size_t i = 0; i < TK_COUNT_OF(names); i++) {
        const tk_tensor_info *info = convolution_tensor(plan, i);
        names[i] = info ? tk_dtype_name(info->dtype) : "none";
    }
    return TK_FAIL(error, TK_MISMATCH,
                   "no signature has x: %s, filter: %s, bias: %s -> y: %s on %s\nthe specification allows:%s",
                   names[0], names[1], names[2], names[3], plan->platform.name, legal);
}

tk_status tk_limits_check_dtypes(const tk_plan *plan, tk_error *error) {
    char buffer[1024];
    tk_text legal = tk_text_in(buffer, sizeof buffer);
    bool allowed = false;
    const tk_limit *limit;
    for (size_t i = 0; (limit = tk_catalogue_limit(plan->op->name, i)); i++) {
        if (limit->kind == TK_LIMIT_SIGNATURE && limit->families >> plan->platform.family & 1) {
            allowed |= has_dtypes(plan, limit);
            tk_text_add(&legal, "\n  %s", limit->text);
        }
    }
    return allowed || legal.length == 0 ? TK_OK : fail_dtypes(plan, buffer, error);
}

static void check_magnitudes(const tk_op *op, const char *input, const tk_view *values, int64_t bound,
                             const tk_reporter *reporter) {
    for (size_t i = 0, count = tk_view_count(*values); i < count; i++) {
        tk_scalar value = tk_scalar_load(values->dtype, values->data, i);
        if (!(fabs(tk_scalar_to_double(value)) > (double)bound))
            continue;
        char message[512], number[TK_SCALAR_TEXT_SIZE];
        snprintf(message, sizeof message,
                 "%s: element %zu of '%s' is %s, and the device is precise only within [-%" PRId64
                 ", %" PRId64 "]",
                 op->name, i, input, tk_scalar_text(values->dtype, value, number), bound, bound);
        tk_diagnostic warning = tk_diagnostic_of(TK_FINDING(INPUT_RANGE), message,
                                                 "compute such inputs on the CPU; the result here is right");
        tk_report(reporter, &warning);
        return;
    }
}

void tk_limits_check_values(const tk_op *op, const char *input, const tk_view *values,
                            const tk_reporter *reporter) {
    const tk_limit *limit;
    for (size_t i = 0; (limit = tk_catalogue_limit(op->name, i)); i++)
        if (limit->kind == TK_LIMIT_INPUT_MAGNITUDE)
            check_magnitudes(op, input, values, limit->bound, reporter);
}
