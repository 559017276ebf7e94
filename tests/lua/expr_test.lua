local t = require "harness"
local tk = require "tilekey"

t.test("an expression gives its value, or whether it holds", function()
  local digit = tk.compile "TILING_KEY_VAR % 10"
  t.equal({ digit:eval(13), digit:eval "0x10", digit:eval "10000000000000000001", digit:eval(-1) }, { 3, 6, 1, 5 })
  t.equal({ digit:matches(13), digit:matches(20) }, { true, false })
  t.equal(digit:eval_many { 13, "0x10", -1 }, { 3, 6, 5 })
  t.equal(digit:eval_many {}, {})
  t.equal({ digit:is_unsigned(), tk.compile("-1"):is_unsigned() }, { true, false })
end)

t.test("integers and booleans bind as signed, and strings as unsigned", function()
  local names = { SMALL = -1, BIG = "0xFFFFFFFFFFFFFFFF", ON = true, ["Mode::FAST"] = 2 }
  t.equal(tk.compile("(SMALL < 0) + 10 * (BIG < 0) + 100 * ON * Mode::FAST", names):eval(0), 201)
  t.fails("did you mean 'SMALL'?", tk.compile, "SMAL", names)
  t.fails("X must be an integer, a boolean, or a decimal or hex string, not a float", tk.compile, "X", { X = 1.5 })
  t.fails("not a table", tk.compile, "X", { X = {} })
  t.fails("tk.compile: X: ", tk.compile, "X", { X = "three" })
  t.fails("a constant's name", tk.compile, "1", { 7 })
end)

t.test("a fault names its key", function()
  local expr = tk.compile "1 << 100 / TILING_KEY_VAR"
  t.fails("division by zero at key 0", expr.eval, expr, 0)
  t.fails("shift count outside 0..63 at key 1", expr.matches, expr, 1)
  t.fails("at key 1", expr.eval_many, expr, { 50, 1, 0 })
end)

t.test("warnings reach the script", function()
  local warnings, expr = tk.catch_warnings(tk.compile, "TILING_KEY_VAR & 0xFF == 3")
  t.equal({ #warnings, warnings[1].name, expr:eval(3) }, { 1, "precedence", 0 })
end)

t.test("an expression shows how it runs", function()
  local expr = tk.compile "TILING_KEY_VAR == 7"
  t.equal(expr:strategy(), "one masked range test")
  t.equal(expr:disassemble(), "  0  PUSH   TEST        key == 7\n")
  local long = tk.compile("TILING_KEY_VAR" .. ("/3*7"):rep(500)):disassemble()
  t.equal(select(2, long:gsub("\n", "")), 1000)
end)

t.test("wrong arguments raise", function()
  local expr = tk.compile "1"
  t.fails("string expected", tk.compile, 1)
  t.fails("zero byte", tk.compile, "1\0")
  t.fails("takes a table", tk.compile, "1", "names")
  t.fails("is not a key", expr.eval, expr, 1.0)
  t.fails("a key is an integer", expr.eval_many, expr, { 1, true })
  t.fails("takes a table", expr.eval_many, expr, 1)
  for _, method in ipairs { "eval", "matches", "eval_many", "is_unsigned", "strategy", "disassemble" } do
    t.fails("tilekey.expr", expr[method], tk.rules { default = "D" }, 1)
  end
end)

t.test("finalizers that change the constants meanwhile do no harm", function()
  local names, added = { A = 1 }, 0
  local meddler = { __gc = function()
    added = added + 1
    names["N" .. added % 50] = added % 3 > 0 and tostring(added) or nil
  end }
  collectgarbage("incremental", 1, 1000, 1)
  collectgarbage() -- a new pause counts only from the end of a cycle
  for _ = 1, 300 do
    setmetatable({}, meddler)
    local ok, expr = pcall(tk.compile, "TILING_KEY_VAR + 1", names)
    assert(ok and expr:eval(1) == 2 or expr:find "next")
  end
  collectgarbage("incremental", 200, 100, 13)
  assert(added > 0)
end)

t.finish()
