local t = require "harness"

local scale, pad = "tests/cli/data/scale", "tests/cli/data/pad.cpp"
local folder = t.folder()

local function squeezed(json) return (json:gsub("%s+", "")) end

-- The operator as one text, after each pair of `edits` has replaced a pattern.
local function edited(source, ...)
  local text, edits = t.read(source == pad and pad or scale .. "/op_kernel/scale.cpp"), { ... }
  text = text:gsub('#include "(scale.-)"', function(name) return t.read(scale .. "/op_kernel/" .. name) end)
  for i = 1, #edits, 2 do
    local count
    text, count = text:gsub(edits[i], edits[i + 1])
    assert(count > 0, edits[i])
  end
  return t.write(folder .. "/new.cpp", text)
end

local function diff(status, source, ...) return (t.tilekey(status, "diff", source, edited(source, ...))) end

t.test("renaming and appending break nothing", function()
  t.equal(diff(0, scale, "MODE_DENSE", "MODE_FLAT", "BIAS", "OFFSET", "factor", "gain"),
    "5 keys unchanged\nold binaries keep working\n")
  t.equal(diff(0, scale, "MODE_DENSE, MODE_STRIDED", "%0, 9", "LIST, MODE_STRIDED", "%0, 9"), [[
1 key added
  513: T = C_DT_FLOAT16, MODE = 9, BIAS = 0
5 keys unchanged
old binaries keep working, but lack the added keys
]])
end)

t.test("a value inserted in the middle changes a key's meaning", function()
  t.equal(diff(1, scale, "MODE_DENSE, MODE_STRIDED", "MODE_DENSE, 2, MODE_STRIDED", "LIST, MODE_STRIDED", "%0, 2"), [[
1 key added
  513: T = C_DT_FLOAT16, MODE = MODE_STRIDED, BIAS = 0
1 key kept with another meaning
  257: MODE MODE_STRIDED (4) -> 2
4 keys unchanged
old binaries would break: rebuild the operator
]])
end)

t.test("a wider parameter moves the next", function()
  local out = diff(1, scale, "ASCENDC_TPL_2_BW", "4")
  t.contains(out, "2 keys removed\n  1024: T = C_DT_FLOAT, MODE = MODE_DENSE, BIAS = 1\n")
  t.contains(out, "2 keys added\n  4096:")
end)

t.test("a parameter that is replaced, and a selection's properties", function()
  t.contains(diff(1, scale, "BOOL_DECL%(BIAS,", "UINT_DECL(N, 2, 1,", "BOOL_SEL%(BIAS,", "UINT_SEL(N, 1,"),
    "1024: BIAS 1 -> none; N none -> 1\n")
  t.contains(diff(1, scale, "SEL%(true%)", "SEL(false)", "SEL%(StridedData", "SEL(ScaleData"),
    "257: struct StridedData -> ScaleData; deterministic yes -> no\n")
  t.contains(diff(1, scale, "ARGS_SEL%(", "%0ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AICORE),"),
    "0: kernel type none -> AICORE\n")
end)

t.test("a header alone does not change the default struct", function()
  t.contains(t.tilekey(0, "diff", scale .. "/op_kernel/scale_tiling_key.h", scale), "5 keys unchanged")
end)

t.test("a struct with another layout", function()
  for want, edit in pairs {
    ["struct StridedData has another layout: in scale, length changes from uint32_t to int32_t"] = { "uint32_t",
      "int32_t" },
    ["length moves from offset 0 to 4"] = { "(uint32_t length;)%s*(float factor;)", "%2 %1" },
    ["strides changes from int64_t[2] to int64_t[3]"] = { "%[2%]", "[3]" },
    ["rank is gone"] = { "uint8_t rank;", "" },
    ["the size changes from 32 to 40 bytes"] = { "%[2%];", "%0 bool more;" },
  } do
    t.contains(diff(1, scale, table.unpack(edit)), want)
  end
  t.contains(diff(1, scale, "%[2%]", "[RANK]"), "struct StridedData was not compared")

  local header = scale .. "/op_kernel/scale_tiling_data.h"
  local changed = t.write(folder .. "/data.h", (t.read(header):gsub("float", "double")))
  t.contains(t.tilekey(1, "diff", header, changed), "struct ScaleData has another layout: factor moves")
end)

t.test("listed keys", function()
  t.contains(diff(0, pad, "KEY_SMALL", "KEY_TINY"), "3 keys unchanged")
  t.contains(diff(1, pad, "IS%(7%)", "IS(8)"), "1 key added\n  8\n1 key removed\n  7\n2 keys unchanged\n")
  t.contains(diff(1, pad, "SMALL 10", "SMALL 20", "LARGE 20", "LARGE 10"), "10: name KEY_SMALL -> KEY_LARGE\n")
  t.contains(diff(1, pad, ">= 20", ">= 10"), "10: struct PadData -> LargeData\n")
  t.contains(diff(1, pad, "REGISTER_TILING_DEFAULT", "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY); %0"),
    "7: kernel type none -> AIC_ONLY\n")
end)

t.test("from a list to a template", function()
  local out = t.tilekey(1, "diff", edited(pad, "IS%(7%)", "IS(1)"), scale, "--list", "2")
  t.contains(out, "4 keys added\n  0: T = C_DT_FLOAT, MODE = MODE_DENSE, BIAS = 0\n  257: ")
  t.contains(out, "  and 2 more\n2 keys removed\n")
  t.contains(out, "1: meaning a listed key -> T = C_DT_FLOAT16")
end)

t.test("as JSON", function()
  t.equal(squeezed(t.tilekey(1, "diff", pad, edited(pad, "IS%(7%)", "IS(8)", "uint64_t", "int64_t"), "--json")),
    '{"breaks":true,"added":{"count":1,"keys":[{"key":"8","detail":""}]},'
    .. '"removed":{"count":1,"keys":[{"key":"7","detail":""}]},'
    .. '"changed":{"count":0,"keys":[]},"unchanged":{"count":2},'
    .. '"structs":[{"struct":"LargeData","detail":"lengthchangesfromuint64_ttoint64_t"}],"uncompared":[]}')
end)

t.test("a version that cannot be read is no verdict", function()
  local out, err = t.tilekey(1, "diff", scale, edited(scale, "define MODE_DENSE", "define MODE_DENS"))
  t.equal(out, "")
  t.contains(err, "MODE_DENSE")
  t.tilekey(2, "diff", scale, scale, "--list", "many")
end)

t.finish()
