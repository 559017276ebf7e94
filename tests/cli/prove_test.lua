-- How `check --prove` deals with z3, and with programs that only pretend to be it.
local t = require "harness"
t.needs "z3"

local folder = t.folder()

local function rules(first, second)
  return t.write(folder .. "/rules.lua", ([[
    return require "tilekey".rules { default = "D", rules = {
      { expr = "TILING_KEY_VAR * %s", struct = "A" }, { expr = "TILING_KEY_VAR * %s", struct = "B" } } }
  ]]):format(first, second))
end

-- With `script` as the only program on the PATH.
local function prove_with(script)
  local bin = t.folder()
  if script then t.shell("chmod +x " .. t.quote(t.write(bin .. "/z3", "#!/bin/sh\n" .. script))) end
  return t.shell(('PATH=%s "$TILEKEY" check --prove %s'):format(t.quote(bin), t.quote(rules("3 == 1", "5 == 1"))))
end

t.test("z3 gives a witness or a proof", function()
  t.contains(select(2, t.tilekey(1, "check", "--prove", rules("3 == 1", "9 == 3"))), "12297829382473034411")
  t.contains(select(2, t.tilekey(0, "check", "--prove", rules("3 == 1", "5 == 1"))), "z3 proves")
end)

t.test("running out of time decides nothing", function()
  local done = prove_with "echo timeout"
  t.equal(done.status, 0)
  t.contains(done.err, "undecided")
end)

t.test("a missing, broken or wrong z3 leaves the pair undecided, and says why", function()
  for script, message in pairs {
    [false] = "install the package z3",
    ["echo out of order >&2"] = 'z3 gave no verdict, but "out of order"',
    ["echo sat; echo '((key #x0000000000000007))'"] = "both rules match key 7, but they do not",
  } do
    local done = prove_with(script)
    t.contains(done.err, "[undecided-overlap]")
    t.contains(done.err, message)
  end
end)

t.finish()
