#include <stdexcept>

#include "log/log.h"
#include "platform/platform_info.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(ChipData)
TILING_DATA_FIELD_DEF(uint8_t, version);
TILING_DATA_FIELD_DEF(uint32_t, ub);
TILING_DATA_FIELD_DEF(uint16_t, cores);
TILING_DATA_FIELD_DEF(uint32_t, l1);
TILING_DATA_FIELD_DEF(uint32_t, arch);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(ProbeData)
TILING_DATA_FIELD_DEF(bool, has_bias);
TILING_DATA_FIELD_DEF_STRUCT(ChipData, chip);
TILING_DATA_FIELD_DEF_ARR(int16_t, 3, lengths); // of instance 1, the last part, and the last of `pads`
TILING_DATA_FIELD_DEF(int64_t, first_axis);
TILING_DATA_FIELD_DEF(int32_t, count);
TILING_DATA_FIELD_DEF(float, scale);
TILING_DATA_FIELD_DEF(bool, last_flag);
TILING_DATA_FIELD_DEF(int8_t, hidden);
TILING_DATA_FIELD_DEF(int8_t, deterministic);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Probe, ProbeData)
REGISTER_TILING_DATA_CLASS(Probe_20, ChipData)

struct CompileInfo {
    uint64_t ub, l1;
};

static ge::graphStatus Parse(gert::TilingParseContext *context) {
    platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
    chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, context->GetCompiledInfo<CompileInfo>()->ub);
    chip.GetCoreMemSize(platform_ascendc::CoreMemType::L1, context->GetCompiledInfo<CompileInfo>()->l1);
    return ge::GRAPH_SUCCESS;
}

static void DescribeChip(gert::TilingContext *context, ChipData &data) {
    const platform_ascendc::PlatformAscendC &chip = *platform_ascendc::PlatformAscendCManager::GetInstance();
    data.set_version(static_cast<uint8_t>(chip.GetSocVersion()));
    data.set_ub(context->GetCompileInfo<CompileInfo>()->ub);
    data.set_l1(context->GetCompileInfo<CompileInfo>()->l1);
    data.set_cores(chip.GetCoreNumAiv());
    data.set_arch(static_cast<uint32_t>(chip.GetCurNpuArch()));
}

static void DescribeCall(gert::TilingContext *context, ProbeData &data) {
    const gert::RuntimeAttrs *attrs = context->GetAttrs();
    size_t parts = context->GetIrInputInstanceInfo(2)->GetInstanceNum();
    int16_t lengths[] = {static_cast<int16_t>(context->GetInputShape(1)->GetStorageShape().GetShapeSize()),
                         static_cast<int16_t>(context->GetDynamicInputShape(2, parts - 1)->GetShape()[0]),
                         static_cast<int16_t>(attrs->GetListListInt(4)->Get(1)->GetSize())};
    data.set_lengths(lengths);
    data.set_has_bias(context->GetOptionalInputDesc(1) != nullptr);
    const gert::Tensor *axes = context->GetOptionalInputTensor(3);
    data.set_first_axis(!axes ? -100 : !axes->GetData<int64_t>() ? -200 : *axes->GetData<int64_t>());
    data.set_count(*attrs->GetAttrPointer<int32_t>(1));
    data.set_scale(*attrs->GetFloat(2));
    data.set_last_flag(static_cast<const bool *>(attrs->GetAttrPointer<gert::ContinuousVector>(3)->GetData())[1]);
    data.set_hidden(*attrs->GetInt(5));
    data.set_deterministic(context->GetDeterministic());
}

static ge::graphStatus Tile(gert::TilingContext *context) {
    const string fault = context->GetAttrs()->GetStr(0);
    OP_LOGD(context, "the fault is %s", fault.c_str());
    OP_LOGI(context->GetNodeName(), "tiling %s", context->GetNodeType());
    if (fault == "grumble" || fault == "refuse") {
        OP_LOGW(context, "a warning");
        OP_LOGE_FOR_INVALID_DTYPE(context->GetNodeName(), "x", Ops::Base::ToString(ge::DT_FLOAT), "DT_INT8");
        OP_LOGE(context, "a later error");
    }
    if (fault == "refuse" || fault == "mute")
        return ge::GRAPH_FAILED;
    if (fault == "throw")
        throw std::out_of_range("no such thing");

    gert::TilingData *raw = context->GetRawTilingData();
    ProbeData data;
    DescribeChip(context, data.chip);
    DescribeCall(context, data);
    data.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(fault == "short" ? 16 : fault == "huge" ? raw->GetCapacity() + 1 : data.GetDataSize());
    if (fault == "chip only") {
        ChipData in_place(raw->GetData());
        DescribeChip(context, in_place);
        raw->SetDataSize(in_place.GetDataSize());
    }

    context->SetTilingKey(fault == "key" ? 12 : fault == "chip only" ? 20 : 10);
    context->SetBlockDim(3);
    context->SetScheduleMode(1);
    size_t *workspaces = context->GetWorkspaceSizes(2);
    workspaces[0] = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize() + 64;
    workspaces[1] = 5;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Probe).Tiling(Tile).TilingParse<CompileInfo>(Parse).PrivateAttr("_hidden", int64_t{9});
} // namespace optiling
