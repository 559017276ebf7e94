-- What an imported kernel is compiled with, and what it is given.
local t = require "harness"
local tk = require "tilekey"
local p = dofile "tests/import/project.lua"

-- An operator with an input x, an optional bias, and an output y of 8 int64. Its attribute is the key.
local function host(parts)
  return ([[
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
%s
static ge::graphStatus Tile(gert::TilingContext *context) {
    context->SetTilingKey(*context->GetAttrs()->GetAttrPointer<int64_t>(0));
    context->SetBlockDim(1);
    %s
    return ge::GRAPH_SUCCESS;
}
static ge::graphStatus Infer(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = gert::Shape({8});
    return ge::GRAPH_SUCCESS;
}
namespace ops {
struct Probe : OpDef {
    explicit Probe(const char *name) : OpDef(name) {
        const std::vector<ge::Format> nd(2, ge::FORMAT_ND);
        Input("x").ParamType(%s).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).Format(nd);
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_INT8, ge::DT_INT32}).Format(nd);
        Output("y").ParamType(REQUIRED).DataType({ge::DT_INT64, ge::DT_INT64}).Format(nd);
        Attr("key").AttrType(OPTIONAL).Int(0);
        SetInferShape(Infer);
        AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend950");
    }
};
OP_ADD(Probe);
}
]]):format(parts.structs or "", parts.tiling or "", parts.presence or "REQUIRED")
end

-- The body is on line 5, and tells what it saw through Tell.
local function kernel(body, before, name)
  return ([[
#include "kernel_operator.h"
%s
#define Tell(...) { int64_t told[8] = {__VA_ARGS__}; __builtin_memcpy(y, told, sizeof told); }
%s(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
%s
}
]]):format(before or "", name or 'extern "C" __global__ __aicore__ void probe', body)
end

local plain = p.write { ["op_host/probe.cpp"] = host {} }
local function with_kernel(...) return p.write({ ["op_kernel/probe.cpp"] = kernel(...) }, plain) end

local function told(count, folder, ...)
  local file = t.folder() .. "/y.bin"
  local x = t.write(t.folder() .. "/x.bin", ("\0"):rep(32))
  local flags = { ... }
  for i, flag in ipairs(flags) do flags[i] = tostring(flag):gsub("@", x) end
  t.tilekey(0, "run", folder, "--out", "y=" .. file, table.unpack(flags))
  return { table.unpack({ string.unpack(("<i8"):rep(count), t.read(file)) }, 1, count) }
end

local floats, halves = "x=@:float32:8", "x=@:float16:16"

t.test("the call gives the macros of dtypes and formats, and the signature those of an absent input", function()
  local folder = with_kernel [[
#if ORIG_DTYPE_X == DT_FLOAT16 && FORMAT_X == FORMAT_ND
    Tell(1, sizeof(DTYPE_X), sizeof(DTYPE_BIAS), bias != nullptr, __CCE_AICORE__, __NPU_ARCH__)
#else
    Tell(0, sizeof(DTYPE_X), sizeof(DTYPE_BIAS), bias != nullptr, __CCE_AICORE__, __NPU_ARCH__)
#endif]]
  t.equal(told(6, folder, "--in", floats), { 0, 4, 1, 0, 220, 2201 })
  t.equal(told(6, folder, "--in", halves, "--in", "bias=@:int32:8", "--platform", "950"), { 1, 2, 4, 1, 310, 3510 })
end)

t.test("only the kernels that are reached are compiled, each once", function()
  local folder = with_kernel "if (TILING_KEY_IS(3)) Tell(30) else if (TILING_KEY_LIST(4, 5)) Tell(TILING_KEY_VAR)"
  local function compilations(...)
    return select(2, p.run("", ...).err:gsub("tilekey%-prologue", ""))
  end
  t.equal(compilations("sweep", folder, "--attr", "key=5", "--in", "x=float32", "--cases", 5, "--verbose"), 1)
  t.equal(told(1, folder, "--in", floats, "--attr", "key=5"), { 5 })
  t.equal(compilations("build", folder, "--verbose"), 1)
  t.equal(told(1, folder, "--in", floats, "--attr", "key=3"), { 30 })
  t.equal(compilations("build", folder, "--all", "--verbose"), 4)
  t.equal(compilations("build", folder, "--all", "--verbose"), 0)
end)

t.test("the key gives the template's arguments, even if its selections depend on the dtype", function()
  local folder = with_kernel("Tell(sizeof(T), WIDTH, FLAG)", [[
#include "ascendc/host_api/tiling/template_argument.h"
ASCENDC_TPL_ARGS_DECL(Probe, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT16),
    ASCENDC_TPL_UINT_DECL(WIDTH, 2, ASCENDC_TPL_UI_LIST, 16, 48), ASCENDC_TPL_BOOL_DECL(FLAG, 0, 1));
#if ORIG_DTYPE_X == DT_FLOAT16
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT16),
    ASCENDC_TPL_UINT_SEL(WIDTH, ASCENDC_TPL_UI_LIST, 48), ASCENDC_TPL_BOOL_SEL(FLAG, 1)));
#endif]], "template <typename T, int WIDTH, bool FLAG> __global__ __aicore__ void probe")
  t.equal(told(3, folder, "--in", halves, "--attr", "key=" .. (6 | 1 << 8 | 1 << 10)), { 2, 48, 1 })
end)

t.test("an entry point may have a name of the C library's", function()
  local folder = with_kernel("Tell(abs(-7))", nil, 'extern "C" __global__ __aicore__ void abs')
  t.equal(told(1, folder, "--in", floats), { 7 })
end)

t.test("the host's structs are the kernel's, and the workspace follows the system's part", function()
  local folder = p.write {
    ["op_host/probe.cpp"] = host { structs = [[
BEGIN_TILING_DATA_DEF(Inner) TILING_DATA_FIELD_DEF(uint8_t, small); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(InnerOp, Inner)
BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, first); TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF_ARR(int16_t, 3, list);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Probe, Outer)]], tiling = [[
    Outer data;
    int16_t list[] = {-1, -2, -3};
    data.set_first(1), data.inner.set_small(2), data.set_list(list);
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
    context->GetWorkspaceSizes(1)[0] = (16 << 20) + 64;]] },
    ["op_kernel/probe.cpp"] = kernel [[
    GET_TILING_DATA(data, tiling);
    GET_TILING_DATA_MEMBER(Outer, list, list, tiling);
    GET_TILING_DATA_PTR_WITH_STRUCT(Outer, pointer, tiling);
    workspace[63] = 9;
    Tell(data.first, pointer->inner.small, list[2], sizeof data, workspace - GetSysWorkSpacePtr(),
         AscendC::GetUserWorkspace(workspace)[63])]],
  }
  t.equal(told(6, folder, "--in", floats), { 1, 2, -3, 24, 16 << 20, 9 })
end)

t.test("a dynamic input is a ListTensorDesc", function()
  local folder = p.write {
    ["op_host/probe.cpp"] = host { presence = "DYNAMIC" },
    ["op_kernel/probe.cpp"] = kernel [[
    AscendC::ListTensorDesc list(x); AscendC::TensorDesc<float> desc; uint64_t shape[2]; desc.SetShapeAddr(shape);
    list.GetDesc(desc, 1);
    Tell(list.GetSize(), int64_t(desc.GetShape(0)), int64_t(desc.GetShape(1)))]],
  }
  t.equal(told(3, folder, "--in", "x=@:float32:8x1", "--in", "x=@:float32:2x4"), { 2, 2, 4 })
  local op = tk.import(folder)
  t.fails("GetDesc", op, { tk.tensor("float32", { 2, 4 }) })
end)

t.test("other operators' headers are found as in an installed tree", function()
  local root = p.write {
    ["CMakeLists.txt"] = "",
    ["math/probe/op_host/probe.cpp"] = host {},
    ["math/probe/op_kernel/probe.cpp"] = kernel("Tell(NEAR, FAR, COMMON)", '#include "deep/all.h"'),
    ["math/probe/op_kernel/deep/all.h"] = '#include "../../near/n.h"\n#include "../../inc/c.h"\n',
    ["math/near/op_kernel/n.h"] = '#include "../far/arch22/f.h"\n#include "../kernel_operator.h"\n#define NEAR 1\n',
    ["norm/far/op_kernel/arch22/f.h"] = "#define FAR 2\n",
    ["common/inc/op_kernel/c.h"] = "#define COMMON 3\n",
  }
  t.equal(told(3, root .. "/math/probe", "--in", floats), { 1, 2, 3 })
  t.write(root .. "/norm/far/op_kernel/arch22/f.h", "#define FAR 20\n")
  t.equal(told(3, root .. "/math/probe", "--in", floats), { 1, 20, 3 })
end)

t.test("an entry point of other parameters is refused", function()
  local folder = p.write({ ["op_kernel/probe.cpp"] = "__global__ __aicore__ void probe(GM_ADDR x) {}\n" }, plain)
  t.contains(select(2, t.tilekey(1, "build", folder)), "a GM_ADDR for each input and output")
end)

t.test("a kernel for the cube unit, or one that communicates, is refused in one line", function()
  for body, refusal in pairs {
    ["AscendC::Mmad(x, x, x);"] = "probe.cpp:5: Mmad needs the cube unit",
    ["matmul::MatmulType<half> type;"] = "probe.cpp:5: MatmulType needs the cube unit",
    ['#include "adv_api/hccl/hccl.h"'] = "probe.cpp:5: adv_api/hccl/hccl.h needs communication",
  } do
    local _, err = t.tilekey(1, "build", with_kernel(body, '#include "lib/matmul_intf.h"'))
    t.contains(err, refusal)
    t.equal(select(2, err:gsub("\n", "")), 1)
  end
end)

t.test("a host function that launches the kernel is left out", function()
  local folder = p.write({
    ["op_kernel/seven.h"] = "constexpr int SEVEN = 7;",
    ["op_kernel/probe.cpp"] = kernel("Tell(SEVEN, __LINE__);", '#include "seven.h"') .. [[
void probe_do(uint32_t blocks, void *stream, uint8_t *x) {
    probe<<<blocks, nullptr, stream>>>(x, x,
                                       x, x, x);
}]],
  }, plain)
  t.equal(told(2, folder, "--in", "x=@:float32:8"), { 7, 5 })
end)

t.test("a rare high-level call comes from asc-devkit, or says that it is there", function()
  local folder = with_kernel "Tell(AscendC::Hypot(3, 4));"
  local _, err = t.tilekey(1, "build", folder)
  t.contains(err, "one of the rarer high-level calls, which are in the vendor's repository asc-devkit")

  -- It has every file that our header reads, one call, and one leaked constant.
  local files = {
    ["include/adv_api/math/hypot.h"] = "namespace AscendC { int Hypot(int, int) { return 5; } }",
    ["include/adv_api/sort/topk.h"] = "constexpr int FOUR = 4;",
  }
  for name in t.read("include/tilekey/ascendc/kernel/devkit.h"):gmatch "#include <([^>]*)>" do
    if not name:find "^tilekey/" then files[name:find "^impl/" and name or "include/" .. name] = "" end
  end
  local checkout = p.write(files)
  t.equal(told(1, folder, "--in", floats, "--with", checkout), { 5 })
  with_kernel("Tell(AscendC::Hypot(3, 4) + 1);", '#include "lib/math/hypot.h"')
  t.equal(told(1, folder, "--in", floats, "--with", checkout), { 6 })
  with_kernel "Tell(8 / FOUR);"
  t.equal(told(1, folder, "--in", floats, "--with", checkout), { 2 })
end)

t.test("auto-sync is as the operator's own build has it", function()
  local root = p.write {
    ["CMakeLists.txt"] = "",
    ["probe/op_host/probe.cpp"] = host {},
    ["probe/op_kernel/probe.cpp"] = kernel [[
    using namespace AscendC;
    TPipe pipe; TBuf<TPosition::VECCALC> buffer; pipe.InitBuffer(buffer, 64);
    GlobalTensor<int32_t> out; out.SetGlobalBuffer((int32_t *)y);
    LocalTensor<int32_t> local = buffer.Get<int32_t>();
    Duplicate(local, 1, 16);
    local.SetValue(0, local.GetValue(1));
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, local, 16);]],
  }
  local function is_clean(files, ...)
    p.write(files, root)
    local x = t.write(t.folder() .. "/x.bin", ("\0"):rep(32))
    local done = p.run("", "run", root .. "/probe", "--in", "x=" .. x .. ":float32:8", "--checked", ...)
    assert(done.status == 0 or done.err:find "GetValue", done.err)
    return done.status == 0
  end
  local config, cmake = "scripts/kernel/binary_config/ascendc_config.json", "probe/op_kernel/CMakeLists.txt"
  t.equal(is_clean { [config] = '[{"name":"ProbeV2", "auto_sync":false}, {"name":"Probe"}]' }, true)
  t.equal(is_clean { [config] = '[{"name": "Probe", "auto_sync" : {"ascend950": true, "ascend910b": false}}]' }, false)
  t.equal(is_clean({}, "--auto-sync", "on"), true)
  local others = "a(AUTO_SYNC true) # b(AUTO_SYNC false)\nc(COMPUTE_UNITS ascend950 AUTO_SYNC false)"
  t.equal(is_clean { [cmake] = others }, true)
  t.equal(is_clean { [config] = "[]", [cmake] = "a(OP_NAME Probe OPTIONS --cce-auto-sync=off)" }, false)
end)

local function copying_kernel(name, first_step)
  return ([[
#include "kernel_operator.h"
extern "C" __global__ __aicore__ void %s(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    %s
    AscendC::GlobalTensor<float> from, to;
    from.SetGlobalBuffer((__gm__ float *)x);
    to.SetGlobalBuffer((__gm__ float *)y);
    to.SetValue(0, from.GetValue(0));
}]]):format(name, first_step or "")
end

t.test("among several kernels, the entry point's name tells; and a sweep can describe the output", function()
  local folder = p.write {
    ["op_host/first.cpp"] = p.tiling("CopyFirst", 0) .. p.definition "CopyFirst",
    ["op_kernel/a/a_kernel.cpp"] = copying_kernel("other_op", "#error the wrong file"),
    ["op_kernel/b/b_kernel.cpp"] = copying_kernel "copy_first",
  }
  t.contains(t.tilekey(1, "sweep", folder, "--cases", "1"), "which on the command line is --out")
  local reference = t.write(t.folder() .. "/first.lua",
    'return function(x) return require "tilekey".tensor("float32", { 1 }, x:get(0)) end')
  local function sweep(status, output)
    return t.tilekey(status, "sweep", folder, "--in", "x=3xN", "--out", output, "--against", reference, "--seed", "1",
                     "--cases", "5")
  end
  t.contains(sweep(0, "y=1"), "5 passed, 0 failed")
  assert(sweep(1, "y=2"):find "\nrepeat: [^\n]*first.lua'? %-%-in x=float32:3x1 %-%-out y=float32:2 %-%-platform")
end)

t.test("a kernel that never ends costs a sweep one timeout", function()
  local folder = p.write { ["op_host/stuck.cpp"] = p.host("Stuck", 0),
                           ["op_kernel/stuck.cpp"] = copying_kernel("stuck", "for (volatile int i = 0;; i = 0) {}") }
  local out = t.tilekey(1, "sweep", folder, "--in", "x=N", "--timeout", "2")
  t.contains(out, "The sweep ended at that timeout")
  t.contains(out, "0 passed, 1 failed")
end)

t.finish()
