// IMPL_OP_OPTILING and IMPL_OP_INFERSHAPE: static initialisers that file an operator's functions under its
// name. Each module has a registry of its own.
#ifndef TILEKEY_ASCENDC_HOST_REGISTRY_H
#define TILEKEY_ASCENDC_HOST_REGISTRY_H

#include <tilekey/ascendc/host/attr_def.h>
#include <tilekey/ascendc/host/infer_context.h>
#include <tilekey/ascendc/host/tiling_context.h>

struct rtExceptionInfo;
using aclrtExceptionInfo = rtExceptionInfo;

namespace tilekey {

// All that is registered for one operator. What is absent is null.
struct Implementation {
    UINT32 (*infer_shape)(gert::InferShapeContext *) = nullptr;
    UINT32 (*infer_shape_range)(gert::InferShapeRangeContext *) = nullptr;
    UINT32 (*infer_datatype)(gert::InferDataTypeContext *) = nullptr;
    UINT32 (*tiling)(gert::TilingContext *) = nullptr;
    UINT32 (*tiling_parse)(gert::KernelContext *) = nullptr; // takes a TilingParseContext
    void *(*compile_info_creator)() = nullptr;
    void (*compile_info_deleter)(void *) = nullptr;
    UINT32 (*gen_simplifiedkey)(gert::TilingContext *, char *) = nullptr;
    size_t max_tiling_data_size = 0;

    std::vector<int32_t> value_dependent_inputs; // IR indices
    std::vector<ops::OpAttrDef> private_attrs;   // they follow the OpDef's own
};

// The entry for `op_type`, which starts empty and never moves.
Implementation &implementation_of(const char *op_type);

} // namespace tilekey

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
public:
    using InferShapeKernelFunc = decltype(tilekey::Implementation::infer_shape);
    using InferShapeRangeKernelFunc = decltype(tilekey::Implementation::infer_shape_range);
    using InferDataTypeKernelFunc = decltype(tilekey::Implementation::infer_datatype);
    using TilingKernelFunc = decltype(tilekey::Implementation::tiling);
    using GenSimplifiedKeyKernelFunc = decltype(tilekey::Implementation::gen_simplifiedkey);
    using KernelFunc = decltype(tilekey::Implementation::tiling_parse);
    using TilingParseFunc = UINT32 (*)(TilingParseContext *);
    using Indices = std::initializer_list<int32_t>;

    explicit OpImplRegisterV2(const char *op_type) : entry_(&tilekey::implementation_of(op_type)) {}

    OpImplRegisterV2 &InferShape(InferShapeKernelFunc function);
    OpImplRegisterV2 &InferShapeRange(InferShapeRangeKernelFunc function);
    OpImplRegisterV2 &InferDataType(InferDataTypeKernelFunc function);
    OpImplRegisterV2 &InferOutDataTypeSameWithFirstInput();
    OpImplRegisterV2 &Tiling(TilingKernelFunc function, size_t max_tiling_data_size = 2048);
    OpImplRegisterV2 &GenSimplifiedKey(GenSimplifiedKeyKernelFunc function);

    template <typename CompileInfo>
    OpImplRegisterV2 &TilingParse(KernelFunc function) {
        entry_->tiling_parse = function;
        entry_->compile_info_creator = []() -> void * { return new CompileInfo(); };
        entry_->compile_info_deleter = [](void *info) { delete static_cast<CompileInfo *>(info); };
        return *this;
    }
    template <typename CompileInfo>
    OpImplRegisterV2 &TilingParse(TilingParseFunc function) {
        return TilingParse<CompileInfo>(reinterpret_cast<KernelFunc>(function));
    }

    // Each lets inference and tiling read the data of those inputs.
    OpImplRegisterV2 &InputsDataDependency(Indices inputs);
    OpImplRegisterV2 &HostInputs(Indices inputs) { return InputsDataDependency(inputs); }
    OpImplRegisterV2 &TilingInputsDataDependency(Indices inputs,
                                                 std::initializer_list<TilingPlacement> = {}) {
        return InputsDataDependency(inputs);
    }

    OpImplRegisterV2 &PrivateAttr(const char *name, int64_t value);
    OpImplRegisterV2 &PrivateAttr(const char *name, float value);
    OpImplRegisterV2 &PrivateAttr(const char *name, bool value);
    OpImplRegisterV2 &PrivateAttr(const char *name, const char *value);
    OpImplRegisterV2 &PrivateAttr(const char *name, const std::vector<int64_t> &values);
    OpImplRegisterV2 &PrivateAttr(const char *name, const std::vector<float> &values);

    // These tell a graph's executor how to allocate and what to dump, and change no plan.
    OpImplRegisterV2 &OutputShapeDependOnCompute(Indices) { return *this; }
    OpImplRegisterV2 &NullableOutputs(Indices) { return *this; }
    OpImplRegisterV2 &ExceptionDumpParseFunc(void (*)(aclrtExceptionInfo *, void *)) { return *this; }

private:
    ops::OpAttrDef &private_attr(const char *name);

    tilekey::Implementation *entry_;
};

} // namespace gert

#define TK_PASTE_TOKENS(a, b) a##b
#define TK_UNIQUE_NAME_AT(prefix, count) TK_PASTE_TOKENS(prefix, count)
#define TK_UNIQUE_NAME(prefix) TK_UNIQUE_NAME_AT(prefix, __COUNTER__)

// The first two have external linkage, so that the linker refuses a second registration.
#define IMPL_OP_OPTILING(type)                                                                               \
    gert::OpImplRegisterV2 op_impl_register_optiling_##type = gert::OpImplRegisterV2(#type)
#define IMPL_OP_INFERSHAPE(type)                                                                             \
    gert::OpImplRegisterV2 op_impl_register_infershape_##type = gert::OpImplRegisterV2(#type)
#define IMPL_OP(type)                                                                                        \
    [[maybe_unused]] static auto TK_UNIQUE_NAME(tk_registered_) = gert::OpImplRegisterV2(#type)

// A tiling function that the AI CPU runs is filed apart from the host's.
#define DEVICE_IMPL_OP_OPTILING(type)                                                                        \
    [[maybe_unused]] static auto TK_UNIQUE_NAME(tk_registered_) =                                            \
        gert::OpImplRegisterV2(#type " on the AI CPU")

#endif
