local t = require "harness"
local tk = require "tilekey"

local folder = t.folder()
t.write(folder .. "/headers/sizes.h", "#define RANK 4")
local kernel = t.write(folder .. "/add.cpp", [[
#include "sizes.h"
namespace n { struct Data { uint8_t mode; int64_t dims[RANK]; }; }
struct BigTiling { Unknown field; };
REGISTER_TILING_DATA_CLASS(Add_11, Data)
__global__ void add() {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(n::Data);
  REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR > 10", BigTiling);
  TILING_KEY_LIST(FIRST, 10000000000000000001UL);
}]])
local options = { defines = { FIRST = 1 }, includes = { folder .. "/headers" } }

t.test("a kernel gives the objects that scripting makes", function()
  local source = tk.load(kernel, options)
  collectgarbage()
  t.equal(source.structs["n::Data"]:offset "dims", 8)
  t.equal(source.rules:lookup "10000000000000000001", "BigTiling")
  t.equal({ source.keys[1], tk.format_key(source.keys[2]) }, { 1, "10000000000000000001" })
  t.equal(source.classes, { { op = "Add", key = 11, struct = "Data" } })
  t.equal(source.kernel, { default = "n::Data", kernel_type = "AIV_ONLY", no_tiling = false,
                           rules = { { expr = "TILING_KEY_VAR > 10", struct = "BigTiling" } } })
end)

t.test("what is absent has a cause", function()
  local source = tk.load(kernel)
  t.equal({ source.template, source.keys, source.structs }, { nil, nil, {} })
  t.contains(source.causes.template, "has no template")
  t.contains(source.causes.keys, "unknown constant 'FIRST'")
  t.contains(source.causes.structs.BigTiling, '"sizes.h"')
end)

t.test("defines are strings, integers, booleans or a list", function()
  local header = t.write(folder .. "/key.h", [[
ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_DTYPE_DECL(T, A, B, C, D));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DTYPE_SEL(T, A, B, C, D)));]])
  local template = tk.load(header, { defines = { A = "3", B = 4, C = false, "D=9" } }).template
  local keys = {}
  for key in template:keys() do keys[#keys + 1] = key end
  t.equal(keys, { 0, 3, 4, 9 })
end)

t.test("bad arguments are refused", function()
  t.fails("absent.h", tk.load, folder .. "/absent.h")
  t.fails("string", tk.load, {})
  t.fails("zero", tk.load, kernel .. "\0")
  t.fails("table", tk.load, kernel, "-DX")
  t.fails("defines", tk.load, kernel, { define = {} })
  t.fails("X must be a string, an integer or a boolean, not a float", tk.load, kernel, { defines = { X = 1.5 } })
  t.fails("a macro's name", tk.load, kernel, { defines = { [true] = 1 } })
  t.fails("a listed define", tk.load, kernel, { defines = { {} } })
  t.fails("cannot define", tk.load, kernel, { defines = { ["a b"] = 1 } })
  t.fails("a folder", tk.load, kernel, { includes = { {} } })
end)

t.test("finalizers may change the options during a load", function()
  collectgarbage("incremental", 1, 1000, 1)
  collectgarbage() -- a new pause counts only from the end of a cycle
  for _ = 1, 20 do
    local defines = { FIRST = 1 }
    for i = 1, 20 do
      defines["M" .. i] = i
      setmetatable({}, { __gc = function() defines["M" .. i] = nil end })
    end
    t.equal(tk.load(kernel, { defines = defines }).keys[1], 1)
  end
  collectgarbage("incremental", 200, 100, 13)
end)

t.test("a restricted script cannot read sources", function()
  local script = t.write(folder .. "/load.lua", 'require("tilekey").load(...)')
  t.contains(select(2, t.tilekey(1, "script", "--restricted", script, kernel)), "tk.load")
end)

t.finish()
