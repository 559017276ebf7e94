-- The SMT-LIB export against our own evaluation, judged by z3.
local t = require "harness"
t.needs "z3"

local tk = require "tilekey"

local expressions = {
  "K * 3 + 7 - (K << 2) ^ K >> 1 | K & 12", "+K / 3 + K % 7", "-K + ~K + !K",
  "-(K > 2) * 7 / 2 + -(K >= 5) * 7 % 4", "-(K != 1) >> 3", "(K < -1) + 2 * (-1 < (K == 5)) + 4 * (-1 <= (K <= 5))",
  "(-1 > !K) + 2 * (-1 >= !K) + 4 * (K > -1)",
  "100 / K", "100 % K", "1 << K", "K && 10 / K", "K > 63 || 1 << K", "K ? 10 / K : 1 << K - 1", "-(1 / K)",
}

t.test("z3 finds the values and faults that evaluation does", function()
  local script, expected = {}, {}
  local function ask(text, key, answer)
    local _, rules = tk.catch_warnings(tk.rules, { default = "D", rules = {
      { expr = text, struct = "D" }, { expr = "TILING_KEY_VAR == " .. tk.format_key(key), struct = "D" } } })
    script[#script + 1] = rules:smt(1, 2) .. "(reset)\n"
    expected[#expected + 1] = answer .. "\n"
  end
  for _, short in ipairs(expressions) do
    local text = short:gsub("K", "TILING_KEY_VAR")
    local _, expr = tk.catch_warnings(tk.compile, text)
    for _, key in ipairs { 0, 5, -2 } do
      local ok, value = pcall(expr.eval, expr, key)
      ask(ok and ("(%s) == %su"):format(text, tk.format_key(value)) or ("(%s) | 1"):format(text), key,
        ok and "sat" or "unsat")
    end
  end
  ask("TILING_KEY_VAR == 4", 5, "unsat")
  local path = t.write(t.folder() .. "/questions.smt2", table.concat(script))
  t.equal(t.shell("z3 " .. t.quote(path)).out, table.concat(expected))
end)

t.finish()
