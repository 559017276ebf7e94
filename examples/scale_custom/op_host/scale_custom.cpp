// y = x * factor, as a custom-operator project has it. See docs/importing.md.
#include "register/op_def_registry.h"
#include "scale_custom_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
constexpr uint32_t TILE = 2048;

static ge::graphStatus Tile(gert::TilingContext *context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const uint64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    const uint64_t tiles = (length + TILE - 1) / TILE;

    ScaleTilingData data;
    data.set_length(length);
    data.set_tile(TILE);
    data.set_factor(*context->GetAttrs()->GetAttrPointer<float>(0));
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());

    context->SetTilingKey(context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT ? 2 : 1);
    context->SetBlockDim(std::clamp<uint64_t>(tiles, 1, platform.GetCoreNumAiv()));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

class ScaleCustom : public OpDef {
public:
    explicit ScaleCustom(const char *name) : OpDef(name) {
        Input("x")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("y")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Attr("factor").AttrType(OPTIONAL).Float(2);
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(ScaleCustom);
} // namespace ops
