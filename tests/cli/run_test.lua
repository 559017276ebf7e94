local t = require "harness"
local tk = require "tilekey"

local OPERATORS = "tests/cli/data/operators.lua"
local folder = t.folder()

local function saved(name, tensor)
  tensor:save(folder .. "/" .. name)
  return folder .. "/" .. name
end

local a = saved("a.npy", tk.tensor { { 1, 2, 3 }, { 6, 5, 4 }, dtype = "half" })
local b = saved("b.BIN", tk.tensor("half", { 2, 3 }, 0.5))
local sum = tk.tensor { { 1.5, 2.5, 3.5 }, { 6.5, 5.5, 4.5 }, dtype = "half" }

local function add(status, ...)
  return t.tilekey(status, "run", "Add", "--in", "x1=" .. a, "--in", "x2=" .. b .. ":fp16:2x3", ...)
end

local function refused(status, part, ...)
  t.contains(select(2, t.tilekey(status, "run", ...)), part)
end

local function listing(path) return t.shell("ls -A " .. t.quote(path)).out end

t.test("npy and bin files go in and out", function()
  local y = "y=" .. folder .. "/y"
  t.equal({ add(0, "--out", y .. ".npy", "--out", y .. ".bin", "--threads", 2) }, { "", "" })
  t.equal(tk.load_tensor(folder .. "/y.npy"), sum)
  t.equal(t.read(folder .. "/y.bin"), sum:bytes())
end)

t.test("with no files named, the outputs are printed", function()
  t.equal(t.tilekey(0, "run", "ReduceMax", "--in", "x=" .. a, "--attr", "keep_dim=true"),
    "y: float16[2, 1]\n[[3],\n [6]]\nidx: int32[2, 1]\n[[2],\n [0]]\n")
end)

t.test("a dynamic input repeats its name", function()
  t.contains(t.tilekey(0, "run", "AddN", "--in", "x=" .. a, "--in", "x=" .. a, "--in", "x=" .. a), "[18, 15, 12]")
end)

t.test("a path may hold colons and equals signs", function()
  local odd = saved("12:30 x=1.npy", tk.tensor { -2, dtype = "bf16" })
  local bare = saved("dump", tk.tensor { -3, dtype = "int32" })
  t.contains(t.tilekey(0, "run", "Abs", "--in", "x=" .. odd .. ":bfloat16"), "bfloat16[1]\n[2]")
  t.contains(t.tilekey(0, "run", "Abs", "--in", "x=" .. bare .. ":scalar:int32"), "int32[]\n3")
  add(0, "--out", "y=" .. folder .. "/12:31.npy")
  t.equal(tk.load_tensor(folder .. "/12:31.npy"), sum)
end)

t.test("--expect takes either rule, and names the worst element", function()
  local off = sum:copy()
  off:set(1, 1, 5.75)
  local expect = "y=" .. saved("off.bin", off)
  t.equal(add(0, "--expect", "y=" .. saved("sum.npy", sum)), "y: equal in 6 elements\n")
  t.contains(add(1, "--expect", expect), "worst at [1, 1]: got 5.5, expected 5.75")
  t.contains(add(0, "--expect", expect, "--threshold", 0.01), "within tolerance: mean relative error")
  t.contains(add(1, "--expect", expect, "--threshold", 0), "1 of 6")
  t.contains(add(1, "--expect", expect, "--rtol", "1e-3"), "1 of 6 elements past rtol 0.001")
  t.contains(add(0, "--expect", expect, "--atol", 0.25), "0 of 6")
  t.contains(add(0, "--expect", expect, "--misses", 0.2), "1 of 6")
  local flat = saved("flat.npy", tk.tensor("half", 6))
  t.contains(select(2, add(1, "--expect", "y=" .. flat)), "its shape is [6], not [2, 3]")
end)

t.test("a file is compared before it is replaced", function()
  local file = "y=" .. saved("both.npy", tk.tensor("half", { 2, 3 }))
  add(1, "--expect", file, "--out", file)
  add(0, "--expect", file)
end)

t.test("mistakes are named", function()
  refused(1, "did you mean", "Addd")
  refused(2, "--load add.lua", "add.lua")
  refused(2, "--in takes NAME=FILE", "Add", "--in", a)
  refused(1, "Add has no input 'x'; it has x1, x2", "Add", "--in", "x=" .. a)
  refused(1, "Add has no output 'z'; it has y", "Add", "--out", "z=z.npy")
  refused(1, "x2", "Add", "--in", "x1=" .. a)
  refused(1, "No such file", "Abs", "--in", "x=absent.npy")
  refused(1, "b.BIN:float16:8x2048", "Abs", "--in", "x=" .. b)
  refused(1, "it has 12 bytes of data, but float32[2, 3] takes 24", "Abs", "--in", "x=" .. b .. ":float:2x3")
  refused(1, "did you mean float16?", "Abs", "--in", "x=" .. b .. ":flaot16:2x3")
  refused(1, "did you mean NCHW?", "Abs", "--in", "x=" .. b .. ":half:2x3:NCWH")
  refused(1, "one part too many", "Abs", "--in", "x=" .. b .. ":half:2x3:half")
  refused(1, "a third shape", "Abs", "--in", "x=" .. b .. ":half:2:3:4")
  refused(1, "is not a shape", "Abs", "--in", "x=" .. a, "--out", "y=y.bin:2x")
  refused(1, "dim", "ReduceMax", "--in", "x=" .. a, "--attr", "dim=last")
  refused(1, "Ascend910B1", "Abs", "--in", "x=" .. a, "--platform", "Ascend911B1")
  refused(2, "--threads", "Abs", "--threads", 0)
  refused(2, "--misses takes a number from 0 to 1", "Abs", "--misses", 5)
  refused(2, "different rules", "Abs", "--rtol", 1, "--threshold", 1)
end)

t.test("outputs appear together or not at all", function()
  local out = t.folder()
  local old = t.write(out .. "/y.npy", "old")
  local reduce = { "ReduceMax", "--in", "x=" .. a, "--out", "y=" .. old, "--out" }
  for second, part in pairs {
    ["/dev/full"] = "No space left", [out .. "/absent/i.npy"] = "No such file", [out .. "/i.bin:int8"] = "int32[2]",
  } do
    reduce[7] = "idx=" .. second
    refused(1, part, table.unpack(reduce))
  end
  reduce[7] = "idx=" .. old
  refused(2, "written twice", table.unpack(reduce))

  local large = saved("large.npy", tk.tensor("float32", 1 << 16))
  local done = t.shell(('ulimit -f 64; "$TILEKEY" run Abs --in x=%s --out y=%s'):format(t.quote(large), t.quote(old)))
  t.equal(done.status, 1)
  t.contains(done.err, "File too large")
  t.equal({ listing(out), t.read(old) }, { "y.npy\n", "old" })
end)

local function run_loaded(status, op, ...)
  return t.tilekey(status, "run", op, "--load", OPERATORS, "--in", "x=" .. a, "--in", "y=" .. a, ...)
end

t.test("a script's operator runs, and what it prints is not a result", function()
  t.equal({ run_loaded(0, "AddRight", "--checked") },
    { "z: float16[2, 3]\n[[ 2,  4,  6],\n [12, 10,  8]]\n", "loaded\n" })
  t.contains(select(2, run_loaded(1, "AddRight", "--attr", "limit=5")), "too long\nstack traceback:")
  t.contains(select(2, run_loaded(1, "AddRight", "--load", OPERATORS)), "AddRight")
end)

t.test("--checked finds a fault, and the trace of it is kept", function()
  local out = t.folder()
  run_loaded(0, "AddWholeBlocks")
  local _, err = run_loaded(1, "AddWholeBlocks", "--checked",
    "--out", "z=" .. out .. "/z.npy", "--trace", out .. "/t.json")
  t.contains(err, "operators.lua:")
  t.equal(listing(out), "t.json\n")
  run_loaded(0, "AddRight", "--trace", out .. "/t.json")
  t.contains(t.read(out .. "/t.json"), "traceEvents")
  t.contains(select(2, run_loaded(1, "AddRight", "--trace", "/dev/full")), "No space left")
end)

t.test("--restricted takes the script's libraries, and caps it", function()
  t.contains(select(2, run_loaded(1, "AddForever", "--restricted")), "global 'io'")
  t.contains(select(2, run_loaded(1, "AddForever", "--max-instructions", 100000)), "cap of 100000 instructions")
  local greedy = t.write(folder .. "/greedy.lua", [[return require "tilekey".op "Greedy" {
    inputs = { { "x" } }, outputs = { { "y", like = "x" } }, kernel = function() end,
    infer = function() return { y = { shape = { 1 << 24 } } } end }]])
  refused(1, "out of memory", "Greedy", "--load", greedy, "--in", "x=" .. a, "--restricted", "--max-memory", 8)
end)

t.test("a signal ends a kernel at once, and leaves no file", function()
  for signal, status in pairs { INT = 130, TERM = 143 } do
    local out, said = t.folder(), t.quote(t.folder() .. "/said")
    -- A shell starts its background commands with SIGINT ignored, so the command takes over the shell itself.
    local script = ([[(until grep -qs running %s || ! kill -0 $$; do sleep 0.02; done; kill -%s $$) &
      exec env --default-signal "$TILEKEY" run AddForever --load %s --in x=%s --in y=%s --out z=%s --trace %s 2>%s]])
      :format(said, signal, OPERATORS, t.quote(a), t.quote(a), t.quote(out .. "/z.npy"), t.quote(out .. "/t"), said)
    t.equal(t.shell("sh -c " .. t.quote(script)).status, status)
    t.equal(listing(out), "")
  end
end)

t.test("a shape in place of a file, and a script that returns nothing, are told apart from a missing name", function()
  t.contains(select(2, t.tilekey(1, "run", "Abs", "--in", "x=float32:8")), "a dtype and a shape give no values")
  local script = t.write(t.folder() .. "/quiet.lua", 'local op = "Mine"')
  t.contains(select(2, t.tilekey(1, "run", "Mine", "--load", script)), "that a script returns")
end)

t.finish()
