local t = require "harness"

local folder = t.folder()
local function write(name, text) return t.write(folder .. "/" .. name, text) end

local function in_folder(arguments)
  return t.shell(('cd %s && "$TILEKEY" check %s'):format(t.quote(folder), arguments))
end

-- Evaluates Python's `expression` with the document as `d`, so that a strict parser has read it.
local function from_json(document, expression)
  local program = "import json, sys; d = json.load(open(sys.argv[1], 'rb')); print(" .. expression .. ")"
  local done = t.shell(("python3 -c %s %s"):format(t.quote(program), t.quote(write("out/report.json", document))))
  t.equal(done.err, "")
  return done.out:sub(1, -2)
end

write("tree/clean.cpp", "TILING_KEY_IS(1);")
write("tree/hex key.cpp", "/* \u{4e2d} */ TILING_KEY_IS(0x10);")
write("bad/rule.cpp",
  'REGISTER_TILING_DEFAULT(D);\nREGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR & 0xFF = 0x34", B);\n')

t.test("an error is shown as a compiler would, and counted", function()
  local done = in_folder "bad tree"
  t.equal(done.status, 1)
  t.contains(done.err, "bad/rule.cpp:2:54: error: '=' is not an operator here [lone-equals]\n"
    .. 'REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR & 0xFF = 0x34", B);\n' .. (" "):rep(53) .. "^\nnote: ")
  t.equal(done.out, "     1  error    lone-equals\n     1  warning  misread-key\n"
    .. "3 files checked: 1 error, 1 warning, 0 notes\n")
end)

t.test("warnings fail only with --strict, and can be switched off", function()
  t.equal(in_folder("tree").status, 0)
  t.equal(in_folder("--strict tree").status, 1)
  t.equal(in_folder "--strict --disable misread-key,lone-equals tree bad",
    { status = 0, out = "3 files checked: 0 errors, 0 warnings, 0 notes\n", err = "" })
end)

t.test("-D and -I reach the reader", function()
  write("inc/keys.h", "#define B 2")
  write("needs.cpp", '#include "keys.h"\nTILING_KEY_LIST(A, B);')
  t.contains(in_folder("-Iinc needs.cpp").err, "unknown constant 'A'")
  t.equal(in_folder("-Iinc -DA=1 needs.cpp").err, "")
end)

t.test("JSON has the counts and each finding", function()
  local done = in_folder "--json tree"
  local fields = "('name', 'file', 'line', 'column')"
  t.equal(done.err, "")
  t.equal(from_json(done.out, "d['files'], d['warnings'], *map(d['diagnostics'][0].get, " .. fields .. ")"),
    "2 1 misread-key tree/hex key.cpp 1 25")
  local listed = t.tilekey(0, "check", "--list", "--json")
  t.equal(from_json(listed, "d[0]['name'], d[0]['severity']"), "argument-count error")
end)

t.test("SARIF has URIs, and columns in characters", function()
  local place = "*d['runs'][0]['results'][0]['locations'][0]['physicalLocation'].values()"
  t.equal(from_json(in_folder("--sarif tree").out, "d['version'], d['runs'][0]['results'][0]['ruleId'], " .. place),
    "2.1.0 misread-key {'uri': 'tree/hex%20key.cpp'} {'startLine': 1, 'startColumn': 23}")
  t.contains(t.tilekey(0, "check", "--sarif", folder .. "/tree"), '"file:///')
end)

t.test("source text stays text", function()
  write("odd/\27[2J\xff.cpp", 'TILING_KEY_IS("[a](b)\27[31m\\"\xff");')
  assert(not in_folder("odd").err:find "[\27\xff]")
  t.contains(from_json(in_folder("--json odd").out, "ascii(d['diagnostics'][0]['message'])"), "[a](b)")
  t.contains(from_json(in_folder("--sarif odd").out, "d['runs'][0]['results'][0]['message']['text']"), "\\[a\\](b)")
end)

t.test("a Lua file is run only if it is named", function()
  write("scripts/clean.h", "")
  write("scripts/op.lua", [[io.open("ran", "w"):close()
    return require("tilekey").rules{ default = "D", rules = { { expr = "1 < TILING_KEY_VAR < 5", struct = "A" } } }]])
  t.equal(in_folder("--strict scripts").status, 0)
  t.equal(io.open(folder .. "/ran"), nil)
  local done = in_folder "--strict scripts/op.lua"
  t.equal(done.status, 1)
  t.contains(done.out, "chained-comparison")
  assert(io.open(folder .. "/ran")):close()
end)

t.test("a terminal shows progress, and loses it at the end", function()
  if t.shell("command -v script").status ~= 0 then return end
  t.shell(("cd %s && mkdir many && for i in $(seq 70); do : > many/$i.h; done"):format(t.quote(folder)))
  local shown = t.shell(([[cd %s && script -qec '"$TILEKEY" check many' /dev/null]]):format(t.quote(folder))).out
  t.contains(shown, "\rchecking 65 of 70 files\r\27[K70 files checked")
end)

t.test("bad usage and bad paths are told apart", function()
  local function fails(status, part, ...) t.contains(select(2, t.tilekey(status, "check", ...)), part) end
  fails(2, "name a file or a folder")
  fails(2, "did you mean lone-equals?", "--disable", "lone-equal", folder)
  fails(2, "--list shows them all", "--disable", "zzz", folder)
  fails(2, "either --json or --sarif", "--json", "--sarif", folder)
  fails(1, "absent", folder .. "/absent")
  fails(1, "no C++ files", t.folder())
  fails(1, "cannot define", "-D=1", folder .. "/tree")
end)

t.test("a script's key that none of its kernels takes is found", function()
  local script = t.write(t.folder() .. "/op.lua", [[
local tk = require "tilekey"
return tk.op "Op" { inputs = { "x" }, outputs = { { "y", like = "x" } },
  rules = tk.rules { default = "Data", keys = { 1, 2 } }, kernels = { { keys = { 1 }, run = print } } }]])
  t.contains(select(2, t.tilekey(0, "check", script)), "the key 2; there are kernels for 1 [no-kernel]")
end)

t.finish()
