// Shapes and tensors, and a graph's own kinds of them.
#include <tilekey/ascendc/host/graph.h>
#include <tilekey/ascendc/host/tensor.h>

#include <algorithm>

namespace tilekey {

// Too many values give a scalar, as in the vendor's class.
Axes::Axes(std::initializer_list<int64_t> values) : rank_(values.size() <= kMaxDimNum ? values.size() : 0) {
    std::copy_n(values.begin(), rank_, values_);
}

bool Axes::equals(const Axes &other) const {
    return rank_ == other.rank_ && std::equal(values_, values_ + std::min(rank_, kMaxDimNum), other.values_);
}

void Axes::set(size_t axis, int64_t value) {
    if (axis >= kMaxDimNum)
        return;
    values_[axis] = value;
    rank_ = std::max(rank_, axis);
}

void Axes::append(int64_t value) {
    if (rank_ < kMaxDimNum)
        values_[rank_++] = value;
}

} // namespace tilekey

namespace gert {

int64_t Shape::GetShapeSize() const {
    int64_t product = 1;
    for (size_t axis = 0; axis < GetDimNum(); axis++)
        if (ge::MulOverflow(product, GetDim(axis), product))
            return kInvalidDimValue;
    return product;
}

ExpandDimsType::ExpandDimsType(const char *pattern) {
    for (; pattern && pattern[rank_] && rank_ < Shape::kMaxDimNum; rank_++)
        if (pattern[rank_] == '1')
            SetExpandIndex(rank_);
}

ge::graphStatus ExpandDimsType::Expand(const Shape &shape, Shape &expanded) const {
    expanded.SetScalar();
    size_t taken = 0;
    for (size_t axis = 0; axis < rank_ && shape.GetDimNum() != rank_; axis++) {
        if (!IsExpandIndex(axis) && taken == shape.GetDimNum())
            return ge::GRAPH_FAILED;
        expanded.AppendDim(IsExpandIndex(axis) ? 1 : shape[taken++]);
    }
    while (taken < shape.GetDimNum())
        expanded.AppendDim(shape[taken++]);
    return ge::GRAPH_SUCCESS;
}

Tensor::Tensor(const StorageShape &shape, const StorageFormat &format, ge::DataType dtype)
    : StorageShape(shape) {
    MutableFormat() = format;
    SetDataType(dtype);
}

Tensor::Tensor(const StorageShape &shape, const StorageFormat &format, TensorPlacement placement,
               ge::DataType dtype, TensorAddress data)
    : Tensor(shape, format, dtype) {
    placement_ = placement;
    data_ = data;
    bytes_ = static_cast<size_t>(ge::GetSizeInBytes(GetShapeSize(), dtype));
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(int64_t count, ge::DataType dtype, size_t &total_size) {
    int64_t bytes = ge::GetSizeInBytes(count, dtype);
    if (bytes < 0)
        return nullptr;
    total_size = sizeof(Tensor) + bytes;
    auto block = std::make_unique<uint8_t[]>(total_size);
    auto *tensor = new (block.get()) Tensor({}, {}, kFollowing, dtype, nullptr);
    tensor->SetSize(bytes);
    return block;
}

} // namespace gert

namespace ge {

size_t Shape::GetDimNum() const {
    return std::count(dims_.begin(), dims_.end(), UNKNOWN_DIM_NUM) ? 0 : dims_.size();
}

graphStatus Shape::SetDim(size_t axis, int64_t length) {
    if (axis >= dims_.size())
        return GRAPH_FAILED;
    dims_[axis] = length;
    return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
    int64_t product = dims_.empty() ? 0 : 1;
    for (int64_t length : dims_) {
        if (length < 0)
            return UNKNOWN_DIM;
        if (MulOverflow(product, length, product))
            return 0;
    }
    return product;
}

size_t Operator::find(const Descs &descs, const std::string &name) {
    size_t index = 0;
    while (index < descs.size() && descs[index].first != name)
        index++;
    return index;
}

TensorDesc Operator::at(const Descs &descs, size_t index) {
    return index < descs.size() ? descs[index].second : TensorDesc();
}

graphStatus Operator::update(Descs &descs, const std::string &name, const TensorDesc &desc) {
    size_t index = find(descs, name);
    descs.resize(std::max(descs.size(), index + 1));
    descs[index] = {name, desc};
    return GRAPH_SUCCESS;
}

graphStatus Operator::UpdateInputDesc(const std::string &name, const TensorDesc &desc) {
    return update(inputs_, name, desc);
}

graphStatus Operator::UpdateOutputDesc(const std::string &name, const TensorDesc &desc) {
    return update(outputs_, name, desc);
}

graphStatus Operator::UpdateInputDesc(uint32_t index, const TensorDesc &desc) {
    return index < inputs_.size() ? (inputs_[index].second = desc, GRAPH_SUCCESS) : GRAPH_FAILED;
}

graphStatus Operator::UpdateOutputDesc(uint32_t index, const TensorDesc &desc) {
    return index < outputs_.size() ? (outputs_[index].second = desc, GRAPH_SUCCESS) : GRAPH_FAILED;
}

size_t Operator::GetInputsSize() const {
    size_t count = 0;
    for (const auto &[name, desc] : inputs_)
        count += desc.GetDataType() != DT_UNDEFINED || desc.GetFormat() != FORMAT_RESERVED;
    return count;
}

Operator &Operator::SetInput(const std::string &name, const Operator &source) {
    UpdateInputDesc(name, source.GetOutputDesc(0));
    sources_[find(inputs_, name)] = std::make_shared<Operator>(source);
    return *this;
}

const Operator *Operator::source_of(size_t index) const {
    auto found = sources_.find(index);
    return found == sources_.end() ? nullptr : found->second.get();
}

std::map<std::string, std::string> Operator::GetAllAttrNamesAndTypes() const {
    static const std::pair<const std::type_info &, const char *> kinds[] = {
        {typeid(int64_t), "VT_INT"},
        {typeid(float), "VT_FLOAT"},
        {typeid(bool), "VT_BOOL"},
        {typeid(std::string), "VT_STRING"},
        {typeid(DataType), "VT_DATA_TYPE"},
        {typeid(std::vector<int64_t>), "VT_LIST_INT"},
        {typeid(std::vector<float>), "VT_LIST_FLOAT"},
        {typeid(std::vector<bool>), "VT_LIST_BOOL"},
        {typeid(std::vector<std::vector<int64_t>>), "VT_LIST_LIST_INT"}};
    std::map<std::string, std::string> all;
    for (const auto &[name, value] : attrs_)
        for (const auto &[type, kind] : kinds)
            if (value.type() == type)
                all[name] = kind;
    return all;
}

// The members of a dynamic input x are named x0, x1 and so on.
TensorDesc Operator::GetDynamicInputDesc(const std::string &name, uint32_t member) const {
    return GetInputDesc(name + std::to_string(member));
}

int32_t Operator::GetDynamicInputNum(const std::string &name) const {
    int32_t count = 0;
    while (find(inputs_, name + std::to_string(count)) < inputs_.size())
        count++;
    return count;
}

const std::any *Operator::attr(const std::string &name) const {
    auto found = attrs_.find(name);
    return found == attrs_.end() ? nullptr : &found->second;
}

} // namespace ge
