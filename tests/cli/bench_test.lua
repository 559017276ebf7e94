-- What tilekey bench reports on, never how fast.
local t = require "harness"

local function figure(report, name)
  return assert(tonumber(report:match(('"%s": {%%s*"ns": ([^,]+)'):format(name))), report)
end

t.test("an expression is timed singly, in batches and as it compiles", function()
  local report = t.tilekey(0, "bench", "TILING_KEY_VAR % 10 == 3", "--json")
  t.contains(report, '"strategy": "')
  for _, name in ipairs { "single", "batch", "compile" } do assert(figure(report, name) > 0) end
end)

t.test("keys that fault are pointed out", function()
  local out, err = t.tilekey(0, "bench", "7 / TILING_KEY_VAR", "--key", "0")
  t.contains(err, "faults at 65536 of 65536 keys")
  assert(out:find "\nsingle +[%d.]+ ns a key, ±%d+%%\n", out)
end)

t.test("an expression may name what -D defines", function()
  assert(figure(t.tilekey(0, "bench", "-DA=1", "-DMODE=A+2", "TILING_KEY_VAR == MODE", "--json"), "compile") > 0)
end)

t.test("rules that fail at the drawn keys are pointed out", function()
  local file = t.folder() .. "/op.cpp"
  t.write(file, 'REGISTER_TILING_DEFAULT(A); REGISTER_TILING_FOR_TILINGKEY("1 << TILING_KEY_VAR == 2", B);')
  t.contains(select(2, t.tilekey(0, "bench", file)), "the rules fail at")
  t.contains(select(2, t.tilekey(1, "bench", file, "--key", "64")), "cannot time the key 64")
end)

t.test("a source's rules and template are timed", function()
  local report = t.tilekey(0, "bench", "examples/add_custom_rules.lua", "--json")
  t.contains(report, '"rules": 2')
  assert(figure(report, "lookup") > 0)
  report = t.tilekey(0, "bench", "examples/add_custom.lua", "--json")
  t.contains(report, '"parameters": 2')
  assert(figure(report, "encode") > 0 and figure(report, "decode") > 0)
end)

t.test("an operator is timed beside memcpy", function()
  local report = t.tilekey(0, "bench", "Add", "--in", "x2=half:1000", "--in", "x1=float32:1000")
  assert(report:find "\nbytes +10000\n" and report:find "\nshare_of_memcpy +[%d.]+\n", report)
end)

t.test("what cannot be measured is refused by cause", function()
  local cases = {
    { 1, "'=' is not an operator", "TILING_KEY_VAR = 1" },
    { 1, "is not a key", "TILING_KEY_VAR", "--key", "x" },
    { 1, "no kernel", "examples/add_custom.lua", "--key", "12345" },
    { 1, "absent.h", "absent.h" },
    { 1, "give its inputs with --in", "examples/addn_custom.lua" },
    { 1, "x2", "Add", "--in", "x1=half:4" },
    { 2, "needs its inputs", "AddCustom", "--load", "examples/add_custom.lua" },
  }
  for _, case in ipairs(cases) do
    t.contains(select(2, t.tilekey(case[1], "bench", table.unpack(case, 3))), case[2])
  end
end)

t.finish()
