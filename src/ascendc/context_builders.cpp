#include <tilekey/ascendc/host/context_builders.h>

#include <deque>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "ascendc/registries.hpp"

namespace tilekey {

// ---- Drafts ----

PortsDraft::Instance::Instance() {
    desc.SetDataType(ge::DT_MAX);
    desc.MutableFormat() = {ge::FORMAT_MAX, ge::FORMAT_MAX, {}};
}

void PortsDraft::count(const std::vector<uint32_t> &instance_counts) {
    counts = instance_counts;
    instances.resize(std::accumulate(counts.begin(), counts.end(), size_t{0}));
}

void PortsDraft::describe(size_t index, ge::DataType dtype, const gert::StorageFormat &format) {
    if (index >= instances.size())
        return;
    instances[index].desc.SetDataType(dtype);
    instances[index].desc.MutableFormat() = format;
    instances[index].described_by = nullptr;
}

void PortsDraft::add(const std::vector<gert::Tensor *> &more) {
    for (size_t i = 0; i < more.size() && i < instances.size(); i++)
        if (more[i]) {
            instances[i].desc = *more[i];
            instances[i].described_by = more[i];
        }
    tensors.insert(tensors.end(), more.begin(), more.end());
}

namespace {

// An attribute of one kind, whose value `fill` sets. That holds a copy of whatever the value points to.
template <typename Fill>
auto appending(tk_attr_kind kind, size_t count, Fill fill) {
    return [=](gert::RuntimeAttrs &attrs) {
        tk_attr attr{};
        attr.kind = kind;
        attr.count = count;
        fill(attr);
        attrs.append(attr);
    };
}

} // namespace

void NodeDraft::add_attr(bool value) {
    attrs.emplace_back(appending(TK_ATTR_BOOL, 0, [=](tk_attr &attr) { attr.boolean = value; }));
}

void NodeDraft::add_attr(int64_t value) {
    attrs.emplace_back(appending(TK_ATTR_INT, 0, [=](tk_attr &attr) { attr.integer = value; }));
}

void NodeDraft::add_attr(float value) {
    attrs.emplace_back(appending(TK_ATTR_FLOAT, 0, [=](tk_attr &attr) { attr.real = value; }));
}

void NodeDraft::add_attr(const ge::AscendString &value) {
    attrs.emplace_back(appending(TK_ATTR_STRING, 0, [=](tk_attr &attr) { attr.string = value.GetString(); }));
}

void NodeDraft::add_attr(const std::vector<bool> &values) {
    std::shared_ptr<bool[]> unpacked(new bool[values.size()]);
    std::copy(values.begin(), values.end(), unpacked.get());
    attrs.emplace_back(
        appending(TK_ATTR_LIST_BOOL, values.size(), [=](tk_attr &attr) { attr.booleans = unpacked.get(); }));
}

void NodeDraft::add_attr(const std::vector<int64_t> &values) {
    attrs.emplace_back(
        appending(TK_ATTR_LIST_INT, values.size(), [=](tk_attr &attr) { attr.integers = values.data(); }));
}

void NodeDraft::add_attr(const std::vector<float> &values) {
    attrs.emplace_back(
        appending(TK_ATTR_LIST_FLOAT, values.size(), [=](tk_attr &attr) { attr.reals = values.data(); }));
}

void NodeDraft::add_attr(const std::vector<std::vector<int64_t>> &lists) {
    attrs.emplace_back([=](gert::RuntimeAttrs &all) {
        std::vector<std::decay_t<decltype(*tk_attr().lists)>> views(lists.size());
        for (size_t i = 0; i < lists.size(); i++) {
            views[i].items = lists[i].data();
            views[i].count = lists[i].size();
        }
        appending(TK_ATTR_LIST_LIST_INT, views.size(),
                  [&](tk_attr &attr) { attr.lists = views.data(); })(all);
    });
}

void NodeDraft::add_attr(const std::vector<ge::AscendString> &) {
    throw std::invalid_argument("tilekey has no attribute that is a list of strings");
}

// ---- Nodes ----

namespace {

// A context, with all that it points to and its builder did not borrow.
template <typename Context>
struct Built {
    gert::ComputeNodeInfo node;
    std::deque<gert::Tensor> tensors;
    std::shared_ptr<void> more;
    std::optional<Context> context;

    gert::Tensor *make_tensor(const gert::CompileTimeTensorDesc &desc, gert::Tensor *contents = nullptr) {
        if (!contents)
            return &tensors.emplace_back(gert::StorageShape(), desc, desc.GetDataType());
        return &tensors.emplace_back(*contents, desc, gert::kOnHost, desc.GetDataType(), contents->GetAddr());
    }

    // An instance that was given no tensor is absent if `needs_tensors`, and otherwise has no dimensions.
    void fill(Ports &ports, const PortsDraft &draft, bool needs_tensors) {
        for (uint32_t count : draft.counts)
            ports.declare(count);
        for (size_t i = 0; i < draft.instances.size(); i++) {
            gert::Tensor *given = i < draft.tensors.size() ? draft.tensors[i] : nullptr;
            bool is_as_given = given ? given == draft.instances[i].described_by : needs_tensors;
            ports.tensors.push_back(is_as_given ? given : make_tensor(draft.instances[i].desc, given));
        }
    }
};

enum class Needs { NOTHING, INPUTS, ALL_TENSORS };

// `finish` makes the context.
template <typename Shown, typename Context = Shown, typename Finish>
gert::ContextHolder<Shown> build(const NodeDraft &draft, Needs needs, Finish finish) {
    if (draft.type.empty() || draft.name.empty() || draft.inputs.counts.empty() ||
        draft.outputs.counts.empty())
        return {};
    auto built = std::make_shared<Built<Context>>();
    built->node.type = draft.type;
    built->node.name = draft.name;
    built->fill(built->node.inputs, draft.inputs, needs != Needs::NOTHING);
    built->fill(built->node.outputs, draft.outputs, needs == Needs::ALL_TENSORS);
    for (const auto &append : draft.attrs)
        append(built->node.attrs);
    finish(*built);
    return gert::ContextHolder<Shown>({built, &*built->context});
}

// It begins as a KernelRunContext does, and its values are the node's own pointers to its inputs.
struct ViewableContext : gert::InferShapeContext {
    explicit ViewableContext(gert::ComputeNodeInfo &node)
        : InferShapeContext(node), input_size(node.GetInputsNum()) {
        for (gert::Tensor *&input : node.inputs.tensors)
            slots.push_back(reinterpret_cast<KernelRunContext::Value *>(&input));
        values = slots.data();
    }

    size_t input_size;
    KernelRunContext::Value **values;
    std::vector<KernelRunContext::Value *> slots;
};
static_assert(sizeof(gert::InferShapeContext) == offsetof(KernelRunContext, input_size));

template <typename T>
T *writable(const void *pointer) {
    return static_cast<T *>(const_cast<void *>(pointer));
}

} // namespace
} // namespace tilekey

namespace gert {

using tilekey::build, tilekey::Needs, tilekey::writable;

// ---- Tiling ----

OpTilingContextBuilder &OpTilingContextBuilder::OutputTensors(const std::vector<Tensor *> &tensors) {
    draft_.outputs.add(tensors);
    return *this;
}

OpTilingContextBuilder &OpTilingContextBuilder::CompileInfo(const void *compile_info) {
    setup_.compile_info = compile_info;
    return *this;
}

OpTilingContextBuilder &OpTilingContextBuilder::PlatformInfo(const void *platform) {
    setup_.platform = writable<fe::PlatFormInfos>(platform);
    return *this;
}

OpTilingContextBuilder &OpTilingContextBuilder::Deterministic(int32_t flag) {
    if (flag == 0 || flag == 1)
        setup_.deterministic = flag;
    return *this;
}

OpTilingContextBuilder &OpTilingContextBuilder::DeterministicLevel(int32_t level) {
    if (level >= 0 && level <= 3)
        setup_.deterministic_level = level;
    return *this;
}

OpTilingContextBuilder &OpTilingContextBuilder::TilingData(const gert::TilingData *data) {
    setup_.data = writable<gert::TilingData>(data);
    return *this;
}

OpTilingContextBuilder &OpTilingContextBuilder::TilingDataSize(size_t capacity) {
    own_data_ = gert::TilingData::CreateCap(capacity);
    return TilingData(reinterpret_cast<gert::TilingData *>(own_data_.get()));
}

OpTilingContextBuilder &OpTilingContextBuilder::Workspace(const ContinuousVector *sizes) {
    setup_.workspaces = writable<ContinuousVector>(sizes);
    return *this;
}

ContextHolder<TilingContext> OpTilingContextBuilder::Build() {
    if (!setup_.compile_info || !setup_.platform)
        return {};
    return build<TilingContext>(draft_, Needs::ALL_TENSORS, [&](auto &built) {
        built.more = own_data_;
        built.context.emplace(built.node, setup_);
    });
}

OpTilingParseContextBuilder &OpTilingParseContextBuilder::CompiledJson(const char *json) {
    json_ = json;
    return *this;
}

OpTilingParseContextBuilder &OpTilingParseContextBuilder::CompiledInfo(const void *compile_info) {
    compile_info_ = writable<void>(compile_info);
    return *this;
}

OpTilingParseContextBuilder &OpTilingParseContextBuilder::PlatformInfo(const void *platform) {
    platform_ = writable<fe::PlatFormInfos>(platform);
    return *this;
}

ContextHolder<TilingParseContext> OpTilingParseContextBuilder::Build() {
    if (!json_ || !platform_)
        return {};
    return build<TilingParseContext>(draft_, Needs::NOTHING, [&](auto &built) {
        built.context.emplace(built.node, platform_, json_, compile_info_);
    });
}

// ---- Inference ----

ContextHolder<InferShapeContext> OpInferShapeContextBuilder::Build() {
    return build<InferShapeContext, tilekey::ViewableContext>(
        draft_, Needs::INPUTS, [](auto &built) { built.context.emplace(built.node); });
}

OpInferShapeRangeContextBuilder &
OpInferShapeRangeContextBuilder::InputTensorsRange(const std::vector<Range<Tensor> *> &ranges) {
    std::vector<Tensor *> most;
    for (Range<Tensor> *range : ranges) {
        least_.push_back(range->GetMin());
        most.push_back(range->GetMax());
    }
    return InputTensors(most);
}

ContextHolder<InferShapeRangeContext> OpInferShapeRangeContextBuilder::Build() {
    return build<InferShapeRangeContext>(draft_, Needs::NOTHING, [&](auto &built) {
        std::vector<Tensor *> least = least_;
        least.resize(built.node.GetInputsNum());
        least.resize(least.size() + built.node.GetOutputsNum());
        for (Tensor *&tensor : least)
            tensor = tensor ? tensor : built.make_tensor({});
        built.context.emplace(built.node, least);
    });
}

OpInferDataTypeContextBuilder &
OpInferDataTypeContextBuilder::OutputTensorDesc(size_t index, ge::Format origin, ge::Format storage,
                                                const ExpandDimsType &expansion) {
    return OpContextBuilderBase::OutputTensorDesc(index, ge::DT_MAX, origin, storage, expansion);
}

ContextHolder<InferDataTypeContext> OpInferDataTypeContextBuilder::Build() {
    return build<InferDataTypeContext>(draft_, Needs::NOTHING,
                                       [](auto &built) { built.context.emplace(built.node); });
}

// ---- Finding an operator's functions ----

const tilekey::Implementation *OpImplSpaceRegistryV2::GetOpImpl(const char *type) const {
    static const auto all = [] {
        auto merged = tilekey::registries().implementations;
        for (const auto &def : tilekey::registries().defs)
            merged[def.type] = tilekey::functions_of(def.make(def.type));
        return merged;
    }();
    auto found = all.find(type);
    return found == all.end() ? nullptr : &found->second;
}

DefaultOpImplSpaceRegistryV2 &DefaultOpImplSpaceRegistryV2::GetInstance() {
    static DefaultOpImplSpaceRegistryV2 instance;
    return instance;
}

} // namespace gert
