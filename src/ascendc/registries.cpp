#include "ascendc/registries.hpp"

namespace tilekey {

Registries &registries() {
    static Registries all;
    return all;
}

Implementation &implementation_of(const char *op_type) {
    return registries().implementations[op_type];
}

bool add_op_def(const char *type, ops::OpDef (*make)(const char *)) {
    for (const Registries::Def &def : registries().defs)
        if (std::string_view(def.type) == type)
            return false;
    registries().defs.push_back({type, make});
    return true;
}

bool add_op_config(const char *type, const char *chip, ops::OpAICoreConfig (*make)()) {
    registries().configs.push_back({type, chip, make});
    return true;
}

bool add_tiling_class(const char *name, std::shared_ptr<optiling::TilingDef> (*make)()) {
    return registries().tiling_classes.emplace(name, make).second;
}

// A lone OpDef whose class is named otherwise than its functions were registered, such as AddDef beside Add,
// can only mean those functions.
static Implementation registered_for(const ops::OpDef &def) {
    const auto &registered = registries().implementations;
    auto found = registered.find(def.declared.type);
    if (found == registered.end() && registered.size() == 1 && registries().defs.size() == 1 &&
        !def.declared.ai_core.tiling)
        found = registered.begin();
    return found == registered.end() ? Implementation() : found->second;
}

Implementation functions_of(const ops::OpDef &def) {
    Implementation all = registered_for(def);
    auto fill = [](auto &function, auto other) { function = function ? function : other; };
    fill(all.infer_shape, def.declared.functions.infer_shape);
    fill(all.infer_shape_range, def.declared.functions.infer_shape_range);
    fill(all.infer_datatype, def.declared.functions.infer_datatype);
    fill(all.tiling, def.declared.ai_core.tiling);
    return all;
}

} // namespace tilekey

namespace gert {

using Register = OpImplRegisterV2;

Register &Register::InferShape(InferShapeKernelFunc function) {
    entry_->infer_shape = function;
    return *this;
}

Register &Register::InferShapeRange(InferShapeRangeKernelFunc function) {
    entry_->infer_shape_range = function;
    return *this;
}

Register &Register::InferDataType(InferDataTypeKernelFunc function) {
    entry_->infer_datatype = function;
    return *this;
}

Register &Register::InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext *context) {
        for (size_t i = 0; i < context->GetComputeNodeOutputNum(); i++)
            context->SetOutputDataType(i, context->GetInputDataType(0));
        return ge::GRAPH_SUCCESS;
    });
}

Register &Register::Tiling(TilingKernelFunc function, size_t max_tiling_data_size) {
    entry_->tiling = function;
    entry_->max_tiling_data_size = max_tiling_data_size;
    return *this;
}

Register &Register::GenSimplifiedKey(GenSimplifiedKeyKernelFunc function) {
    entry_->gen_simplifiedkey = function;
    return *this;
}

Register &Register::InputsDataDependency(Indices inputs) {
    entry_->value_dependent_inputs.insert(entry_->value_dependent_inputs.end(), inputs);
    return *this;
}

// Inference and tiling often both register the same one.
ops::OpAttrDef &Register::private_attr(const char *name) {
    for (ops::OpAttrDef &attr : entry_->private_attrs)
        if (attr.declared.name == name)
            return attr;
    return entry_->private_attrs.emplace_back(name).AttrType(ops::OPTIONAL);
}

Register &Register::PrivateAttr(const char *name, int64_t value) {
    private_attr(name).Int(value);
    return *this;
}

Register &Register::PrivateAttr(const char *name, float value) {
    private_attr(name).Float(value);
    return *this;
}

Register &Register::PrivateAttr(const char *name, bool value) {
    private_attr(name).Bool(value);
    return *this;
}

Register &Register::PrivateAttr(const char *name, const char *value) {
    private_attr(name).String(value);
    return *this;
}

Register &Register::PrivateAttr(const char *name, const std::vector<int64_t> &values) {
    private_attr(name).ListInt(values);
    return *this;
}

Register &Register::PrivateAttr(const char *name, const std::vector<float> &values) {
    private_attr(name).ListFloat(values);
    return *this;
}

} // namespace gert
