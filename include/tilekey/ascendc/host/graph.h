// A graph's own shapes and nodes. Tiling libraries take this Shape, and an OpDef's checks an Operator.
#ifndef TILEKEY_ASCENDC_HOST_GRAPH_H
#define TILEKEY_ASCENDC_HOST_GRAPH_H

#include <any>
#include <map>
#include <memory>

#include <tilekey/ascendc/host/shape.h>
#include <tilekey/ascendc/host/type_utils.h>

namespace ge {

class Shape {
public:
    Shape() {}
    explicit Shape(const std::vector<int64_t> &dims) : dims_(dims) {}

    std::vector<int64_t> GetDims() const { return dims_; }
    size_t GetDimNum() const; // 0 if the rank is unknown
    int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
    graphStatus SetDim(size_t axis, int64_t length);

    // 0 for no dimensions, unlike gert::Shape, and -1 if one is unknown.
    int64_t GetShapeSize() const;

private:
    std::vector<int64_t> dims_;
};

class TensorDesc {
public:
    TensorDesc() {}
    explicit TensorDesc(const Shape &shape, Format format = FORMAT_ND, DataType dtype = DT_FLOAT)
        : shape_(shape), format_(format), dtype_(dtype) {}

    Shape GetShape() const { return shape_; }
    Shape GetOriginShape() const { return origin_shape_; }
    Format GetFormat() const { return format_; }
    Format GetOriginFormat() const { return origin_format_; }
    DataType GetDataType() const { return dtype_; }
    void SetShape(const Shape &shape) { shape_ = shape; }
    void SetOriginShape(const Shape &shape) { origin_shape_ = shape; }
    void SetFormat(Format format) { format_ = format; }
    void SetOriginFormat(Format format) { origin_format_ = format; }
    void SetDataType(DataType dtype) { dtype_ = dtype; }
    void SetName(const std::string &name) { name_ = name; }
    std::string GetName() const { return name_; }

    using Ranges = std::vector<std::pair<int64_t, int64_t>>;
    graphStatus SetShapeRange(const Ranges &ranges) { return ranges_ = ranges, GRAPH_SUCCESS; }
    graphStatus GetShapeRange(Ranges &ranges) const { return ranges = ranges_, GRAPH_SUCCESS; }

private:
    std::string name_;
    Ranges ranges_;
    Shape shape_, origin_shape_;
    Format format_ = FORMAT_ND, origin_format_ = FORMAT_ND;
    DataType dtype_ = DT_FLOAT;
};

// Tensors keep the order in which they were first named. One that is absent reads as an empty TensorDesc.
class Operator {
public:
    explicit Operator(const char *name = "", const char *type = "") : name_(name), type_(type) {}

    graphStatus GetName(AscendString &name) const { return name = name_, GRAPH_SUCCESS; }
    graphStatus GetOpType(AscendString &type) const { return type = type_, GRAPH_SUCCESS; }
    std::string GetOpType() const { return type_.GetString(); }

    size_t GetInputsSize() const; // less the optional ones that have no dtype or format
    size_t GetOutputsSize() const { return outputs_.size(); }
    TensorDesc GetInputDesc(uint32_t index) const { return at(inputs_, index); }
    TensorDesc GetOutputDesc(uint32_t index) const { return at(outputs_, index); }
    TensorDesc GetInputDesc(const std::string &name) const { return at(inputs_, find(inputs_, name)); }
    TensorDesc GetOutputDesc(const std::string &name) const { return at(outputs_, find(outputs_, name)); }
    TensorDesc GetInputDescByName(const char *name) const { return GetInputDesc(name); }
    TensorDesc GetOutputDescByName(const char *name) const { return GetOutputDesc(name); }
    TensorDesc GetDynamicInputDesc(const std::string &name, uint32_t member) const;
    int32_t GetDynamicInputNum(const std::string &name) const;
    graphStatus UpdateInputDesc(const std::string &name, const TensorDesc &desc);
    graphStatus UpdateOutputDesc(const std::string &name, const TensorDesc &desc);
    graphStatus UpdateInputDesc(uint32_t index, const TensorDesc &desc);
    graphStatus UpdateOutputDesc(uint32_t index, const TensorDesc &desc);

    // Keeps a copy of the operator that feeds an input.
    Operator &SetInput(const std::string &name, const Operator &source);
    const Operator *source_of(size_t index) const; // or null

    // Integers are kept as int64_t, and texts as std::string. Reading another kind of value fails.
    template <typename T>
    Operator &SetAttr(const std::string &name, const T &value) {
        if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>)
            attrs_[name] = static_cast<int64_t>(value);
        else if constexpr (std::is_convertible_v<T, std::string>)
            attrs_[name] = std::string(value);
        else if constexpr (std::is_same_v<T, std::vector<int32_t>>)
            attrs_[name] = std::vector<int64_t>(value.begin(), value.end());
        else
            attrs_[name] = value;
        return *this;
    }
    Operator &SetAttr(const std::string &name, std::initializer_list<int64_t> values) {
        return SetAttr(name, std::vector<int64_t>(values));
    }
    std::map<std::string, std::string> GetAllAttrNamesAndTypes() const; // such as "VT_LIST_INT"
    template <typename T>
    graphStatus GetAttr(const std::string &name, T &value) const {
        using Kept = std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t, T>;
        const Kept *found = std::any_cast<Kept>(attr(name));
        return found ? (value = static_cast<T>(*found), GRAPH_SUCCESS) : GRAPH_FAILED;
    }

private:
    using Descs = std::vector<std::pair<std::string, TensorDesc>>;
    static size_t find(const Descs &descs, const std::string &name);
    static TensorDesc at(const Descs &descs, size_t index);
    static graphStatus update(Descs &descs, const std::string &name, const TensorDesc &desc);
    const std::any *attr(const std::string &name) const;

    AscendString name_, type_;
    Descs inputs_, outputs_;
    std::map<std::string, std::any> attrs_;
    std::map<size_t, std::shared_ptr<const Operator>> sources_;
};

} // namespace ge

#endif
