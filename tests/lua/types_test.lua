local t = require "harness"
local tk = require "tilekey"

t.test("dtypes and formats are described", function()
  t.equal(tk.dtype "half",
    { name = "float16", constant = "DT_FLOAT16", number = 1, kind = "real", bits = 16, size = 2 })
  t.equal(tk.dtype(29), { name = "int4", constant = "DT_INT4", number = 29, kind = "signed", bits = 4 })
  t.equal(tk.format "nz", { name = "FRACTAL_NZ", constant = "FORMAT_FRACTAL_NZ", number = 29 })
  t.equal(tk.format(2).name, "ND")
end)

t.test("unknown ones are refused", function()
  t.fails("did you mean float16?", tk.dtype, "flot16")
  t.fails("no dtype has the number 4294967297", tk.dtype, (1 << 32) + 1)
  t.fails("a dtype is a name such as", tk.dtype, {})
  t.fails("no format has the number -1", tk.format, -1)
  t.fails("got no value", tk.format)
end)

t.test("sets are joined", function()
  t.equal(tk.dtypes("FLOAT", { "IndexNumberType", 27 }), { "float32", "float16", "int32", "int64", "bfloat16" })
  t.equal(#tk.dtypes(), 41)
  t.fails("no nil inside", tk.dtypes, { "half", nil, "int8" })
end)

t.test("promotion folds from the left", function()
  t.equal(tk.promote("f16", "bf16", "c32"), "complex64")
  t.equal(tk.promote("bf16", "c32", "f16"), "complex32")
  t.fails("uint16 and int8 cannot be promoted", tk.promote, "u16", "s8")
end)

t.test("shapes", function()
  t.equal(tk.broadcast({ 4, 1, 1 }, "3x1", 2.0, {}), { 4, 3, 2 })
  t.equal(tk.storage_shape({ 2, 2, 32, 32 }, "HWCN", "FRACTAL_Z", "half"), { 8, 2, 16, 16 })
  t.equal(tk.storage_shape({ 20, 28 }, "ND", "NZ", "float32", 8), { 4, 2, 16, 8 })
  t.fails("do not broadcast", tk.broadcast, 2, 3)
  t.fails("not 2.5", tk.broadcast, { 2.5 })
  t.fails("got string", tk.broadcast, { "2" })
  t.fails("negative", tk.broadcast, { -2 })
  t.fails("no named fields", tk.broadcast, { rows = 2 })
  t.fails("at most 25", tk.broadcast, { ("x"):rep(26):byte(1, -1) })
end)

t.finish()
