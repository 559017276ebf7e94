#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "ascend.h"

/* The length of the name or number that `text` starts with. */
static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '\'' ||
           strncmp(text + length, "::", 2) == 0)
        length += text[length] == ':' ? 2 : 1;
    return length;
}

static void write_constant(FILE *out, tk_expr_value value) {
    if (value.is_unsigned || value.bits <= INT64_MAX)
        fprintf(out, "%" PRIu64 "%s", value.bits, value.is_unsigned ? "U" : "");
    else if (value.bits == (uint64_t)INT64_MIN)
        fprintf(out, "(-%" PRId64 " - 1)", INT64_MAX);
    else
        fprintf(out, "(%" PRId64 ")", (int64_t)value.bits);
}

/* The device's build knows none of the script's constants, so their values take their place. */
static void write_expression(FILE *out, const tk_rules *rules, const char *text) {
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
            fwrite(text, 1, length, out);
        else
            fputc(isspace((unsigned char)*text) ? ' ' : *text, out);
        text += length > 0 ? length : 1;
    }
}

static void write_signature(FILE *out, const cli_source *source, const char *function_name) {
    const tk_param *param;
    for (size_t i = 0; source->tpl && (param = tk_template_param(source->tpl, i)); i++)
        fprintf(out, "%s%s %s", i > 0 ? ", " : "template <",
                param->kind == TK_PARAM_DATATYPE ? "typename"
                : param->kind == TK_PARAM_BOOL   ? "bool"
                                                 : "uint64_t",
                param->name);
    fprintf(out, "%s__global__ __aicore__ void %s(", source->tpl ? ">\n" : "extern \"C\" ", function_name);
    for (size_t i = 0; source->op && tk_op_operand(source->op, NULL, i); i++)
        fprintf(out, "GM_ADDR %s, ", tk_op_operand(source->op, NULL, i)->name);
    fputs("GM_ADDR workspace, GM_ADDR tiling)\n", out);
}

/* A tiling_def struct with no rules is registered on the host alone. */
static bool registers_structs(const cli_source *source) {
    const tk_struct *layout;
    if (source->rules || !source->default_struct)
        return source->rules != NULL;
    return cli_source_find_struct(source, source->default_struct, &layout, NULL) == TK_OK &&
           tk_struct_description(layout)->style == TK_STRUCT_PLAIN;
}

static void write_branches(FILE *out, const cli_source *source) {
    for (size_t i = 0; i < source->key_count; i++) {
        uint64_t key = source->keys[i];
        fprintf(out, "    %sif (TILING_KEY_IS(%" PRIu64 "%s)) {\n", i > 0 ? "} else " : "", key,
                cli_literal_suffix(key));
        const char *name;
        if (cli_source_struct_name(source, key, &name, NULL) == TK_OK && name)
            fprintf(out, "        GET_TILING_DATA_WITH_STRUCT(%s, tilingData, tiling);\n", name);
    }
    fputs("    }\n", out);
}

void cli_write_entry(FILE *out, const cli_source *source, const char *function_name) {
    fputs("#include \"kernel_operator.h\"\n\n// The computation is yours to add.\n", out);
    write_signature(out, source, function_name);
    fputs("{\n", out);
    if (registers_structs(source))
        fprintf(out, "    REGISTER_TILING_DEFAULT(%s);\n", source->default_struct);
    const tk_rule *rule;
    for (size_t i = 0; source->rules && (rule = tk_rules_rule(source->rules, i)); i++) {
        fputs("    REGISTER_TILING_FOR_TILINGKEY(\"", out);
        write_expression(out, source->rules, rule->expr);
        fprintf(out, "\", %s);\n", rule->struct_name);
    }
    if (!source->tpl && source->key_count > 0)
        write_branches(out, source);
    fputs("}\n", out);
}
