local t, tk = require "harness", require "tilekey"

local function field(name, type, count) return { name = name, type = type, count = count } end

local tile = tk.struct { name = "Tile", fields = { field("on", "bool"), field("length", "uint16_t") } }
local data = tk.struct {
  name = "Data",
  fields = { field("n", "int32_t"), field("scale", "half"), field("tiles", tile, 2), field("last", tile),
    field("mask", "uint64_t"), field("dims", "int64_t", 2) },
}

t.test("lays out both styles", function()
  t.equal({ data:name(), data:style(), data:size(), tostring(data) }, { "Data", "plain", 48, "struct Data (48 bytes)" })
  t.equal({ data:offset "tiles", data:offset "tiles[1].length", data:offset "mask" }, { 6, 12, 24 })
  local def = tk.struct { name = "Def", style = "tiling_def", fields = { field("a", "uint8_t"), field("t", tile) } }
  t.equal({ def:offset "t", def:size() }, { 8, 16 })
  t.equal(data:fields()[3], { name = "tiles", type = tile, count = 2, offset = 6 })
  t.equal(data:fields()[2], { name = "scale", type = "half", offset = 4 })
end)

t.test("takes packing, alignment and bases", function()
  local base = tk.struct { name = "B", non_pod = true, fields = { field("a", "int64_t"), field("b", "char") } }
  local derived = tk.struct {
    name = "D", bases = { base }, align = 32, size = 32,
    fields = { { name = "c", type = "int32_t", packed = true, offset = 9 }, { name = "d", type = "char", align = 8 } },
  }
  t.equal(derived:offset "d", 16)
  t.equal(tk.struct { name = "P", pack = 2, fields = { field("a", "char"), field("b", "double") } }:size(), 10)
  t.equal(tk.struct { name = "Z", fields = { field("a", "char"), field("b", "int16_t", 0) } }:decode "x\0",
    { a = 120, b = {} })
end)

t.test("bytes are little-endian, and what is left out is zero", function()
  local bytes = data:encode { n = -2, scale = 1.5, tiles = { {}, { on = true, length = 258.0 } }, mask = -1,
    dims = { 7 } }
  t.equal(bytes, string.pack("<i4 I2 xxxx BxI2 xxxx xxxxxx i8 i8 i8", -2, 0x3E00, 1, 258, -1, 7, 0))
  local off = { on = false, length = 0 }
  local values = { n = -2, scale = 1.5, tiles = { off, { on = true, length = 258 } }, last = off, mask = -1,
    dims = { 7, 0 } }
  t.equal(data:decode(bytes .. "slack"), values)
  t.equal(data:encode(values), bytes)
  t.equal(data:decode(data:encode { mask = "18446744073709551614" }).mask, -2)
end)

t.test("says which value is wrong", function()
  for part, values in pairs {
    ["Data: 2147483648 does not fit field n"] = { n = 1 << 31 },
    ["Data: tiles[2]: -1 does not fit field length"] = { tiles = { {}, { length = -1 } } },
    ["Data: dims: 3 elements do not fit an array of 2"] = { dims = { 1, 2, 3 } },
    ["0.5 does not fit field dims"] = { dims = { 0.5 } },
    ["does not fit field scale"] = { scale = 1e5 },
    ["did you mean dims?"] = { dim = {} },
    ["field n takes a number or a boolean, not a string"] = { n = "7" },
    ["field dims is an array, so it takes a table"] = { dims = 1 },
    ["field last is a struct"] = { last = 1 },
    ["give the fields of Data by name"] = { 7 },
    ["write 'last.on' as a nested table"] = { ["last.on"] = true },
    ["Data takes a table, not 7"] = 7,
  } do
    t.fails(part, data.encode, data, values)
  end
  t.fails("Data takes 48 bytes, but the string has 2", data.decode, data, "ab")
  t.fails("did you mean mask?", data.offset, data, "maks")
end)

t.test("says where a declaration is wrong", function()
  for part, spec in pairs {
    ["the field 'fields' is missing"] = { name = "S" },
    ["unknown style 'def'"] = { name = "S", style = "def", fields = {} },
    ["fields[1]: the field 'type' is missing"] = { name = "S", fields = { field "a" } },
    ["'Tile' is no type for a field"] = { name = "S", fields = { field("a", "Tile") } },
    ["a type is the name of a scalar, or a struct"] = { name = "S", fields = { field("a", {}) } },
    ["count must be an integer"] = { name = "S", fields = { field("a", "char", -1) } },
    ["two fields named a"] = { name = "S", fields = { field("a", "char"), field("a", "char") } },
    ["bases: item 1 must be a struct"] = { name = "S", bases = { "Tile" }, fields = {} },
    ["falls at offset 0, not 4"] = { name = "S", fields = { { name = "a", type = "char", offset = 4 } } },
    ["the size of S is 1, not 8"] = { name = "S", size = 8, fields = {} },
  } do
    t.fails(part, tk.struct, spec)
  end
end)

t.test("no argument of any type crashes", function()
  local loop = {}
  loop.last, loop.tiles = loop, { loop }
  local junk = { nil, true, -1, 0.5, "x", "a\0b", {}, loop, print, io.stdout, data, n = 11 }
  local refused = 0
  local functions = { tk.struct, data.name, data.style, data.size, data.offset, data.fields, data.encode, data.decode }
  for _, f in ipairs(functions) do
    for i = 1, junk.n do
      for j = 1, junk.n do refused = refused + (pcall(f, junk[i], junk[j]) and 0 or 1) end
    end
  end
  t.equal(refused, 8 * 11 * 11 - 4 * 11 - 1)
end)

t.test("the deepest struct works, under constant collection", function()
  collectgarbage("incremental", 1, 1000)
  local deep, values = tk.struct { name = "S", fields = { field("x", "int8_t") } }, { x = 5 }
  for _ = 2, 32 do deep, values = tk.struct { name = "S", fields = { field("x", deep, 1) } }, { x = { values } } end
  collectgarbage()
  t.equal(coroutine.wrap(function() return deep:decode(deep:encode(values)) end)(), values)
  t.fails("deeper than the limit", tk.struct, { name = "S", fields = { field("x", deep) } })
  collectgarbage("incremental", 200, 100)
end)

t.finish()
