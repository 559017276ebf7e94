-- inspect and layout.
local t = require "harness"

local scale, pad, shift = "tests/cli/data/scale", "tests/cli/data/pad.cpp", "tests/cli/data/shift.lua"
local folder = t.folder()

local function squeezed(json) return (json:gsub("%s+", "")) end
local function refusal(status, ...) return (select(2, t.tilekey(status, ...))) end
local function script(text) return t.write(folder .. "/op.lua", 'local tk = require "tilekey"\n' .. text) end

local classes = t.write(folder .. "/classes.h", [[
BEGIN_TILING_DATA_DEF(Inner) TILING_DATA_FIELD_DEF(uint8_t, a); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(InnerOp, Inner)
BEGIN_TILING_DATA_DEF(Main) TILING_DATA_FIELD_DEF_STRUCT(Inner, inner); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Pool, Main)
BEGIN_TILING_DATA_DEF(Big) TILING_DATA_FIELD_DEF(int64_t, n); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Pool_12, Big)
]])

t.test("inspect draws the key", function()
  t.equal(t.tilekey(0, "inspect", shift), [[
template Shift: 2 keys
  bit 15     8 7      0
      ....bbbb aaaaaaaa
  a  T, datatype of 8 bits from input 0: float16 (1), float32 (0)
  b  TILES, uint of 4 bits: 1..4, 8
  selection 1, struct ShiftData
    T: float16
    TILES: 1, 8

struct ShiftData: plain, 4 bytes with 0 of padding, aligned to 4
  offset   size  field
       0      4  uint32_t length
]])
  t.contains(t.tilekey(0, "inspect", pad),
    "  TILING_KEY_VAR >= 20 -> LargeData, at tests/cli/data/pad.cpp:12\n  key 7, at")
  t.contains(t.tilekey(0, "inspect", classes), "  Pool with key 12 -> Big, at ")
end)

t.test("inspect as JSON", function()
  local json = squeezed(t.tilekey(0, "inspect", scale, "--json"))
  t.contains(json,
    '{"template":{"op":"Scale","params":[{"name":"T","kind":"datatype","bits":8,"shift":0,"values":[0,1],')
  t.contains(json, '"names":{"C_DT_FLOAT":0,"C_DT_FLOAT16":1},"from_input":0}')
  t.contains(json, '{"values":{"T":[1],"MODE":[4],"BIAS":[0]},"struct":"StridedData","deterministic":true,')
  t.contains(json, '{"name":"strides","type":"int64_t","count":2,"offset":16,"size":16}')
  t.contains(json, '"key_count":5}')
  t.contains(squeezed(t.tilekey(0, "inspect", pad, "--json")),
    '"kernel":{"default":"PadData","rules":[{"expr":"TILING_KEY_VAR>=20","struct":"LargeData"}],'
    .. '"keys":["7","10","20"]}')
  t.contains(squeezed(t.tilekey(0, "inspect", classes, "--json")), '{"op":"Pool","key":"12","struct":"Big"}')
  t.contains(squeezed(t.tilekey(0, "inspect", "--json", script [[
    return tk.rules { default = "D", keys = { -2 }, rules = { { expr = "1", struct = "E" } } }]])),
    '{"template":null,"structs":[],"kernel":{"default":"D","rules":[{"expr":"1","struct":"E"}],'
    .. '"keys":["18446744073709551614"]}')
end)

t.test("JSON lists a range of 4096 values, and not of 4097", function()
  local json = squeezed(t.tilekey(0, "inspect", "--json", script [[return tk.template { name = "R",
    params = { { name = "N", kind = "uint", bits = 16, ranges = { { 0, 1 }, { 10000, 14096 }, { 2, 4097 } },
      values = { -1 } } },
    selections = { { ranges = { N = { { 0, 1 }, { 10000, 14096 } } }, kernel_type = "AICORE" } } }]]))
  t.contains(json, '"values":[2,3,4,')
  t.contains(json, ',4096,4097,"18446744073709551615"],"ranges":[[0,1],[10000,14096]]}')
  t.contains(json, '{"values":{"N":[0,1]},"ranges":{"N":[[10000,14096]]},"kernel_type":8}')
end)

t.test("inspect shows what it could read, and says what it could not", function()
  local path = t.write(folder .. "/partly.cpp", [[
ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_BOOL_DECL(B, 0, 2));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(B, 0)));
struct Good { int32_t a; };
struct VagueTilingData { int32_t a[UNKNOWN_LENGTH]; };
void f() { REGISTER_TILING_DEFAULT(Good); REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR = 1", Good); }
]])
  local out, err = t.tilekey(0, "inspect", path, "--json")
  t.contains(squeezed(out), '{"template":null,"structs":[{"name":"Good"')
  t.contains(out, '"expr": "TILING_KEY_VAR = 1"')
  for _, text in ipairs { out, err } do
    t.contains(text, "a bool holds 0..1")
    t.contains(text, "UNKNOWN_LENGTH")
  end
  t.contains(refusal(0, "layout", path), "struct VagueTilingData cannot be laid out")
  t.contains(refusal(1, "layout", path, "VagueTilingData"), "UNKNOWN_LENGTH")
  t.contains(refusal(1, "layout", path, "--key", "0"), "a bool holds 0..1")

  local empty = t.write(folder .. "/empty.h", "int f();\n")
  t.contains(refusal(1, "inspect", empty), "has no template")
  t.contains(refusal(1, "layout", empty), "has no struct")
end)

t.test("layout shows offsets and padding", function()
  t.equal(t.tilekey(0, "layout", scale, "--key", "257"):gsub(scale .. "/op_kernel/", ""), [[
struct StridedData: plain, 32 bytes with 7 of padding, aligned to 8, at scale_tiling_data.h:8
  offset   size  field
       0      8  ScaleData scale
       8      1  uint8_t rank
       9      7  (padding)
      16     16  int64_t strides[2]
]])
  t.contains(t.tilekey(0, "layout", pad), "uint32_t length\n\nstruct LargeData")
  t.equal(squeezed(t.tilekey(0, "layout", shift, "ShiftData", "--json")),
    '{"structs":[{"name":"ShiftData","style":"plain",'
    .. '"size":4,"padding":0,"fields":[{"name":"length","type":"uint32_t","offset":0,"size":4}],"position":null}]}')
  t.contains(t.tilekey(0, "layout", classes, "--key", "12"), "struct Big")
  t.contains(t.tilekey(0, "layout", classes, "--key", "13"), "struct Main")
  t.contains(refusal(1, "layout", scale, "--key", "2"), "no kernel for key 2")
  t.contains(refusal(2, "layout", scale, "ScaleData", "--key", "0"), "not both")
end)

t.test("a Lua file's structs are found without their namespaces", function()
  local path = script [[local function named(name) return tk.struct { name = name, fields = {} } end
    return named "a::One", named "a::Two", named "b::Two"]]
  t.contains(t.tilekey(0, "layout", path, "One"), "struct a::One")
  t.contains(refusal(1, "layout", path, "Two"), "more than one struct 'Two'")
  t.contains(refusal(1, "layout", path, "ne"), "no struct 'ne'; it has a::One, a::Two, b::Two")
  t.contains(refusal(1, "layout", path, "--key", "1"), "registers no struct for key 1")
end)

t.test("a dump reads alike from a file, hex and words", function()
  local bytes = string.pack("<I4 f B xxxxxxx i8 i8", 2048, 0.1, 2, 8, -1)
  local hex = bytes:gsub(".", function(byte) return ("%02x "):format(byte:byte()) end)
  local words = ("%d %d %d %d "):format(string.unpack("<i8i8i8i8", bytes))
  local want = "scale.length = 2048\nscale.factor = 0.1\nrank = 2\nstrides = [8, -1]\n"
  t.equal({ t.tilekey(0, "layout", scale, "StridedData", "--file", t.write(folder .. "/dump.bin", bytes)) },
    { want, "" })
  t.equal(t.tilekey(0, "layout", scale, "StridedData", "--hex", hex), want)
  t.equal(t.tilekey(0, "layout", scale, "--key", "257", "--words", words), want)

  local saved = t.write(folder .. "/dump.txt", "\239\187\191" .. words .. "\r\n")
  t.equal(t.shell('"$TILEKEY" layout ' .. scale .. " StridedData --words - < " .. t.quote(saved)).out, want)
  t.contains(refusal(1, "layout", scale, "StridedData", "--file", saved), "holds numbers as text")
end)

t.test("a dump as JSON", function()
  local path = script [[local item = tk.struct { name = "Item", fields = { { name = "on", type = "bool" } } }
    return tk.struct { name = "All",
      fields = { { name = "u", type = "uint64_t" }, { name = "h", type = "half", count = 2 },
      { name = "items", type = item, count = 2 }, { name = "i", type = "int16_t" } } }]]
  local hex = "ffffffffffffffff 003e 007c 00 01 feff"
  t.equal(squeezed(t.tilekey(0, "layout", path, "All", "--hex", hex, "--json")),
    '{"struct":"All","values":{"u":"18446744073709551615","h":[1.5,"inf"],"items":[{"on":false},{"on":true}],"i":-2}}')
  t.contains(t.tilekey(0, "layout", path, "All", "--hex", hex), "items[1].on = true\ni = -2\n")
end)

t.test("a dump of the wrong size or struct", function()
  t.contains(refusal(1, "layout", scale, "ScaleData", "--hex", "00"), "the dump has 1 byte, but ScaleData takes 8")
  t.contains(refusal(0, "layout", scale, "ScaleData", "--words", "1 2"), "is it the right struct?")
  t.contains(refusal(1, "layout", scale, "ScaleData", "--words", "1 x"), "item 2 of the dump")
  t.contains(refusal(1, "layout", scale, "ScaleData", "--file", folder .. "/absent.bin"), "cannot open")
  t.contains(refusal(1, "layout", scale, "ScaleData", "--file", folder), "cannot read")
  t.contains(refusal(1, "layout", scale, "ScaleData", "--file", "/dev/zero"), "larger than the limit")
  t.contains(refusal(2, "layout", scale, "--hex", "00", "--words", "0"), "one dump")
  for _, source in ipairs { scale, pad, classes } do
    t.contains(refusal(1, "layout", source, "--words", "0"), "name the dump's struct, or give its --key")
  end
  t.equal(t.tilekey(0, "layout", shift, "--words", "7"), "length = 7\n")
end)

t.test("words that stop short of the last field", function()
  local path = t.write(folder .. "/odd.h", "struct Odd { uint32_t a, b, c; };")
  local out, err = t.tilekey(0, "layout", path, "--words", "8589934593")
  t.equal(out, "a = 1\nb = 2\nc = ?\n")
  t.contains(err, "the last 4 bytes of Odd")
  t.contains(squeezed(t.tilekey(0, "layout", path, "--words", "8589934593", "--json")), '"c":null')
end)

t.finish()
