// The vendor's dtypes and formats, which host and kernel code share. Their numbers are those of tk_dtype and
// tk_format, so a cast converts between them.
#ifndef TILEKEY_ASCENDC_TYPES_H
#define TILEKEY_ASCENDC_TYPES_H

#include <cstdint>

#include <tilekey/types.h>

// clang-format off
// The name after DT_, the number, and what GetSizeByDataType gives: bytes, 1000 more than the bits, or -1.
#define TK_VENDOR_DTYPES(X)                                                                                  \
    X(FLOAT, TK_FLOAT32, 4)               X(FLOAT16, TK_FLOAT16, 2)             X(INT8, TK_INT8, 1)          \
    X(INT32, TK_INT32, 4)                 X(UINT8, TK_UINT8, 1)                 X(INT16, TK_INT16, 2)        \
    X(UINT16, TK_UINT16, 2)               X(UINT32, TK_UINT32, 4)               X(INT64, TK_INT64, 8)        \
    X(UINT64, TK_UINT64, 8)               X(DOUBLE, TK_FLOAT64, 8)              X(BOOL, TK_BOOL, 1)          \
    X(STRING, TK_STRING, -1)              X(DUAL_SUB_INT8, TK_DUAL_SUB_INT8, 1) X(QINT8, TK_QINT8, 1)        \
    X(COMPLEX64, TK_COMPLEX64, 8)         X(DUAL_SUB_UINT8, TK_DUAL_SUB_UINT8, 1)                            \
    X(COMPLEX128, TK_COMPLEX128, 16)      X(QINT16, TK_QINT16, 2)               X(QINT32, TK_QINT32, 4)      \
    X(QUINT8, TK_QUINT8, 1)               X(QUINT16, TK_QUINT16, 2)             X(RESOURCE, TK_RESOURCE, 8)  \
    X(STRING_REF, TK_STRING_REF, -1)      X(DUAL, TK_DUAL, 5)                   X(VARIANT, TK_VARIANT, 8)    \
    X(BF16, TK_BFLOAT16, 2)               X(UNDEFINED, TK_DTYPE_UNDEFINED, -1)  X(INT4, TK_INT4, 1004)       \
    X(UINT1, TK_UINT1, 1001)              X(INT2, TK_INT2, 1002)                X(UINT2, TK_UINT2, 1002)     \
    X(COMPLEX32, TK_COMPLEX32, 4)         X(HIFLOAT8, TK_HIFLOAT8, 1)                                        \
    X(FLOAT8_E5M2, TK_FLOAT8_E5M2, 1)     X(FLOAT8_E4M3FN, TK_FLOAT8_E4M3FN, 1)                              \
    X(FLOAT8_E8M0, TK_FLOAT8_E8M0, 1)     X(FLOAT6_E3M2, TK_FLOAT6_E3M2, 1006)                               \
    X(FLOAT6_E2M3, TK_FLOAT6_E2M3, 1006)  X(FLOAT4_E2M1, TK_FLOAT4_E2M1, 1004)                               \
    X(FLOAT4_E1M2, TK_FLOAT4_E1M2, 1004)  X(HIFLOAT4, 42, 1004)                 X(MAX, 43, -1)

// In the order of their numbers, from 0.
#define TK_VENDOR_FORMATS(X)                                                                                 \
    X(NCHW) X(NHWC) X(ND) X(NC1HWC0) X(FRACTAL_Z) X(NC1C0HWPAD) X(NHWC1C0) X(FSR_NCHW) X(FRACTAL_DECONV)     \
    X(C1HWNC0) X(FRACTAL_DECONV_TRANSPOSE) X(FRACTAL_DECONV_SP_STRIDE_TRANS) X(NC1HWC0_C04) X(FRACTAL_Z_C04) \
    X(CHWN) X(FRACTAL_DECONV_SP_STRIDE8_TRANS) X(HWCN) X(NC1KHKWHWC0) X(BN_WEIGHT) X(FILTER_HWCK)            \
    X(HASHTABLE_LOOKUP_LOOKUPS) X(HASHTABLE_LOOKUP_KEYS) X(HASHTABLE_LOOKUP_VALUE)                           \
    X(HASHTABLE_LOOKUP_OUTPUT) X(HASHTABLE_LOOKUP_HITS) X(C1HWNCoC0) X(MD) X(NDHWC) X(FRACTAL_ZZ)            \
    X(FRACTAL_NZ) X(NCDHW) X(DHWCN) X(NDC1HWC0) X(FRACTAL_Z_3D) X(CN) X(NC) X(DHWNC)                         \
    X(FRACTAL_Z_3D_TRANSPOSE) X(FRACTAL_ZN_LSTM) X(FRACTAL_Z_G) X(RESERVED) X(ALL) X(NULL) X(ND_RNN_BIAS)    \
    X(FRACTAL_ZN_RNN) X(NYUV) X(NYUV_A) X(NCL) X(FRACTAL_Z_WINO) X(C1HWC0) X(FRACTAL_NZ_C0_16)               \
    X(FRACTAL_NZ_C0_32) X(FRACTAL_NZ_C0_2) X(FRACTAL_NZ_C0_4) X(FRACTAL_NZ_C0_8) X(END)
// clang-format on

#define TK_C_DTYPE(name, number, size) C_DT_##name = (number),
#define TK_C_FORMAT(name) C_FORMAT_##name,
#define TK_GE_DTYPE(name, number, size) DT_##name = (number),
#define TK_GE_FORMAT(name) FORMAT_##name,

enum C_DataType { TK_VENDOR_DTYPES(TK_C_DTYPE) };
enum C_Format { TK_VENDOR_FORMATS(TK_C_FORMAT) C_FORMAT_MAX = 0xFF };

namespace ge {

enum DataType { TK_VENDOR_DTYPES(TK_GE_DTYPE) };
enum Format { TK_VENDOR_FORMATS(TK_GE_FORMAT) FORMAT_MAX = 0xFF };

static_assert(int{FORMAT_FRACTAL_NZ_C0_8} == int{TK_FORMAT_FRACTAL_NZ_C0_8}, "a format is out of its place");

} // namespace ge

#undef TK_C_DTYPE
#undef TK_C_FORMAT
#undef TK_GE_DTYPE
#undef TK_GE_FORMAT

#endif
