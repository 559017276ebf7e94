/* What the vendor's build puts around a kernel file. Before it come the signature's macros, the key and the
 * host's structs; after it, the call of its entry point with the key's template arguments. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "analysis/emit.h"
#include "base/error.h"
#include "import/kernel.h"
#include "import/variant.h"

static const char *const kernel_types[] = {
    [TK_FLOAT32] = "float",
    [TK_FLOAT16] = "half",
    [TK_BFLOAT16] = "bfloat16_t",
    [TK_FLOAT64] = "double",
    [TK_BOOL] = "bool",
    [TK_INT8] = "int8_t",
    [TK_INT16] = "int16_t",
    [TK_INT32] = "int32_t",
    [TK_INT64] = "int64_t",
    [TK_UINT8] = "uint8_t",
    [TK_UINT16] = "uint16_t",
    [TK_UINT32] = "uint32_t",
    [TK_UINT64] = "uint64_t",
    [TK_UINT1] = "AscendC::uint1b_t",
    [TK_INT2] = "AscendC::int2b_t",
    [TK_INT4] = "AscendC::int4b_t",
    [TK_COMPLEX32] = "complex32",
    [TK_COMPLEX64] = "complex64",
    [TK_HIFLOAT8] = "hifloat8_t",
    [TK_FLOAT8_E5M2] = "fp8_e5m2_t",
    [TK_FLOAT8_E4M3FN] = "fp8_e4m3fn_t",
    [TK_FLOAT8_E8M0] = "fp8_e8m0_t",
    [TK_FLOAT4_E2M1] = "fp4x2_e2m1_t",
    [TK_FLOAT4_E1M2] = "fp4x2_e1m2_t",
};

/* As for the vendor, a dtype that kernels lack fails only where it is used. */
static const char *kernel_type(uint64_t dtype) {
    return dtype < TK_COUNT_OF(kernel_types) && kernel_types[dtype] ? kernel_types[dtype] : "unknown";
}

static const char *macro_stem(tk_scratchpad *scratch, const tk_op *op, size_t operand) {
    size_t input_count = tk_op_input_count(op);
    bool repeats_input = operand >= input_count && tk_op_output_is_input(op, operand - input_count, NULL);
    char *stem = tk_arena_format(&scratch->arena, "%s%s", tk_op_operand(op, NULL, operand)->name,
                                 repeats_input ? "_REF" : "");
    for (char *at = stem; at && *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return stem ? stem : "";
}

tk_paths tk_wrapper_macros(tk_scratchpad *scratch, const tk_variant *variant) {
    tk_paths macros = {0};
    for (size_t i = 0; tk_op_operand(variant->op, NULL, i); i++) {
        tk_operand_type type = variant->types[i];
        const char *stem = macro_stem(scratch, variant->op, i);
        const char *dtype = tk_constant_name(TK_CONSTANTS_DTYPE, type.dtype);
        const char *format = tk_constant_name(TK_CONSTANTS_FORMAT, type.format);
        if (type.dtype != TK_DTYPE_UNDEFINED && dtype && format)
            TK_ADD_WORDS(scratch, &macros,
                         tk_scratch_format(scratch, "DTYPE_%s=%s", stem, kernel_type(type.dtype)),
                         tk_scratch_format(scratch, "ORIG_DTYPE_%s=%s", stem, dtype),
                         tk_scratch_format(scratch, "FORMAT_%s=%s", stem, format));
    }
    return macros;
}

/* ---- The prologue ---- */

/* A definition of the user's, by -D, stands. */
static void write_macros(tk_string *out, const tk_paths *macros) {
    for (size_t i = 0; i < macros->count; i++) {
        const char *name = macros->items[i];
        int length = (int)strcspn(name, "=");
        tk_string_add(out, "#ifndef %.*s\n#define %.*s %s\n#endif\n", length, name, length, name,
                      name + length + 1);
    }
}

/* Kernels compare FORMAT_X with these in #if. */
static void write_formats(tk_string *out) {
    for (unsigned format = 0; format < TK_CONSTANT_LIMIT; format++) {
        const char *name = tk_constant_name(TK_CONSTANTS_FORMAT, format);
        if (name)
            tk_string_add(out, "#define %s %u\n", name, format);
    }
}

static bool kernel_declares(const tk_outline *outline, const char *name) {
    const tk_struct *layout;
    tk_status status = outline ? tk_outline_find_struct(outline, name, &layout, NULL) : TK_NOT_FOUND;
    return status == TK_OK ? tk_struct_description(layout)->style == TK_STRUCT_PLAIN : status != TK_NOT_FOUND;
}

static void write_structs(tk_string *out, const tk_variant *variant, const tk_outline *outline) {
    const tk_module *module = variant->op->context;
    for (size_t i = 0; i < module->host->struct_count; i++) {
        tk_struct_info info = {.name = module->host->structs[i].name, .layout = module->structs[i]};
        if (!info.layout || kernel_declares(outline, info.name))
            continue;
        tk_string_add(out, "#ifndef TK_DECLARES_%s\n", info.name);
        tk_emit_structs(out, &(tk_outline){.structs = &info, .struct_count = 1}, variant->op->name);
        tk_string_add(out, "#endif\n");
    }
    const char *selected = tk_module_struct_name(module, outline, variant->key);
    tk_string_add(out, "#undef TK_TILING_STRUCT\n#define TK_TILING_STRUCT %s\n",
                  selected ? selected : "::tilekey::NoTilingData");
}

const char *tk_wrapper_for_test(tk_builder *builder, const tk_variant *variant, const tk_paths *macros,
                                const char *tiling_header) {
    tk_scratchpad *scratch = &builder->scratch;
    tk_string text = {.allocator = &scratch->allocator};
    /* The host's API has the formats as an enum, which macros would spoil. */
    tk_string_add(&text, "#ifndef TILEKEY_ASCENDC_HOST_H\n");
    write_formats(&text);
    tk_string_add(&text, "#endif\n");
    write_macros(&text, macros);
    if (tiling_header) {
        tk_string_add(&text, "#include \"%s\"\n", tiling_header);
    } else if (variant->file) {
        tk_outline *outline = tk_variant_outline(builder, variant);
        write_structs(&text, variant, outline);
        tk_outline_free(outline);
    }
    tk_paths defaults = tk_wrapper_macros(scratch, variant);
    write_macros(&text, &defaults);
    const char *prologue = tk_string_take(&text, &scratch->arena);
    return prologue ? prologue : "";
}

/* ---- The epilogue ---- */

static tk_status write_arguments(tk_string *out, const tk_template *tpl, uint64_t key, tk_error *error) {
    uint64_t values[TK_TEMPLATE_MAX_PARAMS];
    TK_TRY(tk_template_decode(tpl, key, values, NULL, error));
    const tk_param *param;
    for (size_t i = 0; (param = tk_template_param(tpl, i)); i++) {
        tk_string_add(out, i ? ", " : "<");
        if (param->kind == TK_PARAM_DATATYPE)
            tk_string_add(out, "%s", kernel_type(values[i]));
        else
            tk_string_add(out, "%" PRIu64 "%s", values[i], tk_literal_suffix(values[i]));
    }
    tk_string_add(out, ">");
    return TK_OK;
}

tk_status tk_wrapper_write(tk_builder *builder, const tk_variant *variant, const tk_outline *outline,
                           tk_target *target) {
    tk_scratchpad *scratch = &builder->scratch;
    const tk_op *op = variant->op;
    tk_entry_point entry = tk_kernel_find_entry(builder, variant->file, op->name);

    tk_string text = {.allocator = &scratch->allocator};
    tk_paths macros = tk_wrapper_macros(scratch, variant);
    write_formats(&text);
    write_macros(&text, &macros);
    tk_string_add(&text, "#undef TILING_KEY_VAR\n#define TILING_KEY_VAR %" PRIu64 "UL\n", variant->key);
    write_structs(&text, variant, outline);
    if (entry.has_c_linkage)
        tk_string_add(&text, "#define %s(...) TK_RENAMED(%s, __VA_ARGS__)\n", entry.name, entry.name);
    target->prologue = tk_string_take(&text, &scratch->arena);

    tk_string_add(&text, "TK_EXPORT_ENTRY(%zu, %zu, %zu, %s%s", tk_op_input_count(op), tk_op_output_count(op),
                  variant->platform->system_workspace, entry.name, entry.has_c_linkage ? "_entry" : "");
    if (outline && outline->key_template)
        TK_TRY(write_arguments(&text, outline->key_template, variant->key, builder->error));
    else if (outline && outline->template_error.status != TK_NOT_FOUND)
        return TK_FAIL(builder->error, outline->template_error.status, "%s", outline->template_error.message);
    tk_string_add(&text, ")\n");
    target->epilogue = tk_string_take(&text, &scratch->arena);
    return target->prologue && target->epilogue ? TK_OK : TK_FAIL_NO_MEMORY(builder->error);
}
