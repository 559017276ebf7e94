// The plain structs of the high-level calls, such as AscendC::tiling::TCubeTiling. The vendor's build
// generates them from asc-devkit's BEGIN_TILING_DATA_DEF headers. Here those headers are read a second time,
// with their guards lifted and with macros that declare plain fields. Without a checkout there are none.
#ifndef TILEKEY_ASCENDC_HOST_TILING_STRUCTS_H
#define TILEKEY_ASCENDC_HOST_TILING_STRUCTS_H

#include <tilekey/ascendc/host.h>

#if __has_include(<adv_api/matmul/matmul_tilingdata.h>)

// clang-format off
#define TK_BORROWED_MACROS(X) \
    X(BEGIN_TILING_DATA_DEF) X(TILING_DATA_FIELD_DEF) X(TILING_DATA_FIELD_DEF_ARR) \
    X(TILING_DATA_FIELD_DEF_STRUCT) X(REGISTER_TILING_DATA_CLASS) \
    X(__ASCENDC_TIKCFW_TILING_LOGSOFTMAX_TILINGDATA_H__) \
    X(LIB_SOFTMAX_SOFTMAX_TILINGDATA_H) X(ADV_API_CONV_CONV3D_CONV3D_TILINGDATA_H) \
    X(CONV3D_BP_FILTER_TILINGDATA_H) X(CONV3D_BP_INPUT_TILINGDATA_H) X(LIB_HCCL_HCCL_TILINGDATA_H) \
    X(LIB_MATMUL_MATMUL_TILINGDATA_H) X(LIB_NORMALIZATION_BATCHNORM_TILINGDATA_H) \
    X(LIB_NORMALIZATION_DEEPNORM_TILINGDATA_H) X(LIB_NORMALIZATION_GROUPNORM_TILINGDATA_H) \
    X(LIB_NORMALIZATION_LAYERNORM_GRAD_BETA_TILINGDATA_H) X(LIB_NORMALIZATION_LAYERNORM_GRAD_TILINGDATA_H) \
    X(LIB_NORMALIZATION_LAYERNORM_TILINGDATA_H) X(LIB_NORMALIZATION_RMSNORM_TILINGDATA_H) \
    X(LIB_PAD_PAD_TILINGDATA_H) X(LIB_SORT_TOPK_TILINGDATA_H) \
    X(LIB_TRANSPOSE_CONFUSION_TRANSPOSE_TILINGDATA_H)
#define TK_PRAGMA(text) _Pragma(#text)
#define TK_SAVE_MACRO(name) TK_PRAGMA(push_macro(#name))
#define TK_RESTORE_MACRO(name) TK_PRAGMA(pop_macro(#name))

TK_BORROWED_MACROS(TK_SAVE_MACRO)

#undef BEGIN_TILING_DATA_DEF
#undef TILING_DATA_FIELD_DEF
#undef TILING_DATA_FIELD_DEF_ARR
#undef TILING_DATA_FIELD_DEF_STRUCT
#undef REGISTER_TILING_DATA_CLASS
#define BEGIN_TILING_DATA_DEF(name) struct name {
#define TILING_DATA_FIELD_DEF(type, name) type name = 0;
#define TILING_DATA_FIELD_DEF_ARR(type, count, name) type name[count] = {};
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) type name;
#define REGISTER_TILING_DATA_CLASS(op, def)
#define optiling AscendC::tiling

#undef __ASCENDC_TIKCFW_TILING_LOGSOFTMAX_TILINGDATA_H__
#include <adv_api/activation/logsoftmax_tilingdata.h>
#undef LIB_SOFTMAX_SOFTMAX_TILINGDATA_H
#include <adv_api/activation/softmax_tilingdata.h>
#undef ADV_API_CONV_CONV3D_CONV3D_TILINGDATA_H
#include <adv_api/conv/conv3d/conv3d_tilingdata.h>
#undef CONV3D_BP_FILTER_TILINGDATA_H
#include <adv_api/conv_backprop/conv3d_bp_filter_tilingdata.h>
#undef CONV3D_BP_INPUT_TILINGDATA_H
#include <adv_api/conv_backprop/conv3d_bp_input_tilingdata.h>
#undef LIB_HCCL_HCCL_TILINGDATA_H
#include <adv_api/hccl/hccl_tilingdata.h>
#undef LIB_MATMUL_MATMUL_TILINGDATA_H
#include <adv_api/matmul/matmul_tilingdata.h>
#undef LIB_NORMALIZATION_BATCHNORM_TILINGDATA_H
#include <adv_api/normalization/batchnorm_tilingdata.h>
#undef LIB_NORMALIZATION_DEEPNORM_TILINGDATA_H
#include <adv_api/normalization/deepnorm_tilingdata.h>
#undef LIB_NORMALIZATION_GROUPNORM_TILINGDATA_H
#include <adv_api/normalization/groupnorm_tilingdata.h>
#undef LIB_NORMALIZATION_LAYERNORM_GRAD_BETA_TILINGDATA_H
#include <adv_api/normalization/layernorm_grad_beta_tilingdata.h>
#undef LIB_NORMALIZATION_LAYERNORM_GRAD_TILINGDATA_H
#include <adv_api/normalization/layernorm_grad_tilingdata.h>
#undef LIB_NORMALIZATION_LAYERNORM_TILINGDATA_H
#include <adv_api/normalization/layernorm_tilingdata.h>
#undef LIB_NORMALIZATION_RMSNORM_TILINGDATA_H
#include <adv_api/normalization/rmsnorm_tilingdata.h>
#undef LIB_PAD_PAD_TILINGDATA_H
#include <adv_api/pad/pad_tilingdata.h>
#undef LIB_SORT_TOPK_TILINGDATA_H
#include <adv_api/sort/topk_tilingdata.h>
#undef LIB_TRANSPOSE_CONFUSION_TRANSPOSE_TILINGDATA_H
#include <adv_api/transpose/confusion_transpose_tilingdata.h>

#undef optiling
TK_BORROWED_MACROS(TK_RESTORE_MACRO)

using AscendC::tiling::BatchNormTiling, AscendC::tiling::ConfusionTransposeTiling,
      AscendC::tiling::Conv3DBackpropFilterTilingData, AscendC::tiling::Conv3DBackpropInputTilingData,
      AscendC::tiling::Conv3DBpFilterParams, AscendC::tiling::DeepNormTiling,
      AscendC::tiling::GroupNormTiling, AscendC::tiling::LayerNormGradBetaTiling,
      AscendC::tiling::LayerNormGradTiling, AscendC::tiling::LayerNormSeparateTiling,
      AscendC::tiling::LayerNormTiling, AscendC::tiling::LogSoftMaxTiling, AscendC::tiling::Mc2CcTiling,
      AscendC::tiling::Mc2HcommCfg, AscendC::tiling::Mc2InitTiling, AscendC::tiling::Mc2ServerCfg,
      AscendC::tiling::PadTiling, AscendC::tiling::RmsNormTiling, AscendC::tiling::SoftMaxTiling,
      AscendC::tiling::TConv3DApiTiling, AscendC::tiling::TConv3DBackpropInputTiling,
      AscendC::tiling::TConv3DBpFilterBasicBlockTiling, AscendC::tiling::TConv3DBpFilterTiling,
      AscendC::tiling::TCubeTiling, AscendC::tiling::TopkTiling, AscendC::tiling::UnPadTiling;
// clang-format on

#endif

#endif
