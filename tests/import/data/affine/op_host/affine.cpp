// x = x * scale + bias + shift, in place, where each attribute adds to the shift. `total` gets the shift.
#include "../op_kernel/affine_tiling.h"
#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext *context) {
    const gert::RuntimeAttrs *attrs = context->GetAttrs();
    float shift = *attrs->GetFloat(0) + *attrs->GetInt(1) + *attrs->GetBool(2) + std::strlen(attrs->GetStr(3));
    for (size_t i = 0; i < attrs->GetListInt(4)->GetSize(); i++)
        shift += attrs->GetListInt(4)->GetData()[i];
    *context->GetTilingData<AffineData>() = {context->GetInputShape(0)->GetStorageShape().GetShapeSize(), shift};
    context->GetWorkspaceSizes(1)[0] = 64;
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

namespace ops {
struct Affine : OpDef {
    explicit Affine(const char *name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("scale").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).Scalar();
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("total").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("real").Float();
        Attr("whole").Int();
        Attr("flag").Bool();
        Attr("text").AttrType(OPTIONAL).String("ab");
        Attr("list").AttrType(OPTIONAL).ListInt({});
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};
OP_ADD(Affine);
} // namespace ops
