// The figures of the SIMT math library.
#ifndef TILEKEY_ASCENDC_SIMT_CONSTANTS_H
#define TILEKEY_ASCENDC_SIMT_CONSTANTS_H

#include <tilekey/ascendc/kernel/numbers.h>

#define TK_WITH_BITS(T, bits) ::tilekey::bit_cast<T>(::tilekey::Bits<T>{bits})

#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F TK_WITH_BITS(float, 0x7FFFFFFF)
#define ASCRT_MIN_DENORM_F __FLT_DENORM_MIN__
#define ASCRT_MAX_NORMAL_F __FLT_MAX__
#define ASCRT_NORM_HUGE_F __FLT_MAX__
#define ASCRT_NEG_ZERO_F (-0.0F)
#define ASCRT_ZERO_F 0.0F
#define ASCRT_ONE_F 1.0F

#define ASCRT_INF_FP16 TK_WITH_BITS(half, 0x7C00)
#define ASCRT_NAN_FP16 TK_WITH_BITS(half, 0x7FFF)
#define ASCRT_MIN_DENORM_FP16 TK_WITH_BITS(half, 1)
#define ASCRT_MAX_NORMAL_FP16 TK_WITH_BITS(half, 0x7BFF)
#define ASCRT_NEG_ZERO_FP16 TK_WITH_BITS(half, 0x8000)
#define ASCRT_ZERO_FP16 TK_WITH_BITS(half, 0)
#define ASCRT_ONE_FP16 TK_WITH_BITS(half, 0x3C00)

#define ASCRT_INF_BF16 TK_WITH_BITS(bfloat16_t, 0x7F80)
#define ASCRT_NAN_BF16 TK_WITH_BITS(bfloat16_t, 0x7FFF)
#define ASCRT_MIN_DENORM_BF16 TK_WITH_BITS(bfloat16_t, 1)
#define ASCRT_MAX_NORMAL_BF16 TK_WITH_BITS(bfloat16_t, 0x7F7F)
#define ASCRT_NEG_ZERO_BF16 TK_WITH_BITS(bfloat16_t, 0x8000)
#define ASCRT_ZERO_BF16 TK_WITH_BITS(bfloat16_t, 0)
#define ASCRT_ONE_BF16 TK_WITH_BITS(bfloat16_t, 0x3F80)

#define ASCRT_THIRD_F (1.0F / 3)
#define ASCRT_SQRT_TWO_F static_cast<float>(M_SQRT2)
#define ASCRT_SQRT_HALF_F static_cast<float>(M_SQRT1_2)
#define ASCRT_SQRT_HALF_HI_F ASCRT_SQRT_HALF_F
#define ASCRT_SQRT_HALF_LO_F static_cast<float>(M_SQRT1_2 - ASCRT_SQRT_HALF_F)
#define ASCRT_PI_F static_cast<float>(M_PI)
#define ASCRT_PIO2_F static_cast<float>(M_PI_2)
#define ASCRT_PIO4_F static_cast<float>(M_PI_4)
#define ASCRT_3PIO4_F static_cast<float>(3 * M_PI_4)
#define ASCRT_2_OVER_PI_F static_cast<float>(M_2_PI)
#define ASCRT_SQRT_2_OVER_PI_F static_cast<float>(M_2_SQRTPI * M_SQRT1_2)
#define ASCRT_L2E_F static_cast<float>(M_LOG2E)
#define ASCRT_L2T_F static_cast<float>(M_LN10 / M_LN2)
#define ASCRT_LG2_F static_cast<float>(M_LN2 / M_LN10)
#define ASCRT_LGE_F static_cast<float>(M_LOG10E)
#define ASCRT_LN2_F static_cast<float>(M_LN2)
#define ASCRT_LNT_F static_cast<float>(M_LN10)
#define ASCRT_LNPI_F 1.1447298858F

#define ASCRT_TWO_TO_M126_F 0x1p-126F
#define ASCRT_TWO_TO_23_F 0x1p23F
#define ASCRT_TWO_TO_24_F 0x1p24F
#define ASCRT_TWO_TO_31_F 0x1p31F
#define ASCRT_TWO_TO_32_F 0x1p32F
#define ASCRT_TWO_TO_126_F 0x1p126F
#define ASCRT_TRIG_PLOSS_F 105615.0F
#define ASCRT_REMQUO_BITS_F 3U
#define ASCRT_REMQUO_MASK_F 7U
#define ASCRT_MIN_VAL_S 0x80000000
#define ASCRT_MAX_VAL_S 0x7FFFFFFF

#endif
