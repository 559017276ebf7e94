/* Dtypes, formats and kernel types, with the vendor's numbers, and what follows from them: sets of
 * dtypes, promotion, single values, shapes and the shapes of blocked formats. Nothing here allocates.
 *
 * A function that takes one of these enums accepts any integer, and gives NULL, 0 or false for one that
 * it does not know. */
#ifndef TILEKEY_TYPES_H
#define TILEKEY_TYPES_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

/* ---- Dtypes ---- */

typedef enum tk_dtype {
    TK_FLOAT32 = 0,
    TK_FLOAT16 = 1,
    TK_INT8 = 2,
    TK_INT32 = 3,
    TK_UINT8 = 4,
    TK_INT16 = 6,
    TK_UINT16 = 7,
    TK_UINT32 = 8,
    TK_INT64 = 9,
    TK_UINT64 = 10,
    TK_FLOAT64 = 11,
    TK_BOOL = 12,
    TK_STRING = 13,
    TK_DUAL_SUB_INT8 = 14,
    TK_DUAL_SUB_UINT8 = 15,
    TK_COMPLEX64 = 16,
    TK_COMPLEX128 = 17,
    TK_QINT8 = 18,
    TK_QINT16 = 19,
    TK_QINT32 = 20,
    TK_QUINT8 = 21,
    TK_QUINT16 = 22,
    TK_RESOURCE = 23,
    TK_STRING_REF = 24,
    TK_DUAL = 25,
    TK_VARIANT = 26,
    TK_BFLOAT16 = 27,
    TK_DTYPE_UNDEFINED = 28,
    TK_INT4 = 29,
    TK_UINT1 = 30,
    TK_INT2 = 31,
    TK_UINT2 = 32,
    TK_COMPLEX32 = 33,
    TK_HIFLOAT8 = 34,
    TK_FLOAT8_E5M2 = 35,
    TK_FLOAT8_E4M3FN = 36,
    TK_FLOAT8_E8M0 = 37,
    TK_FLOAT6_E3M2 = 38,
    TK_FLOAT6_E2M3 = 39,
    TK_FLOAT4_E2M1 = 40,
    TK_FLOAT4_E1M2 = 41
} tk_dtype;

/* Every dtype, in this release and later ones, is below this. */
#define TK_DTYPE_LIMIT 64

/* What sort of number a dtype holds. Quantised types count as integers. */
typedef enum tk_dtype_kind {
    TK_KIND_OPAQUE, /* no number: string, resource, variant and the like */
    TK_KIND_BOOL,
    TK_KIND_SIGNED,
    TK_KIND_UNSIGNED,
    TK_KIND_REAL,
    TK_KIND_COMPLEX
} tk_dtype_kind;

/* Such as "float16". */
TK_API const char *tk_dtype_name(tk_dtype dtype);

/* The C++ type in a kernel, such as "half". NULL if the vendor's templates have none. */
TK_API const char *tk_dtype_c_type(tk_dtype dtype);

TK_API tk_dtype_kind tk_dtype_kind_of(tk_dtype dtype);

/* The size of one element, or 0 if it has no fixed size. Types under 8 bits are packed, lowest bits first. */
TK_API unsigned tk_dtype_bits(tk_dtype dtype);

/* tk_dtype_bits in bytes, and so 0 for a packed type. */
TK_API size_t tk_dtype_size(tk_dtype dtype);

/* Takes any usual spelling, in either case: float16, half, fp16, f16, DT_FLOAT16, C_DT_FLOAT16,
 * ge::DT_FLOAT16, torch.float16, int8_t. Otherwise fails with TK_NOT_FOUND and the nearest name. */
TK_API tk_status tk_dtype_parse(const char *text, tk_dtype *dtype, tk_error *error);

/* ---- Sets of dtypes (TensorType) ---- */

/* Bit n stands for dtype n. */
typedef uint64_t tk_dtype_set;

#define TK_DTYPE_BIT(dtype) ((tk_dtype_set)1 << (dtype))

static inline bool tk_dtype_set_has(tk_dtype_set set, tk_dtype dtype) {
    return (unsigned)dtype < TK_DTYPE_LIMIT && (set & TK_DTYPE_BIT(dtype)) != 0;
}

/* The named sets, such as "RealNumberType", for an `index` from 0. NULL past the last. `set` may be NULL. */
TK_API const char *tk_tensor_type_at(size_t index, tk_dtype_set *set);

/* Reads dtypes and named sets, separated by commas or '|': "IndexNumberType, bfloat16". The set FLOAT
 * must be written in capitals, since "float" is float32. */
TK_API tk_status tk_dtype_set_parse(const char *text, tk_dtype_set *set, tk_error *error);

/* Writes "float32, float16", cut to `size` bytes, and returns `out`. */
TK_API const char *tk_dtype_set_text(tk_dtype_set set, char *out, size_t size);

/* ---- Promotion ---- */

/* The dtype in which `a` and `b` are computed together. A dtype with itself gives itself. Fails with
 * TK_MISMATCH, naming both, if there is none. It is not associative: fold a list from the left. */
TK_API tk_status tk_dtype_promote(tk_dtype a, tk_dtype b, tk_dtype *promoted, tk_error *error);

/* True for float64 and complex128: a device that promotes to one falls back to its AI CPU. */
TK_API bool tk_dtype_needs_ai_cpu(tk_dtype promoted);

/* ---- Single values ---- */

/* A number of any dtype, held without loss. */
typedef struct tk_scalar {
    tk_dtype_kind kind; /* TK_KIND_SIGNED, _UNSIGNED, _REAL or _COMPLEX */
    union {
        int64_t i;
        uint64_t u;
        double real;
    };
    double imag;
} tk_scalar;

TK_API tk_scalar tk_scalar_signed(int64_t value);
TK_API tk_scalar tk_scalar_unsigned(uint64_t value);
TK_API tk_scalar tk_scalar_real(double value);
TK_API tk_scalar tk_scalar_complex(double real, double imag);

/* The nearest double to the value, or to its real part. */
TK_API double tk_scalar_to_double(tk_scalar value);

/* Element `index` of an array of `dtype`, which need not be aligned. A bool loads as unsigned 0 or 1, and
 * an opaque dtype as NaN. */
TK_API tk_scalar tk_scalar_load(tk_dtype dtype, const void *elements, size_t index);

/* Stores element `index`. A real dtype rounds once, to the nearest with ties to even, and overflows to
 * infinity if it has one. What the dtype cannot hold fails with TK_OUT_OF_RANGE and writes nothing: 300 or
 * 1.5 in an int8, 2 in a bool, an imaginary part in a float32. */
TK_API tk_status tk_scalar_store(tk_dtype dtype, void *elements, size_t index, tk_scalar value,
                                 tk_error *error);

#define TK_SCALAR_TEXT_SIZE 64

/* Writes the fewest digits that give `value` back when stored as `dtype`, and returns `out`. */
TK_API const char *tk_scalar_text(tk_dtype dtype, tk_scalar value, char out[TK_SCALAR_TEXT_SIZE]);

/* ---- Formats ---- */

typedef enum tk_format {
    TK_FORMAT_NCHW = 0,
    TK_FORMAT_NHWC = 1,
    TK_FORMAT_ND = 2,
    TK_FORMAT_NC1HWC0 = 3,
    TK_FORMAT_FRACTAL_Z = 4,
    TK_FORMAT_NC1C0HWPAD = 5,
    TK_FORMAT_NHWC1C0 = 6,
    TK_FORMAT_FSR_NCHW = 7,
    TK_FORMAT_FRACTAL_DECONV = 8,
    TK_FORMAT_C1HWNC0 = 9,
    TK_FORMAT_FRACTAL_DECONV_TRANSPOSE = 10,
    TK_FORMAT_FRACTAL_DECONV_SP_STRIDE_TRANS = 11,
    TK_FORMAT_NC1HWC0_C04 = 12,
    TK_FORMAT_FRACTAL_Z_C04 = 13,
    TK_FORMAT_CHWN = 14,
    TK_FORMAT_FRACTAL_DECONV_SP_STRIDE8_TRANS = 15,
    TK_FORMAT_HWCN = 16,
    TK_FORMAT_NC1KHKWHWC0 = 17,
    TK_FORMAT_BN_WEIGHT = 18,
    TK_FORMAT_FILTER_HWCK = 19,
    TK_FORMAT_HASHTABLE_LOOKUP_LOOKUPS = 20,
    TK_FORMAT_HASHTABLE_LOOKUP_KEYS = 21,
    TK_FORMAT_HASHTABLE_LOOKUP_VALUE = 22,
    TK_FORMAT_HASHTABLE_LOOKUP_OUTPUT = 23,
    TK_FORMAT_HASHTABLE_LOOKUP_HITS = 24,
    TK_FORMAT_C1HWNCOC0 = 25,
    TK_FORMAT_MD = 26,
    TK_FORMAT_NDHWC = 27,
    TK_FORMAT_FRACTAL_ZZ = 28,
    TK_FORMAT_FRACTAL_NZ = 29,
    TK_FORMAT_NCDHW = 30,
    TK_FORMAT_DHWCN = 31,
    TK_FORMAT_NDC1HWC0 = 32,
    TK_FORMAT_FRACTAL_Z_3D = 33,
    TK_FORMAT_CN = 34,
    TK_FORMAT_NC = 35,
    TK_FORMAT_DHWNC = 36,
    TK_FORMAT_FRACTAL_Z_3D_TRANSPOSE = 37,
    TK_FORMAT_FRACTAL_ZN_LSTM = 38,
    TK_FORMAT_FRACTAL_Z_G = 39,
    TK_FORMAT_RESERVED = 40,
    TK_FORMAT_ALL = 41,
    TK_FORMAT_NULL = 42,
    TK_FORMAT_ND_RNN_BIAS = 43,
    TK_FORMAT_FRACTAL_ZN_RNN = 44,
    TK_FORMAT_NYUV = 45,
    TK_FORMAT_NYUV_A = 46,
    TK_FORMAT_NCL = 47,
    TK_FORMAT_FRACTAL_Z_WINO = 48,
    TK_FORMAT_C1HWC0 = 49,
    TK_FORMAT_FRACTAL_NZ_C0_16 = 50,
    TK_FORMAT_FRACTAL_NZ_C0_32 = 51,
    TK_FORMAT_FRACTAL_NZ_C0_2 = 52,
    TK_FORMAT_FRACTAL_NZ_C0_4 = 53,
    TK_FORMAT_FRACTAL_NZ_C0_8 = 54
} tk_format;

/* Such as "NC1HWC0". */
TK_API const char *tk_format_name(tk_format format);

/* Takes ND, nd, FORMAT_ND, C_FORMAT_ND or ge::FORMAT_ND, and NZ for FRACTAL_NZ. */
TK_API tk_status tk_format_parse(const char *text, tk_format *format, tk_error *error);

/* ---- Kernel types ---- */

typedef enum tk_kernel_type {
    TK_KERNEL_AIV_ONLY = 0,
    TK_KERNEL_AIC_ONLY = 1,
    TK_KERNEL_MIX_AIV_HARD_SYNC = 2, /* this and the next have no ASCENDC_TPL_ name */
    TK_KERNEL_MIX_AIC_HARD_SYNC = 3,
    TK_KERNEL_MIX_AIV_1_0 = 4,
    TK_KERNEL_MIX_AIC_1_0 = 5,
    TK_KERNEL_MIX_AIC_1_1 = 6,
    TK_KERNEL_MIX_AIC_1_2 = 7,
    TK_KERNEL_AICORE = 8,
    TK_KERNEL_VECTORCORE = 9,
    TK_KERNEL_MIX_AICORE = 10,
    TK_KERNEL_MIX_VECTOR_CORE = 11
} tk_kernel_type;

/* Such as "AIV_ONLY". */
TK_API const char *tk_kernel_type_name(tk_kernel_type type);

/* Takes AIV_ONLY in either case, alone or after ASCENDC_TPL_ or KERNEL_TYPE_. */
TK_API tk_status tk_kernel_type_parse(const char *text, tk_kernel_type *type, tk_error *error);

/* ---- The vendor's constants ---- */

typedef enum tk_constant_family {
    TK_CONSTANTS_DTYPE,          /* DT_FLOAT16; C_DT_FLOAT16 has the same value */
    TK_CONSTANTS_FORMAT,         /* FORMAT_ND; C_FORMAT_ND has the same value */
    TK_CONSTANTS_KERNEL_TYPE,    /* KERNEL_TYPE_AIV_ONLY */
    TK_CONSTANTS_TPL_KERNEL_TYPE /* ASCENDC_TPL_AIV_ONLY */
} tk_constant_family;

/* Every constant's value is below this. */
#define TK_CONSTANT_LIMIT 256

/* The vendor's name for `value`, or NULL. Trying each value below TK_CONSTANT_LIMIT lists a family, its
 * closing DT_MAX or FORMAT_MAX included. */
TK_API const char *tk_constant_name(tk_constant_family family, unsigned value);

/* ---- Shapes ---- */

#define TK_SHAPE_MAX_RANK 25

/* A zeroed shape has rank 0, and so one element. */
typedef struct tk_shape {
    size_t rank;
    int64_t dims[TK_SHAPE_MAX_RANK];
} tk_shape;

/* The number of elements. Fails for a rank past the limit, a negative dimension, or a product of the
 * non-zero dimensions past INT64_MAX. `count` may be NULL. */
TK_API tk_status tk_shape_check(const tk_shape *shape, size_t *count, tk_error *error);

/* The number of elements of a shape that has passed tk_shape_check, as every tensor's has. */
TK_API size_t tk_shape_count(const tk_shape *shape);

/* The bytes that the elements take, rounded up for a packed dtype. Fails as tk_shape_check does, and for
 * a dtype with no fixed size. */
TK_API tk_status tk_shape_bytes(const tk_shape *shape, tk_dtype dtype, size_t *bytes, tk_error *error);

TK_API bool tk_shape_equal(const tk_shape *a, const tk_shape *b);

/* NumPy's broadcasting. Fails with TK_MISMATCH, naming both shapes. `out` may be `a` or `b`. */
TK_API tk_status tk_shape_broadcast(const tk_shape *a, const tk_shape *b, tk_shape *out, tk_error *error);

/* Reads "8x2048", "8,2048" or "[8, 2048]". Rank 0 is "[]" or "scalar". */
TK_API tk_status tk_shape_parse(const char *text, tk_shape *shape, tk_error *error);

#define TK_SHAPE_TEXT_SIZE 560

/* Writes "[8, 2048]", and returns `out`. */
TK_API const char *tk_shape_text(const tk_shape *shape, char out[TK_SHAPE_TEXT_SIZE]);

/* ---- Blocked formats ---- */

/* The usual C0 of a dtype in a blocked format: what FRACTAL_NZ_C0_n names, else 32 bytes of elements but
 * at least 16 elements. */
TK_API int64_t tk_format_c0(tk_format format, tk_dtype dtype);

/* The shape in which `format` stores a tensor whose shape is `origin` in `origin_format`. Handles NC1HWC0,
 * NDC1HWC0, FRACTAL_Z (one group), FRACTAL_NZ and FRACTAL_NZ_C0_n, and reorders between plain formats with
 * the same axes. An origin in ND is read as NCHW, or as NCDHW. A `c0` of 0 means tk_format_c0. */
TK_API tk_status tk_storage_shape(const tk_shape *origin, tk_format origin_format, tk_format format,
                                  tk_dtype dtype, int64_t c0, tk_shape *storage, tk_error *error);

TK_END_DECLS

#endif
