-- Sweeps that only plan. None of these operators has a kernel.
local t = require "harness"
local tk = require "tilekey"

local function prototype(tiling, inputs, attrs)
  return tk.op "Planned" {
    inputs = inputs or { { "x", dtypes = { "float16" } } },
    outputs = { { "y", like = "x" } },
    attrs = attrs,
    tiling = tiling,
  }
end

local function sweep(op, options)
  options = options or {}
  options.plan_only, options.cases = true, options.cases or 1500
  return tk.sweep(op, options)
end

local NORM = { { "x", dtypes = { "float16" } }, { "gamma", dtypes = { "float16" } } }

t.test("lengths reach 0, primes, and both sides of 2^31 and 2^32, also as products", function()
  local seen, as_product = {}, {}
  local report = sweep(prototype(function(ctx)
    seen[#ctx.x] = true
    if #ctx.x.shape > 1 and ctx.x.shape[1] > 1 and ctx.x.shape[1] < #ctx.x then as_product[#ctx.x] = true end
    return {}
  end), { cases = 5000 })
  t.equal({ report.passed, report.failed }, { 5000, 0 })
  for _, count in ipairs { 0, 1, 7, (1 << 31) - 1, 1 << 31, (1 << 31) + 1, (1 << 32) - 1, 1 << 32, (1 << 32) + 1 } do
    assert(seen[count], count)
  end
  assert(as_product[1 << 31] and as_product[1 << 32])
end)

t.test("one good call comes first, and its equal lengths stay equal", function()
  local calls, rows, columns = {}, {}, {}
  sweep(prototype(function(ctx)
    calls[#calls + 1] = { ctx.x.shape[1], ctx.x.shape[2], ctx.gamma.shape[1] }
    return {}
  end, NORM), { inputs = { x = "8x4096", gamma = "4096" } })
  t.equal(calls[1], { 8, 4096, 4096 })
  for _, call in ipairs(calls) do
    t.equal(call[2], call[3])
    rows[call[1]], columns[call[2]] = true, true
  end
  assert(rows[0] and columns[0] and rows[1 << 32] and columns[1 << 32])
end)

t.test("beside a letter, numbers are fixed, and max_elements holds", function()
  local report = sweep(prototype(function(ctx)
    assert(ctx.x.shape[2] == 16 and #ctx.x <= 1000)
    return {}
  end), { inputs = { x = "Mx16" }, max_elements = 1000 })
  t.equal({ report.passed, report.failed }, { 1500, 0 })
end)

t.test("shapes that the operator takes are learnt, and a refusal is no failure", function()
  local report = sweep(prototype(function(ctx)
    local x, gamma = ctx.x.shape, ctx.gamma.shape
    if #x ~= 4 or #gamma ~= 1 or gamma[1] ~= x[4] then return nil, "not a norm" end
    return { blocks = x[4] >= 1 << 31 and 0 or 1 }
  end, NORM), { cases = 3000 })
  assert(report.refused > 0 and report.passed > report.refused)
  t.equal(report.failures[1].kind, "block-count")
  t.equal(report.failures[1].inputs[1].shape, { 1, 1, 1, 1 << 31 })
end)

t.test("required attributes and values that planning reads are guessed, and reported", function()
  local op = prototype(function(ctx)
    return { blocks = ctx.attrs.dim == -1 and ctx.axes.values[2] == 2 and 0 or 1 }
  end, { { "x", dtypes = { "float16" } }, { "axes", dtypes = { "int32" }, value_dependent = true } },
    { { "dim", kind = "int", max = 1 } })
  local report = sweep(op, { inputs = { axes = "2", x = "N" } })
  t.equal(report.refused, 0)
  local failure = report.failures[1]
  t.equal({ failure.kind, failure.attrs, failure.inputs[2].values[2] }, { "block-count", { dim = -1 }, 2 })
  t.equal(sweep(op, { inputs = { axes = "2", x = "N" }, range = { axes = { 5, 9 } } }).failed, 0)
end)

t.test("what cannot be guessed is named", function()
  local report = sweep(prototype(nil, nil, { { "mode", kind = "string" } }), { cases = 10 })
  t.equal(report.refused, 10)
  t.contains(report.first_refusal, "attribute 'mode' (string) is required")
end)

t.test("outputs may be described", function()
  local op = prototype(function(ctx) return { blocks = #ctx.x == 3 and 0 or 1 } end)
  local failure = sweep(op, { inputs = { x = "N" }, outputs = { y = "float16:N" } }).failures[1]
  t.equal({ #failure.inputs, failure.outputs[1].name, failure.outputs[1].shape }, { 1, "y", { 3 } })
end)

t.test("an input has values up to the limit", function()
  local op = prototype(nil, { { "x", dtypes = { "int32" }, value_dependent = true } })
  t.equal(sweep(op, { inputs = { x = "1024" }, cases = 3 }).passed, 3)
  t.equal(sweep(op, { inputs = { x = "1025" }, cases = 3 }).refused, 3)
end)

t.test("an output too large to exist is a refusal", function()
  local Outer = tk.op "Outer" {
    inputs = { { "x", dtypes = { "float16" } } },
    outputs = { { "y", dtypes = { "float16" } } },
    infer = function(ctx) return { y = { shape = { #ctx.x, #ctx.x } } } end,
  }
  local report = sweep(Outer)
  t.equal(report.failures, {})
  t.contains(report.first_refusal, "overflows")
end)

t.test("it takes no reference", function()
  t.fails("nothing to compare", sweep, prototype(), { against = function(x) return x end })
end)

t.finish()
