-- Outputs that are inputs, optional, dynamic or described: from Lua, and from the commands.
local t = require "harness"
local tk = require "tilekey"

local OPERATORS = "tests/cli/data/outputs.lua"
local ops = dofile(OPERATORS)

local function floats(...) return { dtype = "float32", shape = { ... } } end
local function command(status, name, op, ...) return t.tilekey(status, name, op, "--load", OPERATORS, ...) end

t.test("an output with an input's name is that input, through either argument", function()
  for _, through_input in ipairs { false, true } do
    local var = tk.tensor { 1, 2 }
    assert(rawequal(ops.Double(var, { through_input = through_input, checked = true }), var))
    assert(var == tk.tensor { 2, 4 })
  end
  local var = tk.tensor { 3 }
  assert(rawequal(ops.Double:launch(var, { key = 0 }), var) and var:get(0) == 6)
  t.fails("give the same memory for both", ops.Double.launch, ops.Double, var, tk.tensor { 3 }, {})
end)

t.test("checked mode sees the two as one memory", function()
  local racy = tk.op "Racy" { inputs = { "var" }, outputs = { "var" }, kernel = function(core, var, updated)
    local a, b = core:buffer("float32", 8), core:buffer("float32", 8)
    core:duplicate(a, 1, 8)
    core:pipe_barrier "ALL"
    core:data_copy(core.block == 0 and updated or var, a, 8)
    core:data_copy(b, var, 8)
  end, tiling = function() return { blocks = 2 } end }
  t.fails("race", racy, tk.tensor("float32", { 8 }), { checked = true })
end)

t.test("lists and optional inputs are updated in place too", function()
  local op = tk.op "Each" {
    inputs = { { "x", dynamic = true }, { "n", optional = true } },
    outputs = { { "x", dynamic = true }, { "n", optional = true } },
    kernel = function(_, x, _, updated, n)
      for i, each in ipairs(updated) do each:set(0, x[i]:get(0) + i) end
      if n then n:set(0, #x) end
    end,
  }
  local a, b = tk.tensor { 10 }, tk.tensor { 20, 0 }
  local list, n = op { a, b }
  assert(rawequal(list[2], b) and a:get(0) == 11 and b:get(0) == 22 and n == nil)
  t.equal(select(2, op({ a }, tk.tensor { 0 })):get(0), 1)
end)

t.test("inference may reshape such an output, but not resize it", function()
  local function to(shape)
    return tk.op "Shape" { inputs = { "x" }, outputs = { "x" }, kernel = function() end,
      infer = function() return { x = { shape = shape } } end }
  end
  t.equal(to { 2, 1 }(tk.tensor { 1, 2 }).shape, { 2, 1 })
  t.fails("has the memory of the input", to { 3 }, tk.tensor { 1, 2 })
end)

t.test("an optional output is there unless it is left out", function()
  local x = tk.tensor { 1, 2 }
  assert(select(2, ops.Split(x)) == x)
  local parts, whole = ops.Split(x, { whole = false })
  assert(#parts == 2 and whole == nil)
  local plan = ops.Split:plan(x, { whole = false })
  t.equal(plan.outputs.whole, nil)
  t.fails("the plan has 0 tensors for output 'whole', but got 1", plan, x, { whole = x })
end)

t.test("a dynamic output is counted by the call, by inference, or by what it follows", function()
  local x, mine = tk.tensor { 1, 2, 3 }, { tk.tensor { 0 }, tk.tensor { 0 }, tk.tensor { 0 } }
  t.equal(ops.Split(x, { checked = true })[3]:get(0), 3)
  assert(rawequal(ops.Split(x, { parts = mine })[2], mine[2]) and mine[2]:get(0) == 2)
  t.fails("inference gives output 'parts' 3 tensors, but the call has 1", ops.Split, x, { parts = { mine[1] } })
  t.equal(ops.Split:launch(tk.tensor { 7 }, { mine[1] }, {})[1]:get(0), 7)

  local each = tk.op "Each" { inputs = { { "x", dynamic = true } }, outputs = { { "y", like = "x", dynamic = true } } }
  local y = each:plan { floats(2), floats(3, 4) }.outputs.y
  t.equal({ #y, y[1].shape, y[2].shape }, { 2, { 2 }, { 3, 4 } })
  t.fails("must have one dtype", each.plan, each, floats(1), { y = { floats(1), { dtype = "int8", shape = {} } } })
end)

t.test("a description stands in place of inference, unless the operator is built in", function()
  local x = tk.tensor { 5, 6 }
  t.equal(#ops.Split(x, { parts = { floats(1) }, whole = false }), 1)
  t.equal(ops.Fill(x, { y = floats(3, 1) }).shape, { 3, 1 })
  t.equal(ops.Fill(x, { y = tk.tensor { 0, 0, 0 } }):get(2), 5)
  t.fails("nothing gives output 'y' a shape: describe it", ops.Fill, x)
  assert(tk.registry.get "Relu"(x, { y = floats(2) }) == x)
  t.fails("output 'y' is float32[2], not as stated", tk.registry.get "Relu", x, { y = floats(1) })
end)

t.test("run writes and compares each kind", function()
  local folder = t.folder() .. "/"
  tk.tensor { 1, 2 }:save(folder .. "x.npy")
  local x = "x=" .. folder .. "x.npy"
  t.equal(select(2, command(0, "run", "Split", "--in", x):gsub("parts: ", "")), 2)
  command(0, "run", "Split", "--in", x, "--out", "parts=" .. folder .. "a.bin", "--out", "parts=" .. folder .. "b.bin",
    "--expect", "whole=" .. folder .. "x.npy")
  t.equal(t.read(folder .. "a.bin") .. t.read(folder .. "b.bin"), ("ff"):pack(1, 2))
  command(0, "run", "Fill", "--in", x, "--out", "y=" .. folder .. "y.bin:float32:3:ND")
  t.equal(t.read(folder .. "y.bin"), ("fff"):pack(1, 1, 1))
  command(0, "run", "Double", "--in", "var=" .. folder .. "y.bin:float32:3", "--out", "var=" .. folder .. "z.bin")
  t.equal(t.read(folder .. "y.bin") .. t.read(folder .. "z.bin"), ("ffffff"):pack(1, 1, 1, 2, 2, 2))
end)

t.test("plan takes descriptions, and shows a plan that draws an error", function()
  local out = command(0, "plan", "Split", "--in", "x=float32:9", "--out", "parts=int8:4:ND", "--out", "parts=int8:5")
  t.contains(out, "output      parts: int8[4]\noutput      parts: int8[5]\nkey")
  local json, why = command(1, "plan", "Fill", "--in", "x=float32:0", "--out", "y=float32:1", "--json")
  t.contains(json:gsub("%s", ""), '"blocks":0,')
  t.contains(json:gsub("%s", ""), '"workspaces":[16777216],"schedule_mode":1')
  t.contains(why, "the block count is 0")
  t.contains(select(2, command(1, "plan", "Fill", "--in", "x=float32:1", "--out", "y=float32")), "state the dtype")
  t.contains(command(0, "ops", "Double"), "output, in place")
end)

local function parts_of(x)
  local parts = {}
  for i = 1, #x do parts[i] = tk.tensor { x:get(i - 1) } end
  return parts
end

t.test("a sweep names what it did not compare", function()
  local options = { inputs = { x = "float32:3" }, cases = 3, against = function(x) return parts_of(x), x end }
  local report = tk.sweep(ops.Split, options)
  t.equal({ report.passed, report.uncompared, report.warnings }, { 3, nil, {} })
  options.against = parts_of
  report = tk.sweep(ops.Split, options)
  t.equal({ report.uncompared, report.warnings[1].kind }, { "whole", "uncompared-output" })
  options.against = ops.Split
  t.equal(tk.sweep(ops.Split, options).passed, 3)
  t.contains(t.tilekey(0, "sweep", "ReduceMax", "--against", "ReduceSum", "--in", "x=float32:1", "--cases", 1),
    "never compared, and so not passed: idx")
end)

t.test("a sweep's reference has inputs of its own", function()
  local options = { inputs = { var = "float32:8" }, cases = 3, against = function(var) return var end }
  t.equal(tk.sweep(ops.Double, options).failed, 3)
  options.against = ops.Double
  t.equal(tk.sweep(ops.Double, options).passed, 3)
end)

t.test("a key that was never compared is not reached", function()
  local refuser = tk.op "No" { prototype = ops.Double, tiling = function() return nil, "no" end }
  local report = tk.sweep(ops.Double, { inputs = { var = "float32:8" }, cases = 2, against = refuser })
  t.equal({ report.refused, report.keys.reached }, { 2, {} })
end)

t.test("a sweep finds by itself that weights are one row, and a fault in later rows", function()
  local function weigh(weights_rank, rows_done)
    return tk.op "Weigh" {
      inputs = { { "x", dtypes = "float32" }, { "gamma", dtypes = "float32" }, { "residual" } },
      outputs = { { "y", like = "x", initial = 0 } },
      tiling = function(ctx)
        local rank = weights_rank or ctx.x.rank
        if ctx.gamma.rank ~= rank or #ctx.gamma ~= ctx.x:dim(-1) or #ctx.residual ~= #ctx.x then return nil, "no" end
      end,
      kernel = { host_only = true, run = function(_, x, gamma, _, y)
        for i = 0, math.min(#x, rows_done * #gamma) - 1 do y:set(i, x:get(i) * gamma:get(i % #gamma)) end
      end },
    }
  end
  for _, rank in ipairs { 1, false } do
    local options = { against = weigh(rank, 1 << 20), cases = 30, max_elements = 200 }
    local failure = tk.sweep(weigh(rank, 2), options).failures[1]
    t.equal({ failure.kind, failure.inputs[1].shape }, { "wrong-result", { 3, 1 } })
    t.equal(tk.sweep(options.against, options).refused, 0)
  end
end)

t.test("a sweep reaches several rows of a norm, which would also take one long row", function()
  local norm = tk.registry.get "RmsNorm"
  local function stale_after(rows)
    return tk.op { prototype = norm, kernel = { host_only = true, run = function(_, x, gamma, y)
      local n, sum = #gamma, 0
      for row = 0, n > 0 and #x // n - 1 or -1 do
        if row < rows then sum = 0 end
        for i = 0, n - 1 do sum = sum + x:get(row * n + i) ^ 2 end
        for i = 0, n - 1 do y:set(row * n + i, x:get(row * n + i) / math.sqrt(sum / n + 1e-6) * gamma:get(i)) end
      end
    end } }
  end
  local options = { against = norm, dtypes = "float32", cases = 30, max_elements = 300 }
  t.equal(tk.sweep(stale_after(math.huge), options).passed, 30)
  t.equal(tk.sweep(stale_after(1), options).failures[1].kind, "wrong-result")
end)

t.test("a sweep gives no rows to an operator that only fails to check its shapes", function()
  local add = tk.op "Trusting" { inputs = { "a", "b" }, outputs = { { "y", like = "a" } },
    kernel = { host_only = true, run = function(core, a, b, y) core:add(y, a, b, #a) end } }
  t.equal(tk.sweep(add, { against = tk.registry.get "Add", cases = 30, max_elements = 300 }).passed, 30)
end)

t.finish()
