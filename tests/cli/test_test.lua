-- tilekey test, on an operator whose own cases pass, fail, crash and loop.
local t = require "harness"
local p = dofile "tests/import/project.lua"

local halve = "tests/cli/data/halve"

local function verdicts(out)
  local lines = {}
  for label, name in ("\n" .. out):gmatch "\n(%a[%a ]-)  +(%S+)" do lines[#lines + 1] = label .. " " .. name end
  return lines
end

-- An operator with some test files, given by their paths under tests/ut.
local function operator(tests, host)
  local files = { ["op_host/op.cpp"] = host or p.host("Op", 1) }
  for path, text in pairs(tests) do files["tests/ut/" .. path] = text end
  return p.write(files)
end

t.test("each case gets its own verdict, whatever the others do", function()
  local out = t.tilekey(1, "test", halve, "--only", "host", "--timeout", "2")
  for _, part in ipairs {
    "ok         Inference.shape\nok         Inference.dtype\nok         Inference.prototype\n",
    "skipped    Tiling.DISABLED_waits\n    its name disables it\nok         Tiling.passes\nFAILED     Tiling.fails\n",
    "test_halve_tiling.cpp:12: Expected equality",
    "halve.cpp:20: 101 rows are too many\n",
    "CRASHED    Tiling.crashes\n    it was ended by a signal: Aborted\n",
    "halve.cpp:23: tiling 0 rows\n",
    "TIMED OUT  Tiling.loops\n    it was stopped after 2 s",
    "CRASHED    Tiling.exits\n    it exited with status 0\n",
    "FAILED     Tiling.throws\n",
    "not today\nok         Tiling.spoils\nok         Tiling.survives\n",
  } do
    t.contains(out, part)
  end
  t.equal(out:match "[^\n]*\n$", "6 passed, 2 failed, 2 crashed, 1 timed out, 2 skipped\n")
end)

t.test("a filter chooses cases", function()
  local out, err = t.tilekey(0, "test", halve, "--filter", "*.passes:Inference.*-*type", "--verbose")
  t.equal(verdicts(out), { "ok Inference.shape", "ok Tiling.passes" })
  t.contains(out, "2 passed\n")
  t.equal(err, "") -- nothing was built again
end)

t.test("a run in which nothing passes fails", function()
  t.contains(select(2, t.tilekey(1, "test", halve, "--filter", "passes")), "no case matches the filter 'passes'")
  t.contains(select(2, t.tilekey(1, "test", halve, "--filter", "*.skips")), "every case was skipped")
  t.contains(select(2, t.tilekey(1, "test", operator {})), "has no GoogleTest files")
  t.contains(select(2, t.tilekey(1, "test", halve, "--only", "kernel")), "files under tests/ut/op_kernel")
  t.contains(select(2, t.tilekey(2, "test", halve, "--only", "all")), "--only takes host, kernel or system")
end)

t.test("JSON and XML keep a case's text as text", function()
  local report = t.folder() .. "/report.xml"
  local out = t.tilekey(1, "test", halve, "--filter", "*.fails:*.passes:*.crashes", "--json", "--junit", report)
  for _, part in ipairs { '"name": "Tiling.fails"', '"result": "crashed"', '"kind": "host"', '"passed": 1',
    '"file": "tests/ut/op_host/test_halve_tiling.cpp"', '<a & \\"b\\">', "\\u884C" } do
    t.contains(out, part)
  end
  local xml = t.read(report)
  t.contains(xml, 'tests="3" failures="1" errors="1" skipped="0"')
  t.contains(xml, "&#60;a &#38; &#34;b&#34;&#62; ]]&#62; ")
  t.contains(xml, "行")
  assert(utf8.len(xml) and not xml:find "\27", xml)
  t.contains(select(2, t.tilekey(1, "test", halve, "--filter", "*.passes", "--junit", report .. "/x")), "cannot write")
end)

t.test("what befalls a whole file is reported, and stops no other", function()
  local out = t.tilekey(1, "test", operator {
    ["test_a.cpp"] = "TEST(A, stale) { Renamed(); }",
    ["test_b.cpp"] = "// TEST(B, gone) {}",
    ["test_c.cpp"] = "static int early = (std::abort(), 0);\nTEST(C, never) { FAIL(); }",
    ["test_d.cpp"] = "struct D : testing::Test { static void SetUpTestSuite() { FAIL() << \"no setup\"; } };\n"
      .. "TEST_F(D, unready) {}\nTEST(E, fine) { EXPECT_EQ(1, 1); }",
    ["op_kernel/test_kernel.cpp"] = "TEST(Kernel, unread) { not C++ }",
    ["op_graph/test_fusion.cpp"] = "TEST(Fusion, unread) { not C++ }",
  }, "--only", "host")
  t.contains(out, "NOT BUILT  tests/ut/test_a.cpp\n")
  t.contains(out, "Renamed")
  t.contains(out, "skipped    tests/ut/test_b.cpp\n    it has no GoogleTest cases\n")
  t.contains(out, "CRASHED    tests/ut/test_c.cpp\n")
  t.contains(out, "FAILED     tests/ut/test_d.cpp\n")
  t.contains(out, "no setup")
  t.contains(out, "ok         E.fine\n")
  assert(not out:find "test_kernel" and not out:find "test_fusion", out)
end)

t.test("a file is built for the chip of its folder, and again after an edit", function()
  local folder = operator(
    { ["op_host/arch35/test_op.cpp"] = "int Chip();\nTEST(Op, chip) { EXPECT_EQ(Chip(), 950); }" },
    p.host("Op", 1, "", "ascend910b", "ascend950"))
  p.write({
    ["op_host/arch22/chip.cpp"] = "int Chip() { return 910; }",
    ["op_host/arch35/chip.cpp"] = "int Chip() { return 950; }",
  }, folder)
  t.equal(verdicts(t.tilekey(0, "test", folder)), { "ok Op.chip" })
  t.write(folder .. "/op_host/arch35/chip.cpp", "int Chip() { return 951; }")
  t.equal(verdicts(t.tilekey(1, "test", folder)), { "FAILED Op.chip" })
  t.contains(t.tilekey(1, "test", folder, "--platform", "Ascend910B1"), "it is not for Ascend910B1")
end)

t.finish()
