// A call's attributes and tensors, and the contexts that show them.
#include <tilekey/ascendc/host/infer_context.h>
#include <tilekey/ascendc/host/tiling_context.h>

#include <algorithm>
#include <cstring>

namespace tilekey {

void Ports::declare(size_t count) {
    size_t start = anchors.empty() ? 0 : anchors.back().GetInstanceStart() + anchors.back().GetInstanceNum();
    anchors.emplace_back(start, count);
}

const gert::AnchorInstanceInfo *Ports::anchor(size_t ir_index) const {
    return ir_index < anchors.size() ? &anchors[ir_index] : nullptr;
}

size_t Ports::instance(size_t ir_index, size_t member) const {
    const gert::AnchorInstanceInfo *found = anchor(ir_index);
    return found && member < found->GetInstanceNum() ? found->GetInstanceStart() + member : SIZE_MAX;
}

gert::Tensor *Ports::at(size_t instance) const {
    return instance < tensors.size() ? tensors[instance] : nullptr;
}

} // namespace tilekey

namespace gert {
namespace {

// Zeroed, with a spare word, since operators read a bool or an empty list as something wider.
std::unique_ptr<uint8_t[]> new_block(size_t head_size, size_t count, size_t item_size) {
    size_t size;
    if (ge::MulOverflow(count, item_size, size) || ge::AddOverflow(size, head_size + sizeof(uint64_t), size))
        throw std::bad_array_new_length();
    return std::make_unique<uint8_t[]>(size);
}

} // namespace

// ---- Attributes ----

std::unique_ptr<uint8_t[]> ContinuousVector::create(size_t capacity, size_t element_size) {
    auto block = new_block(sizeof(ContinuousVector), capacity, element_size);
    new (block.get()) ContinuousVector(capacity);
    return block;
}

ge::graphStatus ContinuousVector::SetSize(size_t size) {
    if (size > capacity_)
        return ge::GRAPH_PARAM_OUT_OF_RANGE;
    size_ = size;
    return ge::GRAPH_SUCCESS;
}

const void *RuntimeAttrs::at(size_t index) const {
    return index < values_.size() ? values_[index] : nullptr;
}

const void *RuntimeAttrs::keep_bytes(const void *bytes, size_t size) {
    return std::memcpy(blocks_.emplace_back(new_block(0, size, 1)).get(), bytes, size);
}

template <typename T>
const ContinuousVector *RuntimeAttrs::keep_list(const T *items, size_t count) {
    auto *list =
        reinterpret_cast<ContinuousVector *>(blocks_.emplace_back(ContinuousVector::Create<T>(count)).get());
    list->SetSize(count);
    std::copy_n(items, count, static_cast<T *>(list->MutableData()));
    return list;
}

void RuntimeAttrs::append(const tk_attr &attr) {
    auto add = [&](const void *value) { values_.push_back(value); };
    switch (attr.kind) {
    case TK_ATTR_INT: return add(keep_bytes(&attr.integer, sizeof attr.integer));
    case TK_ATTR_FLOAT: return add(keep_bytes(&attr.real, sizeof attr.real));
    case TK_ATTR_BOOL: return add(keep_bytes(&attr.boolean, sizeof attr.boolean));
    case TK_ATTR_DTYPE: {
        int64_t number = attr.dtype;
        return add(keep_bytes(&number, sizeof number));
    }
    case TK_ATTR_STRING:
    case TK_ATTR_TEXT: return add(keep_bytes(attr.string, std::strlen(attr.string)));
    case TK_ATTR_LIST_INT: return add(keep_list(attr.integers, attr.count));
    case TK_ATTR_LIST_FLOAT: return add(keep_list(attr.reals, attr.count));
    case TK_ATTR_LIST_BOOL: return add(keep_list(attr.booleans, attr.count));
    case TK_ATTR_LIST_LIST_INT: {
        std::vector<const ContinuousVector *> lists(attr.count);
        for (size_t i = 0; i < attr.count; i++)
            lists[i] = keep_list(attr.lists[i].items, attr.lists[i].count);
        return add(keep_list(lists.data(), lists.size()));
    }
    }
}

// ---- Inference ----

ge::graphStatus InferDataTypeContext::SetOutputDataType(size_t index, ge::DataType type) {
    if (!output(index))
        return ge::GRAPH_FAILED;
    output(index)->SetDataType(type);
    return ge::GRAPH_SUCCESS;
}

InferShapeRangeContext::InferShapeRangeContext(const ComputeNodeInfo &node,
                                               const std::vector<Tensor *> &least)
    : ExtendedKernelContext(node) {
    for (size_t i = 0; i < least.size(); i++) {
        Tensor *most = i < node.GetInputsNum() ? input(i) : output(i - node.GetInputsNum());
        tensors_.emplace_back(least[i], most);
        shapes_.emplace_back(&least[i]->MutableOriginShape(), &most->MutableOriginShape());
    }
}

const Range<Shape> *InferShapeRangeContext::GetInputShapeRange(size_t index) const {
    return input(index) ? &shapes_[index] : nullptr;
}

const TensorRange *InferShapeRangeContext::GetInputTensorRange(size_t index) const {
    return input(index) ? &tensors_[index] : nullptr;
}

Range<Shape> *InferShapeRangeContext::GetOutputShapeRange(size_t index) {
    return output(index) ? &shapes_[node_->GetInputsNum() + index] : nullptr;
}

// ---- Tiling ----

std::unique_ptr<uint8_t[]> TilingData::CreateCap(size_t capacity) {
    auto block = new_block(sizeof(TilingData), capacity, 1);
    new (block.get()) TilingData(capacity);
    return block;
}

void *TilingData::Expand(size_t size) {
    if (size_ > capacity_ || size > capacity_ - size_)
        return nullptr;
    size_ += size;
    return static_cast<uint8_t *>(GetData()) + (size_ - size);
}

ge::graphStatus TilingData::append(const void *items, size_t item_size, size_t count) {
    size_t size;
    void *room = ge::MulOverflow(item_size, count, size) ? nullptr : Expand(size);
    if (!room)
        return ge::GRAPH_FAILED;
    std::copy_n(static_cast<const uint8_t *>(items), size, static_cast<uint8_t *>(room));
    return ge::GRAPH_SUCCESS;
}

void *TilingContext::take_data(size_t size, const char *caller) {
    if (!setup_.data || size > setup_.data->GetCapacity())
        return nullptr;
    data_taker_ = caller;
    setup_.data->SetDataSize(size);
    return setup_.data->GetData();
}

std::string TilingContext::data_type() const {
    const char *name = std::strstr(data_taker_, "= ");
    return name ? std::string(name + 2, std::strlen(name + 2) - 1) : "";
}

size_t *TilingContext::GetWorkspaceSizes(size_t count) {
    if (!setup_.workspaces || setup_.workspaces->SetSize(count) != ge::GRAPH_SUCCESS)
        return nullptr;
    return static_cast<size_t *>(setup_.workspaces->MutableData());
}

const Stride *TilingContext::stride(const Tensor *tensor) {
    bool is_view = tensor && tensor->GetVersion() == kTensorV2;
    return is_view ? &static_cast<const TensorV2 *>(tensor)->GetStride() : nullptr;
}

int64_t TilingContext::offset(const Tensor *tensor) {
    return stride(tensor) ? static_cast<const TensorV2 *>(tensor)->GetOffset() : -1;
}

} // namespace gert
