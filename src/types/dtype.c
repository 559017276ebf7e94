/* The table of dtypes, and their names. */
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "types/spelling.h"

typedef struct dtype_row {
    const char *name;
    const char *constant;
    const char *c_type;
    tk_dtype_kind kind;
    unsigned bits;
    const char *aliases[4];
} dtype_row;

static const dtype_row dtypes[] = {
    [TK_FLOAT32] = {"float32", "DT_FLOAT", "float", TK_KIND_REAL, 32, {"f32", "fp32"}},
    [TK_FLOAT16] = {"float16", "DT_FLOAT16", "half", TK_KIND_REAL, 16, {"f16", "fp16", "float16_t"}},
    [TK_INT8] = {"int8", "DT_INT8", "int8_t", TK_KIND_SIGNED, 8, {"s8", "i8"}},
    [TK_INT32] = {"int32", "DT_INT32", "int32_t", TK_KIND_SIGNED, 32, {"s32", "i32", "int"}},
    [TK_UINT8] = {"uint8", "DT_UINT8", "uint8_t", TK_KIND_UNSIGNED, 8, {"u8"}},
    [TK_INT16] = {"int16", "DT_INT16", "int16_t", TK_KIND_SIGNED, 16, {"s16", "i16", "short"}},
    [TK_UINT16] = {"uint16", "DT_UINT16", "uint16_t", TK_KIND_UNSIGNED, 16, {"u16"}},
    [TK_UINT32] = {"uint32", "DT_UINT32", "uint32_t", TK_KIND_UNSIGNED, 32, {"u32"}},
    [TK_INT64] = {"int64", "DT_INT64", "int64_t", TK_KIND_SIGNED, 64, {"s64", "i64", "long"}},
    [TK_UINT64] = {"uint64", "DT_UINT64", "uint64_t", TK_KIND_UNSIGNED, 64, {"u64"}},
    [TK_FLOAT64] = {"float64", "DT_DOUBLE", "double", TK_KIND_REAL, 64, {"f64", "fp64"}},
    [TK_BOOL] = {"bool", "DT_BOOL", "bool", TK_KIND_BOOL, 8, {"bool_", "boolean"}},
    [TK_STRING] = {"string", "DT_STRING", NULL, TK_KIND_OPAQUE, 0, {0}},
    [TK_DUAL_SUB_INT8] = {"dual_sub_int8", "DT_DUAL_SUB_INT8", NULL, TK_KIND_SIGNED, 8, {0}},
    [TK_DUAL_SUB_UINT8] = {"dual_sub_uint8", "DT_DUAL_SUB_UINT8", NULL, TK_KIND_UNSIGNED, 8, {0}},
    [TK_COMPLEX64] = {"complex64", "DT_COMPLEX64", "complex64", TK_KIND_COMPLEX, 64, {"c64", "cfloat"}},
    [TK_COMPLEX128] = {"complex128", "DT_COMPLEX128", NULL, TK_KIND_COMPLEX, 128, {"c128", "cdouble"}},
    [TK_QINT8] = {"qint8", "DT_QINT8", NULL, TK_KIND_SIGNED, 8, {0}},
    [TK_QINT16] = {"qint16", "DT_QINT16", NULL, TK_KIND_SIGNED, 16, {0}},
    [TK_QINT32] = {"qint32", "DT_QINT32", NULL, TK_KIND_SIGNED, 32, {0}},
    [TK_QUINT8] = {"quint8", "DT_QUINT8", NULL, TK_KIND_UNSIGNED, 8, {0}},
    [TK_QUINT16] = {"quint16", "DT_QUINT16", NULL, TK_KIND_UNSIGNED, 16, {0}},
    [TK_RESOURCE] = {"resource", "DT_RESOURCE", NULL, TK_KIND_OPAQUE, 64, {0}},
    [TK_STRING_REF] = {"string_ref", "DT_STRING_REF", NULL, TK_KIND_OPAQUE, 0, {0}},
    [TK_DUAL] = {"dual", "DT_DUAL", NULL, TK_KIND_OPAQUE, 40, {0}},
    [TK_VARIANT] = {"variant", "DT_VARIANT", NULL, TK_KIND_OPAQUE, 64, {0}},
    [TK_BFLOAT16] = {"bfloat16", "DT_BF16", "bfloat16_t", TK_KIND_REAL, 16, {0}},
    [TK_DTYPE_UNDEFINED] = {"undefined", "DT_UNDEFINED", NULL, TK_KIND_OPAQUE, 0, {0}},
    [TK_INT4] = {"int4", "DT_INT4", "int4b_t", TK_KIND_SIGNED, 4, {"s4", "i4"}},
    [TK_UINT1] = {"uint1", "DT_UINT1", NULL, TK_KIND_UNSIGNED, 1, {0}},
    [TK_INT2] = {"int2", "DT_INT2", NULL, TK_KIND_SIGNED, 2, {0}},
    [TK_UINT2] = {"uint2", "DT_UINT2", NULL, TK_KIND_UNSIGNED, 2, {0}},
    [TK_COMPLEX32] = {"complex32", "DT_COMPLEX32", NULL, TK_KIND_COMPLEX, 32, {"c32", "chalf"}},
    [TK_HIFLOAT8] = {"hifloat8", "DT_HIFLOAT8", "hifloat8_t", TK_KIND_REAL, 8, {"hif8"}},
    [TK_FLOAT8_E5M2] = {"float8_e5m2", "DT_FLOAT8_E5M2", "fp8_e5m2_t", TK_KIND_REAL, 8, {"fp8_e5m2"}},
    [TK_FLOAT8_E4M3FN] = {"float8_e4m3fn",
                          "DT_FLOAT8_E4M3FN",
                          "fp8_e4m3fn_t",
                          TK_KIND_REAL,
                          8,
                          {"fp8_e4m3fn", "fp8_e4m3", "float8_e4m3"}},
    [TK_FLOAT8_E8M0] = {"float8_e8m0",
                        "DT_FLOAT8_E8M0",
                        NULL,
                        TK_KIND_REAL,
                        8,
                        {"fp8_e8m0", "fp8_e8m0_t", "float8_e8m0fnu"}},
    [TK_FLOAT6_E3M2] = {"float6_e3m2", "DT_FLOAT6_E3M2", NULL, TK_KIND_REAL, 6, {"fp6_e3m2"}},
    [TK_FLOAT6_E2M3] = {"float6_e2m3", "DT_FLOAT6_E2M3", NULL, TK_KIND_REAL, 6, {"fp6_e2m3"}},
    [TK_FLOAT4_E2M1] = {"float4_e2m1", "DT_FLOAT4_E2M1", "fp4x2_e2m1_t", TK_KIND_REAL, 4, {"fp4_e2m1"}},
    [TK_FLOAT4_E1M2] = {"float4_e1m2", "DT_FLOAT4_E1M2", "fp4x2_e1m2_t", TK_KIND_REAL, 4, {"fp4_e1m2"}},
};

static const dtype_row *row_of(tk_dtype dtype) {
    static const dtype_row unknown;
    return (unsigned)dtype < TK_COUNT_OF(dtypes) ? &dtypes[dtype] : &unknown;
}

const char *tk_dtype_name(tk_dtype dtype) {
    return row_of(dtype)->name;
}

const char *tk_dtype_c_type(tk_dtype dtype) {
    return row_of(dtype)->c_type;
}

tk_dtype_kind tk_dtype_kind_of(tk_dtype dtype) {
    return row_of(dtype)->kind;
}

unsigned tk_dtype_bits(tk_dtype dtype) {
    return row_of(dtype)->bits;
}

size_t tk_dtype_size(tk_dtype dtype) {
    return row_of(dtype)->bits / 8;
}

const char *tk_dtype_constant(unsigned value) {
    return value == TK_COUNT_OF(dtypes) ? "DT_MAX" : row_of((tk_dtype)value)->constant;
}

static bool spells(const dtype_row *row, const char *word) {
    for (const char *const *alias = row->aliases; *alias; alias++)
        if (strcasecmp(word, *alias) == 0)
            return true;
    return strcasecmp(word, row->name) == 0 || strcasecmp(word, row->constant + strlen("DT_")) == 0 ||
           (row->c_type && strcasecmp(word, row->c_type) == 0);
}

tk_status tk_dtype_parse(const char *text, tk_dtype *dtype, tk_error *error) {
    char buffer[TK_WORD_SIZE];
    const char *word = tk_bare_word(text, strlen(text), buffer);
    word = tk_without_prefix(tk_without_prefix(tk_without_prefix(word, "C_DT_"), "DT_"), "ACL_");

    for (size_t i = 0; i < TK_COUNT_OF(dtypes); i++)
        if (dtypes[i].name && spells(&dtypes[i], word)) {
            *dtype = (tk_dtype)i;
            return TK_OK;
        }

    const char *nearest = NULL;
    for (size_t i = 0; i < TK_COUNT_OF(dtypes); i++)
        if (dtypes[i].name)
            nearest = tk_nearer_name(word, nearest, dtypes[i].name);
    return tk_fail_unknown_name(error, "dtype", text, nearest, "float32, float16, bfloat16, int32 or bool");
}
