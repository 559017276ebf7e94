local t = require "harness"

t.test("the manual's reference is what the registry holds", function()
  local marker = "is the output of `tilekey ops --markdown`.\n\n"
  local page = t.read "docs/builtin-operators.md"
  local _, last = page:find(marker, 1, true)
  assert(page:sub(last + 1) == t.tilekey(0, "ops", "--markdown"),
    "replace the end of docs/builtin-operators.md with the output of 'tilekey ops --markdown'")
end)

t.finish()
