local t = require "harness"

local function commands()
  local names = {}
  for name in t.tilekey(0, "--help"):gmatch "\n  (%l+) " do names[#names + 1] = name end
  assert(#names >= 2)
  return names
end

t.test("every command has help with an example", function()
  for _, name in ipairs(commands()) do
    local help = t.tilekey(0, name, "--help")
    t.contains(help:match "\nexamples:\n.*", "tilekey " .. name)
    t.equal(t.tilekey(0, "help", name), help)
  end
end)

t.test("the man page has every command", function()
  local page = t.tilekey(0, "help", "--man")
  for _, name in ipairs(commands()) do t.contains(page, ".SS tilekey " .. name) end
end)

t.test("completion offers commands and their flags", function()
  local script = t.write(t.folder() .. "/completion", (t.tilekey(0, "help", "--completion")))
  local function complete(words, index)
    local line = ('source %s; COMP_WORDS=(%s); COMP_CWORD=%d; _tilekey; echo "${COMPREPLY[*]}"')
    return t.shell("bash -c " .. t.quote(line:format(t.quote(script), words, index))).out
  end
  t.equal(complete("tilekey scr", 1), "script\n")
  t.equal(complete("tilekey script --max-m", 2), "--max-memory\n")
end)

t.test("bad usage exits with 2 and names the slip", function()
  local cases = {
    { "usage: tilekey COMMAND" },
    { "did you mean 'script'?", "scirpt" },
    { "'tilekey --help' lists them", "help", "zzzzzz" },
    { "did you mean --restricted?", "script", "--restrict", "x.lua" },
    { "unknown flag '-z'", "script", "-z" },
    { "--max-memory needs a value", "script", "--max-memory" },
    { "--restricted takes no value", "script", "--restricted=1", "x.lua" },
    { "not 'lots'", "script", "--max-memory=lots", "x.lua" },
    { "too few arguments", "script" },
    { "unexpected argument 'b'", "help", "a", "b" },
    { "unknown command '?[2J'", "\27[2J" },
  }
  for _, case in ipairs(cases) do
    local out, err = t.tilekey(2, table.unpack(case, 2))
    t.equal(out, "")
    t.contains(err, case[1])
  end
end)

t.test("the version names the instruction set", function()
  t.equal(t.shell('TILEKEY_ISA=portable "$TILEKEY" --version').out,
    ("tilekey %s (portable)\n"):format(require "tilekey".version))
end)

t.test("a full disk fails the command", function()
  local done = t.shell('"$TILEKEY" --help >/dev/full')
  t.equal(done.status, 1)
  t.contains(done.err, "No space left")
end)

t.test("no command lists a flag twice", function()
  for command in t.tilekey(0, "--help"):gmatch "\n  (%S+)" do
    local seen = {}
    for flag in t.tilekey(0, "help", command):match "\nflags:(.-)\n\n":gmatch "\n  [-%a, ]-%-%-([%w-]+)" do
      assert(not seen[flag], command .. " --" .. flag)
      seen[flag] = true
    end
    assert(seen.help, command)
  end
end)

t.finish()
