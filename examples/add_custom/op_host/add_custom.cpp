// z = x + y, with a template kernel that the key chooses. examples/add_custom.lua is the same operator.
#include "../op_kernel/add_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
// Each core takes an equal share, in whole 32-byte blocks.
static ge::graphStatus Tile(gert::TilingContext *context) {
    const gert::Shape &shape = context->GetInputShape(0)->GetStorageShape();
    if (shape != context->GetInputShape(1)->GetStorageShape())
        return ge::GRAPH_FAILED;
    const ge::DataType dtype = context->GetInputDesc(0)->GetDataType();
    const uint64_t step = 32 / ge::GetSizeByDataType(dtype);
    const uint64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();

    AddTilingData *data = context->GetTilingData<AddTilingData>();
    data->length = shape.GetShapeSize();
    data->share = step * std::max<uint64_t>(1, (data->length + step * cores - 1) / (step * cores));
    context->SetBlockDim(std::max<uint64_t>(1, (data->length + data->share - 1) / data->share));
    ASCENDC_TPL_SEL_PARAM(context, dtype, data->share > TILE ? 2 : 1);
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

class AddCustom : public OpDef {
public:
    explicit AddCustom(const char *name) : OpDef(name) {
        const std::vector<ge::DataType> dtypes{ge::DT_FLOAT16, ge::DT_FLOAT};
        const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
        Input("x").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        Input("y").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        Output("z").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(AddCustom);
} // namespace ops
