local t = require "harness"
local folder = t.folder()

local function script(text)
  return t.write(folder .. "/My Script.LUA", text)
end

local function restricted(status, text)
  return t.tilekey(status, "script", "--restricted", "--max-memory", 16, "--max-instructions", 200000, script(text))
end

t.test("a script gets the module and its arguments", function()
  local path = script 'print(require "tilekey".format_key(-1), arg[2], ...)'
  t.equal(t.tilekey(0, "script", path, "a", "--help"), "18446744073709551615\t--help\ta\t--help\n")
end)

t.test("a script reads the same however it was saved", function()
  for _, start in ipairs { "", "\u{FEFF}", "#!/usr/bin/env tilekey\r\n", "\u{FEFF}#!tilekey\n" } do
    t.equal(t.tilekey(0, "script", script(start .. "-- 注释\r\nprint(#[[a\r\nb]])")), "3\n")
  end
end)

t.test("failures name the file and line", function()
  t.contains(select(2, t.tilekey(1, "script", folder .. "/absent.lua")), "absent.lua: No such file")
  t.contains(select(2, t.tilekey(1, "script", script "\nx = = 1")), "My Script.LUA:2:")
  local _, err = t.tilekey(1, "script", script "local function inner() error 'boom' end\ninner()")
  t.contains(err, "My Script.LUA:1: boom")
  t.contains(err, "in local 'inner'")
end)

t.test("a restricted script has no way to the system", function()
  t.equal(restricted(0, "print(io, os, debug, package, dofile, loadfile, string.dump)"), ("nil\t"):rep(6) .. "nil\n")
  t.contains(select(2, restricted(1, 'require "io"')), "cannot require 'io'")
  local chunk = string.dump(function() end)
  t.contains(restricted(0, ("print(load(%q, 'c', 'b'))"):format(chunk)), "attempt to load a binary chunk")
  t.contains(select(2, restricted(1, chunk)), "attempt to load a binary chunk")
end)

t.test("a restricted script keeps the rest of Lua", function()
  t.equal(restricted(0, [[
    local next_value = coroutine.wrap(function(a) xpcall(coroutine.yield, print, a + 1) return "done" end)
    print(next_value(1), next_value(), load "return math.pi // 1"(), load("return x", "c", "t", { x = 4 })())
    print(select(2, xpcall(error, string.upper, "handled")), setmetatable({}, { __index = { y = 5 } }).y)
    print(coroutine.resume(coroutine.create(error), "inside"))]]), "2\tdone\t3.0\t4\nHANDLED\t5\nfalse\tinside\n")
end)

t.test("no loop outlasts the cap on instructions", function()
  local spin = "local function spin() while true do end end\n"
  for _, text in ipairs {
    "spin()",
    "while true do pcall(spin) end",
    "while true do xpcall(spin, spin) end",
    "while true do coroutine.resume(coroutine.create(spin)) end",
    "coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = spin }) spin() end)()",
    "local function grow(n) for _ = 1, n > 0 and 9 or 0 do coroutine.wrap(grow)(n - 1) end end grow(30)",
    "error(setmetatable({}, { __tostring = spin }))",
  } do
    t.contains(select(2, restricted(1, spin .. text)), "cap of 200000 instructions")
  end
  t.contains(select(2, restricted(1, spin .. "setmetatable({}, { __gc = spin })")), "cannot have a __gc")
end)

t.test("a script in UTF-16 is refused by its cause", function()
  local file = t.folder() .. "/wide.lua"
  for _, text in ipairs { "\255\254" .. ("print(1)"):gsub(".", "%0\0"), (("print(1)"):gsub(".", "\0%0")) } do
    t.write(file, text)
    t.contains(select(2, t.tilekey(1, "script", file)), "wide.lua is binary or UTF-16")
  end
end)

t.test("the cap on memory holds", function()
  t.equal(restricted(0, "print(#('x'):rep(4 << 20))"), "4194304\n")
  t.contains(select(2, restricted(1, "local _ = ('x'):rep(17 << 20)")), "cap of 16777216 bytes")
end)

t.finish()
