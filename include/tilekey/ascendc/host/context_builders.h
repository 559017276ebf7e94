// How an operator's tests make the contexts that they call it with, and find its functions by name.
//
// A builder borrows the tensors and whatever else it is given. Build gives a null context if the type, the
// name, the counts of inputs and outputs or something that its kind needs has not been given.
#ifndef TILEKEY_ASCENDC_HOST_CONTEXT_BUILDERS_H
#define TILEKEY_ASCENDC_HOST_CONTEXT_BUILDERS_H

#include <functional>

#include <tilekey/ascendc/host/registry.h>

// Tests view an InferShapeContext as this, to take an input away after the context is built.
struct KernelRunContext {
    struct Value {
        struct {
            void *pointer;
        } data;
    };
    const gert::ComputeNodeInfo *node;
    size_t input_size;
    Value **values;
};

namespace tilekey {

// What a builder has been told about the inputs, or the outputs.
struct PortsDraft {
    struct Instance {
        Instance();
        gert::CompileTimeTensorDesc desc;
        const gert::Tensor *described_by = nullptr;
    };
    std::vector<uint32_t> counts; // for each of the OpDef's
    std::vector<Instance> instances;
    std::vector<gert::Tensor *> tensors;

    void count(const std::vector<uint32_t> &instance_counts);
    void describe(size_t index, ge::DataType dtype, const gert::StorageFormat &format);
    // A second list follows the first, but describes the instances from the start again.
    void add(const std::vector<gert::Tensor *> &more);
};

struct NodeDraft {
    std::string type, name;
    PortsDraft inputs, outputs;
    std::vector<std::function<void(gert::RuntimeAttrs &)>> attrs;

    void add_attr(bool value);
    void add_attr(int64_t value);
    void add_attr(float value);
    void add_attr(const ge::AscendString &value);
    void add_attr(const std::vector<bool> &values);
    void add_attr(const std::vector<int64_t> &values);
    void add_attr(const std::vector<float> &values);
    void add_attr(const std::vector<std::vector<int64_t>> &lists);
    [[noreturn]] void add_attr(const std::vector<ge::AscendString> &); // throws: no attribute is of this kind
};

} // namespace tilekey

namespace gert {

template <typename Context>
class ContextHolder {
public:
    ContextHolder() = default;
    explicit ContextHolder(std::shared_ptr<Context> context) : context_(std::move(context)) {}

    Context *GetContext() { return context_.get(); }

private:
    std::shared_ptr<Context> context_;
};

template <typename Builder>
class OpContextBuilderBase {
public:
    Builder &OpType(const ge::AscendString &type) { return draft_.type = type.GetString(), self(); }
    Builder &OpName(const ge::AscendString &name) { return draft_.name = name.GetString(), self(); }

    // One instance of each. It does nothing once there are counts.
    Builder &IONum(size_t inputs, size_t outputs) {
        if (!draft_.inputs.counts.empty() || !draft_.outputs.counts.empty())
            return self();
        return IOInstanceNum(std::vector<uint32_t>(inputs, 1), std::vector<uint32_t>(outputs, 1));
    }
    Builder &IOInstanceNum(const std::vector<uint32_t> &inputs, const std::vector<uint32_t> &outputs) {
        return draft_.inputs.count(inputs), draft_.outputs.count(outputs), self();
    }

    Builder &AppendAttr(bool value) { return attr(value); }
    Builder &AppendAttr(int64_t value) { return attr(value); }
    Builder &AppendAttr(float value) { return attr(value); }
    Builder &AppendAttr(const ge::AscendString &value) { return attr(value); }
    Builder &AppendAttr(const std::vector<bool> &values) { return attr(values); }
    Builder &AppendAttr(const std::vector<int64_t> &values) { return attr(values); }
    Builder &AppendAttr(const std::vector<float> &values) { return attr(values); }
    Builder &AppendAttr(const std::vector<ge::AscendString> &values) { return attr(values); }
    Builder &AppendAttr(const std::vector<std::vector<int64_t>> &lists) { return attr(lists); }

    Builder &InputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin, ge::Format storage,
                             const ExpandDimsType &expansion = {}) {
        return draft_.inputs.describe(index, dtype, {origin, storage, expansion}), self();
    }
    Builder &OutputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin, ge::Format storage,
                              const ExpandDimsType &expansion = {}) {
        return draft_.outputs.describe(index, dtype, {origin, storage, expansion}), self();
    }
    Builder &InputTensors(const std::vector<Tensor *> &tensors) { return draft_.inputs.add(tensors), self(); }

protected:
    tilekey::NodeDraft draft_;

private:
    Builder &self() { return static_cast<Builder &>(*this); }
    template <typename T>
    Builder &attr(const T &value) {
        return draft_.add_attr(value), self();
    }
};

// It needs the compile info and the platform.
class OpTilingContextBuilder : public OpContextBuilderBase<OpTilingContextBuilder> {
public:
    OpTilingContextBuilder &OutputTensors(const std::vector<Tensor *> &tensors);
    OpTilingContextBuilder &CompileInfo(const void *compile_info);
    OpTilingContextBuilder &PlatformInfo(const void *platform);
    OpTilingContextBuilder &Deterministic(int32_t flag);       // 0 or 1; another number is ignored
    OpTilingContextBuilder &DeterministicLevel(int32_t level); // 0 to 3, likewise
    OpTilingContextBuilder &TilingData(const gert::TilingData *data);
    OpTilingContextBuilder &TilingDataSize(size_t capacity);
    OpTilingContextBuilder &Workspace(const ContinuousVector *sizes);
    ContextHolder<TilingContext> Build();

private:
    tilekey::TilingSetup setup_;
    std::shared_ptr<uint8_t[]> own_data_;
};

// It needs the JSON and the platform.
class OpTilingParseContextBuilder : public OpContextBuilderBase<OpTilingParseContextBuilder> {
public:
    OpTilingParseContextBuilder &CompiledJson(const char *json);
    OpTilingParseContextBuilder &CompiledInfo(const void *compile_info);
    OpTilingParseContextBuilder &PlatformInfo(const void *platform);
    ContextHolder<TilingParseContext> Build();

private:
    const char *json_ = nullptr;
    void *compile_info_ = nullptr;
    fe::PlatFormInfos *platform_ = nullptr;
};

class OpInferShapeContextBuilder : public OpContextBuilderBase<OpInferShapeContextBuilder> {
public:
    ContextHolder<InferShapeContext> Build();
};

class OpInferShapeRangeContextBuilder : public OpContextBuilderBase<OpInferShapeRangeContextBuilder> {
public:
    OpInferShapeRangeContextBuilder &InputTensorsRange(const std::vector<Range<Tensor> *> &ranges);
    ContextHolder<InferShapeRangeContext> Build();

private:
    std::vector<Tensor *> least_;
};

class OpInferDataTypeContextBuilder : public OpContextBuilderBase<OpInferDataTypeContextBuilder> {
public:
    OpInferDataTypeContextBuilder &OutputTensorDesc(size_t index, ge::Format origin, ge::Format storage,
                                                    const ExpandDimsType &expansion = {});
    ContextHolder<InferDataTypeContext> Build();
};

// ---- Finding an operator's functions ----

struct OpImplKernelRegistry {
    using OpImplFunctions = tilekey::Implementation;
    using OpImplFunctionsV2 = tilekey::Implementation;
};

// Each one shows the operators that are linked into the program.
class OpImplSpaceRegistryV2 {
public:
    const tilekey::Implementation *GetOpImpl(const char *type) const; // or null
};

class DefaultOpImplSpaceRegistryV2 {
public:
    static DefaultOpImplSpaceRegistryV2 &GetInstance();

    std::shared_ptr<OpImplSpaceRegistryV2> GetSpaceRegistry() const { return registry_; }
    ge::graphStatus SetSpaceRegistry(const std::shared_ptr<OpImplSpaceRegistryV2> &registry) {
        return registry_ = registry, ge::GRAPH_SUCCESS;
    }

private:
    std::shared_ptr<OpImplSpaceRegistryV2> registry_ = std::make_shared<OpImplSpaceRegistryV2>();
};

} // namespace gert

#endif
