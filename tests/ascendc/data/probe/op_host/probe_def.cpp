// An operator that writes what it is shown into its TilingData, and misbehaves when `fault` asks it to.
#include "register/op_def_registry.h"

namespace ops {
class Probe : public OpDef {
public:
    explicit Probe(const char *name) : OpDef(name) {
        Comment(CommentSection::BRIEF, "Shows what a tiling function sees");
        Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_HIFLOAT4}).FormatList({ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).Follow("x");
        Input("parts").ParamType(DYNAMIC).DataTypeList({ge::DT_INT8, ge::DT_UINT8});
        Input("axes").ParamType(OPTIONAL).DataTypeList({ge::DT_INT32, ge::DT_INT64}).ValueDepend(OPTIONAL);
        Output("y").Follow("x");
        Output("found").DataTypeList({ge::DT_INT32, ge::DT_INT64}).InitValue(0);
        Attr("fault").AttrType(OPTIONAL).String("none");
        Attr("count").AttrType(OPTIONAL).Int(-7);
        Attr("scale").AttrType(OPTIONAL).Float(0.5f);
        Attr("flags").AttrType(OPTIONAL).ListBool({false, true});
        Attr("pads").AttrType(OPTIONAL).ListListInt({{1, 2}, {3, 4, 5}});

        OpAICoreConfig only_halves;
        only_halves.Input("x").DataType({ge::DT_FLOAT16});
        AICore().AddConfig("ascend910b").AddConfig("ascend310p", only_halves).AddConfig("kirin9030");
    }
};
OP_ADD(Probe);
REGISTER_OP_AICORE_CONFIG(Probe, ascend950, [] { return OpAICoreConfig(); });
} // namespace ops
