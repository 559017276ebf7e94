local t = require "harness"
local tk = require "tilekey"

local function rule(expr, struct)
  return { expr = expr:gsub("%f[%w]K%f[%W]", "TILING_KEY_VAR"), struct = struct }
end

t.test("rules look keys up, and show what they hold", function()
  local list = { rule("K == ONE", "ns::A"), rule("K >= 10 && K <= 15", "ns::B"), rule("K == 11", "ns::B") }
  local rules = tk.rules { default = "Data", rules = list, keys = { -1, "0xB", 1, 1 }, constants = { ONE = 1 } }
  t.equal({ rules:lookup(1), rules:lookup "12", rules:lookup(-1) }, { "ns::A", "ns::B", "Data" })
  t.equal({ rules:matching(11), rules:matching(2) }, { { 2, 3 }, {} })
  t.equal({ rules:default(), rules:structs(), rules:keys() }, { "Data", { "Data", "ns::A", "ns::B" }, { 1, 11, -1 } })
  t.equal(rules:list(), list)
  t.equal(tk.rules { default = "Data" }:strategy(), "always the default")
end)

t.test("a conflict names its key, when building or when looking up", function()
  local spec = { default = "Data", rules = { rule("K == 1", "A"), rule("K & 0xFF", "C") } }
  t.fails("key 1 has two structs: 'A' by \"TILING_KEY_VAR == 1\", and 'C' by", tk.rules, spec)
  spec.keys = { 2 }
  local warnings, rules = tk.catch_warnings(tk.rules, spec)
  t.equal({ #warnings, warnings[1].name, rules:lookup(2) }, { 1, "unreachable-rule", "C" })
  t.fails("key 1 has two structs", rules.lookup, rules, 1)
end)

t.test("structs and templates can be given as objects", function()
  local data = tk.struct { name = "Data", fields = { { name = "n", type = "uint32_t" } } }
  local template = tk.template { name = "T", params = { { name = "N", kind = "uint", bits = 2, values = { 16, 32 } } },
    selections = { { values = { N = { 16 } } }, { values = { N = { 32 } }, struct = "Wide" } } }
  local warnings, rules = tk.catch_warnings(tk.rules,
    { default = data, template = template, rules = { rule("N == 32", data) } })
  t.equal({ rules:lookup(0), rules:lookup(1), #warnings, warnings[1].name }, { "Data", "Wide", 1, "rule-disagrees" })
end)

t.test("undecided pairs are listed, and written for a prover", function()
  local _, rules = tk.catch_warnings(tk.rules,
    { default = "D", rules = { rule("K * 3 == 1", "A"), rule("K * 5 == 1", "B") } })
  t.equal(rules:undecided(), { { 1, 2 } })
  t.contains(rules:smt(1, 2), "(bvmul v0 v1)")
  t.fails("there is no rule 3: they are numbered 1 to 2", rules.smt, rules, 1, 3)
end)

t.test("a rule may be an expression and a struct, in that order", function()
  local rules = tk.rules { default = "D", rules = {
    { "TILING_KEY_VAR == 1", "A" }, { "TILING_KEY_VAR == 2", tk.struct { name = "B", fields = {} } },
    rule("K == 3", "C"),
  } }
  t.equal({ rules:lookup(1), rules:lookup(2), rules:lookup(3), rules:lookup(4) }, { "A", "B", "C", "D" })
  t.fails("rules[1]: a rule is { expr, struct }", tk.rules, { default = "D", rules = { { "1" } } })
  t.fails("the expression must be a string, not 1", tk.rules, { default = "D", rules = { { 1, "A" } } })
  t.fails("the struct's name must be a string", tk.rules, { default = "D", rules = { { "1", {} } } })
end)

t.test("a wrong declaration is named", function()
  t.fails("default", tk.rules, { rules = {} })
  t.fails("need a default", tk.rules, { default = "" })
  t.fails("did you mean 'keys'", tk.rules, { default = "D", key = {} })
  t.fails("a list of their own", tk.rules, { default = "D", rule("1", "A") })
  t.fails("rules[1]", tk.rules, { default = "D", rules = { { expr = "1" } } })
  t.fails("rules[1].struct must be a string", tk.rules, { default = "D", rules = { rule("1", 5) } })
  t.fails("rule 2: '=' is not an operator", tk.rules, { default = "D", rules = { rule("1", "A"), rule("K = 1", "A") } })
  t.fails("is not a key", tk.rules, { default = "D", keys = { 1.5 } })
  t.fails("made by tk.template", tk.rules, { default = "D", template = {} })
  local rules = tk.rules { default = "D" }
  for name in ("lookup matching default structs list keys strategy undecided smt"):gmatch "%a+" do
    t.fails("tilekey.rules", rules[name], tk.compile "1", 1, 1)
  end
end)

t.test("rules outlive their declaration under constant collection", function()
  collectgarbage("incremental", 1, 1000, 1)
  collectgarbage() -- a new pause counts only from the end of a cycle
  local list = {}
  for i = 1, 100 do list[i] = rule("K == " .. i, tk.struct { name = "S" .. i, fields = {} }) end
  local rules = tk.rules { default = "D" .. #list, rules = list }
  for i = 1, 100 do list[i] = nil end
  collectgarbage()
  collectgarbage("incremental", 200, 100, 13)
  t.equal({ rules:lookup(77), rules:lookup(0) }, { "S77", "D100" })
end)

t.finish()
