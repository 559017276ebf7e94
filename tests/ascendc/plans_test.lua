-- What an imported operator's host code sees, and what a plan makes of its results.
local t = require "harness"
local tk = require "tilekey"

local PROBE, KEYED = "tests/ascendc/data/probe", "tests/ascendc/data/keyed"
local Probe = tk.import(PROBE)

local function tensor(dtype, ...) return { dtype = dtype, shape = { ... } } end

local function probe(status, fault, ...)
  return t.tilekey(status, "plan", PROBE, "--in=x=float16:4x8", "--in=parts=int8:5", "--attr=fault=" .. fault, ...)
end

local function stderr(_, err) return err end

t.test("the OpDef is the prototype, with every AddConfig", function()
  local out = t.tilekey(0, "ops", PROBE)
  for _, part in ipairs { "Shows what a tiling", "on ascend950", "on kirin9030", "_hidden", "[[1, 2], [3, 4, 5]]" } do
    t.contains(out, part)
  end
  t.tilekey(0, "plan", PROBE, "--in", "x=float32:4", "--in", "parts=int8:5")
  local _, err = t.tilekey(1, "plan", PROBE, "--in", "x=float32:4", "--in", "parts=int8:5", "--platform", "310P")
  t.contains(err, "x: float16")
  t.contains(stderr(probe(1, "none", "--in", "bias=float32:8")), "bias")
  t.contains(stderr(probe(1, "none", "--platform", "310B")), "no AddConfig for Ascend310B1")
end)

t.test("tiling sees the tensors by both indices, the attributes and the chip", function()
  local plan = Probe:plan { x = tensor("float16", 4, 8), parts = { tensor("int8", 5), tensor("int8", 6) } }
  t.equal({ plan.key, plan.blocks, plan.workspace, plan.struct, #plan.bytes }, { 10, 3, 64, "optiling::ProbeData", 64 })
  t.equal(plan.data, {
    has_bias = false, lengths = { 5, 6, 3 }, first_axis = -100, count = -7, scale = 0.5, last_flag = true, hidden = 9,
    deterministic = 0, chip = { version = 1, ub = 196352, cores = 48, l1 = 524032, arch = 2201 },
  })

  local out = probe(0, "none", "--in", "bias=float16:8", "--in", "axes=int64:2", "--attr", "count=3", "--deterministic",
    "--platform", "950,vector_cores=10,ub_size=4096")
  for _, line in ipairs {
    "has_bias = true", "lengths = [8, 5, 3]", "first_axis = -200", "count = 3", "deterministic = 1", "chip.version = 4",
    "chip.ub = 4096", "chip.cores = 10", "chip.arch = 3510", "3, in batch mode",
  } do
    t.contains(out, line)
  end

  local axes = t.write(t.folder() .. "/axes.bin", ("<i8"):pack(-3))
  t.contains(probe(0, "none", "--in", "axes=" .. axes .. ":int64:1"), "first_axis = -3")
  t.contains(probe(0, "none", "--json"):gsub("%s", ""), '"workspaces":[16777280,5]')
end)

t.test("inference gives dtypes, and an upper bound where the data decide", function()
  t.contains(probe(0, "none"), "found: int32[32]")
  t.contains(probe(0, "none", "--in", "axes=int64:2"), "found: int64[32]")
  t.contains(stderr(probe(1, "unbounded")), "leaves the shape of output 'found' unknown")
  t.contains(probe(0, "unbounded", "--out", "y=float16:4x8", "--out", "found=int32:2"), "found: int32[2]")
  t.contains(stderr(t.tilekey(1, "plan", KEYED, "--in", "x=float16:8", "--attr", "tiles=2")), "no InferShape")
end)

t.test("the log has the author's lines, and the first error is the reason for a refusal", function()
  local _, err = probe(0, "grumble")
  assert(err:find "probe_tiling.cpp:%d+: note: tiling Probe %[operator%-log%]", err)
  t.contains(err, "warning: a warning")
  t.contains(err, "warning: a later error")
  assert(not err:find "the fault is")
  t.contains(stderr(probe(0, "none", "--verbose")), "the fault is none")

  t.contains(stderr(probe(1, "refuse")), "tiling refuses the call: x has the dtype DT_FLOAT, but should have DT_INT8")
  t.contains(stderr(probe(1, "mute")), "logs no reason")
  t.contains(stderr(probe(1, "throw")), "tiling throws an exception: no such thing")
  t.contains(stderr(probe(1, "huge")), "but its buffer has")
end)

t.test("a key has its author's name and its own struct", function()
  local out = probe(0, "chip only")
  t.contains(out, "20 (0x14), KEY_CHIP_ONLY")
  t.contains(out, "ChipData, 24 bytes")
  t.contains(out, "cores = 48")
end)

t.test("a key with no branch, or short TilingData, is an error, and the plan is still shown", function()
  local out, err = probe(1, "key")
  t.contains(out, "12 (0xc)")
  t.contains(err, "has no branch for the key 12; the nearest are 10 (KEY_WHOLE), 20 (KEY_CHIP_ONLY)")
  out, err = probe(1, "short")
  t.contains(out, "ProbeData, 16 bytes")
  t.contains(err, "the TilingData has 16 bytes, but the kernel reads optiling::ProbeData, which has 64")
end)

t.test("nothing is an error where the kernel's source leaves doubt", function()
  local folder = t.folder()
  t.shell(("cp -r %s/. %s"):format(PROBE, t.quote(folder)))
  local kernel = t.read(PROBE .. "/op_kernel/probe.cpp")
  local function add_to_kernel(lines)
    t.write(folder .. "/op_kernel/probe.cpp", (kernel:gsub("}\n$", lines .. "\n}\n")))
  end
  local function plan(fault)
    return t.tilekey(0, "plan", folder, "--in", "x=float16:8", "--in", "parts=int8:5", "--attr", "fault=" .. fault)
  end
  for _, more in ipairs { "#if ORIG_DTYPE_X == 1\nif (TILING_KEY_IS(12)) {}\n#endif", "if (TILING_KEY_IS(K)) {}" } do
    add_to_kernel(more)
    t.contains(plan "key", "first_axis = -100")
  end
  add_to_kernel "if (rare) { GET_TILING_DATA_WITH_STRUCT(Other, data, tiling); }"
  plan "short"
  os.remove(folder .. "/op_kernel/probe.cpp")
  t.contains(plan "key", "first_axis = -100")
end)

local function keyed(status, dtype, ...)
  return t.tilekey(status, "plan", KEYED, "--in", "x=" .. dtype .. ":100", "--out", "y=" .. dtype .. ":100", ...)
end

t.test("a template's key is the vendor's, and is shown by its parameters", function()
  local out = keyed(0, "float16", "--attr", "tiles=32", "--attr", "writes_large=true")
  t.contains(out, ("key         %d "):format(1 | 4 << 8 | 1 << 12))
  assert(out:find "TILES[ =]+32", out)
  t.contains(out, "tiles = 32")
  t.contains(keyed(0, "float32", "--attr", "tiles=4"), "length = 100")
end)

t.test("a template's key is held to its selections", function()
  local function failure(...) return stderr(keyed(1, ...)) end
  t.contains(failure("float32", "--attr", "tiles=32", "--attr", "writes_large=true", "-DWITH_THREE"),
    "the nearest key, 5121, has T = 1")
  t.contains(failure("float16", "--attr", "tiles=5"), "TILES is 5, which its ASCENDC_TPL_UINT_DECL does not list")
  t.contains(failure("float16", "--attr", "tiles=32"),
    "the TilingData has 4 bytes, but the kernel reads LargeData, which has 16")
  t.contains(failure("float16", "--attr", "tiles=2", "--attr", "dtype_in_key=0"),
    "T is bound to input 'x', which is float16")
  -- A selection that the reader skips may be there in the real build.
  t.contains(keyed(0, "float32", "--attr", "tiles=3"), "length = 100")
end)

t.test("the one struct that a kernel's file names is not that of a key which reads in a header", function()
  local folder = t.folder()
  t.shell(("cp -r %s/. %s"):format(KEYED, t.quote(folder)))
  local header = t.read(KEYED .. "/op_kernel/keyed_key.h"):gsub(", ASCENDC_TPL_TILING_STRUCT_SEL%b()", "")
  t.write(folder .. "/op_kernel/keyed_key.h", header)
  t.write(folder .. "/op_kernel/small.h",
    "inline void Small(GM_ADDR tiling) { GET_TILING_DATA_WITH_STRUCT(SmallData, data, tiling); }\n")
  t.write(folder .. "/op_kernel/keyed.cpp", (t.read(KEYED .. "/op_kernel/keyed.cpp")
    :gsub("\ntemplate", '#include "small.h"%0')
    :gsub("REGISTER_TILING_DEFAULT%b();", ""):gsub("GET_TILING_DATA_WITH_STRUCT%(Small.-;", "Small(tiling);")))
  local function plan(status, tiles)
    return t.tilekey(status, "plan", folder, "--in", "x=float16:100", "--out", "y=float16:100", "--attr", tiles)
  end
  t.contains(plan(0, "tiles=2"), "length = 100")
  t.contains(stderr(plan(1, "tiles=32")), "the kernel reads LargeData")
end)

t.test("no blocks are allowed only for empty outputs", function()
  local function plan(status, output)
    return stderr(t.tilekey(status, "plan", KEYED, "--in", "x=float16:0", "--out", output, "--attr", "tiles=2"))
  end
  t.contains(plan(0, "y=float16:0"), "nothing is launched")
  t.contains(plan(1, "y=float16:1"), "the block count is 0")
end)

if t.has "clang++" then
  t.test("clang++ gives the same plans", function()
    for _, call in ipairs {
      PROBE .. " --in x=float16:4x8 --in parts=int8:5",
      KEYED .. " --in x=float32:9 --out y=float32:9 --attr tiles=3",
    } do
      local done = t.shell('CXX=clang++ "$TILEKEY" plan ' .. call)
      t.equal({ done.status, done.out }, { 0, t.shell('"$TILEKEY" plan ' .. call).out })
    end
  end)
end

t.finish()
