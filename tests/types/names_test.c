#include <tilekey/types.h>

#include "support/test.h"

static tk_error error;

static const struct {
    const char *text;
    tk_dtype dtype;
} spellings[] = {
    {"float16", TK_FLOAT16},
    {"half", TK_FLOAT16},
    {"FP16", TK_FLOAT16},
    {"DT_FLOAT16", TK_FLOAT16},
    {"C_DT_FLOAT16", TK_FLOAT16},
    {" ge::DT_FLOAT16\r\n", TK_FLOAT16},
    {"torch.float16", TK_FLOAT16},
    {"ACL_FLOAT16", TK_FLOAT16},
    {"ge::DataType::DT_BF16", TK_BFLOAT16},
    {"bf16", TK_BFLOAT16},
    {"float", TK_FLOAT32},
    {"DT_FLOAT", TK_FLOAT32},
    {"double", TK_FLOAT64},
    {"np.int64", TK_INT64},
    {"uint8_t", TK_UINT8},
    {"int4b_t", TK_INT4},
    {"fp8_e4m3fn_t", TK_FLOAT8_E4M3FN},
    {"c32", TK_COMPLEX32},
};

TEST_EACH(dtype_spellings, TK_COUNT_OF(spellings)) {
    tk_dtype dtype;
    ASSERT_OK(tk_dtype_parse(spellings[_i].text, &dtype, &error));
    ck_assert_int_eq(dtype, spellings[_i].dtype);
}

TEST(unknown_names_get_advice) {
    tk_dtype dtype;
    tk_format format;
    tk_kernel_type type;
    tk_dtype_set set;
    ASSERT_FAILS(tk_dtype_parse("flaot16", &dtype, &error), TK_NOT_FOUND, "'flaot16'; did you mean float16?");
    ASSERT_FAILS(tk_dtype_parse("", &dtype, &error), TK_NOT_FOUND, "such as float32");
    ASSERT_FAILS(tk_format_parse("NC1HWCO", &format, &error), TK_NOT_FOUND, "did you mean NC1HWC0?");
    ASSERT_FAILS(tk_kernel_type_parse("AIV_ONYL", &type, &error), TK_NOT_FOUND, "did you mean AIV_ONLY?");
    ASSERT_FAILS(tk_dtype_set_parse("half, NumbreType", &set, &error), TK_NOT_FOUND,
                 "did you mean NumberType?");
    ASSERT_FAILS(tk_dtype_set_parse("half,", &set, &error), TK_NOT_FOUND, "''");

    char long_name[1000] = "float16";
    memset(long_name + 7, ' ', 900);
    long_name[907] = 'x';
    ASSERT_FAILS(tk_dtype_parse(long_name, &dtype, &error), TK_NOT_FOUND, "unknown dtype");
}

TEST(every_name_and_constant_reads_back) {
    size_t dtypes = 0, formats = 0, types = 0;
    for (unsigned value = 0; value < TK_CONSTANT_LIMIT; value++) {
        tk_dtype dtype;
        tk_format format;
        tk_kernel_type type;
        if (tk_dtype_name(value)) {
            ASSERT_OK(tk_dtype_parse(tk_dtype_name(value), &dtype, &error));
            ck_assert_uint_eq(dtype, value);
            ASSERT_OK(tk_dtype_parse(tk_constant_name(TK_CONSTANTS_DTYPE, value), &dtype, &error));
            ck_assert_uint_eq(dtype, value);
            dtypes++;
        }
        if (tk_format_name(value)) {
            ASSERT_OK(tk_format_parse(tk_constant_name(TK_CONSTANTS_FORMAT, value), &format, &error));
            ck_assert_uint_eq(format, value);
            formats++;
        }
        if (tk_kernel_type_name(value)) {
            ASSERT_OK(tk_kernel_type_parse(tk_constant_name(TK_CONSTANTS_KERNEL_TYPE, value), &type, &error));
            ck_assert_uint_eq(type, value);
            types++;
        }
    }
    ck_assert_uint_eq(dtypes, 41);
    ck_assert_uint_eq(formats, 55);
    ck_assert_uint_eq(types, 12);
}

TEST(constants_have_the_vendors_numbers) {
    ck_assert_str_eq(tk_constant_name(TK_CONSTANTS_DTYPE, 27), "DT_BF16");
    ck_assert_str_eq(tk_constant_name(TK_CONSTANTS_DTYPE, 42), "DT_MAX");
    ck_assert_str_eq(tk_constant_name(TK_CONSTANTS_FORMAT, 25), "FORMAT_C1HWNCoC0");
    ck_assert_str_eq(tk_constant_name(TK_CONSTANTS_FORMAT, 255), "FORMAT_MAX");
    ck_assert_str_eq(tk_constant_name(TK_CONSTANTS_TPL_KERNEL_TYPE, 7), "ASCENDC_TPL_MIX_AIC_1_2");
    ck_assert_str_eq(tk_constant_name(TK_CONSTANTS_KERNEL_TYPE, 12), "KERNEL_TYPE_MAX");
    ck_assert_ptr_null(tk_constant_name(TK_CONSTANTS_DTYPE, 5));
    ck_assert_ptr_null(tk_constant_name(TK_CONSTANTS_TPL_KERNEL_TYPE, 2));
    ck_assert_ptr_null(tk_constant_name(TK_CONSTANTS_KERNEL_TYPE, 13));
    ck_assert_ptr_null(tk_constant_name((tk_constant_family)9, 0));
}

TEST(formats_and_kernel_types_have_other_spellings) {
    tk_format format;
    tk_kernel_type type;
    ASSERT_OK(tk_format_parse("nz", &format, &error));
    ck_assert_int_eq(format, 29);
    ASSERT_OK(tk_format_parse("C_FORMAT_nhwc", &format, &error));
    ck_assert_int_eq(format, 1);
    ASSERT_OK(tk_kernel_type_parse("ascendc_tpl_mix_aic_1_1", &type, &error));
    ck_assert_int_eq(type, 6);
}

TEST(sizes) {
    ck_assert_uint_eq(tk_dtype_bits(TK_UINT1), 1);
    ck_assert_uint_eq(tk_dtype_bits(TK_FLOAT6_E2M3), 6);
    ck_assert_uint_eq(tk_dtype_size(TK_INT4), 0);
    ck_assert_uint_eq(tk_dtype_size(TK_COMPLEX32), 4);
    ck_assert_uint_eq(tk_dtype_bits(TK_STRING), 0);
    ck_assert_uint_eq(tk_dtype_bits((tk_dtype)-1), 0);
    ck_assert_str_eq(tk_dtype_c_type(TK_BFLOAT16), "bfloat16_t");
}

#define INTEGERS "int8, int32, uint8, int16, uint16, uint32, int64, uint64"
#define REALS "float32, float16, " INTEGERS ", float64"
#define QUANTISED "qint8, qint16, qint32, quint8, quint16"

static const char *const tensor_types[][2] = {
    {"ALL", REALS ", bool, string, complex64, complex128, " QUANTISED ", resource"},
    {"QuantifiedType", QUANTISED},
    {"OrdinaryType", REALS ", bool, complex64, complex128"},
    {"BasicType", REALS ", complex64, complex128, " QUANTISED},
    {"NumberType", REALS ", complex64, complex128, qint8, qint32, quint8"},
    {"RealNumberType", REALS},
    {"ComplexDataType", "complex64, complex128"},
    {"IntegerDataType", INTEGERS},
    {"SignedDataType", "int8, int32, int16, int64"},
    {"UnsignedDataType", "uint8, uint16, uint32, uint64"},
    {"FloatingDataType", "float32, float16, float64"},
    {"IndexNumberType", "int32, int64"},
    {"UnaryDataType", "float32, float16, float64, complex64, complex128"},
    {"FLOAT", "float32, float16"},
};

TEST_EACH(tensor_types_are_as_specified, TK_COUNT_OF(tensor_types)) {
    tk_dtype_set listed, parsed;
    char text[512];
    ck_assert_str_eq(tk_tensor_type_at((size_t)_i, &listed), tensor_types[_i][0]);
    ASSERT_OK(tk_dtype_set_parse(tensor_types[_i][0], &parsed, &error));
    ck_assert_uint_eq(parsed, listed);
    ck_assert_str_eq(tk_dtype_set_text(listed, text, sizeof text), tensor_types[_i][1]);
}

TEST(sets_are_made_from_dtypes_and_other_sets) {
    tk_dtype_set set;
    char text[64];
    ASSERT_OK(tk_dtype_set_parse("TensorType::IndexNumberType() | bf16, float", &set, &error));
    ck_assert_str_eq(tk_dtype_set_text(set, text, sizeof text), "float32, int32, int64, bfloat16");
    ck_assert_str_eq(tk_dtype_set_text(set, text, 6), "float");
    ck_assert(!tk_dtype_set_has(~set, (tk_dtype)200));
    ck_assert_ptr_null(tk_tensor_type_at(TK_COUNT_OF(tensor_types), NULL));
}
