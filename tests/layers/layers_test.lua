-- The shape of the source: folders keep to their order, and no name means two things.
local t = require "harness"

local function files(pattern)
  return t.shell(("find src lua -name %s | sort"):format(t.quote(pattern))).out:gmatch "[^\n]+"
end

-- The architecture's table of folders, from the lowest up.
local folders = {}
for folder in t.read("docs/architecture.md"):match("## Folders(.-)\n## "):gmatch "\n| `([%w_/]+/)`" do
  folders[#folders + 1] = folder
end

local function rank(path)
  local found
  for i, folder in ipairs(folders) do
    if path:sub(1, #folder) == folder and (not found or #folder > #folders[found]) then found = i end
  end
  return assert(found, path .. " is in no folder of docs/architecture.md")
end

local function is_client(path) return path:find "^lua/" or path:find "^src/cli/" end

t.test("a folder includes only those above it, and clients only the public API", function()
  for path in files "*.[ch]" do
    for header in t.read(path):gmatch '#include "([%w_]+/[%w_/]+%.h)"' do
      local included = header:find "^lua/" and header or "src/" .. header
      if path:find "^src/cli/" and io.open("src/cli/" .. header) then included = "src/cli/" .. header end
      assert(rank(included) <= rank(path), path .. " includes " .. header)
      local is_open = is_client(included) or included:find "^src/guard/"
      assert(not is_client(path) or is_open, path .. " includes the private " .. header)
    end
  end
end)

-- These are parts of simd/simd.h, and the other half of expr/arithmetic.h. One build takes one of each.
local alternatives = { "^src/simd/avx", "^src/simd/neon", "^src/simd/portable", "^src/expr/vector_word" }

t.test("all private headers can be included together", function()
  local lines = { "#define TK_NO_POSITIONS" }
  for path in files "*.h" do
    local skipped = false
    for _, pattern in ipairs(alternatives) do skipped = skipped or path:find(pattern) end
    if not skipped then lines[#lines + 1] = ('#include "%s"'):format(path) end
  end
  assert(#lines > 90)
  local all = t.folder() .. "/all.c"
  t.write(all, table.concat(lines, "\n") .. "\n")
  local done = t.shell("$TILEKEY_CC -std=c11 -D_GNU_SOURCE -DTK_FOR_PORTABLE -Werror -fsyntax-only -I. -Iinclude -Isrc "
    .. "-Isrc/cli $TILEKEY_CFLAGS " .. t.quote(all))
  assert(done.status == 0, done.err)
end)

t.test("no prefixed type is defined twice", function()
  local seen = {}
  for path in files "*.[ch]" do
    local text = "\n" .. t.read(path)
    for _, pattern in ipairs { "struct (tk_[%w_]+) {", "enum (tk_[%w_]+) {", "union (tk_[%w_]+) {" } do
      for name in text:gmatch(pattern) do
        assert(not seen[name], ("%s is defined in %s and in %s"):format(name, seen[name], path))
        seen[name] = path
      end
    end
  end
end)

t.finish()
