// One call of an operator, which every kind of context shows.
//
// A tensor has two indices. Its IR index is its input's or output's position in the OpDef. Its instance index
// is its position among the tensors that were passed, so an absent or dynamic input shifts those after it.
// Calls named Optional, Required, Dynamic or Ir take the first kind, and the others the second. What is
// absent or past the end is null.
#ifndef TILEKEY_ASCENDC_HOST_NODE_H
#define TILEKEY_ASCENDC_HOST_NODE_H

#include <tilekey/ascendc/host/attrs.h>
#include <tilekey/ascendc/host/tensor.h>

namespace gert {

// The instances of one input or output.
class AnchorInstanceInfo {
public:
    AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}

    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }

private:
    size_t start_, count_;
};

} // namespace gert

namespace tilekey {

// The inputs of a call, or its outputs. The tensors belong to whoever fills this in.
struct Ports {
    std::vector<gert::Tensor *> tensors;
    std::vector<gert::AnchorInstanceInfo> anchors;

    // Declares the next input or output, which takes the next `count` of the tensors.
    void declare(size_t count);

    const gert::AnchorInstanceInfo *anchor(size_t ir_index) const;
    // SIZE_MAX if there is no such tensor.
    size_t instance(size_t ir_index, size_t member) const;
    gert::Tensor *at(size_t instance) const;
};

} // namespace tilekey

namespace gert {

struct ComputeNodeInfo {
    std::string type, name;
    tilekey::Ports inputs, outputs;
    RuntimeAttrs attrs;

    const char *GetNodeType() const { return type.c_str(); }
    const char *GetNodeName() const { return name.c_str(); }
    void SetNodeType(const char *text) { type = text; }
    void SetNodeName(const char *text) { name = text; }
    const RuntimeAttrs *GetAttrs() const { return &attrs; }

    size_t GetIrInputsNum() const { return inputs.anchors.size(); }
    size_t GetIrOutputsNum() const { return outputs.anchors.size(); }
    size_t GetInputsNum() const { return inputs.tensors.size(); }
    size_t GetOutputsNum() const { return outputs.tensors.size(); }

    const AnchorInstanceInfo *GetInputInstanceInfo(size_t ir_index) const { return inputs.anchor(ir_index); }
    const AnchorInstanceInfo *GetOutputInstanceInfo(size_t ir_index) const {
        return outputs.anchor(ir_index);
    }
    const CompileTimeTensorDesc *GetInputTdInfo(size_t index) const { return inputs.at(index); }
    const CompileTimeTensorDesc *GetOutputTdInfo(size_t index) const { return outputs.at(index); }
    CompileTimeTensorDesc *MutableInputTdInfo(size_t index) const { return inputs.at(index); }
    CompileTimeTensorDesc *MutableOutputTdInfo(size_t index) const { return outputs.at(index); }
};

// The base of every context, at its start, so a pointer to one may be passed as a pointer to this.
class KernelContext {
public:
    explicit KernelContext(const ComputeNodeInfo &node) : node_(&node) {}

protected:
    const ComputeNodeInfo *node_;
};

class ExtendedKernelContext : public KernelContext {
public:
    using KernelContext::KernelContext;

    const ComputeNodeInfo *GetComputeNodeInfo() const { return node_; }
    const char *GetNodeType() const { return node_->GetNodeType(); }
    const char *GetNodeName() const { return node_->GetNodeName(); }
    const RuntimeAttrs *GetAttrs() const { return node_->GetAttrs(); }

    size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
    const AnchorInstanceInfo *GetIrInputInstanceInfo(size_t ir) const { return node_->inputs.anchor(ir); }
    const AnchorInstanceInfo *GetIrOutputInstanceInfo(size_t ir) const { return node_->outputs.anchor(ir); }

    const CompileTimeTensorDesc *GetInputDesc(size_t index) const { return input(index); }
    const CompileTimeTensorDesc *GetRequiredInputDesc(size_t ir) const { return input(ir, 0); }
    const CompileTimeTensorDesc *GetOptionalInputDesc(size_t ir) const { return input(ir, 0); }
    const CompileTimeTensorDesc *GetDynamicInputDesc(size_t ir, size_t n) const { return input(ir, n); }
    const CompileTimeTensorDesc *GetOutputDesc(size_t index) const { return output(index); }

    const Tensor *GetInputTensor(size_t index) const { return input(index); }
    const Tensor *GetRequiredInputTensor(size_t ir) const { return input(ir, 0); }
    const Tensor *GetOptionalInputTensor(size_t ir) const { return input(ir, 0); }
    const Tensor *GetDynamicInputTensor(size_t ir, size_t n) const { return input(ir, n); }

protected:
    Tensor *input(size_t index) const { return node_->inputs.at(index); }
    Tensor *input(size_t ir, size_t member) const { return input(node_->inputs.instance(ir, member)); }
    Tensor *output(size_t index) const { return node_->outputs.at(index); }
};

} // namespace gert

#endif
