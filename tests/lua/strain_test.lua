-- The whole module under a collector that never rests, and with wrong arguments everywhere.
local t = require "harness"
local tk = require "tilekey"

t.test("the tour survives a full collection after every instruction", function()
  local tour = assert(loadfile "tests/lua/tour.lua")
  debug.sethook(function() collectgarbage() end, "", 1)
  local ok, why = pcall(tour)
  debug.sethook()
  assert(ok, why)
end)

t.test("the tour survives collection at every allocation, with finalizers that use the module", function()
  local running, finalized = true, 0
  local function litter()
    setmetatable({}, { __gc = function()
      finalized = finalized + tk.compile "TILING_KEY_VAR":eval(1)
      if running then litter() end
    end })
  end
  collectgarbage("incremental", 1, 1000, 1)
  collectgarbage() -- a new pause counts only from the end of a cycle
  litter()
  local ok, why = pcall(dofile, "tests/lua/tour.lua")
  collectgarbage("incremental", 200, 100, 13)
  running = false
  assert(ok, why)
  assert(finalized > 10, finalized)
end)

t.test("every function and method, given any arguments, returns or raises a message", function()
  local op, x = tk.registry.get "Add", tk.tensor("float32", { 2 }, 1)
  local handles = {
    tk.compile "TILING_KEY_VAR", tk.rules { default = "D" }, op.template, x, op, op:plan(x, x),
    tk.struct { name = "S", fields = { { name = "n", type = "int8_t" } } },
  }
  local cycle = {}
  cycle[1], cycle.fields, cycle.type = cycle, cycle, cycle
  local values = {
    false, -1, 0, 2, math.mininteger, 0 / 0, "", "float16", "\0", {}, { 1, 2 }, cycle, type, io.stdout,
    coroutine.create(type), setmetatable({}, { __index = error, __len = error }), table.unpack(handles),
  }

  -- Each is a name, a function, and the arguments that it starts with.
  local calls = {}
  local function collect(owner, functions, ...)
    for name, f in pairs(functions) do
      if type(f) == "function" and name ~= "__gc" and name ~= "save" then
        calls[#calls + 1] = { owner .. "." .. name, f }
        calls[#calls + 1] = ... and { owner .. ":" .. name, f, ... }
      end
    end
  end
  collect("tk", tk)
  collect("tk.registry", tk.registry)
  for _, handle in ipairs(handles) do
    local metatable = debug.getmetatable(handle)
    local index = metatable.__index
    collect(metatable.__name, metatable, handle)
    collect(metatable.__name, type(index) == "table" and index or select(2, debug.getupvalue(index, 1)), handle)
  end
  assert(#calls > 80)

  for _, call in ipairs(calls) do
    for i = 0, #values do
      for j = 0, #values do
        local ok, why
        if call[3] then
          ok, why = pcall(call[2], call[3], values[i], values[j])
        else
          ok, why = pcall(call[2], values[i], values[j])
        end
        assert(ok or type(why) == "string" or why == values[#values - #handles], call[1])
      end
    end
  end
end)

t.finish()
