-- tilekey test, on tables of system tests.
local t = require "harness"
local p = dofile "tests/import/project.lua"

if t.shell("/usr/bin/python3 -c 'import numpy'").status ~= 0 then os.exit(77, true) end -- skipped

local header = "testcase_name,input_shapes,input_dtypes,output_shapes,output_dtypes,attributes,input_data_ranges,"
  .. "precision_tolerances,is_enabled,soc_series\n"
local scale = "def golden(x, *, factor, **facts): return x * factor\n"

-- `rest` has the cells from the attributes on.
local function row(name, length, rest)
  return ([=[%s,"((%d,),)","('fp32',)","[[%d]]",['float32'],%s]=]):format(name, length, length, rest or "") .. "\n"
end

-- One copy serves every test, so that it is compiled once.
local folder = t.folder() .. "/scale_custom"
assert(t.shell(("cp -RL examples/scale_custom %s"):format(t.quote(folder))).status == 0)

local function test(table_text, golden, ...)
  p.write({ ["tests/st/ttk_kernel_scale.csv"] = table_text, ["tests/assets/golden.py"] = golden }, folder)
  return p.run("PYTHON=/usr/bin/python3", "test", folder, "--only", "system", ...)
end

t.test("each row is planned, launched and compared, or says why it was skipped", function()
  local done = test(header .. row("plain", 8) .. row("triple", 5000, "{'factor': 3}") .. row("off", 8, ",,,False")
    .. row("other", 8, [[,,,1,"('Ascend950',)"]]) .. row("large", 7000), scale, "--max-elements", 6000, "--checked")
  t.equal(done.out, [[
ok         plain
ok         triple
skipped    off
    is_enabled turns it off
skipped    other
    soc_series leaves out Ascend910B
skipped    large
    a tensor has 7000 elements; --max-elements allows 6000
2 passed, 3 skipped
]])
  t.equal(done.status, 0)
end)

t.test("a row's own tolerance decides", function()
  local done = test(header .. row("strict", 64, [[,"((1, 2),)"]]) .. row("loose", 64, [[,"((1, 2),)","((0.02, 0),)"]]),
    "def golden(x, factor): return x * factor * 1.01\n")
  t.contains(done.out, "FAILED     strict\n    y: ")
  t.contains(done.out, "ok         loose\n")
  t.equal(done.status, 1)
end)

t.test("inputs come from a range, from the attributes, or from the operator's own function", function()
  local done = test(header .. row("range", 400, [[,"((3, 4, -7),)"]]) .. row("special", 9, [[,"((inf, inf),)"]])
    .. row("given", 2, [["{'x': [5, 6]}"]]) .. row("made", 3), [[
__spec__ = {"scale_custom": "Spec"}
class Spec:
    def customize_inputs(x, testcase_name):
        return [x * 0 + 9] if testcase_name == "made" else None
    def golden(x, factor):
        others = x[x != -7]
        assert {400: len(others) == 399 and 3 <= others.min() < 3.1 and 3.9 < others.max() <= 4,
                9: all(x == float("inf")), 2: list(x) == [5, 6], 3: all(x == 9)}[len(x)]
        return [x * factor]
]])
  t.equal(done.out:match "[^\n]*\n$", "4 passed\n")
end)

t.test("a table as a spreadsheet saves it reads the same", function()
  local text = header .. row("first", 8) .. ",,,,\n\n" .. row("第二", 8)
  t.equal(test("\239\187\191" .. text:gsub("\n", "\r\n"), scale).out, "ok         first\nok         第二\n2 passed\n")
  t.contains(test((text:gsub(",", ";")), scale).out, "names no column input_shapes")
end)

t.test("a bad row or golden.py fails alone, and a missing package skips", function()
  local done = test(header .. row("garbled", 8, "{'factor' 3}") .. row("refused", 8, "{'factor': 'x'}")
    .. row("raises", 1) .. row("needs", 2) .. row("empty", 3) .. row("fine", 8), [[
def golden(x, factor):
    if len(x) == 2:
        import no_such_package
    return None if len(x) == 3 else x * factor * (1 // (len(x) - 1) + 1)
]])
  t.contains(done.out, "FAILED     garbled\n    cannot read attributes, which is {'factor' 3}")
  t.contains(done.out, "FAILED     refused\n    ScaleCustom: attribute 'factor'")
  t.contains(done.out, "golden.py:4: ZeroDivisionError")
  t.contains(done.out, "skipped    needs\n")
  t.contains(done.out, "FAILED     empty\n    golden.py gives nothing to compare with\nok         fine\n")
end)

t.test("a filter chooses rows", function()
  local text = header .. row("a1", 8) .. row("a2", 8) .. row("b1", 8)
  t.equal(test(text, scale, "--filter", "a*:c-*2").out, "ok         a1\n1 passed\n")
end)

t.test("a crash is named at its line, and stops no other row", function()
  local crashing = p.write {
    ["op_host/op.cpp"] = p.host("Op", "100 / context->GetInputShape(0)->GetStorageShape().GetDim(0)"),
    ["tests/st/kernel.csv"] = header .. row("empty", 0) .. row("off", 1, ",,,0"),
    ["tests/st/arch35/kernel.csv"] = header,
    ["tests/st/golden.py"] = scale,
  }
  local done = p.run("PYTHON=/usr/bin/python3", "test", crashing, "--platform", "910B")
  t.contains(done.out, "skipped    tests/st/arch35/kernel.csv\n    it is not for Ascend910B1\nCRASHED    empty\n")
  t.contains(done.out, "op.cpp:5: error: tiling divides by zero")
  t.contains(done.out, "skipped    off\n")
  os.remove(crashing .. "/tests/st/golden.py")
  t.contains(p.run("", "test", crashing).out, "there is no golden.py beside it")
end)

t.finish()
