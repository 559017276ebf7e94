/* Matching a call's dtypes and formats with a prototype's signatures, and saying which come nearest. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "runtime/plan.h"

enum { SIGNATURES_SHOWN = 4 };

/* What one signature allows an operand. An empty set or list allows anything. */
typedef struct allowance {
    tk_dtype_set dtypes;
    const tk_format *formats;
    size_t format_count;
} allowance;

static allowance allowance_of(const tk_operand *operand, size_t signature) {
    allowance allowed = {operand->dtype_set, operand->format_list, operand->format_list_count};
    if (operand->dtype_count)
        allowed.dtypes = TK_DTYPE_BIT(operand->dtypes[signature]);
    if (operand->format_count) {
        allowed.formats = &operand->formats[signature];
        allowed.format_count = 1;
    }
    for (size_t i = 0; i < allowed.format_count; i++)
        if (allowed.formats[i] == TK_FORMAT_ND)
            allowed.format_count = 0;
    return allowed;
}

tk_operand_type tk_signature_type(const tk_prototype *prototype, const tk_signatures *signatures,
                                  size_t signature, size_t operand, const tk_operand_type *earlier) {
    const tk_operand *declared = &signatures->operands[operand];
    allowance allowed = allowance_of(declared, signature);
    tk_operand_type type = {TK_DTYPE_UNDEFINED, allowed.format_count ? allowed.formats[0] : TK_FORMAT_ND};
    if (allowed.dtypes)
        type.dtype = (tk_dtype)__builtin_ctzll(allowed.dtypes);
    else if (declared->follow & TK_FOLLOW_DTYPE)
        type.dtype = earlier[prototype->followed[operand]].dtype;
    return type;
}

/* ---- As text ---- */

static bool is_promoted(const tk_prototype *prototype, const tk_signatures *signatures, const char *input) {
    for (size_t i = 0; input && i < prototype->input_count; i++)
        if (strcmp(signatures->operands[i].name, input) == 0)
            return signatures->operands[i].promoted;
    return false;
}

static void write_operand(tk_text *text, const tk_operand *operand, size_t signature, bool follows_promoted) {
    static const char *const marks[] = {[TK_REQUIRED] = "", [TK_OPTIONAL] = "?", [TK_DYNAMIC] = "..."};
    allowance allowed = allowance_of(operand, signature);
    char dtypes[640];
    tk_text_add(text, "%s%s: ", operand->name, marks[operand->presence]);
    if (allowed.dtypes & (allowed.dtypes - 1))
        tk_text_add(text, "{%s}", tk_dtype_set_text(allowed.dtypes, dtypes, sizeof dtypes));
    else if (allowed.dtypes)
        tk_text_add(text, "%s", tk_dtype_set_text(allowed.dtypes, dtypes, sizeof dtypes));
    else if (operand->follow & TK_FOLLOW_DTYPE && follows_promoted)
        tk_text_add(text, "the promoted dtype");
    else if (operand->follow & TK_FOLLOW_DTYPE)
        tk_text_add(text, "like %s", operand->like);
    else
        tk_text_add(text, "any");
    for (size_t i = 0; i < allowed.format_count; i++)
        tk_text_add(text, "%s%s", i ? "|" : " ", tk_format_name(allowed.formats[i]));
}

static const char *separator(const tk_prototype *prototype, size_t operand) {
    if (operand == prototype->input_count)
        return operand ? " -> " : "-> ";
    return operand ? ", " : "";
}

static void write_signature(tk_text *text, const tk_prototype *prototype, const tk_signatures *signatures,
                            size_t signature) {
    for (size_t i = 0; i < prototype->input_count + prototype->output_count; i++) {
        tk_text_add(text, "%s", separator(prototype, i));
        const tk_operand *operand = &signatures->operands[i];
        write_operand(text, operand, signature,
                      i >= prototype->input_count && is_promoted(prototype, signatures, operand->like));
    }
}

const char *tk_op_signature_text(const tk_op *op, const char *platform, size_t index, char *out,
                                 size_t size) {
    const tk_signatures *signatures = tk_prototype_signatures(&op->prototype, platform);
    if (index >= signatures->count || size == 0)
        return NULL;
    tk_text text = tk_text_in(out, size);
    write_signature(&text, &op->prototype, signatures, index);
    return out;
}

/* ---- Matching ---- */

/* 0 for an allowed dtype. Otherwise less if an allowed one is the same kind of number. */
static unsigned dtype_distance(tk_dtype_set allowed, tk_dtype dtype) {
    if (!allowed || tk_dtype_set_has(allowed, dtype))
        return 0;
    tk_dtype first = (tk_dtype)__builtin_ctzll(allowed);
    return 4 + (tk_dtype_kind_of(first) != tk_dtype_kind_of(dtype));
}

static unsigned format_distance(allowance allowed, tk_format format) {
    for (size_t i = 0; i < allowed.format_count; i++)
        if (allowed.formats[i] == format)
            return 0;
    return allowed.format_count ? 4 : 0;
}

/* How far the first `operand_count` operands are from a signature. 0 is a match. */
static unsigned distance(const tk_plan *plan, size_t operand_count, size_t signature) {
    unsigned total = 0;
    for (size_t i = 0; i < operand_count; i++) {
        if (!tk_plan_first(plan, i))
            continue;
        allowance allowed = allowance_of(&plan->signatures->operands[i], signature);
        unsigned formats = 0;
        for (size_t member = plan->starts[i]; member < plan->starts[i + 1] && !formats; member++)
            formats = format_distance(allowed, plan->instances[member].info.format);
        total += dtype_distance(allowed.dtypes, tk_plan_dtype(plan, i)) + formats;
    }
    return total;
}

static void write_call(tk_text *text, const tk_plan *plan, size_t operand_count) {
    for (size_t i = 0; i < operand_count; i++) {
        const tk_tensor_info *info = tk_plan_first(plan, i);
        tk_text_add(text, "%s%s: %s", separator(&plan->op->prototype, i), plan->signatures->operands[i].name,
                    info ? tk_dtype_name(info->dtype) : "none");
        if (info && info->format != TK_FORMAT_ND)
            tk_text_add(text, " %s", tk_format_name(info->format));
        if (info && tk_plan_dtype(plan, i) != info->dtype)
            tk_text_add(text, " (promoted to %s)", tk_dtype_name(plan->tiling.promoted));
    }
}

/* Takes the signatures in order of (distance, index), packed in one number. */
static void write_nearest(tk_text *text, const tk_plan *plan, size_t operand_count) {
    size_t count = plan->signatures->count, from = 0;
    for (size_t shown = 0; shown < TK_MIN(count, (size_t)SIGNATURES_SHOWN); shown++) {
        size_t best = SIZE_MAX;
        for (size_t i = 0; i < count; i++) {
            size_t rank = distance(plan, operand_count, i) * count + i;
            best = rank >= from ? TK_MIN(best, rank) : best;
        }
        tk_text_add(text, "\n  ");
        write_signature(text, &plan->op->prototype, plan->signatures, best % count);
        from = best + 1;
    }
}

static tk_status match(const tk_plan *plan, size_t operand_count, size_t *signature, tk_error *error) {
    for (*signature = 0; *signature < plan->signatures->count; ++*signature)
        if (distance(plan, operand_count, *signature) == 0)
            return TK_OK;

    char buffer[sizeof error->message];
    tk_text text = tk_text_in(buffer, sizeof buffer);
    write_call(&text, plan, operand_count);
    if (plan->op->prototype.platform_count)
        tk_text_add(&text, " on %s", plan->platform.name);
    tk_text_add(&text, "\nthe %s:",
                plan->signatures->count == 1 ? "legal signature is" : "nearest legal signatures are");
    write_nearest(&text, plan, operand_count);
    return TK_FAIL(error, TK_MISMATCH, "no signature has %s", buffer);
}

static tk_status promote(tk_plan *plan, const tk_instance *instance, tk_error *error) {
    tk_dtype *promoted = &plan->tiling.promoted;
    if (*promoted == TK_DTYPE_UNDEFINED) {
        *promoted = instance->info.dtype;
        return TK_OK;
    }
    tk_status status = tk_dtype_promote(*promoted, instance->info.dtype, promoted, error);
    if (status != TK_OK)
        return TK_FAIL(error, status, "input '%s': %s", tk_op_input(plan->op, instance->operand)->name,
                       error->message);
    return TK_OK;
}

/* A ListTensorDesc holds no dtype, so a kernel could not tell two apart. */
static tk_status check_like_first_member(const tk_plan *plan, const tk_instance *instance, tk_error *error) {
    tk_dtype first = tk_plan_first(plan, instance->operand)->dtype;
    if (instance->info.dtype == first)
        return TK_OK;
    return TK_FAIL(error, TK_MISMATCH, "the tensors of %s '%s' must have one dtype, but there are %s and %s",
                   tk_op_role(plan->op, instance->operand),
                   plan->signatures->operands[instance->operand].name, tk_dtype_name(first),
                   tk_dtype_name(instance->info.dtype));
}

static tk_status check_following(const tk_plan *plan, const tk_instance *instance, size_t signature,
                                 tk_error *error) {
    const tk_operand *input = &plan->signatures->operands[instance->operand];
    if (!input->like)
        return TK_OK;
    size_t followed = plan->op->prototype.followed[instance->operand];
    const tk_tensor_info *own = &instance->info, *other = tk_plan_first(plan, followed);
    allowance allowed = allowance_of(input, signature);
    const char *aspect = NULL;
    if (input->follow & TK_FOLLOW_DTYPE && !input->dtype_count &&
        tk_plan_dtype(plan, instance->operand) != tk_plan_dtype(plan, followed))
        aspect = "dtype";
    else if (input->follow & TK_FOLLOW_FORMAT && !allowed.format_count && own->format != other->format)
        aspect = "format";
    else if (input->follow & TK_FOLLOW_SHAPE && !tk_shape_equal(&own->shape, &other->shape))
        aspect = "shape";
    if (!aspect)
        return TK_OK;
    char own_text[TK_TENSOR_INFO_TEXT_SIZE], other_text[TK_TENSOR_INFO_TEXT_SIZE];
    return TK_FAIL(error, TK_MISMATCH, "input '%s' is %s, but must have the %s of '%s', which is %s",
                   input->name, tk_tensor_info_text(own, own_text), aspect, input->like,
                   tk_tensor_info_text(other, other_text));
}

tk_status tk_signature_of_inputs(tk_plan *plan, tk_error *error) {
    size_t input_count = plan->op->prototype.input_count;
    const tk_instance *end = plan->instances + plan->starts[input_count];
    for (const tk_instance *instance = plan->instances; instance < end; instance++)
        TK_TRY(plan->signatures->operands[instance->operand].promoted
                   ? promote(plan, instance, error)
                   : check_like_first_member(plan, instance, error));
    TK_TRY(match(plan, input_count, &plan->signature, error));
    for (const tk_instance *instance = plan->instances; instance < end; instance++)
        TK_TRY(check_following(plan, instance, plan->signature, error));
    return TK_OK;
}

tk_status tk_signature_check_outputs(const tk_plan *plan, tk_error *error) {
    for (size_t i = plan->starts[plan->op->prototype.input_count]; i < plan->instance_count; i++)
        TK_TRY(check_like_first_member(plan, &plan->instances[i], error));
    size_t signature;
    return match(plan, plan->op->prototype.input_count + plan->op->prototype.output_count, &signature, error);
}
