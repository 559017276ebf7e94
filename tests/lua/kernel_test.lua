-- Lua kernels as the runtime drives them: coroutines, barriers, errors, and scripts that misbehave.
local t = require "harness"
local tk = require "tilekey"

local function op_of(blocks, kernel, inputs)
  return tk.op "Op" {
    inputs = inputs or { "x" },
    outputs = { { "y", like = "x" } },
    tiling = function() return { blocks = blocks, workspace = 4 * blocks } end,
    kernel = kernel,
  }
end

local x = tk.tensor("int32", 48, 0)

local Rotate = op_of(48, function(core, _, y)
  local shared = core.workspace:as "int32"
  assert(shared:get(core.block) == 0)
  shared:set(core.block, core.block + 1)
  core:sync_all()
  y:set(core.block, shared:get((core.block + 1) % core.blocks))
end)

local function assert_usable()
  local y = Rotate(x)
  t.equal({ y:get(0), y:get(46), y:get(47) }, { 2, 48, 1 })
end

t.test("48 blocks meet at SyncAll, in a workspace that starts cleared", function()
  assert_usable()
  assert_usable()
end)

t.test("a barrier that cannot be passed is an error", function()
  t.fails("[sync-all-blocks]", op_of(49, function(core) core:sync_all() end), x)
  t.fails("[sync-all-blocks]", Rotate, x, { platform = "310P3" })
  for _, leaver in ipairs { 0, 1, 2 } do
    local op = op_of(3, function(core) return core.block == leaver or core:sync_all() end)
    t.contains(t.fails(("block %d has ended"):format(leaver), op, x, { checked = true }), "kernel_test.lua:")
  end
  assert_usable()
end)

t.test("blocks past the core count need no barrier", function()
  local count = 0
  op_of(65535, function() count = count + 1 end)(x)
  t.equal(count, 65535)
end)

t.test("an error comes with its block and traceback", function()
  local function helper(core) return core.block < 2 or error "no good" end
  local message = t.fails("Op: block 2: ", op_of(4, function(core) assert(helper(core)) end), x)
  t.contains(message, "no good\nstack traceback:")
  t.contains(message, "in upvalue 'helper'")
  local object = setmetatable({}, { __tostring = function() return "an object" end })
  t.fails("block 0: an object", op_of(1, function() error(object) end), x)
  t.fails("[out-of-bounds]", op_of(1, function(_, input) pcall(input.get, input, 48) end), x)
  assert_usable()
end)

t.test("a dynamic input is a list of views, with its ListTensorDesc", function()
  local seen
  local function look(_, list) seen = { #list, list[2]:get(0), list.shapes, list.bytes } end
  local op = op_of(1, look, { { "x", dynamic = true } })
  op(tk.tensor { { 1, 2, 3 } }, tk.tensor { { 4 }, { 5 } })
  t.equal({ seen[1], seen[2], seen[3], #seen[4] }, { 2, 4, { { 1, 3 }, { 2, 1 } }, 72 })
  t.equal({ ("<" .. ("i8"):rep(7)):unpack(seen[4]) }, { 0x38, 2, 1, 3, 0x100000002, 2, 1, 57 })
  op(tk.tensor { { 1 } }, tk.tensor { 9 })
  t.equal({ seen[2], seen[3], #seen[4] }, { 9, nil, 40 })
end)

t.test("a trace follows the outputs", function()
  local y, trace = Rotate(x, { trace = true })
  t.equal(y:get(0), 2)
  t.equal(select(2, trace:gsub('"SyncAll"', "")), 48)
end)

t.test("a host-only kernel is left alone in checked mode", function()
  local function double(core, input, y) core:add(y, input, input, #y) end
  local one = tk.tensor { 1 }
  t.fails("[global-operand]", op_of(1, double), one, { checked = true })
  t.equal(op_of(1, { run = double, host_only = true })(one, { checked = true }):values(), { 2 })
end)

t.test("callbacks cannot yield", function()
  local function in_coroutine(op) return coroutine.wrap(function() op(x) end) end
  t.fails("a kernel cannot yield", in_coroutine(op_of(1, function() coroutine.yield(1, 2) end)))
  local op = tk.op "Op" { inputs = { "x" }, outputs = { { "y", like = "x" } }, tiling = coroutine.yield }
  t.fails("yield", in_coroutine(op))
  assert_usable()
end)

t.test("the core and its views expire with the block, however it ends", function()
  for _, ending in ipairs { function() end, error, function(core) return core.block == 1 or core:sync_all() end } do
    local kept
    pcall(op_of(2, function(core, input)
      kept = kept or { core, input, coroutine.running() }
      ending(core)
    end), x)
    collectgarbage()
    t.fails("ended", function() return kept[1].workspace end)
    t.fails("ended", kept[2].get, kept[2], 0)
    assert(not coroutine.resume(kept[3]))
  end
end)

t.test("a block cannot get another past a barrier", function()
  for _, meddle in ipairs { coroutine.resume, coroutine.close } do
    local first
    t.fails("dead coroutine", op_of(2, function(core)
      if first then meddle(first) else first = coroutine.running() end
      core:sync_all()
    end), x)
  end
  assert_usable()
end)

t.test("re-entry is refused in a kernel, and bounded in planning", function()
  t.fails("the runtime is busy", op_of(1, function() Rotate(x) end), x)
  local op, depth, wanted
  op = tk.op "Op" {
    inputs = { "x" },
    outputs = { { "y", like = "x" } },
    tiling = function()
      depth = depth + 1
      return { blocks = depth < wanted and op:plan(x).blocks + 1 or 1 }
    end,
  }
  depth, wanted = 0, 16
  t.equal(op:plan(x).blocks, 16)
  depth, wanted = 0, 17
  t.fails("more than 16 deep", op.plan, op, x)
end)

t.test("what a launch uses outlives the script's references to it", function()
  local list = { tk.tensor { 1 }, tk.tensor { 2 } }
  tk.registry.add(op_of(2, function(core, views, y)
    list[1], list[2] = nil, nil
    pcall(tk.registry.remove, "Op")
    collectgarbage()
    core:sync_all()
    collectgarbage()
    y:set(0, views[1]:get(0) + views[2]:get(0))
  end, { { "x", dynamic = true } }))
  local plan = tk.registry.get("Op"):plan(list)
  t.equal(plan(list):values(), { 3 })
end)

t.test("an operator's functions go when it does", function()
  local weak = setmetatable({}, { __mode = "k" })
  local function make()
    local held = {}
    weak[held] = true
    return op_of(1, function() return held end):plan(x)
  end
  local holder = { make() }
  for _ = 1, 3 do collectgarbage() end
  holder[1](x)
  assert(next(weak))
  holder[1] = nil
  for _ = 1, 3 do collectgarbage() end
  assert(not next(weak))
end)

t.test("collection at every step, and any value in any place, harms nothing", function()
  local plan = Rotate:plan(x)
  local values = { false, 1.5, "x", print, {}, { x }, { {} }, { shape = 1 }, x, Rotate, plan, io.stdout, n = 13 }
  local functions = {
    tk.op, tk.limits, tk.threads, Rotate, plan, Rotate.plan, Rotate.launch, Rotate.signatures, plan.launch,
    tk.registry.get, tk.registry.list, tk.registry.has,
  }
  local refused = 0
  for _, f in ipairs(functions) do
    for i = 1, values.n do
      for j = 1, values.n do refused = refused + (pcall(f, values[i], values[j]) and 0 or 1) end
    end
  end
  assert(refused > 1500)
  for field in ("inputs outputs attrs platforms prototype rules tiling_data kernels"):gmatch "%S+" do
    for i = 1, values.n do
      for _, value in ipairs { values[i], { values[i] }, { a = values[i] }, { { values[i] } } } do
        local declaration = { inputs = { "x" }, outputs = { { "y", like = "x" } } }
        declaration[field] = value
        local ok, op = pcall(tk.op, "Op", declaration)
        assert(not ok or op.name == "Op")
      end
    end
  end

  debug.sethook(function() collectgarbage() end, "c")
  local ok, y = pcall(function()
    return op_of(2, function(core, list, out)
      core:sync_all()
      out:set(core.block, list[1]:get(0) + core.block)
    end, { { "x", dynamic = true } })(tk.tensor { 5, 5 })
  end)
  debug.sethook()
  t.equal({ ok, y:values() }, { true, { 5, 6 } })
end)

t.finish()
