#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "analysis/emit.h"

/* The length of the name or number that `text` starts with. */
static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '\'' ||
           strncmp(text + length, "::", 2) == 0)
        length += text[length] == ':' ? 2 : 1;
    return length;
}

static void write_constant(tk_string *out, tk_expr_value value) {
    if (value.is_unsigned || value.bits <= INT64_MAX)
        tk_string_add(out, "%" PRIu64 "%s", value.bits, value.is_unsigned ? "U" : "");
    else if (value.bits == (uint64_t)INT64_MIN)
        tk_string_add(out, "(-%" PRId64 " - 1)", INT64_MAX);
    else
        tk_string_add(out, "(%" PRId64 ")", (int64_t)value.bits);
}

/* The device's build knows none of the script's constants, so their values take their place. */
static void write_expression(tk_string *out, const tk_rules *rules, const char *text) {
    size_t count;
    const tk_expr_constant *constants = tk_rules_constants(rules, &count);
    while (*text) {
        size_t length = word_length(text), i = 0;
        while (i < count &&
               (strlen(constants[i].name) != length || strncmp(constants[i].name, text, length) != 0))
            i++;
        if (i < count)
            write_constant(out, constants[i].value);
        else if (length > 0)
            tk_string_add(out, "%.*s", (int)length, text);
        else
            tk_string_add(out, "%c", isspace((unsigned char)*text) ? ' ' : *text);
        text += length > 0 ? length : 1;
    }
}

/* Operands go by position, so one whose name is taken can have another. */
static void write_operand(tk_string *out, const tk_outline *outline, size_t index) {
    const char *name = tk_op_operand(outline->op, NULL, index)->name;
    bool is_taken = tk_emit_takes_name(outline, name);
    for (size_t i = 0; i < index; i++)
        is_taken |= strcmp(tk_op_operand(outline->op, NULL, i)->name, name) == 0;
    tk_string_add(out, "GM_ADDR %s", name);
    if (is_taken)
        tk_string_add(out, "_operand%zu", index);
    tk_string_add(out, ", ");
}

static void write_signature(tk_string *out, const tk_outline *outline, const char *function_name) {
    const tk_param *param;
    for (size_t i = 0; outline->key_template && (param = tk_template_param(outline->key_template, i)); i++)
        tk_string_add(out, "%s%s %s", i > 0 ? ", " : "template <",
                      param->kind == TK_PARAM_DATATYPE ? "typename"
                      : param->kind == TK_PARAM_BOOL   ? "bool"
                                                       : "uint64_t",
                      param->name);
    tk_string_add(out, "%s__global__ __aicore__ void %s(", outline->key_template ? ">\n" : "extern \"C\" ",
                  function_name);
    for (size_t i = 0; outline->op && tk_op_operand(outline->op, NULL, i); i++)
        write_operand(out, outline, i);
    tk_string_add(out, "GM_ADDR workspace, GM_ADDR tiling)\n");
}

/* A tiling_def struct with no rules is registered on the host alone. */
static bool registers_structs(const tk_outline *outline) {
    const tk_struct *layout;
    if (outline->rules || !outline->default_struct)
        return outline->rules != NULL;
    return tk_outline_find_struct(outline, outline->default_struct, &layout, NULL) == TK_OK &&
           tk_struct_description(layout)->style == TK_STRUCT_PLAIN;
}

static void write_branches(tk_string *out, const tk_outline *outline) {
    for (size_t i = 0; i < outline->key_count; i++) {
        uint64_t key = outline->keys[i];
        tk_string_add(out, "    %sif (TILING_KEY_IS(%" PRIu64 "%s)) {\n", i > 0 ? "} else " : "", key,
                      tk_literal_suffix(key));
        const char *name;
        if (tk_outline_struct_of(outline, key, &name, NULL) == TK_OK && name)
            tk_string_add(out, "        GET_TILING_DATA_WITH_STRUCT(%s, tilingData, tiling);\n", name);
    }
    tk_string_add(out, "    }\n");
}

void tk_emit_entry(tk_string *out, const tk_outline *outline, const char *function_name) {
    tk_string_add(out, "#include \"kernel_operator.h\"\n\n// The computation is yours to add.\n");
    write_signature(out, outline, function_name);
    tk_string_add(out, "{\n");
    if (registers_structs(outline))
        tk_string_add(out, "    REGISTER_TILING_DEFAULT(%s);\n", outline->default_struct);
    const tk_rule *rule;
    for (size_t i = 0; outline->rules && (rule = tk_rules_rule(outline->rules, i)); i++) {
        tk_string_add(out, "    REGISTER_TILING_FOR_TILINGKEY(\"");
        write_expression(out, outline->rules, rule->expr);
        tk_string_add(out, "\", %s);\n", rule->struct_name);
    }
    if (!outline->key_template && outline->key_count > 0)
        write_branches(out, outline);
    tk_string_add(out, "}\n");
}
