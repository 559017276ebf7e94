// z = x + y, with a TilingData struct for each key. examples/add_custom_rules.lua is the same operator.
#include "../op_kernel/add_custom_rules_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
template <typename Data>
static ge::graphStatus Choose(gert::TilingContext *context, uint64_t key, uint32_t blocks, const Data &data) {
    *context->GetTilingData<Data>() = data;
    context->SetBlockDim(blocks);
    return context->SetTilingKey(key);
}

static ge::graphStatus Tile(gert::TilingContext *context) {
    const gert::Shape &shape = context->GetInputShape(0)->GetStorageShape();
    if (shape != context->GetInputShape(1)->GetStorageShape())
        return ge::GRAPH_FAILED;
    const uint64_t length = shape.GetShapeSize();
    if (length <= TILE)
        return Choose(context, KEY_ONE_TILE, 1, OneTileData{static_cast<uint32_t>(length)});

    const uint64_t round =
        TILE * platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
    const uint64_t share = TILE * ((length + round - 1) / round);
    if (length % share == 0)
        return Choose(context, KEY_EVEN, length / share, EvenData{share});
    return Choose(context, KEY_UNEVEN, length / share + 1, UnevenData{share, length % share});
}
} // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

class AddCustomRules : public OpDef {
public:
    explicit AddCustomRules(const char *name) : OpDef(name) {
        const std::vector<ge::DataType> dtypes{ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_INT32};
        const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
        Input("x").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        Input("y").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        Output("z").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(AddCustomRules);
} // namespace ops
