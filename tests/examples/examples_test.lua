local t = require "harness"

t.test("the demo verifies each output, and reaches each of the three structs", function()
  local out, err = t.tilekey(0, "script", "examples/demo.lua")
  t.equal(err, "")
  t.equal(select(2, out:gsub(" verified: ", "")), 9)
  for _, struct in ipairs { "OneTileData", "EvenData", "UnevenData" } do t.contains(out, "struct " .. struct) end
end)

local folder = t.folder()
local function reference(name, body)
  return t.write(folder .. "/" .. name .. ".lua", 'local get = require "tilekey".registry.get\nreturn ' .. body)
end

local sweeps = {
  { "add_custom", "AddCustom", "Add" },
  { "add_custom_rules", "AddCustomRules", "Add" },
  { "addn_custom", "AddNCustom", "AddN", "--range", "1,4" },
  { "reduce_max_custom", "ReduceMaxCustom", reference("max", 'function(x) return get "ReduceMax"(x) end') },
  { "sum_two_pass", "SumTwoPass", "ReduceSum", "--in", "x=N", "--range", "1,4" },
  { "softmax_ragged", "SoftmaxRagged", reference("softmax", 'function(x) return get "Softmax"(x) end'),
    "--in", "x=MxN" },
}
for _, sweep in ipairs(sweeps) do
  t.test(sweep[2] .. " passes a checked sweep in silence", function()
    local _, err = t.tilekey(0, "sweep", sweep[2], "--load", "examples/" .. sweep[1] .. ".lua", "--cases", 60,
      "--max-elements", 20000, "--against", table.unpack(sweep, 3))
    t.equal(err, "")
  end)
end

for _, sweep in ipairs { table.unpack(sweeps, 1, 4) } do
  t.test(sweep[2] .. " passes that sweep in Ascend C too", function()
    local out, err = t.tilekey(0, "sweep", "examples/" .. sweep[1], "--cases", 60, "--max-elements", 20000,
      "--against", table.unpack(sweep, 3))
    t.equal(err, "")
    t.contains(out, sweep[2] .. " against")
  end)
end

t.test("the register Softmax passes a checked sweep in silence", function()
  local out, err = t.tilekey(0, "sweep", "examples/softmax_registers", "--cases", 60, "--max-elements", 8192,
    "--against", "Softmax")
  t.equal(err, "")
  t.contains(out, "60 passed")
end)

t.finish()
