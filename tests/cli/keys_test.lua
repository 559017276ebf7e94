-- keys, explain and encode, and the kinds of SOURCE that they take.
local t = require "harness"

local scale, pad, shift = "tests/cli/data/scale", "tests/cli/data/pad.cpp", "tests/cli/data/shift.lua"
local folder = t.folder()

local function squeezed(json) return (json:gsub("%s+", "")) end
local function refusal(status, ...) return (select(2, t.tilekey(status, ...))) end
local function script(text) return t.write(folder .. "/op.lua", 'local tk = require "tilekey"\n' .. text) end

local vast = t.write(folder .. "/vast.h", [[
#define ALL ASCENDC_TPL_UI_RANGE, 1, 0, 1073741823
ASCENDC_TPL_ARGS_DECL(Vast, ASCENDC_TPL_UINT_DECL(X, 30, ALL), ASCENDC_TPL_UINT_DECL(Y, 30, ALL));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(X, ALL), ASCENDC_TPL_UINT_SEL(Y, ALL)));
]])

t.test("keys of each kind of source", function()
  t.equal(t.tilekey(0, "keys", scale), "0\n1\n257\n1024\n1025\n")
  t.equal(t.tilekey(0, "keys", scale .. "/op_kernel/scale_tiling_key.h", "--count"), "5\n")
  t.equal(t.tilekey(0, "keys", pad), "7\n10\n20\n")
  t.equal(t.tilekey(0, "keys", shift), "1\n1025\n")
  t.contains(t.tilekey(0, "keys", "Add", "--table"), "float16")
end)

t.test("keys as a table and as JSON", function()
  t.equal(t.tilekey(0, "keys", shift, "--table"), [[
 key  T        TILES  struct
   1  float16  1      ShiftData
1025  float16  8      ShiftData
]])
  t.equal(t.tilekey(0, "keys", pad, "--table"), [[
key  name       struct
  7  -          PadData
 10  KEY_SMALL  PadData
 20  KEY_LARGE  LargeData
]])
  t.equal(squeezed(t.tilekey(0, "keys", scale, "--json", "--deterministic")),
    '{"count":1,"keys":[{"key":"257","values":{"T":1,"MODE":4,"BIAS":0},"struct":"StridedData"}]}')
  t.contains(squeezed(t.tilekey(0, "keys", pad, "--json")),
    '"PadData"},{"key":"20","name":"KEY_LARGE","struct":"LargeData"}]}')
  t.equal(squeezed(t.tilekey(0, "keys", pad, "--json", "--count")), '{"count":3}')
end)

t.test("filters", function()
  t.equal(t.tilekey(0, "keys", scale, "--where", "MODE=MODE_DENSE", "--where", "BIAS = true"), "1024\n1025\n")
  t.equal(t.tilekey(0, "keys", scale, "--where", "MODE=1", "--where", "MODE=4", "--dtype", "fp16"), "1\n257\n1025\n")
  t.equal(t.tilekey(0, "keys", scale, "--dtype", "float32", "--deterministic", "--count"), "0\n")
  t.contains(refusal(1, "keys", scale, "--dtype", "float32", "--deterministic"), "none of the 5 keys of Scale")
  t.contains(refusal(1, "keys", scale, "--where", "MODE=2"), "it takes 1 (MODE_DENSE), 4 (MODE_STRIDED)")
  t.contains(refusal(1, "keys", scale, "--where", "MOED=1"), "did you mean MODE?")
  t.contains(refusal(1, "keys", scale, "--where", "MODE="), "needs a value")
  t.contains(refusal(2, "keys", scale, "--where", "MODE"), "NAME=VALUE")
  t.contains(refusal(1, "keys", scale, "--format", "ND"), "no format parameter")
  t.contains(refusal(1, "keys", pad, "--dtype", "half"), "filters need a template")
end)

t.test("a dtype or format passes in any parameter", function()
  local path = script [[return tk.template { name = "Two", params = {
    { name = "A", kind = "format", values = { "ND", "NCHW" } },
      { name = "B", kind = "format", values = { "ND", "NZ" } },
  }, selections = { { values = { A = { 2, 0 }, B = { 2, 29 } } } } }]]
  t.equal(t.tilekey(0, "keys", path, "--format", "ND"), "512\n514\n7426\n")
  t.equal(t.tilekey(0, "keys", path, "--format", "nz,NCHW"), "512\n7424\n7426\n")
end)

t.test("2^60 keys are counted, explained and cut short", function()
  t.equal(t.tilekey(0, "keys", vast, "--count"), "1152921504606846976\n")
  t.contains(t.tilekey(0, "explain", vast, "1152921504606846975"), "bits 30-59  Y = 1073741823")
  t.contains(t.tilekey(1, "explain", vast, "0x1000000000000005"), "nearest keys   5\n")
  for _, prefix in ipairs { "", "trap '' PIPE;" } do
    t.equal(t.shell(prefix .. '"$TILEKEY" keys ' .. t.quote(vast) .. " | head -n 2").out, "0\n1\n")
  end
  t.equal(t.shell('"$TILEKEY" keys --json ' .. t.quote(vast) .. " > /dev/full").status, 1)
end)

t.test("no keys is never an empty answer", function()
  local out, err = t.tilekey(1, "keys", scale .. "/op_kernel/scale_tiling_data.h")
  t.equal(out, "")
  t.contains(err, "has no template")
  t.contains(refusal(1, "keys", t.write(folder .. "/unknown.cpp", "void f() { if (TILING_KEY_IS(KEY_A)) {} }")),
    "KEY_A")
  t.contains(refusal(1, "keys", t.write(folder .. "/wrong.h", (t.read(vast):gsub("X, 30", "X, 3")))), "wrong.h:2")
  t.contains(refusal(1, "keys", "Addd"), "no file or folder")
  t.contains(refusal(1, "keys", folder .. "/absent.h"), "No such file")
end)

t.test("-D and -I reach the reader, and a skipped branch is said", function()
  t.write(folder .. "/inc/keys.h", "#define KEY_A 3\n")
  local path = t.write(folder .. "/branch.cpp", [[
#include "keys.h"
void f() { if (TILING_KEY_IS(KEY_A)) {}
#ifdef MORE
  if (TILING_KEY_IS(MORE)) {}
#endif
}]])
  local out, err = t.tilekey(0, "keys", path, "-I", folder .. "/inc")
  t.equal(out, "3\n")
  t.contains(err, "MORE")
  t.equal({ t.tilekey(0, "keys", path, "-I" .. folder .. "/inc", "-DMORE=9") }, { "3\n9\n", "" })
end)

local two_templates = [[
local function flag(name, value)
  return tk.template { name = name, params = { { name = "B", kind = "bool", values = { 0, 1 } } },
    selections = { { values = { B = { value } } } } }
end
print "chatter"
]]

t.test("a Lua file offers what it returns or registers", function()
  t.equal({ t.tilekey(0, "keys", script(two_templates .. 'tk.registry.add(flag("One", 1))')) }, { "1\n", "chatter\n" })
  local both = script(two_templates .. 'return { flag("One", 1), zero = flag("Zero", 0) }')
  t.contains(refusal(1, "keys", both), "has One, Zero; choose one with --op")
  t.equal(t.tilekey(0, "keys", both, "--op", "Zero"), "0\n")
  t.contains(refusal(1, "keys", both, "--op", "Two"), "no operator or template 'Two'")
  t.equal(t.tilekey(0, "keys", script 'return tk.rules { default = "D", keys = { 9, 4 } }'), "4\n9\n")
  t.contains(refusal(1, "keys", script 'return tk.rules { default = "D" }'), "no list of keys")
  t.contains(refusal(1, "keys", script 'return tk.rules { default = "D" }, tk.rules { default = "E" }'),
    "2 sets of rules")
  t.contains(refusal(1, "keys", script "return 5"), "registers nothing")
  t.contains(refusal(1, "keys", script 'error "broken"'), "broken")
  t.contains(refusal(1, "keys", script "os.exit(0)", "--restricted"), "os")
  t.contains(refusal(2, "keys", shift, "-DX"), "are for C++")
  t.contains(refusal(2, "keys", pad, "--op", "Pad"), "within a Lua file")
end)

t.test("explains a key of a template", function()
  t.equal(t.tilekey(0, "explain", scale, "0x101"), [[
key 257 (0x101) of Scale
  bits 0-7    T    = C_DT_FLOAT16 (1)
  bits 8-9    MODE = MODE_STRIDED (4), at index 1
  bit  10     BIAS = 0
selection      2 of 2, at tests/cli/data/scale/op_kernel/scale_tiling_key.h:16
struct         StridedData
kernel type    AIV_ONLY
deterministic  yes
]])
  local json = squeezed(t.tilekey(0, "explain", scale, "0", "--json"))
  t.contains(json, '{"name":"MODE","shift":8,"bits":2,"field":0,"value":1,"value_name":"MODE_DENSE"}')
  t.contains(json, '"line":12},"struct":"ScaleData","kernel_type":"AIV_ONLY","deterministic":false}')
end)

t.test("explains a key with no kernel", function()
  local out, err = t.tilekey(1, "explain", scale, "1281")
  t.contains(out,
    "off            MODE or BIAS\nnearest keys   1025: MODE = MODE_DENSE\n               257: BIAS = 0\n")
  t.contains(err, "no selection has")
  out = t.tilekey(1, "explain", scale, "0x309")
  t.contains(out, "T    = ? (value 9 is not declared)\n  bits 8-9    MODE = ? (index 3 is not declared)")
  t.contains(out, "off            T, MODE\n")
  t.contains(squeezed(t.tilekey(1, "explain", scale, "1281", "--json")),
    '"nearest":[{"key":"1025","changes":{"MODE":1}}')
end)

t.test("explains a listed key", function()
  t.contains(t.tilekey(0, "explain", pad, "20"),
    "branch         KEY_LARGE, at tests/cli/data/pad.cpp:13\nstruct         LargeData\n")
  t.contains(t.tilekey(1, "explain", pad, "12"),
    "nearest keys   10: KEY_SMALL\n               7\n               20: KEY_LARGE\n")
  local clash = t.write(folder .. "/clash.cpp",
    (t.read(pad):gsub("REGISTER_TILING_DEFAULT.-;",
      '%0 REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 20", PadData);')))
  t.contains(refusal(0, "explain", clash, "20"), "[rule-conflict]")
end)

t.test("finds the key in a log line", function()
  for _, line in ipairs {
    " 257UL\r\n",
    "[ERROR] RUNTIME(4121,python3):2025-03-01-10:22:31.512 [kernel.cc:88]4121 Launch: funcEntry=257 is invalid.",
    "[INFO] OP(17) scale_tiling.cpp:40 blockDim 48, tiling key is: 0x101.",
    '{"blockDim": 8, "tilingKey": 257, "workspace": 16}',
    "stream_id=2, fault kernel_name=Scale_0123456789abcdef0123456789abcdef_high_performance_257_mix_aiv, hash=77",
    "task 3: key = 257, again key = 257",
    "no kernel for 257.",
  } do
    t.contains(t.tilekey(0, "explain", scale, line), "key 257 (0x101)")
  end
  t.contains(t.tilekey(0, "explain", scale, "task", "3:", "funcEntry=257", "is", "invalid"), "key 257 (0x101)")
  t.contains(t.tilekey(1, "explain", scale, "tilingKey=-2"), "key 18446744073709551614 ")
  t.contains(refusal(1, "explain", scale, "block 8 failed at 257"), "there is no key")
  t.contains(refusal(1, "explain", scale, "tilingKey=1 tilingKey=0"), "could be 1 or 0")
  for _, wrong in ipairs { "25x7", "1.5", "0x", "" } do
    t.contains(refusal(1, "explain", scale, wrong), "there is no key")
  end
  t.contains(refusal(1, "explain", scale, "18446744073709551616"), "does not fit in 64 bits")
end)

t.test("encodes", function()
  t.equal(t.tilekey(0, "encode", scale, "BIAS=false", "T=half", "MODE=MODE_STRIDED"), "257\n")
  t.equal(t.tilekey(0, "encode", scale, "C_DT_FLOAT,", "1, true"), "1024\n")
  t.contains(squeezed(t.tilekey(0, "encode", shift, "1", "8", "--json")), '{"key":"1025","params":[{"name":"T"')
  t.contains(refusal(1, "encode", scale, "0", "4", "0"), "the nearest key, 257, has T = 1")
  t.contains(refusal(1, "encode", scale, "MODE=1"), "also needs a value for T, BIAS")
  t.contains(refusal(1, "encode", scale, "0", "1", "0", "0"), "one value too many")
  t.contains(refusal(1, "encode", scale, "0", "T=0"), "T is given twice")
  t.contains(refusal(1, "encode", scale, "BAIS=0"), "did you mean BIAS?")
  t.contains(refusal(1, "encode", scale, "int8"), "no value 'int8'")
  t.contains(refusal(1, "encode", pad, "1"), "has no template")
end)

t.test("names cannot drive the terminal, and stay text in JSON", function()
  local path = script [[local name = "\27[2J\"\255"
    return tk.template { name = name, params = { { name = name, kind = "bool", values = { 0 } } },
      selections = { { values = { [name] = { 0 } }, struct = name } } }]]
  for _, words in ipairs { { "keys", "--table" }, { "explain", "0" }, { "explain", "1" }, { "inspect" } } do
    for _, form in ipairs { "", "--json" } do
      local done = t.shell(('"$TILEKEY" %s %s %s %s'):format(words[1], t.quote(path), words[2] or "", form))
      assert(done.out ~= "" and not (done.out .. done.err):find "[\27\255]", done.out)
    end
  end
end)

t.finish()
