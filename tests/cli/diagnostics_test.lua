-- Each diagnostic has a section in the manual, whose example draws it.
local t = require "harness"

local page = t.read "docs/diagnostics.md"
local declaration, selection, default = page:match "```cpp\n(.-\n)(.-\n)(.-\n)```"

local function completed(example)
  local declares, selects = example:find "ASCENDC_TPL_ARGS_DECL", example:find "ASCENDC_TPL_SEL%("
  local needs_default = example:find "FOR_TILINGKEY" and not example:find "DEFAULT" and not example:find "no default"
  return (selects and not declares and declaration or "") .. (needs_default and default or "") .. example
    .. (declares and not selects and selection or "")
end

-- Returns what to check: the only file, or the folder of several.
local function write_files(example)
  local folder, files, path, count = t.folder(), {}, "op.cpp", 0
  for line in example:gmatch "(.-)\n" do
    path = line:match "^[/-][/-] ([%w_/]+%.%a+)$" or path
    count = count + (files[path] and 0 or 1)
    files[path] = (files[path] or "") .. line .. "\n"
  end
  for name, text in pairs(files) do t.write(folder .. "/" .. name, text) end
  return count == 1 and folder .. "/" .. path or folder
end

local has_z3 = t.has "z3"
local sections = 0

for name, severity in t.tilekey(0, "check", "--list"):gmatch "(%S+) +(%a+)[^\n]*\n" do
  sections = sections + 1
  t.test(name, function()
    local stated, example = page:match("\n### " .. name:gsub("-", "%%-") .. "\n\n(%a+)%..-```[%a ]+\n(.-\n)```")
    t.equal(stated:lower(), severity)
    local flag = example:match "^// (%-%-%a+)\n" or ""
    if flag == "--prove" and not has_z3 then return end
    local done = t.shell(('"$TILEKEY" check %s %s'):format(flag, t.quote(write_files(completed(example)))))
    assert(done.err:find(severity .. ": [^\n]*%[" .. name:gsub("-", "%%-") .. "%]"), done.err)
    if severity == "error" then t.equal(done.status, 1) end
  end)
end

t.test("the page has no other sections", function()
  t.equal(select(2, page:gsub("\n### ", "")), sections)
end)

t.test("the manual explains each finding of a run", function()
  local manual = t.shell("cat docs/*.md").out
  local rows = t.read("include/tilekey/findings.h"):match "#define TK_RUN_FINDINGS(.-)\n//"
  assert(#rows > 1000)
  for name in rows:gmatch ', "([%l-]+)", %u' do
    assert(manual:find("`" .. name .. "`", 1, true), name .. " is not in docs/")
  end
end)

t.finish()
