#include <inttypes.h>

#include "analysis/emit.h"

/* ASCENDC_TPL_<stem>_DECL and _SEL. */
static const struct {
    const char *declared, *selected;
} stems[] = {
    [TK_PARAM_UINT] = {"UINT", "UINT"},       [TK_PARAM_BOOL] = {"BOOL", "BOOL"},
    [TK_PARAM_DTYPE] = {"DTYPE", "DTYPE"},    [TK_PARAM_DATATYPE] = {"DATATYPE", "DATATYPE"},
    [TK_PARAM_FORMAT] = {"FORMAT", "FORMAT"}, [TK_PARAM_KERNEL_TYPE] = {"KERNEL_TYPE", "SHARED_KERNEL_TYPE"},
};

static void write_number(tk_string *out, uint64_t number) {
    tk_string_add(out, ", %" PRIu64 "%s", number, tk_literal_suffix(number));
}

/* The vendor's enumerator reads its constants in some kinds of parameter, and only digits in others. */
static void write_value(tk_string *out, const tk_template *tpl, size_t param, uint64_t value) {
    tk_param_kind kind = tk_template_param(tpl, param)->kind;
    tk_constant_family family = kind == TK_PARAM_KERNEL_TYPE ? TK_CONSTANTS_TPL_KERNEL_TYPE
                                : kind == TK_PARAM_FORMAT    ? TK_CONSTANTS_FORMAT
                                                             : TK_CONSTANTS_DTYPE;
    const char *name = tk_template_value_name(tpl, param, value);
    uint64_t meant;
    bool is_constant = kind != TK_PARAM_BOOL && kind != TK_PARAM_DTYPE && name &&
                       tk_param_kind_parse_value(kind, name, &meant) && meant == value;
    if (is_constant)
        tk_string_add(out, ", %s%s", kind == TK_PARAM_KERNEL_TYPE ? "" : "C_",
                      tk_constant_name(family, (unsigned)value));
    else
        write_number(out, value);
}

static void write_uint_list(tk_string *out, const tk_value_list *list) {
    tk_string_add(out, ", ASCENDC_TPL_UI_%s",
                  list->range_count == 0   ? "LIST"
                  : list->value_count == 0 ? "RANGE"
                                           : "MIX");
    if (list->range_count > 0)
        write_number(out, list->range_count);
    for (size_t i = 0; i < list->range_count; i++) {
        write_number(out, list->ranges[i].first);
        write_number(out, list->ranges[i].last);
    }
    for (size_t i = 0; i < list->value_count; i++)
        write_number(out, list->values[i]);
}

/* Only a uint's macros take ranges, and the other kinds have at most 256 values. */
static void write_list(tk_string *out, const tk_template *tpl, size_t param, const tk_value_list *list) {
    if (tk_template_param(tpl, param)->kind == TK_PARAM_UINT) {
        write_uint_list(out, list);
        return;
    }
    for (size_t i = 0; i < list->range_count; i++)
        for (uint64_t value = list->ranges[i].first; value <= list->ranges[i].last; value++)
            write_value(out, tpl, param, value);
    for (size_t i = 0; i < list->value_count; i++)
        write_value(out, tpl, param, list->values[i]);
}

static void write_declaration(tk_string *out, const tk_template *tpl, size_t index) {
    const tk_param *param = tk_template_param(tpl, index);
    tk_string_add(out, ",\n    ASCENDC_TPL_%s_DECL(%s", stems[param->kind].declared, param->name);
    if (param->kind == TK_PARAM_UINT)
        write_number(out, param->bits);
    write_list(out, tpl, index, &param->list);
    if (param->binding != TK_UNBOUND)
        tk_string_add(out, ", ASCENDC_TPL_%s(%" PRIu32 ")",
                      param->binding == TK_FROM_INPUT ? "INPUT" : "OUTPUT", param->tensor_index);
    tk_string_add(out, ")");
}

static void write_selection(tk_string *out, const tk_template *tpl, const tk_selection *selection) {
    tk_string_add(out, "\n    ASCENDC_TPL_ARGS_SEL(");
    if (selection->has_kernel_type)
        tk_string_add(out, "\n        ASCENDC_TPL_KERNEL_TYPE_SEL(%s),",
                      tk_constant_name(TK_CONSTANTS_TPL_KERNEL_TYPE, selection->kernel_type));
    for (size_t i = 0; i < selection->choice_count; i++) {
        const tk_param *param = tk_template_param(tpl, i);
        tk_string_add(out, "%s\n        ASCENDC_TPL_%s_SEL(%s", i > 0 ? "," : "", stems[param->kind].selected,
                      param->name);
        write_list(out, tpl, i, &selection->choices[i].list);
        tk_string_add(out, ")");
    }
    if (selection->deterministic)
        tk_string_add(out, ",\n        ASCENDC_TPL_DETERMINISTIC_SEL(true)");
    if (selection->struct_name)
        tk_string_add(out, ",\n        ASCENDC_TPL_TILING_STRUCT_SEL(%s)", selection->struct_name);
    tk_string_add(out, ")");
}

void tk_emit_template(tk_string *out, const tk_template *tpl) {
    tk_string_add(out, "#include \"ascendc/host_api/tiling/template_argument.h\"\n\nASCENDC_TPL_ARGS_DECL(%s",
                  tk_template_name(tpl));
    for (size_t i = 0; i < tk_template_param_count(tpl); i++)
        write_declaration(out, tpl, i);
    tk_string_add(out, ");\n\nASCENDC_TPL_SEL(");
    for (size_t i = 0; i < tk_template_selection_count(tpl); i++) {
        tk_string_add(out, "%s", i > 0 ? "," : "");
        write_selection(out, tpl, tk_template_selection(tpl, i));
    }
    tk_string_add(out, ");\n");
}
