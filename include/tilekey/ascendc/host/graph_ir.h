// REG_OP, which makes a class of ge::Operator for each prototype, and the constants that feed one. Inference
// tests describe their calls with these.
#ifndef TILEKEY_ASCENDC_HOST_GRAPH_IR_H
#define TILEKEY_ASCENDC_HOST_GRAPH_IR_H

#include <tilekey/ascendc/host.h>

namespace ge {

class Tensor {
public:
    Tensor() {}
    explicit Tensor(const TensorDesc &desc) : desc_(desc) {}
    Tensor(const TensorDesc &desc, const uint8_t *data, size_t size) : desc_(desc) { SetData(data, size); }

    TensorDesc GetTensorDesc() const { return desc_; }
    graphStatus SetTensorDesc(const TensorDesc &desc) { return desc_ = desc, GRAPH_SUCCESS; }
    DataType GetDataType() const { return desc_.GetDataType(); }
    Format GetFormat() const { return desc_.GetFormat(); }
    Format GetOriginFormat() const { return desc_.GetOriginFormat(); }
    size_t GetShapeDimNum() const { return desc_.GetShape().GetDimNum(); }
    int64_t GetShapeDim(size_t axis) const { return desc_.GetShape().GetDim(axis); }
    size_t GetOriginShapeDimNum() const { return desc_.GetOriginShape().GetDimNum(); }
    int64_t GetOriginShapeDim(size_t axis) const { return desc_.GetOriginShape().GetDim(axis); }

    // Copies of a tensor share its bytes.
    uint8_t *GetData() const { return bytes_->data(); }
    size_t GetSize() const { return bytes_->size(); }
    graphStatus SetData(const uint8_t *data, size_t size) {
        return bytes_->assign(data, data + size), GRAPH_SUCCESS;
    }

private:
    TensorDesc desc_;
    std::shared_ptr<std::vector<uint8_t>> bytes_ = std::make_shared<std::vector<uint8_t>>();
};

class GNode {
public:
    explicit GNode(const Operator &op) : op_(op) {}

    // Fails unless the input was set to an operator whose attribute `value` is a tensor, as a constant's is.
    graphStatus GetInputConstData(int32_t index, Tensor &data) const {
        const Operator *source = op_.source_of(index);
        return source ? source->GetAttr("value", data) : GRAPH_FAILED;
    }

private:
    Operator op_;
};

struct Graph {
    GNode AddNodeByOp(const Operator &op) { return GNode(op); }
};

} // namespace ge

namespace tilekey {

// Each clause of REG_OP starts by ending a member's initialiser, and ends by starting another. So members
// declare the ports and attributes in their order.
class Prototype : public ge::Operator {
protected:
    using Operator::Operator;

    struct Clause {
        Clause end() const { return {}; }
    };
    using AttrInt = int64_t;
    using AttrFloat = float;
    using AttrBool = bool;
    using AttrString = std::string;
    using AttrType = ge::DataType;
    using AttrTensor = ge::Tensor;
    using AttrListInt = std::vector<int64_t>;
    using AttrListFloat = std::vector<float>;
    using AttrListBool = std::vector<bool>;
    using AttrListString = std::vector<std::string>;
    using AttrListType = std::vector<ge::DataType>;
    using AttrListListInt = std::vector<std::vector<int64_t>>;

    static ge::TensorDesc absent() { return ge::TensorDesc({}, ge::FORMAT_RESERVED, ge::DT_UNDEFINED); }
};

} // namespace tilekey

#define REG_OP(type)                                                                                         \
    namespace op {                                                                                           \
    struct type : tilekey::Prototype {                                                                       \
        using Self = type;                                                                                   \
        explicit type(const std::string &name = "") : Prototype(name.c_str(), #type) {}                      \
        Clause tk_start = Clause()

#define OP_END_FACTORY_REG(type)                                                                             \
    end();                                                                                                   \
    }                                                                                                        \
    ;                                                                                                        \
    }

#define TK_INPUT_CLAUSE(name, desc)                                                                          \
    end();                                                                                                   \
    Self &set_input_##name(const Operator &source) {                                                         \
        return SetInput(#name, source), *this;                                                               \
    }                                                                                                        \
    auto get_input_desc_##name() const {                                                                     \
        return GetInputDescByName(#name);                                                                    \
    }                                                                                                        \
    auto update_input_desc_##name(const ge::TensorDesc &to) {                                                \
        return UpdateInputDesc(#name, to);                                                                   \
    }                                                                                                        \
    Clause tk_input_##name = (UpdateInputDesc(#name, desc), Clause())
#define INPUT(name, ...) TK_INPUT_CLAUSE(name, ge::TensorDesc())
#define OPTIONAL_INPUT(name, ...) TK_INPUT_CLAUSE(name, absent())

#define OUTPUT(name, ...)                                                                                    \
    end();                                                                                                   \
    auto get_output_desc_##name() const {                                                                    \
        return GetOutputDescByName(#name);                                                                   \
    }                                                                                                        \
    auto update_output_desc_##name(const ge::TensorDesc &to) {                                               \
        return UpdateOutputDesc(#name, to);                                                                  \
    }                                                                                                        \
    Clause tk_output_##name = (UpdateOutputDesc(#name, ge::TensorDesc()), Clause())

// The members of a dynamic port are named NAME0, NAME1 and so on.
#define TK_DYNAMIC_CLAUSE(side, update, name)                                                                \
    end();                                                                                                   \
    Self &create_dynamic_##side##_##name(uint32_t count) {                                                   \
        for (uint32_t i = 0; i < count; i++)                                                                 \
            update(#name + std::to_string(i), ge::TensorDesc());                                             \
        return *this;                                                                                        \
    }                                                                                                        \
    auto update_dynamic_##side##_desc_##name(uint32_t member, const ge::TensorDesc &to) {                    \
        return update(#name + std::to_string(member), to);                                                   \
    }                                                                                                        \
    Clause tk_##side##_##name = Clause()
#define DYNAMIC_INPUT(name, ...) TK_DYNAMIC_CLAUSE(input, UpdateInputDesc, name)
#define DYNAMIC_OUTPUT(name, ...) TK_DYNAMIC_CLAUSE(output, UpdateOutputDesc, name)

#define TK_ATTR_CLAUSE(name, kind, declaration)                                                              \
    end();                                                                                                   \
    Self &set_attr_##name(const Attr##kind &to) {                                                            \
        return SetAttr(#name, to), *this;                                                                    \
    }                                                                                                        \
    Clause tk_attr_##name = (declaration, Clause())
#define ATTR(name, kind, ...) TK_ATTR_CLAUSE(name, kind, SetAttr(#name, Attr##kind(__VA_ARGS__)))
#define REQUIRED_ATTR(name, kind) TK_ATTR_CLAUSE(name, kind, void())

// It tells a graph's compiler which ports share a dtype, which no test reads.
#define DATATYPE(...) end()

#endif
