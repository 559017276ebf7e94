// The setters of an OpDef and its parts, which only record what they are told.
#include "ascendc/registries.hpp"

namespace {

template <typename Def>
Def &find_or_add(std::list<Def> &defs, const char *name) {
    for (Def &def : defs)
        if (def.declared.name == name)
            return def;
    return defs.emplace_back(name);
}

} // namespace

ops::OpParamDef &tilekey::Params::Input(const char *name) {
    return find_or_add(inputs, name);
}

ops::OpParamDef &tilekey::Params::Output(const char *name) {
    return find_or_add(outputs, name);
}

namespace ops {

// ---- Attributes ----

OpAttrDef::OpAttrDef(const char *name) {
    declared.name = name;
}

OpAttrDef &OpAttrDef::of_kind(tk_attr_kind kind) {
    declared.scalar.kind = kind;
    return *this;
}

OpAttrDef &OpAttrDef::AttrType(Option option) {
    declared.required = option != OPTIONAL;
    return *this;
}

OpAttrDef &OpAttrDef::Comment(const char *text) {
    declared.comment = text;
    return *this;
}

OpAttrDef &OpAttrDef::Int(int64_t value) {
    declared.scalar.integer = value;
    return of_kind(TK_ATTR_INT);
}

OpAttrDef &OpAttrDef::Float(float value) {
    declared.scalar.real = value;
    return of_kind(TK_ATTR_FLOAT);
}

OpAttrDef &OpAttrDef::Bool(bool value) {
    declared.scalar.boolean = value;
    return of_kind(TK_ATTR_BOOL);
}

OpAttrDef &OpAttrDef::String(const char *value) {
    declared.text = value ? value : "";
    return of_kind(TK_ATTR_STRING);
}

OpAttrDef &OpAttrDef::ListInt(const std::vector<int64_t> &values) {
    declared.lists = {values};
    return of_kind(TK_ATTR_LIST_INT);
}

OpAttrDef &OpAttrDef::ListFloat(const std::vector<float> &values) {
    declared.reals = values;
    return of_kind(TK_ATTR_LIST_FLOAT);
}

OpAttrDef &OpAttrDef::ListBool(const std::vector<bool> &values) {
    declared.booleans = values;
    return of_kind(TK_ATTR_LIST_BOOL);
}

OpAttrDef &OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>> &values) {
    declared.lists = values;
    return of_kind(TK_ATTR_LIST_LIST_INT);
}

// ---- Inputs and outputs ----

OpParamDef::OpParamDef(const char *name) {
    declared.name = name;
}

OpParamDef &OpParamDef::ParamType(Option presence) {
    declared.presence = presence;
    return *this;
}

OpParamDef &OpParamDef::Comment(const char *text) {
    declared.comment = text;
    return *this;
}

OpParamDef &OpParamDef::DataType(const std::vector<ge::DataType> &column) {
    declared.dtypes = column;
    declared.dtypes_cross = false;
    return *this;
}

OpParamDef &OpParamDef::DataTypeList(const std::vector<ge::DataType> &list) {
    declared.dtypes = list;
    declared.dtypes_cross = true;
    return *this;
}

OpParamDef &OpParamDef::Format(const std::vector<ge::Format> &column) {
    declared.formats = column;
    declared.formats_cross = false;
    return *this;
}

OpParamDef &OpParamDef::FormatList(const std::vector<ge::Format> &list) {
    declared.formats = list;
    declared.formats_cross = true;
    return *this;
}

OpParamDef &OpParamDef::Follow(const char *input, FollowType what) {
    declared.followed = input;
    declared.follow = what;
    return *this;
}

OpParamDef &OpParamDef::ValueDepend(Option need, DependScope) {
    declared.value_need = need;
    return *this;
}

OpParamDef &OpParamDef::InitValue(uint64_t value) {
    declared.initial.kind = TK_KIND_UNSIGNED;
    declared.initial.u = value;
    return *this;
}

OpParamDef &OpParamDef::InitValue(const ScalarVar &value) {
    declared.initial.kind = TK_KIND_REAL;
    declared.initial.real = value.value;
    return *this;
}

// ---- Chips ----

OpAICoreConfig &OpAICoreConfig::ExtendCfgInfo(const char *key, const char *value) {
    settings[key] = value;
    return *this;
}

OpAICoreDef &OpAICoreDef::SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
    tiling = function;
    return *this;
}

OpAICoreDef &OpAICoreDef::AddConfig(const char *chip) {
    return AddConfig(chip, OpAICoreConfig());
}

OpAICoreDef &OpAICoreDef::AddConfig(const char *chip, const OpAICoreConfig &config) {
    for (auto &[name, earlier] : configs) {
        if (name == chip) {
            earlier = config;
            return *this;
        }
    }
    configs.emplace_back(chip, config);
    return *this;
}

// ---- The whole ----

OpDef::OpDef(const char *type) {
    declared.type = type;
    for (const tilekey::Registries::Config &config : tilekey::registries().configs)
        if (config.type == type)
            AICore().AddConfig(config.chip.c_str(), config.make());
}

OpAttrDef &OpDef::Attr(const char *name) {
    return find_or_add(declared.attrs, name);
}

OpDef &OpDef::Comment(CommentSection section, const char *text) {
    if (section == CommentSection::BRIEF && declared.brief.empty())
        declared.brief = text;
    return *this;
}

OpDef &OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
    declared.functions.infer_shape = function;
    return *this;
}

OpDef &OpDef::SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function) {
    declared.functions.infer_shape_range = function;
    return *this;
}

OpDef &OpDef::SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
    declared.functions.infer_datatype = function;
    return *this;
}

} // namespace ops
