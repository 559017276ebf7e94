local t = require "harness"

local headers = t.shell("cat include/tilekey/*.h").out:gsub("\\\n", "")
local limits = {}
for name, value in headers:gmatch "#define (TK_[%u_]+_MAX_[%u_]+) +([^\n/]+)" do
  limits[name] = assert(load("return " .. value))()
end

t.test("the page of limits has each macro of the headers, with its value", function()
  local listed = {}
  for value, name in t.read "docs/limits.md":gmatch "| ([%d,]+) | `([%u_]+)` |" do
    listed[name] = tonumber((value:gsub(",", "")))
  end
  assert(next(listed))
  for name, value in pairs(limits) do t.equal({ name, listed[name] }, { name, value }) end
  t.equal(listed, limits)
end)

t.finish()
