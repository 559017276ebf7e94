local t = require "harness"
local tk = require "tilekey"

t.test("nested lists give the shape", function()
  local x = tk.tensor { { 1, 2, 3 }, { 4, 5, 6.5 }, dtype = "half" }
  t.equal({ x.dtype, x.shape, x.format, #x }, { "float16", { 2, 3 }, "ND", 6 })
  t.equal(x:totable(), { { 1, 2, 3 }, { 4, 5, 6.5 } })
  t.equal(tostring(x), "float16[2, 3]\n[[  1,   2,   3],\n [  4,   5, 6.5]]")
  t.equal(tk.tensor {}.shape, { 0 })
  t.equal(tk.tensor { {}, {} }.shape, { 2, 0 })
  t.equal(tk.tensor { values = 7 }:totable(), 7)
  t.equal(tk.tensor { 1, 2, shape = "2x1" }:totable(), { { 1 }, { 2 } })
end)

t.test("values come from a list, a number, a function or bytes", function()
  t.equal(tk.tensor("int8", { 2, 2 }):values(), { 0, 0, 0, 0 })
  t.equal(tk.tensor("int8", { 2, 2 }, { 1, 2, 3, 4 }):totable(), { { 1, 2 }, { 3, 4 } })
  t.equal(tk.tensor("int8", 3, function(i) return -i end):values(), { 0, -1, -2 })
  t.equal(tk.tensor("int16", 2, "\1\0\0\1"):values(), { 1, 256 })
  for length = 0, 41 do
    t.equal(tk.tensor("int4", length, -1):bytes(), ("\255"):rep(length // 2) .. ("\15"):rep(length % 2))
    t.equal(tk.tensor("int16", length, 0x6261):bytes(), ("ab"):rep(length))
  end
end)

t.test("each kind of element comes back", function()
  t.equal(tk.tensor { true, 0, dtype = "bool" }:values(), { true, false })
  t.equal(tk.tensor { -1, dtype = "uint64" }:bytes(), ("\255"):rep(8))
  t.equal(tk.tensor { math.mininteger, dtype = "int64" }:get(0), math.mininteger)
  t.equal(tk.tensor { { re = 1, im = 2 }, 3, dtype = "c64" }:values(), { { re = 1, im = 2 }, { re = 3, im = 0 } })
  t.equal(tk.tensor { 0 / 0, 1e9, dtype = "half" }:values(), { 0 / 0, math.huge })
  t.fails("read its bytes()", function() return tk.tensor("resource", 1):get(0) end)
end)

t.test("bad values are named", function()
  local endless = {}
  endless[1] = endless
  t.fails("element 1: 300 does not fit in int8", tk.tensor, { 1, 300, dtype = "int8" })
  t.fails("ragged at element 2", tk.tensor, { { 1, 2 }, { 3 } })
  t.fails("got table", tk.tensor, { 1, { 2 } })
  t.fails("got string", tk.tensor, { "1" })
  t.fails("{ re = 1, im = 2 }", tk.tensor, { { re = 1 }, dtype = "c64" })
  t.fails("shape [3], but need [2, 2], or a flat list of 4", tk.tensor, "int8", "2x2", { 1, 2, 3 })
  t.fails("has 1 bytes, but int16[1] takes 2", tk.tensor, "int16", 1, "x")
  t.fails("more than 25 deep", tk.tensor, endless)
  t.fails("and no values", tk.tensor, { { {} } })
  t.fails("not both", tk.tensor, { 1, values = { 1 } })
  t.fails("dtype", tk.tensor, { 1, dtpye = "int8" })
  t.fails("write tk.tensor(dtype, shape, values)", tk.tensor, { 1 }, "int8")
  t.fails("no fixed size", tk.tensor, "string", 1)
  t.fails("overflows", tk.tensor, "int64", 1 << 62)
  t.fails("cannot hold", function() return tk.tensor("int8", { 1 << 40, 0 }):totable() end)
end)

t.test("indices start at 0", function()
  local x = tk.tensor("int32", { 2, 3 })
  x:set(1, 0, 7)
  x:set(5, 9)
  t.equal({ x:get(3), x:get(1, 2) }, { 7, 9 })
  t.equal(tk.tensor("int32", {}, 4):get(), 4)
  t.fails("index 3 is outside the shape [2, 3]", x.get, x, 0, 3)
  t.fails("index -1", x.get, x, -1)
  t.fails("takes 2 indices", x.get, x, 0, 0, 0)
  t.fails("takes 2 indices", x.set, x)
  t.fails("use get(i)", function() return x[1] end)
end)

t.test("a view shares memory and a copy does not", function()
  local x = tk.tensor("half", { 1, 1, 16, 16 }, 1)
  local copy, blocked = x:copy(), x:view { format = "NZ", origin_shape = { 3, 5 } }
  x:set(0, 2)
  t.equal({ copy:get(0), blocked:get(0), x:view { dtype = "uint16" }:get(0) }, { 1, 2, 0x4000 })
  t.equal({ blocked.format, blocked.origin_format, blocked.origin_shape }, { "FRACTAL_NZ", "ND", { 3, 5 } })
  t.equal(x:view { format = "NC1HWC0", origin_format = "NHWC" }.origin_format, "NHWC")
  t.fails("cannot be seen as", x.view, x, { shape = 3 })
  t.fails("name what changes", x.view, x, { 16, 16 })
end)

t.test("a description stands for a tensor where no data is needed", function()
  local abs = tk.registry.get "Abs"
  t.equal(abs:plan({ dtype = "int8", shape = "1x2x3x4", format = "NHWC" }).outputs.y.format, "NHWC")
  t.equal(abs:plan(tk.tensor { 1, 2 }).outputs.y.shape, { 2 })
  t.fails("shape", abs.plan, abs, { dtype = "int8" }, {})
end)

t.test("comparing", function()
  local got, want = tk.tensor { 1, 2.5, 0 / 0 }, tk.tensor { 1, 2, 0 / 0 }
  local passed, summary, figures = got:compare(want)
  t.equal(passed, false)
  t.contains(summary, "worst at [1]: got 2.5, expected 2")
  t.equal(figures, { misses = 1, worst_index = 1, mean_error = 0.25 / 3, max_error = 0.25 })
  t.equal((got:compare(want, { atol = 0.5 })), true)
  t.equal((got:compare(want, { threshold = 0.1 })), true)
  t.equal({ got == got:copy(), got == want, got == tk.tensor { 1 }, got == io.stdout }, { true, false, false, false })
  t.fails("expected float32[1]", got.compare, got, tk.tensor { 1 })
  t.fails("rtol must be a number", got.compare, got, want, { rtol = "1" })
end)

t.test("files", function()
  local folder, x = t.folder(), tk.tensor { { 1.5, -2 }, dtype = "bf16" }
  x:save(folder .. "/x.npy")
  x:save(folder .. "/x.bin")
  t.equal(t.read(folder .. "/x.bin"), "\xC0\x3F\x00\xC0")
  t.equal(tk.load_tensor(folder .. "/x.npy", "bf16"), x)
  t.equal(tk.load_tensor(folder .. "/x.bin", "bf16", "1x2"), x)
  t.fails("such as bfloat16", tk.load_tensor, folder .. "/x.npy")
  t.fails("No such file", x.save, x, folder .. "/absent/x.npy")
end)

t.test("a restricted script has no files, and its tensors count as memory", function()
  local script = t.write(t.folder() .. "/s.lua", [[
    local tk = require "tilekey"
    for _ = 1, 20 do tk.tensor("int8", 3 << 20) end
    print(select(2, pcall(tk.load_tensor, "x.npy")))
    print(select(2, pcall(tk.tensor { 1 }.save, tk.tensor { 1 }, "x.npy")))
    print(select(2, pcall(tk.tensor, "int8", 9 << 20)))]])
  local out = t.tilekey(0, "script", "--restricted", "--max-memory", 8, script)
  t.contains(out, "tk.load_tensor uses files")
  t.contains(out, "save uses files")
  t.contains(out, "out of memory for int8[9437184]")
end)

t.test("misuse raises and never crashes", function()
  local x = tk.tensor { 1, 2 }
  local trap = setmetatable({}, { __index = error, __len = error, __pairs = error })
  local odd = { false, -1, 0.5, "", "\0", trap, io.stdout, x, print, { x }, n = 11 }
  for _, name in ipairs { "get", "set", "totable", "values", "bytes", "copy", "view", "compare" } do
    t.fails("tilekey.tensor expected", x[name], io.stdout)
    for i = 1, odd.n do
      for j = 1, odd.n do pcall(x[name], x, odd[i], odd[j]) end
    end
  end
  t.fails("yield", coroutine.wrap(tk.tensor), "int8", 1, coroutine.yield)
  t.equal(tk.tensor("int8", 3, function(i)
    collectgarbage()
    return #tk.tensor("int8", i)
  end):values(), { 0, 1, 2 })

  debug.getmetatable(x).__gc(x)
  debug.getmetatable(x).__gc(x)
  t.fails("closed", tostring, x)
end)

t.finish()
