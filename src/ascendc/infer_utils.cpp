// opbase's helpers for shapes and inference.
#include <tilekey/ascendc/host/const_utils.h>
#include <tilekey/ascendc/host/infer_utils.h>
#include <tilekey/ascendc/host/reduce_utils.h>

#include <algorithm>
#include <cinttypes>

#include <tilekey/ascendc/host/log.h>

// Our own file and line would tell the operator's author nothing.
#define REFUSE(result, ...) (tilekey::log_line(DLOG_ERROR, nullptr, 0, "", __VA_ARGS__), (result))

using Ops::Base::ToString;

namespace tilekey {

bool has_data(const gert::Tensor *tensor) {
    return (tensor && tensor->GetAddr()) ||
           REFUSE(false, "the operator reads an input's values, but was given none");
}

bool read_integers(const gert::Tensor *tensor, std::vector<int64_t> &values, int64_t at_least) {
    if (!has_data(tensor))
        return false;
    auto take = [&](const auto *items) {
        values.assign(items, items + (tensor->GetShapeSize() < 0 ? at_least : tensor->GetShapeSize()));
        return true;
    };
    switch (tensor->GetDataType()) {
    case ge::DT_INT32: return take(tensor->GetData<int32_t>());
    case ge::DT_UINT32: return take(tensor->GetData<uint32_t>());
    case ge::DT_INT64: return take(tensor->GetData<int64_t>());
    case ge::DT_UINT64: return take(tensor->GetData<uint64_t>());
    default:
        return REFUSE(false, "an input of %s cannot be read as 32- or 64-bit integers",
                      ToString(tensor->GetDataType()).c_str());
    }
}

ge::graphStatus reduce_shape(const gert::Shape &shape, const std::vector<int64_t> &axes, bool keep_dims,
                             gert::Shape &reduced) {
    if (Ops::Base::IsUnknownRank(shape)) {
        reduced = shape;
        return ge::GRAPH_SUCCESS;
    }
    auto rank = static_cast<int64_t>(shape.GetDimNum());
    for (int64_t axis : axes)
        if (!Ops::Base::CheckAxisBounds(std::max<int64_t>(rank, 1), axis))
            return REFUSE(ge::GRAPH_FAILED, "the shape %s has no axis %" PRId64, ToString(shape).c_str(),
                          axis);

    gert::Shape result;
    for (int64_t axis = 0; axis < rank; axis++) {
        bool goes = std::any_of(axes.begin(), axes.end(),
                                [&](int64_t named) { return (named + rank) % rank == axis; });
        if (!goes || keep_dims)
            result.AppendDim(goes ? 1 : shape[axis]);
    }
    reduced = result;
    return ge::GRAPH_SUCCESS;
}

} // namespace tilekey

namespace Ops::Base {

bool IsUnknownRank(const gert::Shape &shape) {
    return shape == gert::Shape{ge::UNKNOWN_DIM_NUM};
}

bool IsUnknownShape(const gert::Shape &shape) {
    return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) > 0;
}

void SetUnknownRank(gert::Shape &shape) {
    shape = {ge::UNKNOWN_DIM_NUM};
}

void SetUnknownShape(int64_t rank, gert::Shape &shape) {
    if (rank >= 0)
        shape.SetScalar();
    for (int64_t axis = 0; axis < rank; axis++)
        shape.AppendDim(ge::UNKNOWN_DIM);
}

bool BroadcastShape(const gert::Shape *a, const gert::Shape *b, gert::Shape *result) {
    if (IsUnknownRank(*a) || IsUnknownRank(*b)) {
        SetUnknownRank(*result);
        return true;
    }
    const gert::Shape &shorter = a->GetDimNum() < b->GetDimNum() ? *a : *b;
    gert::Shape both = &shorter == a ? *b : *a;
    for (size_t axis = 0; axis < shorter.GetDimNum(); axis++) {
        int64_t &length = both[both.GetDimNum() - shorter.GetDimNum() + axis], other = shorter[axis];
        if (length == 1 || (length == ge::UNKNOWN_DIM && other != 1))
            length = other;
        else if (other != length && other != 1 && other != ge::UNKNOWN_DIM)
            return REFUSE(false, "the shapes %s and %s do not broadcast", ToString(*a).c_str(),
                          ToString(*b).c_str());
    }
    *result = both;
    return true;
}

bool BroadcastShape(const std::vector<const gert::Shape *> &shapes, gert::Shape *result) {
    gert::Shape all;
    for (const gert::Shape *shape : shapes)
        if (!BroadcastShape(&all, shape, &all))
            return false;
    *result = all;
    return !shapes.empty() || REFUSE(false, "there are no shapes to broadcast");
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext *context, size_t input_count) {
    if (input_count > context->GetComputeNodeInputNum() || !context->GetOutputShape(0))
        return REFUSE(ge::GRAPH_FAILED, "inference needs %zu inputs and an output", input_count);
    std::vector<const gert::Shape *> shapes(input_count);
    for (size_t i = 0; i < input_count; i++)
        shapes[i] = context->GetInputShape(i);
    return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext *context) {
    return InferShape4Broadcast(context, 2);
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext *context) {
    return InferShape4Broadcast(context, 1);
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext *context) {
    const gert::Tensor *axes_tensor = context->GetInputTensor(1);
    const bool *keep_dims = context->GetAttrs()->GetBool(0);
    if (!axes_tensor || !keep_dims || !context->GetOutputShape(0))
        return REFUSE(ge::GRAPH_FAILED,
                      "a reduction's inference needs two inputs, an attribute and an output");
    std::vector<int64_t> axes;
    if (axes_tensor->GetShapeSize() != 0 && !tilekey::read_integers(axes_tensor, axes))
        return ge::GRAPH_FAILED;
    return tilekey::reduce_shape(*context->GetInputShape(0), axes, *keep_dims, *context->GetOutputShape(0));
}

} // namespace Ops::Base
