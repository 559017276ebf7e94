#include "register/op_impl_registry.h"

namespace ops {
// How many elements are found depends on the data, and is at most all of them.
static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    *context->GetOutputShape(1) = gert::Shape{ge::UNKNOWN_DIM};
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferRange(gert::InferShapeRangeContext *context) {
    if (std::string(context->GetAttrs()->GetStr(0)) != "unbounded")
        context->GetOutputShapeRange(1)->GetMax()->SetDim(0, context->GetInputShapeRange(0)->GetMax()->GetShapeSize());
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferDataType(gert::InferDataTypeContext *context) {
    return context->SetOutputDataType(1, context->GetOptionalInputDataType(3) == ge::DT_INT64 ? ge::DT_INT64 : ge::DT_INT32);
}

IMPL_OP_INFERSHAPE(Probe).InferShape(InferShape).InferShapeRange(InferRange).InferDataType(InferDataType);
} // namespace ops
