// Halve keeps the first half of each row. Its tiling has faults on purpose, for its tests to meet.
#include "log/log.h"
#include "register/op_def_registry.h"

static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    const gert::Shape *x = context->GetInputShape(0);
    if (!x)
        return ge::GRAPH_FAILED;
    *context->GetOutputShape(0) = {x->GetDim(0), x->GetDim(1) / *context->GetAttrs()->GetInt(0)};
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferDataType(gert::InferDataTypeContext *context) {
    return context->SetOutputDataType(0, context->GetInputDataType(0));
}

static ge::graphStatus Tile(gert::TilingContext *context) {
    volatile int64_t rows = context->GetInputShape(0)->GetStorageShape().GetDim(0);
    if (rows > 100) {
        OP_LOGE(context, "%ld rows are too many", rows);
        return ge::GRAPH_FAILED;
    }
    OP_LOGD(context, "tiling %ld rows", rows);
    if (rows == 0)
        std::abort();
    while (rows < 0)
        continue;
    context->SetTilingKey(context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT16 ? 2 : 4);
    context->SetBlockDim(rows);
    return context->GetRawTilingData()->Append(*context->GetCompileInfo<int32_t>());
}

namespace ops {
struct Halve : OpDef {
    explicit Halve(const char *name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Attr("parts").AttrType(OPTIONAL).Int(2);
        SetInferShape(::InferShape).SetInferDataType(::InferDataType);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};
OP_ADD(Halve);
} // namespace ops
