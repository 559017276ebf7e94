-- Runs the manual's examples, page by page, in a scratch folder that sees examples/, docs/ and tests/.
--   ```lua       a script, which must succeed
--   ```c         with a main: a program, which must build and succeed
--   ```console   lines of "$ command", each followed by its output; "..." stands for any lines
local t = require "harness"

local root = t.shell("pwd").out:match "[^\n]+"
local build = os.getenv "TILEKEY":match "^(.*)/"

local function run(folder, command)
  return t.shell(("cd %s && PATH=%s:$PATH && { %s\n} 2>&1"):format(t.quote(folder), t.quote(build), command))
end

local function succeed(folder, command)
  local done = run(folder, command)
  assert(done.status == 0, done.out)
end

local function lines(text)
  local list = {}
  for line in text:gsub("%s+$", ""):gmatch "[^\n]*" do list[#list + 1] = line:gsub("%s+$", "") end
  return list
end

local function matches(want, w, got, g)
  if not want[w] then return not got[g] end
  if want[w] == "..." then return matches(want, w + 1, got, g) or got[g] and matches(want, w, got, g + 1) end
  return want[w] == got[g] and matches(want, w + 1, got, g + 1)
end

local runners = {}

function runners.lua(folder, text)
  t.write(folder .. "/example.lua", text)
  succeed(folder, "tilekey script example.lua")
end

function runners.c(folder, text)
  t.write(folder .. "/example.c", text)
  succeed(folder, ("%s -std=c11 -Wall -Werror -I%s example.c %s -lm -pthread -o example && ./example"):format(
    os.getenv "TILEKEY_CC" or "cc", t.quote(root .. "/include"), t.quote(build .. "/src/libtilekey.a")))
end

function runners.console(folder, text)
  local steps = 0
  for step in ("\n" .. text):gsub("\\\n", ""):gsub("\n%$ ", "\0"):gmatch "\0([^\0]*)" do
    local command, want = step:match "([^\n]*)\n?(.*)"
    local got = run(folder, command).out
    assert(matches(lines(want), 1, lines(got), 1), ("$ %s\n%s\nbut the manual has\n%s"):format(command, got, want))
    steps = steps + 1
  end
  assert(steps > 0, "no command")
end

local function check_links(page, text)
  for target in text:gsub("\n```.-\n```", ""):gsub("`[^`\n]*`", ""):gmatch "%]%(([^)#:]+)[#)]" do
    assert(io.open((page:match "^.*/" or "") .. target), "no such file: " .. target):close()
  end
end

for page in t.shell("ls README.md docs/*.md").out:gmatch "[^\n]+" do
  local text, folder = t.read(page), t.folder()
  succeed(folder, ("ln -s %s/examples %s/docs %s/tests ."):format(t.quote(root), t.quote(root), t.quote(root)))
  t.test(page .. " links", function() check_links(page, text) end)
  for start, kind, block in text:gmatch "()\n```([^\n]*)\n(.-)\n```" do
    if runners[kind] and (kind ~= "c" or block:find "int main") then
      local line = select(2, text:sub(1, start):gsub("\n", "")) + 1
      t.test(page .. ":" .. line, function() runners[kind](folder, block .. "\n") end)
    end
  end
end

t.finish()
