// The largest value of each row, and its index. The kernel never sees the attributes: the tiling function
// turns reduceDim into reduceAxisLen, which travels in the TilingData.
#include "reduce_max_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
constexpr int64_t LONGEST_ROW = 32768; // a row and its scratch must fit in the unified buffer

static ge::graphStatus Tile(gert::TilingContext *context) {
    const gert::Shape &shape = context->GetInputShape(0)->GetStorageShape();
    const int64_t last = static_cast<int64_t>(shape.GetDimNum()) - 1;
    const int64_t reduceDim = *context->GetAttrs()->GetAttrPointer<int64_t>(0);
    if (last < 0 || (reduceDim != -1 && reduceDim != last))
        return ge::GRAPH_FAILED;
    const int64_t length = shape.GetDim(last);
    if (length < 1 || length > LONGEST_ROW)
        return ge::GRAPH_FAILED;

    ReduceMaxTilingData data;
    data.set_reduceAxisLen(length);
    data.set_rows(shape.GetShapeSize() / length);
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->SetBlockDim(std::clamp<uint64_t>(data.get_rows(), 1, platform.GetCoreNumAiv()));
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    gert::Shape shape = *context->GetInputShape(0);
    if (shape.GetDimNum() == 0)
        return ge::GRAPH_FAILED;
    shape.SetDimNum(shape.GetDimNum() - 1);
    if (*context->GetAttrs()->GetAttrPointer<bool>(1))
        shape.AppendDim(1);
    *context->GetOutputShape(0) = *context->GetOutputShape(1) = shape;
    return ge::GRAPH_SUCCESS;
}

class ReduceMaxCustom : public OpDef {
public:
    explicit ReduceMaxCustom(const char *name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Output("idx").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Attr("reduceDim").AttrType(OPTIONAL).Int(-1);
        Attr("isKeepDim").AttrType(OPTIONAL).Bool(false);
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(ReduceMaxCustom);
} // namespace ops
