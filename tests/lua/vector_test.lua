-- The vector calls, as methods of a Lua kernel's core. tests/vector covers their arithmetic.
local t = require "harness"
local tk = require "tilekey"

local function run(kernel, settings)
  local op = tk.op "Probe" { inputs = { "x" }, outputs = { { "y", like = "x", initial = 0 } }, kernel = kernel }
  return op(tk.tensor("float32", 128, function(i) return i end), settings)
end

local function first(view, count)
  local values = {}
  for i = 1, count do values[i] = view:get(i - 1) end
  return values
end

local function buffer(core, dtype, values)
  local view = core:buffer(dtype, 256)
  core:duplicate(view, 0, 256)
  for i, value in ipairs(values or {}) do view:set(i - 1, value) end
  return view
end

t.test("each shape of arguments", function()
  run(function(core, x, y)
    t.equal(select("#", core:sub(y, x:at(5), x, 2)), 0)
    t.equal(first(y, 3), { 5, 5, 0 })
    core:muls(y, x, 1.5, 3)
    t.equal(first(y, 3), { 0, 1.5, 3 })
    core:sqrt(y, x:at(9), 1)
    core:arith_progression(y:at(1), 10, -2, 2)
    t.equal(first(y, 3), { 3, 10, 8 })

    local small = buffer(core, "int8")
    core:cast(small, buffer(core, "half", { 2.5, 300 }), "ROUND", 2)
    t.equal(first(small, 2), { 3, 127 })

    local bits = buffer(core, "uint8")
    core:compare_scalar(bits, x, 2, "lt", 64)
    core:select(y, bits, x, x:at(100), 3)
    t.equal(first(y, 3), { 0, 1, 102 })
    core:select_scalar(y, bits, x, -math.huge, 3)
    t.equal(first(y, 3), { 0, 1, -math.huge })

    core:reduce_sum(y, x, nil, 128)
    core:reduce_min(y:at(1), x:at(3), y:at(64), "value", 9)
    t.equal(first(y, 2), { 8128, 3 })
    core:gather(y, x, buffer(core, "uint32", { 40, 4 }), 8, 2)
    t.equal(first(y, 2), { 12, 3 })
    t.equal({ core:gather_mask(y, x, "odd", 6), first(y, 3) }, { 3, { 1, 3, 5 } })
    t.equal({ core:gather_mask(y, x, 6, 8), first(y, 2) }, { 2, { 3, 7 } })
  end)
end)

t.test("a uint64 scalar is its 64 bits", function()
  run(function(core)
    local wide = buffer(core, "uint64", { 5 })
    core:maxs(wide, wide, -1, 1)
    t.equal(wide:get(0), -1)
  end)
end)

t.test("masks, repeats and strides", function()
  run(function(core, x, y)
    core:copy(y, x, { repeats = 2, mask = 2, dst = { 1, 1 }, src0 = { 1, 8 } })
    t.equal(first(y, 11), { 0, 1, 0, 0, 0, 0, 0, 0, 64, 65, 0 })
    core:duplicate(y, 7, { mask = { 5 | 1 << 63 } })
    t.equal({ first(y, 4), y:get(63) }, { { 7, 1, 7, 0 }, 7 })
    core:duplicate(y, 8, { mask = { count = 65 } })
    t.equal(first(y:at(63), 3), { 8, 8, 0 })
    core:set_vector_mask { 2, 0 }
    core:duplicate(y, 9, { mask = "sticky" })
    t.equal(first(y, 3), { 8, 9, 8 })
    core:duplicate(y, 1, {})
    t.equal(first(y:at(63), 2), { 1, 8 })
  end)
end)

t.test("state", function()
  run(function(core)
    local half = buffer(core, "half")
    core:set_deq_scale(4)
    core:set_saturation(true)
    core:cast(half, buffer(core, "int32", { 3, 100000 }), "none", 2)
    t.equal(first(half, 2), { 12, 65504 })
  end)
end)

t.test("trans_data_to_5hd", function()
  run(function(core, x, y)
    local src, dst = {}, {}
    for i = 0, 15 do src[i + 1], dst[i + 1] = x:at(8 * i), y:at(8 * i) end
    core:trans_data_to_5hd(dst, src)
    t.equal({ first(y, 3), y:get(16) }, { { 0, 8, 16 }, 1 })
    core:trans_data_to_5hd(dst, src, { repeats = 0, src_stride = 99, dst_high_half = true })
    t.fails("did you mean 'src_stride'", core.trans_data_to_5hd, core, dst, src, { src_strid = 1 })
    src[7] = 7
    t.fails("a list of 16 views", core.trans_data_to_5hd, core, dst, src)
    t.fails("a list of 16 views", core.trans_data_to_5hd, core, {}, dst)
  end)
end)

t.test("wrong arguments name their cause", function()
  run(function(core, x, y)
    for part, extent in pairs {
      ["a whole number from 0"] = 1.5,
      ["number expected"] = "8",
      ["did you mean 'repeats'"] = { repeat_ = 2 },
      ["name each field"] = { 64, 2 },
      ["abs: mask must be"] = { mask = -1 },
      ["sticky"] = { mask = "some" },
      ["a mask is {"] = { mask = { 1, count = 2 } },
      ["item 2 must be an integer"] = { mask = { 1, "2" } },
      ["strides are {"] = { dst = { 1 } },
      ["item 1 must be in 0..4294967295, not -1"] = { src0 = { -1, 8 } },
      ["this call has no src1"] = { src1 = { 1, 8 } },
    } do
      t.fails(part, core.abs, core, y, x, extent)
    end
    t.fails("the count is the last argument", core.abs, core, y, x, 64, 2)
    t.fails("'odd' or 'hybrid' expected, got 'up'", core.cast, core, y, x, "up", 8)
    t.fails("no pattern has this number", core.gather_mask, core, y, x, 8, 8)
    t.fails("boolean expected", core.set_saturation, core, 1)
  end)
end)

t.test("a finding has the script's line", function()
  local line
  local why = t.fails("Add: on Ascend910B1 it takes", run, function(core)
    local v = buffer(core, "bfloat16")
    line = debug.getinfo(1, "l").currentline + 1
    core:add(v, v, v, 8)
  end, { checked = true })
  t.contains(why, "vector_test.lua:" .. line)
end)

local documented = {}
for name in t.read("lua/meta/vector.lua"):gmatch "function Core:([%w_]+)" do documented[#documented + 1] = name end

t.test("every call of the reference is an annotated method", function()
  local annotations = t.read "lua/meta/vector.lua" .. t.read "lua/meta/core.lua"
  run(function(core)
    for name in t.read("docs/vector-calls.md"):match("## Calls(.-)## Dtypes"):gmatch "\n| `([%w_]+)" do
      t.equal(type(core[name]), "function")
      t.contains(annotations, "function Core:" .. name .. "(")
    end
  end)
end)

t.test("no arguments crash the host", function()
  local stale, stale_core, completed = nil, nil, 0
  run(function(core, _, y) stale, stale_core = y, core end)
  t.fails("ended", stale_core.abs, stale_core, stale, stale, 1)
  math.randomseed(1)
  for trial = 1, 6000 do
    completed = completed + (pcall(run, function(core, x, y)
      local views = { x, y, y:at(127), y:as "int4", y:as "uint32", y:as "complex128", core:buffer("float", 64), stale }
      local others = { 0, 1, 64, -1, 0 / 0, math.maxinteger, "lt", "value", true, {}, { repeats = 9, dst = { 9, 9 } } }
      local arguments, view_count = {}, math.random(3)
      for i = 1, view_count + math.random(2) do
        local pool = i <= view_count and views or others
        arguments[i] = pool[math.random(#pool)]
      end
      core[documented[math.random(#documented)]](core, table.unpack(arguments))
    end, { checked = trial % 4 == 0 }) and 1 or 0)
  end
  assert(completed > 20 and completed < 3000, completed)
end)

t.finish()
