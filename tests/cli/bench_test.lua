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

t.test("keys that fault are counted, and never timed", function()
  local out, err = t.tilekey(0, "bench", "7 / TILING_KEY_VAR", "--key", "0", "--key", "1")
  local failed = tonumber(out:match "\nfailed +(%d+)\n")
  assert(failed > 0 and failed < 65536 and out:find "\nsingle +[%d.]+ ns a key, ±%d+%%\n", out)
  t.contains(err, failed .. " of 65536 keys, which are not timed; the first: division by zero at key 0")
  out, err = t.tilekey(1, "bench", "7 / TILING_KEY_VAR", "--key", "0")
  t.equal(out, "")
  t.contains(err, "every key failed")
end)

local function field(report, name) return report:match(('"%s": "?([^",\n]+)'):format(name)) end

local function replay(status, text)
  local file = t.write(t.folder() .. "/keys.txt", text)
  return t.tilekey(status, "bench", "examples/add_custom", "--replay", file, "--json")
end

t.test("a list or a log is replayed in its order, without the keys that fail", function()
  local plain = field(replay(0, "257\n0\n257\n1\n"), "traffic")
  assert(plain ~= field(replay(0, "0\n257\n257\n1\n"), "traffic"))
  for _, case in ipairs {
    { "\xEF\xBB\xBF257\r\n0x0\r\n\r\n 257UL\r\n1", "4", "0" },
    { "257\n0 # none\n257, # key 3 is next\n1#\n", "4", "0" },
    { "tiling is 257.\nisCheckTiling is 1\nkey=0\nDoTiling success, tiling is 257\nkey=1\n", "4", "0", "1" },
    { 'Keys of 2024\rkey;\r"257";\r;\r0,\r# again\r257\r12345\radd_custom_1\r', "5", "1", "2" },
    { "256\n[INFO] tilingKey=257\n2048 32\n256\nfuncEntry=0\ntiling key: 9\ntiling key is 257\nkey: 0x1\n",
      "5", "1", "3" },
  } do
    local report = replay(0, case[1])
    t.equal(field(report, "traffic"), plain)
    t.equal({ field(report, "keys"), field(report, "failed"), field(report, "skipped_lines") },
            { table.unpack(case, 2) })
  end
end)

t.test("a file that could be misread is refused, with its line", function()
  for text, part in pairs {
    ["0\r\n\r\n1,257\r\n"] = "keys.txt:3: '1,257' is not a key",
    ["1.0E+19\n"] = "keys.txt:1: '1.0E+19' is not a key",
    ["0\ntotal\n"] = "keys.txt:2: 'total' is not a key",
    ["0\n99999999999999999999\n"] = "keys.txt:2: key 99999999999999999999 does not fit",
    ["tiling key: 0, tiling key: 1\n"] = "keys.txt:1: the key in that line could be 0 or 1",
    ["\xFF\xFE0\0\n\0"] = "save it as UTF-8",
    ["\n"] = "there is no key in",
    ["7\n"] = "every key failed",
    [("0\n"):rep((1 << 20) + 1)] = "keys.txt:1048577: at most 1048576 keys",
  } do t.contains(select(2, replay(1, text)), part) end
  t.equal(field(replay(0, ("0\n"):rep(1 << 20)), "keys"), "1048576")
end)

t.test("two subjects are timed on the keys that both answer", function()
  local file = t.write(t.folder() .. "/keys.txt", "0\n1\n2\n")
  local out = t.tilekey(0, "bench", "7 / TILING_KEY_VAR", "7 % (TILING_KEY_VAR - 1)", "--replay", file, "--json")
  local alone = t.tilekey(0, "bench", "TILING_KEY_VAR", "--replay", t.write(file, "2"), "--json")
  t.equal(field(out, "traffic"), field(alone, "traffic"))
  assert(out:find '"second": {%s*"subject": "7 %%' and out:find '"ratios": {%s*"single": {%s*"ratio": %d', out)
  out = t.tilekey(0, "bench", "Add", "Mul", "--in", "x1=half:64", "--in", "x2=half:64")
  assert(out:find "\nsubject +Mul\n.*over the first's:\nplan .*\nlaunch +[%d.]+×", out)
end)

t.test("a report carries what a later run needs in order to compare", function()
  local file = t.folder() .. "/before.json"
  local function against(status, text, ...)
    return t.tilekey(status, "bench", "TILING_KEY_VAR == 1", "--against", t.write(file, text), ...)
  end
  local before = t.tilekey(0, "bench", "TILING_KEY_VAR == 1", "--json")
  t.equal({ field(before, "version"), field(before, "tilekey") }, { "1", require "tilekey".version })
  t.equal(select(2, before:match '"samples": (%b[])':gsub("[%d.]+", "")), 11)
  local out, err = against(0, before)
  assert(err == "" and out:find "over the earlier one:\nsingle .*\nbatch .*\ncompile ", out .. err)
  err = select(2, against(0, (before:gsub('"cpu": "', "%0other ")), "--key", "1"))
  assert(err:find "with another CPU" and err:find "with other keys", err)

  local released = '{"strategy": "", "isa": "none", "single": {"ns": 1000.0, "per": "key", "spread": 0.1}}'
  out, err = against(0, released, "--json")
  t.contains(err, "is from tilekey 1.0.0")
  assert(math.abs(tonumber(field(out, "ratio")) * 1000 / figure(out, "single") - 1) < 1e-9)
  t.contains(select(2, against(1, '{"version": 2}')), "needs a later tilekey")
  t.contains(select(2, against(1, "[]")), "is not a report of tilekey bench")
  t.contains(select(2, against(1, '{"isa": "avx2", "plan": {"ns": 1}}')), "another kind of subject")
  t.contains(select(2, against(1, "single 2 ns")), "this is not JSON")
end)

t.test("rules are timed at a named key that has no kernel, but dispatch is not", function()
  local out, err = t.tilekey(0, "bench", "examples/add_custom_rules", "--key", "12")
  assert(out:find "\nlookup " and not out:find "dispatch" and err:find "no kernel has the key 12", out .. err)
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
  assert(figure(report, "lookup") > 0 and figure(report, "dispatch") > 0)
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
    { 1, "cannot read absent.log", "TILING_KEY_VAR", "--replay", "absent.log" },
    { 2, "two of a kind", "TILING_KEY_VAR", "examples/add_custom" },
    { 2, "not with both", "TILING_KEY_VAR", "TILING_KEY_VAR", "--against", "a.json" },
    { 2, "neither --key nor --in", "TILING_KEY_VAR", "--key", "1", "--replay", "a.log" },
    { 2, "needs its inputs", "AddCustom", "--load", "examples/add_custom.lua" },
  }
  for _, case in ipairs(cases) do
    t.contains(select(2, t.tilekey(case[1], "bench", table.unpack(case, 3))), case[2])
  end
end)

t.test("a key of another chip is said to be one, and both subjects say how many keys were timed", function()
  local kernel = t.write(t.folder() .. "/op.cpp", [[
__global__ void op() {
#if __NPU_ARCH__ == 3510
  if (TILING_KEY_IS(5)) { run(); }
#endif
  if (TILING_KEY_IS(1)) { run(); }
}]])
  t.contains(select(2, t.tilekey(1, "bench", kernel, "--key", "5")), "it has the key 5")
  local keys = t.write(t.folder() .. "/keys.txt", "1\n257\n0\n")
  local out = t.tilekey(0, "bench", "examples/add_custom", kernel, "--replay", keys)
  assert(out:find "failed +0\ntimed +1\n.*failed +2\ntimed +1\n", out)
end)

t.finish()
