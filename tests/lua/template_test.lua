local t, tk = require "harness", require "tilekey"

local function add_spec()
  return {
    name = "Add",
    params = {
      { name = "T", kind = "datatype", values = { "float16", 0 }, from_input = 0 },
      { name = "TILES", kind = "uint", bits = 8, ranges = { { 0, 5 } }, values = { 8 } },
    },
    selections = {
      { values = { T = { 0, 1 }, TILES = { 1, 8 } }, struct = "Data", kernel_type = "AIV_ONLY" },
      { values = { T = { "half" } }, ranges = { TILES = { { 2, 3 } } }, kernel_type = 7, deterministic = true },
    },
  }
end

local add = tk.template(add_spec())

local function list(iterator)
  local keys = {}
  for key in iterator do keys[#keys + 1] = key end
  return keys
end

t.test("encodes by position and by name", function()
  t.equal(add:encode { 1, 8 }, 1537)
  t.equal(add:encode { T = "float16", TILES = 16 / 2 }, 1537)
  t.equal(add:encode { true, TILES = "0x8" }, 1537)
  t.equal({ add:decode "0x601" }, { { T = 1, TILES = 8 }, 1 })
  t.equal({ add:name(), tostring(add) }, { "Add", "template Add (6 keys)" })
end)

t.test("says what is wrong with values", function()
  for part, values in pairs {
    ["TILES of Add has no value"] = { 1 },
    ["takes 2 values, by name or at positions from 1"] = { 1, 8, 0 },
    ["did you mean TILES?"] = { T = 1, TILE = 8 },
    ["both by name and by position"] = { 1, 8, T = 1 },
    ["no value 'int8'; it takes 1 (float16), 0 (float32)"] = { "int8", 8 },
    ["whole number, a boolean or a name, not this number"] = { 1, 1.5 },
    ["not this table"] = { 1, {} },
    ["the nearest key, 513, has T = 1 (float16)"] = { 0, 2 },
    ["takes a table of values, not a number"] = 5,
  } do
    t.fails(part, add.encode, add, values)
  end
  t.fails("not this number", add.encode, add, { 1, 2 ^ 60 })
  t.fails("no kernel for key 2", add.decode, add, 2)
  t.fails("is not a key", add.decode, add, 1537.0)
end)

t.test("explains", function()
  t.equal(add:explain(513), {
    exists = true, values = { T = 1, TILES = 2 }, selection = 2, kernel_type = "MIX_AIC_1_2", deterministic = true,
  })
  t.equal(add:explain(1537).struct, "Data")
  local missing = add:explain(0x701)
  t.equal({ missing.exists, missing.values, missing.nearest }, { false, { T = 1 }, { 1537, 769 } })
  t.contains(missing.reason, "TILES has no value at index 7")
end)

t.test("lists, counts and filters", function()
  t.equal(list(add:keys()), { 256, 257, 513, 769, 1536, 1537 })
  t.equal(list(add:keys { where = { T = "float16", TILES = { 1, 3 } } }), { 257, 769 })
  t.equal({ add:count(), add:count { deterministic = false }, add:count { where = { TILES = {} } } }, { 6, 4, 0 })
  t.fails("did you mean 'where'?", add.keys, add, { were = {} })
  t.fails("no parameter 'zzzzz'", add.count, add, { where = { zzzzz = 1 } })
  t.fails("must be a string", add.count, add, { where = { 1 } })
end)

t.test("keys ascend as unsigned, and come lazily", function()
  local all = { { 0, (1 << 31) - 1 } }
  local wide = tk.template {
    name = "Wide",
    params = { { name = "X", kind = "uint", bits = 63, ranges = all },
      { name = "B", kind = "bool", values = { 1, 0 } } },
    selections = { { ranges = { X = all }, values = { B = { true, false } } } },
  }
  t.equal({ wide:count(), wide:keys()() }, { 1 << 32, 0 })
  t.equal(list(wide:keys { where = { X = 5 } }), { 5, math.mininteger + 5 })
end)

t.test("describe gives a declaration of the same template", function()
  local spec = add:describe()
  t.equal(spec.params[1], { name = "T", kind = "datatype", bits = 8, values = { 1, 0 }, from_input = 0 })
  t.equal(spec.selections[2].ranges, { TILES = { { 2, 3 } } })
  t.equal(add:diff(tk.template(spec)):count "unchanged", 6)
  assert(tk.template(spec) ~= add)
end)

t.test("a parameter with only a binding has the values that are selected", function()
  local function bound(...)
    local selections = {}
    for i, values in ipairs { ... } do selections[i] = { values = { T = values } } end
    local params = { { name = "T", kind = "datatype", from_output = 0 } }
    return tk.template { name = "Op", params = params, selections = selections }
  end
  local template = bound({ "bfloat16", "float32" }, { "float16" })
  t.equal(template:describe().params[1].values, { 0, 1, 27 })
  t.equal(template:encode { T = "bfloat16" }, 27)
  t.fails("256", bound, { 1, 256 })
  t.fails("has no values", bound, {})
end)

t.test("compares versions", function()
  local spec = add_spec()
  spec.params[2].values = { 7, 8 }
  spec.selections[1].values.TILES = { 7, 8 }
  local diff = add:diff(tk.template(spec))
  t.equal(list(diff:keys "added"), { 1792, 1793 })
  t.equal(list(diff:keys "removed"), { 256, 257 })
  t.equal(list(diff:keys "changed"), { 1536, 1537 })
  t.equal(diff:count "unchanged", 2)
  t.fails("invalid option 'lost'", diff.count, diff, "lost")
end)

t.test("a selection takes a struct itself", function()
  local spec = add_spec()
  spec.selections[1].struct = tk.struct { name = "ns::Data", fields = {} }
  t.equal(tk.template(spec):explain(1537).struct, "ns::Data")
end)

t.test("says where a declaration is wrong", function()
  for part, spoil in pairs {
    ["the field 'name' is missing"] = function(s) s.name = nil end,
    ["Add has no parameters"] = function(s) s.params = nil end,
    ["Add has no selections"] = function(s) s.selections = {} end,
    ["params[2]: unknown kind 'unit'; did you mean 'uint'?"] = function(s) s.params[2].kind = "unit" end,
    ["params[2].bits must be an integer in 1..64"] = function(s) s.params[2].bits = 0 end,
    ["params[1].values: item 1, 'flaot', is neither"] = function(s) s.params[1].values[1] = "flaot" end,
    ["item 1 must be a whole number"] = function(s) s.params[2].values[1] = 0.5 end,
    ["ranges[1]: a range is { first, last }"] = function(s) s.params[2].ranges = { { 1 } } end,
    ["ranges[1] must be a table"] = function(s) s.params[2].ranges = { 0, 5 } end,
    ["from_input or from_output, not both"] = function(s) s.params[1].from_output = 0 end,
    ["values: unknown field 'TILE'; did you mean 'TILES'?"] = function(s) s.selections[1].values.TILE = {} end,
    ["for each parameter by name"] = function(s) s.selections[1].values = { { 0 }, { 1 } } end,
    ["selections[1].values.T must be a table"] = function(s) s.selections[1].values.T = 0 end,
    ["selection 2 of Add leaves out TILES"] = function(s) s.selections[2].ranges = nil end,
    ["'AIV_ONYL'"] = function(s) s.selections[1].kernel_type = "AIV_ONYL" end,
    ["shares key 257"] = function(s) s.selections[2].values.TILES = { 1 } end,
    ["65 items are past the limit of 64"] = function(s) for i = 3, 65 do s.params[i] = s.params[1] end end,
  } do
    local spec = add_spec()
    spoil(spec)
    t.fails(part, tk.template, spec)
  end
end)

t.test("a list that is used many times counts each time", function()
  local values, spec = {}, { name = "Long", selections = {} }
  for i = 1, 131072 // 2 do values[i] = i end
  spec.params = { { name = "N", kind = "uint", bits = 16, values = values } }
  spec.selections[1] = { values = { N = values } }
  t.equal(tk.template(spec):count(), #values)
  for i = 2, 4096 do spec.selections[i] = spec.selections[1] end
  t.fails("selections[2].values.N: the template lists more than the limit of 131072", tk.template, spec)
end)

t.test("no argument of any type crashes", function()
  local diff = add:diff(add)
  local junk = { nil, true, -1, 0.5, "x", "a\0b", {}, { {} }, { [0] = 1 }, print, io.stdout, add, diff, n = 13 }
  local functions = { tk.template, add.name, add.describe, add.encode, add.decode, add.explain, add.count, add.keys,
    add.diff, diff.count, diff.keys }
  local refused = 0
  for _, f in ipairs(functions) do
    for i = 1, junk.n do
      for j = 1, junk.n do refused = refused + (pcall(f, junk[i], junk[j]) and 0 or 1) end
    end
  end
  assert(refused > 1700)
  t.fails("tilekey.template expected", add.count, diff)
end)

t.test("metamethods of a declaration never run", function()
  local trap = { __index = error, __len = error, __pairs = error }
  local spec = add_spec()
  setmetatable(spec.params, trap)
  setmetatable(spec.selections[1].values, trap)
  t.equal(tk.template(setmetatable(spec, trap)):encode(setmetatable({ 1, 8 }, trap)), 1537)
end)

t.test("iterators outlive their template, under constant collection", function()
  collectgarbage("incremental", 1, 1000)
  local keys, changed = tk.template(add_spec()):keys(), tk.template(add_spec()):diff(add):keys "unchanged"
  collectgarbage()
  t.equal({ #list(keys), #list(changed) }, { 6, 6 })
  collectgarbage("incremental", 200, 100)
end)

t.test("an iterator that a finalizer revives is closed", function()
  local revived
  setmetatable({ add:keys() }, { __gc = function(holder) revived = holder[1] end })
  collectgarbage()
  t.fails("is closed", revived)
end)

t.test("a value has its author's name, or its datatype's", function()
  local template = tk.load(t.write(t.folder() .. "/key.h", [[
    #define WIDE 8
    ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_UINT_DECL(N, 2, ASCENDC_TPL_UI_LIST, 1, WIDE),
                          ASCENDC_TPL_DATATYPE_DECL(T, 1));
    ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_LIST, 1, 8),
                                         ASCENDC_TPL_DATATYPE_SEL(T, 1)));
  ]])).template
  t.equal({ template:value_name("N", 8), template:value_name(2, 1), template:value_name("N", 1) },
          { "WIDE", "float16" })
  t.fails("no parameter 'X'", template.value_name, template, "X", 1)
  t.fails("positions from 1", template.value_name, template, 3, 1)
end)

local function named(names, other_names)
  return tk.template { name = "Op",
    params = { { name = "MODE", kind = "uint", bits = 2, values = { 10, 20, 30 }, names = names },
               { name = "SIDE", kind = "uint", bits = 1, values = { 10, 11 }, names = other_names } },
    selections = { { values = { MODE = { 10, 20, "BIG" }, SIDE = { 10, 11 } } } } }
end

t.test("values can be given names", function()
  local template = named { "SMALL", false, "BIG" }
  t.equal({ template:encode { "BIG", 11 }, template:count { where = { MODE = "SMALL" } } }, { 6, 2 })
  t.equal({ template:value_name("MODE", 10), template:value_name("MODE", 20) }, { "SMALL" })
  local again = tk.template(template:describe()):describe().params
  t.equal({ again[1].names, again[2].names }, { { "SMALL", false, "BIG" } })

  t.fails("for each of the 3", named, { "BIG" })
  t.fails("a name", named, { "SMALL", true, "BIG" })
  t.fails("a list has positions", named, { BIG = 30 })
  t.fails("two values", named, { "BIG", false, "BIG" })
  t.fails("can name its values", named, nil)
end)

t.test("a kernel's `when` knows a value's name, unless that could mean two numbers", function()
  local function kernel_at(key, other_names)
    local op = tk.op "Op" { inputs = { "x" }, outputs = { { "y", like = "x" } },
      template = named({ "SMALL", false, "BIG" }, other_names),
      tiling = function() return { key = key } end,
      kernels = { { when = "MODE == BIG", run = function(_, _, y) y:set(0, 1) end } },
      kernel = function(_, _, y) y:set(0, 2) end }
    return op(tk.tensor { 0 }):get(0)
  end
  t.equal({ kernel_at(2), kernel_at(0), kernel_at(2, { "SMALL", false }) }, { 1, 2, 1 })
  t.fails("unknown name 'BIG'", kernel_at, 2, { "BIG", false })
end)

t.finish()
