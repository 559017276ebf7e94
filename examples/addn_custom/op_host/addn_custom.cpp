// z is the sum of any number of tensors of one shape, which reach the kernel as one ListTensorDesc.
#include "../op_kernel/addn_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
static ge::graphStatus Tile(gert::TilingContext *context) {
    const gert::Shape &shape = context->GetDynamicInputShape(0, 0)->GetStorageShape();
    for (size_t i = 1; context->GetDynamicInputShape(0, i) != nullptr; i++)
        if (context->GetDynamicInputShape(0, i)->GetStorageShape() != shape)
            return ge::GRAPH_FAILED;

    const uint64_t length = shape.GetShapeSize();
    context->GetTilingData<AddNTilingData>()->length = length;
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->SetBlockDim(std::clamp<uint64_t>((length + TILE - 1) / TILE, 1, platform.GetCoreNumAiv()));
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetDynamicInputShape(0, 0);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferDataType(gert::InferDataTypeContext *context) {
    return context->SetOutputDataType(0, context->GetDynamicInputDataType(0, 0));
}

class AddNCustom : public OpDef {
public:
    explicit AddNCustom(const char *name) : OpDef(name) {
        const std::vector<ge::DataType> dtypes{ge::DT_FLOAT16, ge::DT_FLOAT};
        const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
        Input("srcList").ParamType(DYNAMIC).DataType(dtypes).Format(formats);
        Output("z").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        SetInferShape(InferShape).SetInferDataType(InferDataType);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(AddNCustom);
} // namespace ops
