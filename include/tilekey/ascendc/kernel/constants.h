// The figures that kernels take from the vendor's headers.
#ifndef TILEKEY_ASCENDC_KERNEL_CONSTANTS_H
#define TILEKEY_ASCENDC_KERNEL_CONSTANTS_H

#include <tilekey/ascendc/kernel/language.h>
#include <tilekey/ascendc/types.h>

// A kernel compares ORIG_DTYPE_X with these in the preprocessor.
#ifndef DT_FLOAT
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_COMPLEX64 16
#define DT_COMPLEX128 17
#define DT_BF16 27
#define DT_UNDEFINED 28
#define DT_INT4 29
#define DT_UINT1 30
#define DT_INT2 31
#define DT_COMPLEX32 33
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36
#define DT_FLOAT8_E8M0 37
#define DT_FLOAT4_E2M1 40
#define DT_FLOAT4_E1M2 41
#endif

namespace AscendC {

// ---- Blocks and repeats ----

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t DEFAULT_C0_SIZE = 32, BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256, BYTE_PER_FRACTAL = 512;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256, DEFAULT_BLOCK_SIZE = 256, ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t MAX_REPEAT_TIMES = 255, DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1;
constexpr int32_t DEFAULT_REDUCE_DST_REP_STRIDE = 1, HALF_FACTOR = 2, DOUBLE_FACTOR = 2;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;

constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_BLK_HALF_NUM = 16, ONE_REPEAT_HALF_SIZE = 128, HALF_REPEAT_SIZE = 128;
constexpr uint32_t ONE_BLK_FLOAT_NUM = 8, ONE_REPEAT_FLOAT_SIZE = 64, FLOAT_REPEAT_SIZE = 64;
constexpr uint32_t MAX_REPEAT_HALF_SIZE = 128 * 255, MAX_REPEAT_FLOAT_SIZE = 64 * 255;

// ---- Single calls ----

constexpr uint64_t FULL_MASK = UINT64_MAX, MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};
constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8, BRCB_MAX_REPEAT_SIZE = 8 * 255;
constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16, K_MAX_DIM = 8;
constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;
constexpr uint32_t F32_INF = 0x7F800000, F32_NEG_INF = 0xFF800000, F32_NAN = 0x7FC00000;

// ---- The chip ----

constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 2201 ? 192 : tilekey::has_registers ? 248 : 256) * 1024;
constexpr uint32_t TMP_UB_SIZE = 8 * 1024, TMP_UB_OFFSET = (__NPU_ARCH__ == 2201 ? 184 : 248) * 1024;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = (__NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3002 ? 184 : 248) * 1024;
constexpr size_t RESERVED_WORKSPACE = size_t{__NPU_ARCH__ < 2201 ? 2 : 16} << 20;
#if __NPU_ARCH__ >= 2201
constexpr uint32_t CACHE_LINE_SIZE = 64;
#endif
#if __NPU_ARCH__ >= 3002
constexpr uint32_t VECTOR_REG_WIDTH = 256;
#endif
#if __NPU_ARCH__ == 3510
constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 512, ONE_BLOCK_SIZE = 32, B64_DATA_NUM_PER_REPEAT = 32;
#endif

} // namespace AscendC

#endif
