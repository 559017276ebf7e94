-- When an operator's functions, and a kernel's variables, go.
local t = require "harness"
local tk = require "tilekey"

local x = tk.tensor { 1, 2 }

local function collect()
  for _ = 1, 6 do collectgarbage() end
end

-- A module whose operator's functions lead back to it, and to a tensor that nothing else has.
local function new_module()
  local M = { addend = tk.tensor { 10, 20 } }
  M.op = tk.op "Cyclic" {
    inputs = { "x" }, outputs = { { "y", like = "x" } },
    infer = function() return { y = { shape = M.addend.shape } } end,
    kernel = function(core, a, y) assert(M.op.name == "Cyclic"); core:adds(y, a, M.addend:get(0), #a) end,
  }
  return M
end

local function copy(core, a, y) core:adds(y, a, 0, #a) end

for name, tie in pairs {
  ["its handle"] = function() end,
  ["a plan"] = function(M) M.plan, M.op = M.op:plan(x), nil end,
  ["an outline"] = function(M) M.outline = tk.outline(M.op) end,
  ["an operator that borrows it"] = function(M) M.child = tk.op { prototype = M.op, kernel = copy } end,
  ["a sweep's reference"] = function(M) tk.sweep(tk.registry.get "Relu", { against = M.op, cases = 1 }) end,
  ["a registry that has let go"] = function(M)
    tk.registry.add(M.op)
    M.again, M.plan = tk.registry.get "Cyclic", M.op:plan(x)
    tk.registry.remove "Cyclic"
  end,
} do
  t.test("a cycle through " .. name .. " is collected", function()
    local M = new_module()
    local seen = setmetatable({ M }, { __mode = "v" })
    tie(M)
    M = nil -- luacheck: ignore 311
    collect()
    t.equal(seen[1], nil)
  end)
end

t.test("whatever holds an operator keeps all that its functions reach", function()
  tk.registry.add(new_module().op)
  local plan = new_module().op:plan(x)
  local child = tk.op { prototype = new_module().op, kernel = copy }
  tk.registry.add(tk.op { name = "Child", prototype = new_module().op, kernel = copy })
  collect()
  assert(tk.registry.get "Cyclic"(x) == tk.tensor { 11, 12 } and plan(x) == tk.tensor { 11, 12 })
  assert(child(x) == x and tk.registry.get "Child"(x) == x)

  plan = tk.registry.get "Cyclic":plan(x)
  tk.registry.remove "Cyclic"
  collect()
  assert(plan.op(x) == tk.tensor { 11, 12 })
end)

local function closing(log, name)
  return setmetatable({}, { __close = function(_, why) log[name] = why or true end })
end

local function with_kernel(kernel)
  return tk.op "Closing" { inputs = { "x" }, outputs = { { "y", like = "x" } }, kernel = kernel,
    tiling = function() return { blocks = 2, schedule_mode = 1 } end }
end

t.test("a failure closes the variables of its block, and of those that wait", function()
  local log = {}
  t.fails("block 1: broken", with_kernel(function(core)
    local _ <close> = closing(log, core.block)
    if core.block == 1 then error("broken", 0) end
    core:sync_all()
  end), x)
  t.equal(log, { [0] = true, "broken" })
end)

t.test("a stray yield closes them, and an error in closing hides nothing", function()
  local log = {}
  t.fails("cannot yield", with_kernel(function()
    local _ <close> = closing(log, "outer")
    local _ <close> = setmetatable({}, { __close = function() error("second", 0) end })
    coroutine.yield()
  end), x)
  t.equal(log, { outer = "second" })
end)

t.test("closing is within the cap on instructions", function()
  for _, ending in ipairs { "while true do end", "error 'stop'" } do
    local script = t.write(t.folder() .. "/spin.lua", [[
      local tk = require "tilekey"
      tk.op "Spin" { inputs = { "x" }, outputs = { { "y", like = "x" } }, kernel = function()
        local _ <close> = setmetatable({}, { __close = function() while true do end end })
        ]] .. ending .. [[
      end }(tk.tensor { 1 })]])
    t.tilekey(1, "script", "--restricted", "--max-instructions", 100000, script)
  end
end)

t.finish()
