-- What a repository's CI relies on: diff's verdict, the configuration, silencing, baselines and emit's care.
local t = require "harness"
local trees = require "trees"
local run, entry = trees.run, trees.entry

local function err(...) return select(2, run(...)) end

local function diff(status, old, new)
  return (run(status, trees.new { ["a/k.cpp"] = old, ["b/k.cpp"] = new }, "tilekey diff a/k.cpp b/k.cpp"))
end

t.test("diff gives no verdict on what it did not read", function()
  local missing = '#include "data.h"\n' .. entry "REGISTER_TILING_DEFAULT(Data); TILING_KEY_LIST(1);"
  t.contains(diff(1, missing, missing), "struct Data was not compared")
  local keyless = '#include "key.h"\nstruct D { int a; };\ntemplate <int N> ' .. entry ""
  t.contains(diff(1, keyless, keyless), "the keys were not compared")
  t.contains(diff(1, "struct A { int a; }; struct B { int b; };", "struct A { int a; };"), "struct B was not compared")
end)

t.test("keys behind a -D pass only while they are the same", function()
  local text = "#define K %d\n" .. entry "TILING_KEY_LIST(%s);\n#if BIAS\nTILING_KEY_IS(K);\n#endif"
  t.contains(diff(0, text:format(7, "1"), text:format(7, "1, 2")), "1 key added")
  t.contains(diff(1, text:format(7, "1"), text:format(8, "1")), "-DBIAS")
end)

t.test("diff covers each chip", function()
  local text = "struct D {\n#if __NPU_ARCH__ == 2002\n%s a;\n#endif\nint b; };\n" .. entry "REGISTER_TILING_DEFAULT(D);"
  local out = diff(1, text:format "int", text:format "long")
  t.contains(out, "on the 910B, 950, 310B, 910A:\n1 key unchanged\n")
  t.contains(out, "on the 310P:\n1 key unchanged\nstruct D has another layout")
  t.equal(diff(0, text:format "int", text:format "int"), "1 key unchanged\nold binaries keep working\n")
end)

t.test("a change on the host counts, though the kernel has its own struct", function()
  local files = {}
  for version, type in pairs { a = "int", b = "long" } do
    files[version .. "/op_kernel/k.cpp"] = "struct D { int count; };" .. entry "REGISTER_TILING_DEFAULT(D);"
    files[version .. "/op_host/t.cpp"] = trees.host_struct("D", type, "Fold")
  end
  t.contains(run(1, trees.new(files), "tilekey diff a b"), "count changes")
end)

t.test("the old side may be a git revision", function()
  if not t.has "git" then return end
  local root = trees.new {
    ["fold/op_kernel/fold.cpp"] = '#include "k.h"\n' .. entry "TILING_KEY_LIST(K);",
    ["one/k.h"] = "#define K 1", ["two/k.h"] = "",
  }
  run(0, root, "git init -q . && git add . && git -c user.name=a -c user.email=a@b.c commit -qm first")
  run(0, root, "tilekey diff HEAD fold -Ione")
  t.write(root .. "/one/k.h", "#define K 2")
  t.contains(run(1, root, "tilekey diff HEAD fold -Ione"), "1 key removed")
  t.contains(run(0, root, "cp -r fold next && tilekey diff HEAD next -Ione"), "next is new since HEAD")
  t.contains(run(1, root, "tilekey diff HEAD:fold next -Ione"), "1 key removed")
  t.contains(err(1, root, "tilekey diff nowhen fold"), "no such revision")
  t.equal(run(0, root, "git diff --cached --name-only"), "")
end)

local faulty = "TILING_KEY_IS();"

t.test("the configuration", function()
  local root = trees.new {
    ["ops/k.cpp"] = '#include "k.h"\nTILING_KEY_LIST(A, B);', ["base/deep/k.h"] = "#define A 0x10",
    ["ops/third/x.cpp"] = faulty, ["gen/y.cpp"] = faulty,
    [".tilekey.json"] = [[{"version": 1, "exclude": ["third", "/gen/*.cpp"], "with": ["base"], "defines": ["B=2"],
      "severities": {"misread-key": "error"}}]],
  }
  t.equal(run(0, root .. "/ops", "tilekey keys k.cpp"), "2\n16\n")
  t.equal(run(0, root, "tilekey keys ops/k.cpp -DB=3"), "3\n16\n")
  t.contains(run(1, root, "tilekey check ."), "1 error, 0 warnings")
  run(0, root, "tilekey check gen/y.cpp")
  run(1, root, "tilekey check gen/y.cpp --no-config")
  for text, want in pairs {
    ["{}"] = '"version": 1', ['{"version": 2}'] = "needs a later tilekey", ['{"version": 1,}'] = ".tilekey.json:1:",
    ['{"version": 1, "exlude": []}'] = 'no setting "exlude"', ['{"version": 1, "with": "a"}'] = "a list of strings",
    ['{"version": 1, "severities": {"unclosed": "loud"}}'] = "off, note, warning or error",
  } do
    t.write(root .. "/.tilekey.json", text)
    t.contains(err(1, root, "tilekey check ."), want)
  end
end)

t.test("a comment silences one finding", function()
  local function check(status, text) run(status, trees.new { ["k.cpp"] = text }, "tilekey check k.cpp") end
  check(0, faulty .. " // tilekey: ignore unclosed, bad-arguments since it is old")
  check(0, "/* tilekey: ignore bad-arguments */\n" .. faulty)
  check(1, faulty .. " // tilekey: ignore bad-argument")
  check(1, faulty .. " // tilekey: ignore bad-arguments\n" .. faulty)
end)

t.test("a baseline lets only new findings fail", function()
  local root = trees.new { [".git/HEAD"] = "", ["ops/k.cpp"] = faulty }
  run(0, root, "tilekey check . --write-baseline known.json")
  local fingerprint = t.read(root .. "/known.json"):match '"(%x+:1)"'
  t.write(root .. "/ops/k.cpp", "\r\n\r\n    " .. faulty)
  t.contains(run(0, root .. "/ops", "tilekey check k.cpp --baseline ../known.json"), "1 in the baseline")
  t.contains(run(1, root, "tilekey check . --sarif"), '"tilekey/v1": "' .. fingerprint)
  t.write(root .. "/ops/k.cpp", faulty .. "\n" .. faulty)
  t.contains(run(1, root, "tilekey check . --baseline known.json"), "1 error")
end)

t.test("a baseline of version 1 stays good", function()
  run(0, trees.new {
    ["k.cpp"] = faulty, [".tilekey.json"] = '{"version": 1, "baseline": "known.json"}',
    ["known.json"] = '{"version": 1, "findings": {"k.cpp": {"793e3eb505d2db30:1": "bad-arguments"}}}',
  }, "tilekey check .")
end)

t.test("a script's failure is told once, at its line", function()
  local root = trees.new { ["s.lua"] = "\n\nerror 'halt'" }
  t.equal(select(2, err(1, root, "tilekey check s.lua"):gsub("halt", "")), 1)
  t.contains(run(1, root, "tilekey check s.lua --sarif"), '"startLine": 3')
end)

t.test("emit replaces only what it wrote", function()
  local script = [[local tk = require "tilekey"
    return tk.op "Fold" { inputs = { "tiling" }, outputs = { { "y", like = "tiling" } },
      tiling_data = tk.struct { name = "D", fields = { { name = "n", type = "%s" } } },
      rules = tk.rules { default = "D", keys = { %d } } }]]
  local root = t.folder()
  local function emit(status, type, key)
    t.write(root .. "/fold.lua", script:format(type, key))
    run(status, root, "tilekey emit fold.lua --out k")
    return t.read(root .. "/k/fold_entry.h"), t.read(root .. "/k/fold_tiling_data.h")
  end
  t.contains(emit(0, "int8_t", 1), "GM_ADDR tiling_operand0, GM_ADDR y")
  local edited = emit(0, "int8_t", 2) .. "// mine\n"
  t.write(root .. "/k/fold_entry.h", edited)
  local kernel, data = emit(0, "float", 2)
  t.equal(kernel, edited)
  t.contains(data, "float n;")
  t.equal({ emit(1, "double", 3) }, { edited, data })
end)

t.finish()
