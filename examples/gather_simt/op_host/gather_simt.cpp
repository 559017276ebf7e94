// y[i] = x[indices[i]], or 0 for an index outside x, on the 950's SIMT threads. See docs/simt.md.
#include "../op_kernel/gather_simt_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
static ge::graphStatus Tile(gert::TilingContext *context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    auto &data = *context->GetTilingData<GatherTilingData>();
    data.table_length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    data.length = context->GetInputShape(1)->GetStorageShape().GetShapeSize();

    const uint64_t tiles = (data.length + THREADS - 1) / THREADS;
    const uint64_t blocks = std::clamp<uint64_t>(tiles, 1, platform.GetCoreNumAiv());
    data.share = (tiles + blocks - 1) / blocks * THREADS;
    context->SetBlockDim(blocks);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetInputShape(1);
    return ge::GRAPH_SUCCESS;
}

class GatherSimt : public OpDef {
public:
    explicit GatherSimt(const char *name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
        Input("indices").ParamType(REQUIRED).DataTypeList({ge::DT_INT32}).FormatList({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).Follow("x", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend950");
    }
};

OP_ADD(GatherSimt);
} // namespace ops
