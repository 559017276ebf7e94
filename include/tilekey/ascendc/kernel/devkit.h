// What asc-devkit's high-level calls need of a basic API, beyond what kernels do. A kernel gets this only if
// it uses one of them.
#ifndef TILEKEY_ASCENDC_KERNEL_DEVKIT_H
#define TILEKEY_ASCENDC_KERNEL_DEVKIT_H

#include <tilekey/ascendc/kernel.h>
#include <tilekey/ascendc/kernel/tiling.h>

// NOLINTBEGIN(bugprone-reserved-identifier)

// Its headers reach the vendor's own basic API by relative paths. These are the guards of what is ours.
#define KERNEL_TENSOR_H
#define ASCENDC_MODULE_BASIC_INTERFACE_H
#define ASCENDC_MODULE_VEC_INTERFACE_H
#define ASCENDC_MODULE_OPERATOR_VEC_CMPSEL_INTERFACE_H
#define ASCENDC_MODULE_OPERATOR_VEC_VCONV_INTERFACE_H
#define ASCENDC_MODULE_STRUCT_BRCB_H
#define ASCENDC_MODULE_KERNEL_LOG_INTF_H
#define ASCENDC_MODULE_UTILS_H
#define TIKCFW_IMPL_KERNEL_POP_STACK_BUFFER_H
#define ASCC_PARAM_BLOCK_CUBE
#define ASCC_PARAM_ONE_BLK_SIZE
#define ASCC_PARAM_CUBE_MAX_SIZE
#define ASCC_ENUM_DATAFORMAT
#define LIB_ACTIVATION_SOFTMAX_UTILS_H
#define LIB_MATH_TRUNC_H
#define ASCENDC_MODULE_UTILS_MODE_H
#define LIB_MATH_SIN_H
#define LIB_MATH_COS_H
#define LIB_MATH_TAN_H
#define LIB_MATH_LOG_H
#define LIB_ARITHPROGRESSION_H
#define LIB_REDUCE_SUM_UTILS_H
#define LIB_REDUCE_MEAN_UTILS_H
#if __NPU_ARCH__ == 3510
#define LIB_MATH_SIN_UTILS_H
#define LIB_MATH_COS_UTILS_H
#define LIB_MATH_ATAN_UTILS_H
#define LIB_MATH_ERF_UTILS_H
#define LIB_MATH_TANH_UTILS_H
#define LIB_MATH_FMOD_UTILS_H
#define LIB_PAD_BROADCAST_UTILS_H
#endif

#define __ASC_USE_RESERVED_UBUF__(...)
#define TRACE_START(...)
#define TRACE_STOP(...)

namespace AscendC {

constexpr uint8_t MIN_BLOCK_LEN = 1, TWO_OF_STACK_BUFFER = 2, THREE_OF_STACK_BUFFER = 3;
constexpr uint8_t REDUCEV2_MODE_ONE = 1, REDUCEV2_MODE_TWO = 2, REDUCEV2_MODE_THREE = 3,
                  REDUCEV2_MODE_SEVEN = 7;
constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2, DROPOUT_MODE_BIT_ALIGN = 3,
                   DROPOUT_MODE_BIT_MISALIGN = 4;
constexpr uint32_t INT4_TWO = 2, INT4_BIT_NUM = 4;

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

template <typename...>
struct Tuple {};

enum class CLAMPMODE { CLAMP_MAX, CLAMP_MIN };

template <auto value, auto... others>
constexpr bool SupportEnum() {
    return ((value == others) || ...);
}

// Only the vendor's simulator looks, and here every tensor is in the unified buffer.
template <typename T>
void CheckTensorPos(const LocalTensor<T> &, Hardware, const char *, const char *, const char *) {}

namespace TypeUtils {

template <typename T>
inline constexpr bool is_tensor = false;
template <typename T>
inline constexpr bool is_tensor<LocalTensor<T>> = true;

template <typename... Types>
constexpr bool IsLocalTensorType() {
    return (is_tensor<Types> && ...);
}

template <typename... Types>
constexpr bool IsInnerDefaultType() {
    return (!is_tensor<Types> && ...);
}

} // namespace TypeUtils

#if __NPU_ARCH__ == 3510
constexpr uint32_t singleSortElementCountArch3510 = 32;

#define TK_CAST_TRAIT(name, layout, saturation, rounding)                                                    \
    constexpr Reg::CastTrait name{Reg::RegLayout::layout, Reg::SatMode::saturation,                          \
                                  Reg::MaskMergeMode::ZEROING, RoundMode::rounding};

TK_CAST_TRAIT(layoutZMrgZ, ZERO, UNKNOWN, UNKNOWN)
TK_CAST_TRAIT(MrgZRndR, UNKNOWN, UNKNOWN, CAST_RINT)
TK_CAST_TRAIT(MrgZRndA, UNKNOWN, UNKNOWN, CAST_ROUND)
TK_CAST_TRAIT(MrgZRndRSatS, UNKNOWN, SAT, CAST_RINT)
TK_CAST_TRAIT(LayoutZMrgZRndRSatS, ZERO, SAT, CAST_RINT)
TK_CAST_TRAIT(LayoutZMrgZRndASatS, ZERO, SAT, CAST_ROUND)
TK_CAST_TRAIT(LayoutZMrgZRndRSatNS, ZERO, NO_SAT, CAST_RINT)
#undef TK_CAST_TRAIT
#endif

} // namespace AscendC

#if __has_include(<impl/basic_api/utils/kernel_utils_struct_norm_sort.h>)
#define __ASCENDC_INCLUDE_INTERNAL_HEADERS__

// The structs that those calls take are kept with the vendor's basic API. Two names there are ours.
#define PaddingMode TheirPaddingMode
#define GetScalarBitcodeValue TheirScalarBitcodeValue
#include <impl/basic_api/utils/kernel_utils_struct_confusion_pad.h>
#include <impl/basic_api/utils/kernel_utils_struct_norm_sort.h>
#undef PaddingMode
#undef GetScalarBitcodeValue

#ifdef TILEKEY_ASCENDC_HOST_H
// A whole program may have the host's classes as well. One of the plain structs is ours.
#define SoftMaxTiling TheirSoftMaxTiling
#include <tilekey/ascendc/host/tiling_structs.h>
#undef SoftMaxTiling
#else
// The vendor's build makes plain structs of its TilingData classes, as our macros for a kernel do.
#define optiling AscendC::tiling
#include <adv_api/activation/logsoftmax_tilingdata.h>
#include <adv_api/normalization/batchnorm_tilingdata.h>
#include <adv_api/normalization/deepnorm_tilingdata.h>
#include <adv_api/normalization/groupnorm_tilingdata.h>
#include <adv_api/normalization/layernorm_grad_beta_tilingdata.h>
#include <adv_api/normalization/layernorm_grad_tilingdata.h>
#include <adv_api/normalization/layernorm_tilingdata.h>
#include <adv_api/normalization/rmsnorm_tilingdata.h>
#include <adv_api/pad/pad_tilingdata.h>
#include <adv_api/sort/topk_tilingdata.h>
#include <adv_api/transpose/confusion_transpose_tilingdata.h>
#undef optiling

using namespace AscendC::tiling;

#define TK_DECLARES_BatchNormTiling
#define TK_DECLARES_ConfusionTransposeTiling
#define TK_DECLARES_DeepNormTiling
#define TK_DECLARES_GroupNormTiling
#define TK_DECLARES_LayerNormTiling
#define TK_DECLARES_LayerNormGradTiling
#define TK_DECLARES_LayerNormGradBetaTiling
#define TK_DECLARES_LayerNormSeparateTiling
#define TK_DECLARES_LogSoftMaxTiling
#define TK_DECLARES_PadTiling
#define TK_DECLARES_RmsNormTiling
#define TK_DECLARES_TopkTiling
#define TK_DECLARES_UnPadTiling
#endif
#endif

// NOLINTEND(bugprone-reserved-identifier)

#endif
