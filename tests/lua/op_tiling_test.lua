-- What a tiling function sets beyond the key and the data, and the slips that it is warned of.
local t = require "harness"
local tk = require "tilekey"

local x = tk.tensor { 1, 2 }

local function op(fields)
  fields.inputs = fields.inputs or { "x", { "bias", optional = true } }
  fields.outputs = { { "y", like = "x" } }
  fields.attrs = { { "scale", kind = "int", default = 1 } }
  return tk.op("Probe", fields)
end

local function warnings(fields, ...)
  local made = op(fields)
  local heard = tk.catch_warnings(made.plan, made, x, ...)
  for i, warning in ipairs(heard) do heard[i] = warning.name .. ": " .. warning.text end
  return table.concat(heard, "\n"), #heard
end

t.test("sound functions draw no warning", function()
  t.equal(warnings { tiling = function(ctx)
    assert(not (ctx.bias or ctx.inputs.bias or ctx.promoted or ctx.x.values or ctx:input(1)))
    ctx.blocks, ctx.mine = 2, 3
    return { blocks = ctx.blocks }
  end, infer = function(ctx) assert(ctx.scale) end }, "")
  t.equal(warnings({ inputs = { "x", "key" }, tiling = function() return {} end }, x), "")
end)

t.test("a name that is not there is heard, with its line and the nearest", function()
  local text = warnings { tiling = function(ctx) return { key = ctx.scael } end }
  t.contains(text, "op_tiling_test.lua:" .. debug.getinfo(1).currentline - 1)
  t.contains(text, "Probe: tiling reads 'scael', which is not there")
  t.contains(text, "did you mean 'scale'?")
  for _, part in ipairs { "platform", "attrs", "inputs", "outputs", "x" } do
    t.contains(warnings { tiling = function(ctx) return { key = ctx[part].nope } end }, "tiling-slip")
  end
  t.contains(warnings { infer = function(ctx) return { y = ctx.y } end }, "infer reads 'y'")
  t.equal(select(2, warnings { tiling = function(ctx) for i = 1, 99 do assert(not ctx["n" .. i]) end end }), 8)
end)

t.test("results that go nowhere are heard", function()
  t.contains(warnings { tiling = function(ctx) ctx.block = 4 end }, "assigns 'block' to its context")
  t.contains(warnings { tiling = function(ctx) ctx.blocks = 4; return { key = 1 } end }, "assigns 'blocks'")
  t.contains(warnings { infer = function(ctx) ctx.y = { shape = {} }; return {} end }, "infer assigns 'y'")
  t.contains(warnings { tiling = function() return {}, { blocks = 2 } end }, "returns a second value")
end)

t.test("a context that was kept is plain again", function()
  local kept
  op { tiling = function(ctx) kept = ctx end }:plan(x)
  t.equal(tk.catch_warnings(function() assert(not kept.nope) end), {})
end)

local function plan_of(result, ...) return op { tiling = function() return result end }:plan(x, ...) end

t.test("workspaces are the vendor's list", function()
  local system = 16 << 20
  for _, case in ipairs {
    { { workspace = 8 }, 8, { system + 8 } },
    { { workspaces = { system + 8, 3 } }, 8, { system + 8, 3 } },
    { { workspaces = { 32 } }, 0, { 32 } },
    { { workspaces = {} }, 0, {} },
  } do
    local plan = plan_of(case[1])
    t.equal({ plan.workspace, plan.workspaces }, { case[2], case[3] })
  end
  t.fails("not both", plan_of, { workspace = 1, workspaces = { 1 } })
  t.fails("item 1 must be a number of bytes", plan_of, { workspaces = { -1 } })
end)

t.test("the schedule mode is 0 or 1, and built-in operators that meet ask for 1", function()
  t.equal({ plan_of {}.schedule_mode, plan_of { schedule_mode = 1 }.schedule_mode }, { 0, 1 })
  t.fails("schedule_mode must be an integer in 0..1", plan_of, { schedule_mode = 2 })
  local sum = tk.registry.get "ReduceSum"
  t.equal(sum:plan({ dtype = "float32", shape = { 1 << 24 } }, { deterministic = true }).schedule_mode, 1)
  t.equal(sum:plan { dtype = "float32", shape = { 64, 64 } }.schedule_mode, 0)
end)

t.test("auto-sync is the operator's to turn off, and a launch's or a sweep's", function()
  local function unordered(auto_sync)
    return tk.op "Unordered" { inputs = { { "x", dtypes = "float32" } }, outputs = { { "y", like = "x", initial = 0 } },
      auto_sync = auto_sync, kernel = function(core)
        local ones = core:buffer("float32", 8)
        core:duplicate(ones, 1, 8)
        ones:get(0)
      end }
  end
  unordered()(x, { checked = true })
  unordered(false)(x, { checked = true, auto_sync = true })
  t.fails("pipe-race", unordered(false), x, { checked = true })
  t.fails("pipe-race", unordered(), x, { checked = true, auto_sync = false })
  t.equal(tk.sweep(unordered(), { cases = 2, auto_sync = false }).failed, 2)
  t.contains(select(2, t.tilekey(2, "sweep", "Relu", "--auto-sync=no")), "takes on or off")
end)

t.test("no blocks launch nothing, where that is allowed and loses nothing", function()
  local function none(allowed)
    return op { allow_no_blocks = allowed, tiling = function() return { blocks = 0 } end, kernel = error }
  end
  local heard, y = tk.catch_warnings(function() return none(true)(tk.tensor("float32", { 0 })) end)
  t.equal({ heard[1].name, #y }, { "block-count", 0 })
  t.fails("the block count is 0", none(true), x)
  t.fails("the block count is 0", none(false), tk.tensor("float32", { 0 }))
end)

t.test("optional values may be missing from a plan", function()
  local made = op { inputs = { { "x", value_dependent = "optional" } },
    tiling = function(ctx) return { key = ctx.x.values and #ctx.x.values or 9 } end }
  t.equal({ made:plan(x).key, made:plan { dtype = "float32", shape = { 2 } }.key }, { 2, 9 })
  t.equal(made.inputs[1].value_dependent, "optional")
end)

local function template(values, deterministic)
  return tk.template { name = "T", params = { { name = "N", kind = "uint", bits = 2, values = values } },
    selections = { { values = { N = values }, deterministic = deterministic } } }
end

t.test("a parameter is signed in `when` as it is in a rule", function()
  for _, case in ipairs { { { 4, 64 }, "negative" }, { { 4, "0xF000000000000000" }, "other" } } do
    t.equal(op { template = template(case[1]), tiling = function() return { key = { N = 4 } } end,
      kernels = { { name = "negative", when = "N - 8 < 0", run = print }, { name = "other", run = print } },
    }:plan(x).kernel, case[2])
  end
end)

t.test("a deterministic selection is only on the chips that have them", function()
  local made = op { template = template({ 1 }, true) }
  t.equal(made:plan(x, { deterministic = true, platform = "ascend910_93" }).key, 0)
  t.fails("do not build for Ascend310P3", made.plan, made, x, { deterministic = true, platform = "310P3" })
end)

t.test("signatures go by AddConfig name, and a chip's own come first", function()
  local function only(dtype) return { { "x", dtype_set = dtype } } end
  local made = op { platforms = { ascend910 = only "int8", ascend910b = only "int16", ["910B3"] = only "int32" } }
  for chip, dtype in pairs { Ascend910A = "int8", Ascend910B1 = "int16", Ascend910B3 = "int32",
    Ascend910_9391 = "any" } do
    t.contains(made:signatures(chip)[1], "x: " .. dtype)
  end
end)

t.test("a parameter that has only a binding takes the tensor's dtype, among those that are selected", function()
  local Bound = tk.op "Bound" {
    inputs = { { "x" } },
    outputs = { { "y", like = "x" } },
    template = tk.template {
      name = "Bound",
      params = { { name = "T", kind = "datatype", from_input = 0 } },
      selections = { { values = { T = { "float16", "int32" } } } },
    },
  }
  t.equal(Bound:plan({ dtype = "int32", shape = { 4 } }).key, 3)
  t.fails("T", Bound.plan, Bound, { dtype = "int8", shape = { 4 } })
end)

t.test("attributes are read by position too", function()
  local seen
  local function plan(second, tiling)
    tk.op "Placed" { inputs = { "x" }, outputs = { { "y", like = "x" } }, tiling = tiling,
      attrs = { { "axes", kind = "list_int", default = { 1 } }, { second, kind = "bool", default = false } },
    }:plan(tk.tensor { 1 }, { axes = { 2, 3 } })
  end
  plan("keep", function(ctx) seen = { ctx:attr(0), ctx:attr(1) } end)
  t.equal(seen, { { 2, 3 }, false })
  t.fails("no attribute 2; they are counted from 0", plan, "keep", function(ctx) ctx:attr(2) end)
  t.fails("no attribute -1", plan, "keep", function(ctx) ctx:attr(-1) end)
  t.fails("call it with a colon", plan, "keep", function(ctx) ctx.attr(0) end)
  plan("attr", function(ctx) seen = ctx.attr end)
  t.equal(seen, false)
end)

t.finish()
