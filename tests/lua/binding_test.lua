-- What every part of the module shares: keys, handles, warnings and the reading of declarations.
local t = require "harness"
local tk = require "tilekey"

t.test("a key is an integer or a string, never a float", function()
  t.equal(tk.format_key(-1), "18446744073709551615")
  t.equal(tk.format_key "0x10", "16")
  t.equal(tk.format_key "10000000000000000001", "10000000000000000001")
  t.fails("or a decimal or hex string", tk.format_key, 10000000000000000001)
  t.fails("got table", tk.format_key, {})
  t.fails("zero byte", tk.format_key, "1\0002")
  t.fails("does not fit in 64 bits", tk.format_key, "18446744073709551616")
end)

t.test("warnings are caught by the innermost call, beside the results", function()
  local inner
  local outer, a, b = tk.catch_warnings(function(x)
    inner = tk.catch_warnings(tk.compile, "1 < TILING_KEY_VAR < 5")
    tk.compile "TILING_KEY_VAR & 0xFF == 3"
    return x, nil
  end, 7)
  t.equal({ outer[1].name, inner[1].name, a, b }, { "precedence", "chained-comparison", 7 })
  t.contains(outer[1].text, "TILING_KEY_VAR & 0xFF == 3\n")
  t.fails("boom", tk.catch_warnings, function() error(tk.compile "TILING_KEY_VAR & 1 == 1" and "boom") end)
end)

t.test("a method refuses anything but its own handle", function()
  local expr = tk.compile "TILING_KEY_VAR"
  t.equal(getmetatable(expr), "tilekey.expr")
  for _, other in ipairs { 1, "x", {}, io.stdout, tk.rules { default = "D" } } do
    t.fails("tilekey.expr expected", expr.eval, other, 1)
  end
end)

t.test("a handle that is closed twice stays closed", function()
  local expr = tk.compile "TILING_KEY_VAR"
  local finalize = debug.getmetatable(expr).__gc
  finalize(expr)
  finalize(expr)
  t.fails("is closed", expr.eval, expr, 1)
end)

t.test("a handle that a finalizer revives is closed", function()
  local revived
  setmetatable({ tk.compile "TILING_KEY_VAR" }, { __gc = function(holder) revived = holder[1] end })
  collectgarbage()
  t.fails("is closed", revived.eval, revived, 1)
end)

t.test("a slip in a declaration is named with its path", function()
  local function struct(fields) return tk.struct { name = "S", fields = fields } end
  local good = { name = "n", type = "uint32_t" }
  t.fails("tk.struct takes a table, not 'S'", tk.struct, "S")
  t.fails("fields[2]: unknown field 'cuont'; did you mean 'count'?", struct, { good, { cuont = 1 } })
  t.fails("unknown field 'zzzzzz'; use one of: ", struct, { { zzzzzz = 1 } })
  t.fails("fields[1].count must be an integer in", struct, { { name = "n", type = "char", count = 1.5 } })
  t.fails("fields[1].name must be a string, not true", struct, { { name = true, type = "char" } })
  t.fails("fields[2] must be a table, not 3", struct, { good, 3 })
  t.fails("fields: item 2 is nil", struct, { good, nil, good })
  t.fails("fields must be a table, not a function", struct, print)
end)

t.finish()
