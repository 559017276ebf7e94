-- Outlines and sweeps from a script. tests/cli covers what they find.
local t = require "harness"
local tk = require "tilekey"

local function kernel(body)
  return t.write(t.folder() .. "/k.cpp", "struct A { int n; }; struct B { long n; };\nvoid k() {\n" .. body .. "\n}\n")
end

t.test("a source's outline knows each key's struct", function()
  local outline = tk.outline(kernel [[
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    if (TILING_KEY_IS(1)) { GET_TILING_DATA_WITH_STRUCT(A, d, t); }
    if (TILING_KEY_IS(SECOND)) { GET_TILING_DATA_WITH_STRUCT(B, d, t); }
    if (TILING_KEY_IS(3)) {}]], { defines = { SECOND = 2 } })
  collectgarbage()
  local name, layout = outline:struct_of(2)
  t.equal({ name, layout:size(), (outline:struct_of(1)), (outline:struct_of(3)) }, { "B", 8, "A" })
  t.equal({ outline:has_key(3), outline:has_key(4), outline:kernel_type(1) }, { true, false, "AIV_ONLY" })
  t.fails("is C++ already", outline.emit, outline)
end)

t.test("what is in doubt raises", function()
  local outline = tk.outline(kernel "if (TILING_KEY_IS(1)) {} if (TILING_KEY_IS(UNKNOWN)) {}")
  assert(outline:has_key(1))
  t.fails("UNKNOWN", outline.has_key, outline, 2)
  t.fails("a path, an operator or a table", tk.outline, 5)
  t.fails("item 1 must be a struct", tk.outline, { structs = { "A" } })
end)

t.test("an operator finds a struct that its rules name without the namespace", function()
  local function struct(name, type) return tk.struct { name = name, fields = { { name = "n", type = type } } } end
  local function declare(structs)
    return tk.op "Named" { inputs = { "x" }, outputs = { { "y", like = "x" } }, tiling_data = structs,
      rules = tk.rules { default = "Data", rules = {} }, tiling = function() return { data = { n = 7 } } end }
  end
  t.equal(declare { struct("a::Data", "int16_t") }:plan(tk.tensor { 1 }).data, { n = 7 })
  t.fails("selects the struct Data", declare, { struct("a::Data", "int16_t"), struct("b::Data", "int32_t") })
end)

t.test("two versions are compared", function()
  local function version(values)
    return tk.outline { template = tk.template { name = "Op",
      params = { { name = "N", kind = "uint", bits = 4, values = values } },
      selections = { { values = { N = values } } } } }
  end
  local changes = version { 8, 16 }:diff(version { 8, 32, 64, 128 }, 1)
  t.equal(changes, {
    breaks = true,
    added = { count = 2, { key = 2, detail = "N = 64" } },
    changed = { count = 1, { key = 1, detail = "N 16 -> 32" } },
    removed = { count = 0 },
    uncompared = { count = 0 },
    unchanged = { count = 1 },
    structs = { count = 0 },
  })
end)

t.test("what an operator emits reads back the same", function()
  local outline, folder = tk.outline(dofile "examples/add_custom.lua"), t.folder()
  local last
  for _, header in ipairs(outline:emit()) do last = t.write(folder .. "/" .. header.name, header.text) end
  local changes = outline:diff(tk.outline(last))
  t.equal({ changes.breaks, changes.added.count, changes.unchanged.count }, { false, 0, 4 })
end)

local Scale = tk.op "Scale" {
  inputs = { { "x", dtypes = { "float16", "float32" } } },
  outputs = { { "y", like = "x" } },
  attrs = { { "by", kind = "int", default = 1 } },
  tiling = function(ctx)
    if #ctx.x > 1000 then return nil, "too long" end
    return { key = ctx.by }
  end,
  kernel = function(core, x, y)
    local tile = core:buffer(x.dtype, 1000)
    core:data_copy_pad(tile, x, #x)
    core:pipe_barrier "ALL"
    core:muls(tile, tile, core.key == 3 and #x >= 20 and 0 or core.key, #x)
    core:pipe_barrier "ALL"
    core:data_copy_pad(y, tile, #x)
  end,
}

local function scaled(x, attrs)
  return tk.tensor(x.dtype, x.shape, function(i) return x:get(i) * attrs.by end)
end

t.test("a sweep shrinks its failure, and tells its case", function()
  local report = tk.sweep(Scale, { against = scaled, attrs = { by = { 2, 3 } }, dtypes = "float32",
    inputs = { x = "N" }, platform = { "910B", "950" }, range = { 1, 2 }, tolerance = { atol = 0.5 }, cases = 60 })
  t.equal({ #report.failures, report.keys.reached }, { 1, { 2, 3 } })
  t.equal(report.passed + report.failed + report.refused, 60)
  local failure = report.failures[1]
  t.equal({ failure.kind, failure.attrs, failure.cases }, { "wrong-result", { by = 3 }, report.failed })
  t.equal({ failure.inputs[1].name, failure.inputs[1].dtype, failure.inputs[1].shape }, { "x", "float32", { 20 } })
  t.contains(report.first_refusal, "too long")
end)

t.test("a sweep against an operator", function()
  local report = tk.sweep(Scale,
    { against = tk.registry.get "Abs", range = { x = { 0, 4 } }, max_elements = 500, cases = 20 })
  t.equal({ report.passed, report.failures, report.warnings }, { 20, {}, {} })
  assert(tk.sweep(Scale, { against = tk.registry.get "Abs", max_elements = 500, cases = 20 }).failed > 0)
end)

t.test("wrong options name their cause", function()
  for part, options in pairs {
    ["did you mean 'cases'"] = { case = 1 },
    ["cannot read 'Q?'"] = { inputs = { x = "Q?" } },
    ["'z'"] = { inputs = { z = "N" } },
    ["did you mean 'by'"] = { attrs = { bye = 1 } },
    ["a range is { low, high }"] = { range = { 1 } },
    ["put the lower end first"] = { range = { 2, 1 } },
    ["an operator or a function"] = { against = "Abs" },
  } do
    t.fails(part, tk.sweep, Scale, options)
  end
  t.fails("only a prototype", tk.sweep, tk.op "Bare" { inputs = { "x" }, outputs = { { "y", like = "x" } } })
end)

t.test("a sweep cannot outrun a script's budget", function()
  local script = t.write(t.folder() .. "/long.lua",
    'local tk = require "tilekey" tk.sweep(tk.registry.get "Neg", { cases = 100000000, max_elements = 8 })')
  local _, err = t.tilekey(1, "script", "--max-instructions", "100000", script)
  t.contains(err, "instructions")
end)

t.finish()
