local t = require "harness"

local function squeezed(json) return (json:gsub("%s+", "")) end

local script = t.write(t.folder() .. "/op.lua", [[
  local tk = require "tilekey"
  tk.registry.add(tk.template { name = "Alone", params = { { name = "B", kind = "bool", values = { 0 } } },
    selections = { { values = { B = { 0 } } } } })
  return tk.op "Mine" {
    summary = "Takes <a> \27[2J list", determinism = "unsupported",
    inputs = { { "x", dynamic = true, dtypes = { "half" }, summary = "the list" } },
    outputs = { { "y", like = "x" } },
    attrs = { { "n", kind = "int", min = 1, max = 9 },
      { "mode", kind = "string", default = "a", choices = { "a", "b" } } } }]])

t.test("the list has built-in and loaded operators, in order", function()
  local out = t.tilekey(0, "ops", "--load", script)
  assert(out:find "^Abs +%S.-\nAdd +%S.-\nAddN .-\nMine              Takes <a> %?%[2J list\n.-\nTransData ", out)
  assert(not out:find "Alone")
end)

t.test("one operator is shown in full", function()
  local out = t.tilekey(0, "ops", "Mine", "--load", script)
  t.contains(out, "Tensors:\n  x (dynamic input): the list\n  y (output)\n\nSignatures:\n  x")
  t.contains(out, "  n (int, at least 1, at most 9, required)\n  mode (string, one of a | b, default a)\n")
  t.contains(out, "The deterministic switch is unsupported.\n\nOnly a prototype")
  t.contains(t.tilekey(0, "ops", "Conv2D"), "65535")
end)

t.test("Markdown keeps a user's prose as text", function()
  local out = t.tilekey(0, "ops", "--markdown", "--load", script)
  t.contains(out, "\n\n## Mine\n\nTakes \\<a> ?\\[2J list\n\nTensors:\n\n- `x` (dynamic input): the list\n")
end)

t.test("JSON", function()
  local out = squeezed(t.tilekey(0, "ops", "Mine", "--json", "--load", script))
  t.contains(out, '{"name":"n","kind":"int","required":true,"default":null,"min":1,"max":9,')
  t.contains(out, '"determinism":"unsupported","has_kernel":false,"key_count":0}')
  t.contains(squeezed(t.tilekey(0, "ops", "--json")), '[{"name":"Abs",')
  t.tilekey(2, "ops", "--json", "--markdown")
end)

t.test("platforms are listed, and a name shows the chip that it stands for", function()
  assert(t.tilekey(0, "platforms"):find "\nAscend310P3 +310P +8 +8 +262144 +262144 +2097152 +1048576 +65536 ")
  t.contains(squeezed(t.tilekey(0, "platforms", "--json")), '[{"name":"Ascend910B1","family":"910B","cube_cores":24,')
  local changed = "910b,vector_cores=64,cube_cores=32,ub_size=261888,system_workspace=0"
  assert(t.tilekey(0, "platforms", changed):find "\nAscend910B1 +910B +32 +64 +261888 +262144 +0 +524032 ")
  assert(t.tilekey(0, "platforms", "950,l1_size=1,l0a_size=2,l0b_size=3,l0c_size=4,l2_size=5"):find " 1 +2 +3 +4 +5\n$")
  t.contains(select(2, t.tilekey(1, "platforms", "910B,cores=2")), "a change is vector_cores=N")
  t.contains(select(2, t.tilekey(1, "platforms", "910B,ub_size=0")), "ub_size 0")
end)

t.finish()
