local t = require "harness"

local folder = t.folder()

local function sweep(status, op, ...)
  return t.tilekey(status, "sweep", op, "--load", "tests/cli/data/operators.lua",
    "--max-elements", 5000, "--cases", 44, ...)
end

local function reference(body) return t.write(folder .. "/it's.lua", 'local tk = require "tilekey"\n' .. body) end

local function repeated(out)
  local done = t.shell('"$TILEKEY"' .. out:match "repeat: tilekey([^\n]*)")
  t.equal(done.status, 1)
  return done.out
end

t.test("a right kernel passes, and the keys that it never gets are listed", function()
  t.equal(sweep(0, "AddRight", "--against", "Add"), [[
AddRight against Add: 44 passed, 0 failed, 0 refused
keys: 4 of 6 reached; never reached:
  512  T=float32 SIZE=3
  513  T=float16 SIZE=3
]])
  t.contains(sweep(0, "AddRight", "--dtype", "half", "--in", "x=7"),
    "with no reference: 44 passed, 0 failed, 0 refused\nkeys: 1 of 6")
end)

t.test("a finding of checked mode is shrunk, and its command repeats it", function()
  local out = sweep(1, "AddWholeBlocks", "--against", "Add", "--dtype", "float32")
  t.contains(out, "--in x=float32:1 --in y=float32:1 --platform Ascend910B")
  t.equal(repeated(out):match "\n(.-)\nrepeat", out:match "\n(.-)\nrepeat")
  t.equal(sweep(1, "AddWholeBlocks", "--against", "Add", "--dtype", "float32"), out)
end)

t.test("shrinking finds the exact edge", function()
  assert(sweep(1, "AddShort", "--tile", 1024):find "%-%-in x=float%d+:1001 ")
  local out = sweep(1, "AddRight", "--attr", "limit=77", "--attr", "limit=100000", "--in", "x=Nx2")
  assert(out:find "failure: plan, .-too long.- %-%-in x=float%d+:39x2 .- %-%-attr limit=77 ", out)
end)

t.test("a wrong result names the worst element", function()
  local out = sweep(1, "AddRight", "--against", "Sub", "--range", "1,1", "--range", "y=2,2")
  t.contains(out, "failure: wrong-result")
  t.contains(repeated(out), "worst at [0]: got 3, expected -1")
  sweep(0, "AddRight", "--against", "Sub", "--range", "0,1", "--atol", 2.01)
  t.contains(sweep(1, "AddRight", "--against", "Less"), "but expected bool")
end)

t.test("the reference may be a Lua function", function()
  local right = reference [[return function(x, y, attrs)
    assert(attrs.limit == 1 << 30)
    return tk.tensor(x.dtype, x.shape, function(i) return x:get(i) + y:get(i) end)
  end]]
  t.contains(sweep(0, "AddRight", "--against", right), "44 passed")
  t.contains(repeated(sweep(1, "AddRight", "--against", reference "return function(x) return x end")), "z differs")
  t.contains(sweep(1, "AddRight", "--against", reference "return function() end"), "returned 0 values")
  t.contains(sweep(1, "AddRight", "--against", reference "return function() return 1 end"), "returned a number")
  t.contains(select(2, sweep(1, "AddRight", "--against", reference "return 1")), "must return a function")
end)

t.test("a dynamic input is a list, and loses members when it is shrunk", function()
  local out = sweep(1, "AddN", "--dtype", "int32", "--against", reference "return function(x) return x[1] end")
  t.contains(out, " --in x=int32:1 --in x=int32:1 --platform")
end)

t.test("the lengths cover the edges", function()
  local _, err = sweep(0, "AddRight", "--cases", 300, "--dtype", "float32", "--in", "x=N", "--tile", 1000,
    "--platform", "910B,vector_cores=77",
    "--against", reference "return function(x, y) print(#x) return tk.registry.get 'Add'(x, y) end")
  for _, length in ipairs { 0, 1, 7, 8, 9, 76, 77, 78, 999, 1000, 1001 } do t.contains(err, "\n" .. length .. "\n") end
end)

t.test("patterns relate the inputs, and a sweep that tests nothing fails", function()
  t.contains(sweep(0, "RmsNorm", "--in", "x=MxN", "--in", "gamma=N"), "0 failed")
  t.contains(select(2, sweep(1, "RmsNorm", "--in", "x=3", "--in", "gamma=4")), "every case was refused")
  t.contains(select(2, sweep(1, "AddRight", "--dtype", "int8")), "none of the dtypes that were asked for")
end)

t.test("other platforms have other rules", function()
  t.contains(sweep(1, "AddRight", "--platform", "all"), "--platform Ascend")
end)

t.test("optional inputs, formats, the switch and listed keys vary too", function()
  local script = t.write(folder .. "/varied.lua", [[return require "tilekey".op "Varied" {
    inputs = { { "x", dtypes = { "half", "int8" }, formats = { "ND", "NHWC" } }, { "bias", optional = true } },
    determinism = "supported",
    outputs = { { "y", like = "x" } },
    infer = function() return { y = { shape = { 0 } } } end,
    tiling = function(ctx)
      assert(ctx.x.format == "ND" or ctx.x.rank == 4)
      return { key = (ctx.bias and 1 or 0) + (ctx.x.format == "NHWC" and 2 or 0) + (ctx.deterministic and 4 or 0) }
    end,
    kernels = { { keys = { 0, 1, 2, 3, 4, 5, 6, 7, 99 }, run = function() end } } }]])
  t.contains(sweep(0, "Varied", "--load", script), "keys: 8 of 9 reached; never reached:\n  99\n")
  local absent = reference "return function(x, bias) assert(not bias) return tk.tensor(x.dtype, 0) end"
  t.contains(sweep(0, "Varied", "--load", script, "--in", "x=int8", "--deterministic", "--against", absent), "1 of 9")
end)

t.test("a warning is shown once, and does not fail", function()
  local out = sweep(0, "Sin", "--range", "70000,80000", "--dtype", "float32")
  assert(out:find "^warning: %S+, in %d%d cases\n.-65504.-\nrepeat: tilekey sweep Sin ", out)
  t.equal(select(2, out:gsub("repeat:", "")), 1)
end)

t.test("a long list of keys is cut", function()
  assert(sweep(0, "ReduceSum", "--in", "x=half:3"):find "\n  and %d+ more\n$")
end)

t.test("JSON", function()
  local out = sweep(1, "AddShort", "--json"):gsub("%s+", "")
  t.contains(out, '"keys":{"declared":6,"reached":["0","1","256","257"],"unreached_count":2,"unreached":["512","513"]}')
  t.contains(out, '"repeat":"tilekeysweepAddShort--load')
end)

t.test("mistakes are named", function()
  t.contains(select(2, sweep(1, "AddRight", "--in", "x=mxn")), "each capital letter")
  t.contains(select(2, sweep(2, "AddRight", "--range", "2,1")), "LOW,HIGH")
  t.contains(select(2, sweep(1, "AddRight", "--range", "q=1,2")), "no input 'q'")
  t.contains(select(2, sweep(1, "AddRight", "--against", "Ad")), "did you mean")
  t.contains(select(2, sweep(1, "Conv2D")), "only a prototype")
end)

t.finish()
