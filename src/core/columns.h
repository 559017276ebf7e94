/* The words in which the tables of calls are written. The chips' columns are facts from the vendor's API
 * reference, cut to the dtypes that the host computes with. A column that is left out means no such call. */
#ifndef TK_CORE_COLUMNS_H
#define TK_CORE_COLUMNS_H

#include "types/sets.h"

#define on_host dtypes
#define on_910b device_dtypes[TK_FAMILY_910B]
#define on_310p device_dtypes[TK_FAMILY_310P]
#define on_310b device_dtypes[TK_FAMILY_310B]
#define on_950 device_dtypes[TK_FAMILY_950]
#define on_910a device_dtypes[TK_FAMILY_910A]

#define FAMILY(name) (1u << TK_FAMILY_##name)
#define EVERY_FAMILY (~0u)

#define F16 TK_DTYPE_BIT(TK_FLOAT16)
#define F32 TK_DTYPE_BIT(TK_FLOAT32)
#define BF16 TK_DTYPE_BIT(TK_BFLOAT16)
#define F64 TK_DTYPE_BIT(TK_FLOAT64)
#define S4 TK_DTYPE_BIT(TK_INT4)
#define S8 TK_DTYPE_BIT(TK_INT8)
#define S16 TK_DTYPE_BIT(TK_INT16)
#define S32 TK_DTYPE_BIT(TK_INT32)
#define S64 TK_DTYPE_BIT(TK_INT64)
#define C32_C64 TK_SET2(TK_COMPLEX32, TK_COMPLEX64)

/* The 950's small floats. */
#define F8 (TK_SET2(TK_FLOAT8_E5M2, TK_FLOAT8_E4M3FN) | TK_DTYPE_BIT(TK_HIFLOAT8))
#define E8M0 TK_DTYPE_BIT(TK_FLOAT8_E8M0)
#define F4 TK_SET2(TK_FLOAT4_E2M1, TK_FLOAT4_E1M2)

/* Integers of either sign. */
#define I8 TK_SET2(TK_INT8, TK_UINT8)
#define I16 TK_SET2(TK_INT16, TK_UINT16)
#define I32 TK_SET2(TK_INT32, TK_UINT32)
#define I64 TK_SET2(TK_INT64, TK_UINT64)

#define HALF_FLOAT (F16 | F32)
#define ARITHMETIC (HALF_FLOAT | S16 | S32)
#define MOVABLE (HALF_FLOAT | I16 | I32)
#define ANY_DTYPE UINT64_MAX
#define WIDTH_64 (I64 | F64 | TK_DTYPE_BIT(TK_COMPLEX64))
#define UP_TO_64_BITS (ANY_DTYPE & ~TK_DTYPE_BIT(TK_COMPLEX128))

#endif
