// A template operator with no InferShape, whose attributes choose its key and what it writes.
#include "../op_kernel/keyed_key.h"
#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext *context) {
    int64_t tiles = *context->GetAttrs()->GetInt(0);
    int64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    if (*context->GetAttrs()->GetBool(1))
        *context->GetTilingData<LargeData>() = {static_cast<uint64_t>(length), static_cast<uint64_t>(tiles)};
    else
        context->GetTilingData<SmallData>()->length = length;
    int64_t dtype = *context->GetAttrs()->GetInt(2);
    ASCENDC_TPL_SEL_PARAM(context, dtype < 0 ? context->GetInputDesc(0)->GetDataType() : dtype, tiles, tiles >= 16);
    context->SetBlockDim(length > 0);
    return ge::GRAPH_SUCCESS;
}

namespace ops {
struct Keyed : OpDef {
    explicit Keyed(const char *name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
        Output("y").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
        Attr("tiles").Int();
        Attr("writes_large").AttrType(OPTIONAL).Bool(false);
        Attr("dtype_in_key").AttrType(OPTIONAL).Int(-1);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};
OP_ADD(Keyed);
} // namespace ops
