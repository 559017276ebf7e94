// OpDef: an operator's prototype, as a class whose constructor declares it, and OP_ADD, which registers that.
//
// A setter that only returns its object steers the vendor's graph compiler or code generator. It has no
// effect on a call, there or here.
#ifndef TILEKEY_ASCENDC_HOST_OP_DEF_H
#define TILEKEY_ASCENDC_HOST_OP_DEF_H

#include <list>

#include <tilekey/ascendc/host/graph.h>
#include <tilekey/ascendc/host/registry.h>

namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator &, ge::AscendString &);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator &, const ge::AscendString &,
                                                  ge::AscendString &);

// Hands a graph's compiler one of an operator's checks.
struct OpCheckFuncHelper {
    OpCheckFuncHelper(const ge::AscendString & /*kind*/, const ge::AscendString & /*type*/, OP_CHECK_FUNC) {}
};
} // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

namespace ops {

enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint32_t { ALL, TILING };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum class HcclServerType : uint32_t { AICPU, AICORE, CCU, MAX };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint32_t {
    UINT64,
    INT64,
    UINT32,
    INT32,
    UINT16,
    INT16,
    UINT8,
    INT8,
    FLOAT32,
    FLOAT16
};

// A number that an output starts as. It is stored in the output's own dtype.
struct ScalarVar {
    template <typename T>
    ScalarVar(ScalarType, T number) : value(static_cast<double>(number)) {}
    double value;
};

// An input or an output.
class OpParamDef {
public:
    explicit OpParamDef(const char *name);

    OpParamDef &ParamType(Option presence);
    OpParamDef &Comment(const char *text);

    // Entry k of every DataType and Format makes signature k. The lists cross with every signature.
    OpParamDef &DataType(const std::vector<ge::DataType> &column);
    OpParamDef &Format(const std::vector<ge::Format> &column);
    OpParamDef &DataTypeList(const std::vector<ge::DataType> &list);
    OpParamDef &FormatList(const std::vector<ge::Format> &list);

    OpParamDef &Follow(const char *input, FollowType what = FollowType::ALL);
    OpParamDef &ValueDepend(Option need, DependScope = DependScope::ALL);
    OpParamDef &InitValue(uint64_t value);
    OpParamDef &InitValue(const ScalarVar &value);

    // A scalar is converted to this dtype, or to that of this input, so it has no dtypes of its own.
    OpParamDef &To(ge::DataType dtype) { return DataTypeList({dtype}); }
    OpParamDef &To(const char *input) { return Follow(input, FollowType::DTYPE); }

    OpParamDef &UnknownShapeFormat(const std::vector<ge::Format> &) { return *this; }
    OpParamDef &DataTypeForBinQuery(const std::vector<ge::DataType> &) { return *this; }
    OpParamDef &FormatForBinQuery(const std::vector<ge::Format> &) { return *this; }
    OpParamDef &AutoContiguous() { return *this; }
    OpParamDef &IgnoreContiguous() { return *this; }
    OpParamDef &Scalar() { return *this; }
    OpParamDef &ScalarList() { return *this; }
    OpParamDef &OutputShapeDependOnCompute() { return *this; }
    OpParamDef &Version(uint32_t) { return *this; }

    struct {
        std::string name, comment, followed;
        Option presence = IGNORE, value_need = IGNORE; // IGNORE: not said
        FollowType follow = FollowType::ALL;
        std::vector<ge::DataType> dtypes;
        std::vector<ge::Format> formats;
        bool dtypes_cross = false, formats_cross = false;
        tk_scalar initial{};
    } declared;
};

} // namespace ops

namespace tilekey {

// Inputs and outputs, each made when it is first named.
struct Params {
    std::list<ops::OpParamDef> inputs, outputs;

    ops::OpParamDef &Input(const char *name);
    ops::OpParamDef &Output(const char *name);
};

} // namespace tilekey

namespace ops {

// What one chip has in place of the OpDef's own inputs and outputs.
class OpAICoreConfig : public tilekey::Params {
public:
    OpAICoreConfig(const char * /*chip*/ = nullptr) {}

    OpAICoreConfig &DynamicCompileStaticFlag(bool) { return *this; }
    OpAICoreConfig &DynamicFormatFlag(bool) { return *this; }
    OpAICoreConfig &DynamicRankSupportFlag(bool) { return *this; }
    OpAICoreConfig &DynamicShapeSupportFlag(bool) { return *this; }
    OpAICoreConfig &NeedCheckSupportFlag(bool) { return *this; }
    OpAICoreConfig &PrecisionReduceFlag(bool) { return *this; }
    OpAICoreConfig &ExtendCfgInfo(const char *key, const char *value);

    std::map<std::string, std::string> settings; // such as opFile.value, which names the kernel's file
};

class OpAICoreDef {
public:
    OpAICoreDef &SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function);
    OpAICoreDef &AddConfig(const char *chip);
    OpAICoreDef &AddConfig(const char *chip, const OpAICoreConfig &config);

    OpAICoreDef &SetCheckSupport(optiling::OP_CHECK_FUNC check) { return check_ = check, *this; }
    optiling::OP_CHECK_FUNC GetCheckSupport() const { return check_; }
    OpAICoreDef &SetOpSelectFormat(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef &SetOpSupportInfo(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef &SetOpSpecInfo(optiling::OP_CHECK_FUNC) { return *this; }
    OpAICoreDef &SetParamGeneralize(optiling::PARAM_GENERALIZE_FUNC) { return *this; }
    OpAICoreDef &LaunchWithZeroEleOutputTensors(bool) { return *this; }

    gert::OpImplRegisterV2::TilingKernelFunc tiling = nullptr;
    std::vector<std::pair<std::string, OpAICoreConfig>> configs; // in the order first added

private:
    optiling::OP_CHECK_FUNC check_ = nullptr;
};

class OpMC2Def {
public:
    OpMC2Def &HcclGroup(const char *) { return *this; }
    OpMC2Def &HcclGroup(const std::vector<const char *> &) { return *this; }
    void HcclServerType(enum HcclServerType, const char * /*chip*/ = nullptr) {}
};

class OpDef {
public:
    explicit OpDef(const char *type);

    OpParamDef &Input(const char *name) { return declared.params.Input(name); }
    OpParamDef &Output(const char *name) { return declared.params.Output(name); }
    OpAttrDef &Attr(const char *name);
    OpAICoreDef &AICore() { return declared.ai_core; }
    OpDef &Comment(CommentSection section, const char *text);

    OpDef &SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function);
    OpDef &SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function);
    OpDef &SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function);

    OpMC2Def &MC2() { return declared.mc2; }
    OpDef &FormatMatchMode(FormatCheckOption) { return *this; }
    OpDef &EnableFallBack() { return *this; }

    struct {
        std::string type, brief;
        tilekey::Params params;
        std::list<OpAttrDef> attrs;
        OpAICoreDef ai_core;
        OpMC2Def mc2;
        tilekey::Implementation functions;
    } declared;
};

} // namespace ops

namespace tilekey {

// Both only file the function, which runs when the operator is asked for.
bool add_op_def(const char *type, ops::OpDef (*make)(const char *type));
bool add_op_config(const char *type, const char *chip, ops::OpAICoreConfig (*make)());

} // namespace tilekey

#define OP_ADD(type, ...)                                                                                    \
    [[maybe_unused]] static bool tk_added_##type =                                                           \
        ::tilekey::add_op_def(#type, [](const char *name) -> ::ops::OpDef { return type(name); })

#define REGISTER_OP_AICORE_CONFIG(type, chip, make)                                                          \
    [[maybe_unused]] static bool TK_UNIQUE_NAME(tk_configured_) = ::tilekey::add_op_config(#type, #chip, make)

#endif
