#include <gtest/gtest.h>

#include "calls.h"
#include "graph/operator_reg.h"
#include "op_infer_shape_context_builder.h"

namespace ge {
REG_OP(Halve)
    .INPUT(x, TensorType({DT_FLOAT16}))
    .OPTIONAL_INPUT(mask, TensorType({DT_BOOL}))
    .OUTPUT(y, TensorType({DT_FLOAT16}))
    .ATTR(parts, Int, 2)
    .OP_END_FACTORY_REG(Halve)
}

TEST(Inference, shape) {
    gert::Tensor x({{3, 8}, {3, 8}}, {}, ge::DT_FLOAT16);
    gert::OpInferShapeContextBuilder builder;
    EXPECT_EQ(builder.Build().GetContext(), nullptr);
    builder.OpType("Halve").OpName("halve").IONum(1, 1).InputTensors({&x}).AppendAttr(int64_t{4});
    auto holder = builder.Build();
    ASSERT_EQ(Halve().infer_shape(holder.GetContext()), ge::GRAPH_SUCCESS);
    EXPECT_EQ(*holder.GetContext()->GetOutputShape(0), gert::Shape({3, 2}));

    reinterpret_cast<KernelRunContext *>(holder.GetContext())->values[0]->data.pointer = nullptr;
    EXPECT_EQ(Halve().infer_shape(holder.GetContext()), ge::GRAPH_FAILED);
}

TEST(Inference, dtype) {
    gert::OpInferDataTypeContextBuilder builder;
    builder.OpType("Halve").OpName("halve").IONum(1, 1);
    auto holder = builder.InputTensorDesc(0, ge::DT_INT8, ge::FORMAT_ND, ge::FORMAT_ND).Build();
    ASSERT_EQ(Halve().infer_datatype(holder.GetContext()), ge::GRAPH_SUCCESS);
    EXPECT_EQ(holder.GetContext()->GetOutputDataType(0), ge::DT_INT8);
}

TEST(Inference, prototype) {
    ge::op::Halve op;
    int64_t parts = 0;
    EXPECT_EQ(op.GetOpType(), "Halve");
    EXPECT_EQ(op.GetInputsSize(), 1u);
    op.update_input_desc_mask(ge::TensorDesc(ge::Shape({3}), ge::FORMAT_ND, ge::DT_BOOL));
    EXPECT_EQ(op.GetInputsSize(), 2u);
    EXPECT_EQ(op.GetInputDesc(1).GetDataType(), ge::DT_BOOL);
    op.GetAttr("parts", parts);
    EXPECT_EQ(parts, 2);
    op.SetAttr("parts", 4).GetAttr("parts", parts);
    EXPECT_EQ(parts, 4);
}
