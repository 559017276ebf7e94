local t = require "harness"
local tk = require "tilekey"

local function plan(status, ...) return t.tilekey(status, "plan", "--load", "tests/cli/data/operators.lua", ...) end

local function squeezed(json) return (json:gsub("%s+", "")) end

t.test("a plan needs no data, however large the tensors", function()
  local out = plan(0, "AddRight", "--in", "x=half:32768x32768", "--in", "y=half:32768x32768", "--platform", "310p3")
  for _, line in ipairs {
    "AddRight on Ascend310P3\n", "input       y: float16[32768, 32768]\n", "attribute   limit = 1073741824\n",
    "output      z: float16[32768, 32768]\n", "key         257 (0x101)\n", "SIZE", "struct      AddData, 4 bytes\n",
    "length = 1073741824\n", "blocks      2\n", "workspace   0 bytes, and 2097152 for the system\n",
  } do
    t.contains(out, line)
  end
end)

t.test("a file stands for its description", function()
  local file = t.folder() .. "/x.npy"
  tk.tensor("float32", { 3, 1, 1, 2 }):save(file)
  local out = squeezed(plan(0, "AddRight", "--in", "x=" .. file .. ":NCHW", "--in", "y=float:3x1x1x2:NCHW", "--json"))
  t.contains(out, '{"name":"z","dtype":"float32","shape":[3,1,1,2],"format":"NCHW"')
  t.contains(out, '"key":"0"')
  t.contains(out, '"struct":"AddData","data":{"length":6},"bytes":"06000000","blocks":1,"workspace":0')
end)

t.test("a second shape and format are the origin's", function()
  t.contains(plan(0, "Abs", "--in", "x=half:2x2x16x16:NZ:20x28"), "y: float16[2, 2, 16, 16] FRACTAL_NZ of ND[20, 28]")
  t.contains(plan(0, "Abs", "--in", "x=half:1x1x2x2x16:NC1HWC0:1x2x2x3:NHWC"), "NC1HWC0 of NHWC[1, 2, 2, 3]")
end)

t.test("promotion to float64 says that the device would leave its vector cores", function()
  local call = { "Add", "--in", "x1=float64:4x1", "--in", "x2=int8:3", "--deterministic" }
  local out = plan(0, table.unpack(call))
  t.contains(out, ", deterministic\n")
  t.contains(out, "y: float64[4, 3]\ncomputed in float64, for which the device falls back to its AI CPU\n")
  t.contains(squeezed(plan(0, "--json", table.unpack(call))), '"promoted":"float64","ai_cpu":true')
end)

t.test("every kind of attribute, raw data, and an input that is read on the host", function()
  local folder = t.folder()
  local script = t.write(folder .. "/op.lua", [[return require "tilekey".op "Kinds" {
    inputs = { { "x", value_dependent = true } }, outputs = { { "y", like = "x" } },
    attrs = { { "f", kind = "float", default = 0.1 }, { "s", kind = "string", default = "a" },
      { "d", kind = "dtype", default = "half" }, { "fs", kind = "list_float", default = { 1 / 0 } },
      { "bs", kind = "list_bool", default = { true } }, { "ls", kind = "list_list_int", default = { { 1 }, {} } } },
    tiling = function(ctx) return { blocks = ctx.x.values[1], data = ("A"):rep(17) } end }]])
  tk.tensor { 7, dtype = "int32" }:save(folder .. "/x.npy")
  local call = { "Kinds", "--load", script, "--in", "x=" .. folder .. "/x.npy" }
  t.contains(squeezed(plan(0, "--json", table.unpack(call))),
    '"s":"a","d":"float16","fs":["inf"],"bs":[true],"ls":[[1],[]]}')
  t.contains(plan(0, table.unpack(call)),
    "only a prototype\ndata        " .. ("41 "):rep(15) .. "41\n            41\nblocks      7\n")
  t.contains(select(2, plan(1, "Kinds", "--load", script, "--in", "x=int32:1")), "x")
end)

t.test("mistakes are named", function()
  t.contains(select(2, plan(1, "Abs", "--in", "x=float16")), "state the dtype and the shape, as in float16:8x2048")
  t.contains(select(2, plan(1, "Abs", "--in", "x=flot16:8")), "did you mean float16?")
  t.contains(select(2, plan(1, "Add", "--in", "x1=u16:8", "--in", "x2=s8:8")), "uint16 and int8")
  t.contains(select(2, plan(1, "AddRight", "--in", "x=int8:8", "--in", "y=int8:8")), "x: float16")
end)

t.finish()
