// What inference functions see. They work on origin shapes, and write into the node's outputs.
#ifndef TILEKEY_ASCENDC_HOST_INFER_CONTEXT_H
#define TILEKEY_ASCENDC_HOST_INFER_CONTEXT_H

#include <tilekey/ascendc/host/node.h>

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Shape *GetInputShape(size_t index) const { return origin(input(index)); }
    const Shape *GetRequiredInputShape(size_t ir) const { return origin(input(ir, 0)); }
    const Shape *GetOptionalInputShape(size_t ir) const { return origin(input(ir, 0)); }
    const Shape *GetDynamicInputShape(size_t ir, size_t n) const { return origin(input(ir, n)); }
    Shape *GetOutputShape(size_t index) { return origin(output(index)); }

private:
    static Shape *origin(Tensor *tensor) { return tensor ? &tensor->MutableOriginShape() : nullptr; }
};

// What is absent has DT_UNDEFINED.
class InferDataTypeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ge::DataType GetInputDataType(size_t index) const { return dtype(input(index)); }
    ge::DataType GetRequiredInputDataType(size_t ir) const { return dtype(input(ir, 0)); }
    ge::DataType GetOptionalInputDataType(size_t ir) const { return dtype(input(ir, 0)); }
    ge::DataType GetDynamicInputDataType(size_t ir, size_t n) const { return dtype(input(ir, n)); }
    ge::DataType GetOutputDataType(size_t index) const { return dtype(output(index)); }
    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type);

private:
    static ge::DataType dtype(const Tensor *tensor) {
        return tensor ? tensor->GetDataType() : ge::DT_UNDEFINED;
    }
};

using TensorRange = Range<Tensor>;

// Gives bounds on an output whose shape depends on the data. The node's tensors are the upper bounds.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    // `least` has a tensor for each of the node's inputs, and then each of its outputs.
    InferShapeRangeContext(const ComputeNodeInfo &node, const std::vector<Tensor *> &least);

    const Range<Shape> *GetInputShapeRange(size_t index) const;
    const Range<Shape> *GetRequiredInputShapeRange(size_t ir) const {
        return GetDynamicInputShapeRange(ir, 0);
    }
    const Range<Shape> *GetOptionalInputShapeRange(size_t ir) const {
        return GetDynamicInputShapeRange(ir, 0);
    }
    const Range<Shape> *GetDynamicInputShapeRange(size_t ir, size_t n) const {
        return GetInputShapeRange(node_->inputs.instance(ir, n));
    }

    const TensorRange *GetInputTensorRange(size_t index) const;
    const TensorRange *GetRequiredInputTensorRange(size_t ir) const {
        return GetDynamicInputTensorRange(ir, 0);
    }
    const TensorRange *GetOptionalInputTensorRange(size_t ir) const {
        return GetDynamicInputTensorRange(ir, 0);
    }
    const TensorRange *GetDynamicInputTensorRange(size_t ir, size_t n) const {
        return GetInputTensorRange(node_->inputs.instance(ir, n));
    }

    Range<Shape> *GetOutputShapeRange(size_t index);

private:
    std::vector<TensorRange> tensors_; // the inputs', and then the outputs'
    std::vector<Range<Shape>> shapes_;
};

} // namespace gert

#endif
