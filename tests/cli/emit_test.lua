local t, tk = require "harness", require "tilekey"

local folder = t.folder()

local function squeezed(json) return (json:gsub("%s+", "")) end
local function script(text) return t.write(folder .. "/op.lua", 'local tk = require "tilekey"\n' .. text) end
local function read_back(path) return tk.load(t.write(folder .. "/op.h", (t.tilekey(0, "emit", path)))) end

local function places(struct)
  local list = { struct:style(), struct:size() }
  for _, field in ipairs(struct:fields()) do list[#list + 1] = { field.name, field.offset, field.count } end
  return list
end

t.test("every kind of parameter and selection reads back", function()
  for _, kernel_type in ipairs { false, true } do
    local path = script(([[
      local shared = %s
      local params = {
        { name = "T", kind = "datatype", values = { "bfloat16", 200 }, from_output = 1 },
        { name = "D", kind = "dtype", ranges = { { 10, 12 } }, values = { "int8" } },
        { name = "F", kind = "format", values = { "NZ", 2 }, from_input = 0 },
        { name = "R", kind = "uint", bits = 24, ranges = { { 9, 9000000 }, { 0, 3 } } },
        { name = "M", kind = "uint", bits = 3, ranges = { { 4, 5 } }, values = { -1, 1 << 31 } },
        { name = "B", kind = "bool", values = { true, false } },
        shared and { name = "K", kind = "kernel_type", values = { "AIV_ONLY", 7 } } or nil,
      }
      local function selection(flag, more)
        more.values = { T = { 27, 200 }, D = { 2 }, F = { 29 }, M = { -1, 1 << 31 }, B = { flag },
          K = shared and { 7 } or nil }
        more.ranges = { D = { { 11, 12 } }, R = { { 100, 8000000 } }, M = { { 4, 4 } } }
        more.kernel_type = not shared and "MIX_AIC_1_1" or nil
        return more
      end
      return tk.template { name = "Every", params = params,
        selections = { selection(0, {}), selection(1, { deterministic = true }) } }
    ]]):format(kernel_type))
    local written, read = dofile(path), read_back(path).template
    t.equal({ read:count(), written:diff(read):count "unchanged" }, { written:count(), written:count() })
    for _, i in ipairs { 1, 3, 4, 5 } do
      local read_param, written_param = read:describe().params[i], written:describe().params[i]
      read_param.names, written_param.names = nil, nil -- C++ has the vendor's
      t.equal(read_param, written_param)
    end
    t.tilekey(0, "check", "--strict", folder .. "/op.h")
  end
end)

t.test("structs read back with the same offsets", function()
  local path = script [[
    local function field(name, type, count) return { name = name, type = type, count = count } end
    local base = tk.struct { name = "a::b::Base", non_pod = true,
      fields = { field("x", "double"), field("y", "char") } }
    local packed = tk.struct { name = "Packed", pack = 2, align = 16,
      fields = { field("c", "bool"), field("h", "half", 3), field("w", "int64_t") } }
    local derived = tk.struct { name = "a::Derived", bases = { base },
      fields = { field("z", "int8_t"), field("p", packed, 2),
      field("q", "uint8_t"), { name = "r", type = "int32_t", packed = true },
        { name = "s", type = "int64_t", align = 2 } } }
    local inner = tk.struct { name = "Inner", style = "tiling_def", fields = { field("a", "uint8_t") } }
    return derived, base, packed, inner,
      tk.struct { name = "Outer", style = "tiling_def", fields = { field("a", "uint16_t", 3), field("inner", inner) } }
  ]]
  local read = read_back(path).structs
  for _, struct in ipairs { dofile(path) } do t.equal(places(read[struct:name()]), places(struct)) end
  t.contains(t.read(folder .. "/op.h"), "REGISTER_TILING_DATA_CLASS(InnerOp, Inner)")
end)

local operator = [[
  local function struct(name)
    return tk.struct { name = name, style = "%s", fields = { { name = "n", type = "uint32_t" } } }
  end
  return tk.op "ReduceMaxV2" {
    inputs = { { "x" } }, outputs = { { "y", like = "x" } },
    tiling_data = { struct "Data", struct "Wide" },
    rules = tk.rules { default = "Data", keys = { 1, 11, "10000000000000000001" },
      constants = { TEN = 10, TE = -1, LEAST = math.mininteger },
      rules = { { expr = "TILING_KEY_VAR > TEN\n&& TE > LEAST && 1'0 == TEN", struct = "Wide" } } },
    kernel = function() end,
  }
]]

t.test("rules and keys read back, without the script's constants", function()
  local path = script(operator:format "plain")
  local rules = read_back(path).rules
  t.equal({ rules:lookup(1), rules:lookup(11) }, { "Data", "Wide" })
  t.contains(t.read(folder .. "/op.h"), [["TILING_KEY_VAR > 10 && (-1) > (-9223372036854775807 - 1) && 1'0 == 10"]])
  t.contains(t.read(folder .. "/op.h"), "void reduce_max_v2(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)")
  t.contains(t.tilekey(0, "diff", path, folder .. "/op.h"), "3 keys unchanged")
  t.tilekey(0, "check", "--strict", folder .. "/op.h")

  local text = t.tilekey(0, "emit", script(operator:format "tiling_def"))
  t.contains(text, "REGISTER_TILING_DATA_CLASS(ReduceMaxV2, Data)")
  t.contains(text, "REGISTER_TILING_DATA_CLASS(ReduceMaxV2_11, Wide)")
end)

t.test("writes files that include one another", function()
  local out = folder .. "/op_kernel"
  t.equal(t.tilekey(0, "emit", "Add", "--out", out),
    ("%s/add_tiling_data.h\n%s/add_tiling_key.h\n%s/add_entry.h\n"):format(out, out, out))
  t.contains(t.read(out .. "/add_entry.h"), "template <typename T, uint64_t MODE>\n__global__")
  t.contains(t.tilekey(0, "diff", "Add", out .. "/add_entry.h"), "old binaries keep working\n")
  t.contains(squeezed(t.tilekey(0, "emit", "Add", "--json")), '{"files":[{"name":"add_tiling_data.h","text":"//Written')
end)

t.test("no file is replaced unless all can be", function()
  local out = t.folder()
  t.write(out .. "/add_tiling_data.h", "old")
  t.write(out .. "/add_entry.h/in the way", "")
  t.tilekey(1, "emit", "Add", "--out", out)
  t.equal(t.read(out .. "/add_tiling_data.h"), "old")
  t.contains(select(2, t.tilekey(1, "emit", "Add", "--out", out .. "/no/such")), "cannot create")
end)

t.test("refuses what Ascend C cannot say", function()
  local plain, def = 'tk.struct { name = "P", fields = {} }',
    'tk.struct { name = "D", style = "tiling_def", fields = {} }'
  local holder = 'return tk.struct { name = "S", style = "tiling_def", fields = { { name = "f", type = %s } } }'
  for part, text in pairs {
    ["struct named 'S; int x'"] = 'return tk.struct { name = "S; int x", fields = {} }',
    ["field named 'class'"] = 'return tk.struct { name = "S", fields = { { name = "class", type = "char" } } }',
    ["struct named '../x'"] = 'return tk.rules { default = "../x" }',
    ["two structs are named P"] = ("return %s, %s"):format(plain, plain),
    ["kernel named 'or'"] = 'return tk.rules { default = "Or" }',
    ["different styles"] = holder:format(plain),
    ["array of structs"] = holder:format(def .. ", count = 2"),
    ["no template, rules, keys or structs"] =
      'return tk.op "Bare" { inputs = { { "x" } }, outputs = { { "y", like = "x" } } }',
  } do
    local out, err = t.tilekey(1, "emit", script(text))
    t.equal(out, "")
    t.contains(err, part)
  end
  t.contains(select(2, t.tilekey(1, "emit", "tests/cli/data/pad.cpp")), "is C++ already")
end)

t.finish()
