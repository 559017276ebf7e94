-- Sweeping against a golden.py.
local t = require "harness"
local p = dofile "tests/import/project.lua"

local python = "PYTHON=/usr/bin/python3"
if t.shell("/usr/bin/python3 -c 'import numpy'").status ~= 0 then os.exit(77, true) end -- skipped

local function sweep(op, text, ...)
  return p.run(python, "sweep", op, "--against", t.write(t.folder() .. "/golden.py", text), "--cases", 10, ...)
end

t.test("the function that __golden__ names gets the inputs, the attributes and the facts of the call", function()
  local done = sweep("examples/scale_custom", [[
__golden__ = {"kernel": {"other": "missing", "scale_custom": "scale"}}
def scale(x, *, factor, **facts):
    print("this stays out of the report")
    assert facts["input_dtypes"] == [x.dtype.name] and facts["short_soc_version"].startswith("Ascend910")
    return x * factor
]], "--attr", "factor=4")
  t.equal(done.status, 0)
  t.contains(done.out, "golden.py: 10 passed, 0 failed")
  t.equal(done.out:find "stays out", nil)
end)

t.test("a dynamic input is a list, and a wrong result is found", function()
  t.equal(sweep("AddN", "def golden(x): return sum(x)", "--range", "1,4", "--dtype", "float32").status, 0)
  t.contains(sweep("AddN", "def add_n_golden(x): return sum(x) + 1", "--dtype", "float32").out, "failure: wrong-result")
end)

t.test("an exception fails its case at its line, and NotImplementedError refuses it", function()
  local done = sweep("Abs", "def golden(x):\n    return 1 // 0\n")
  t.equal(done.status, 1)
  t.contains(done.out, "golden.py:2: ZeroDivisionError")
  t.contains(sweep("Abs", "def golden(x): raise NotImplementedError('later')").err, "every case was refused")
end)

t.test("a file that cannot serve is refused before any case", function()
  t.contains(sweep("Abs", "def other(x): pass").err, "or call it golden")
  t.contains(sweep("Abs", "import no_such_module").err, "name another in PYTHON")
  t.contains(sweep("Abs", "", "--restricted").err, "--restricted cannot confine")
  t.contains(p.run("PYTHON=/nonexistent", "sweep", "Abs", "--against", "golden.py").err, "cannot be run")
end)

t.finish()
