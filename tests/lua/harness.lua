-- What the Lua and command tests share. A test file runs from the project's root, as
--   TILEKEY=$PWD/build/tilekey LUA_PATH='tests/lua/?.lua' build/tilekey script FILE [PART OF A TEST'S NAME]
-- and ends with t.finish().
local t = {}
local passed, failed, folders = 0, 0, {}

local function show(value)
  if type(value) ~= "table" then
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (math.type(key) and "" or tostring(key) .. " = ") .. show(item)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b or (a ~= a and b ~= b) end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  for key, item in pairs(a) do
    if not same(item, b[key]) then return false end
  end
  return true
end

function t.test(name, body)
  if arg[1] and not name:find(arg[1], 1, true) then return end
  local ok, why = xpcall(body, debug.traceback)
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    print(("FAIL %s\n%s\n"):format(name, why))
  end
end

-- Compares tables by content, and takes NaN as equal to NaN.
function t.equal(got, want)
  if not same(got, want) then error(("got  %s\nwant %s"):format(show(got), show(want)), 2) end
end

function t.contains(text, part)
  if not text:find(part, 1, true) then error(("%q is not in:\n%s"):format(part, text), 2) end
end

-- Calls f(...), which must raise a message that contains `part`. Returns the message.
function t.fails(part, f, ...)
  local ok, why = pcall(f, ...)
  if ok then error(("no error, but wanted one with %q"):format(part), 2) end
  t.contains(tostring(why), part)
  return why
end

function t.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

function t.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

-- Creates the folders on the way too. Returns the path.
function t.write(path, bytes)
  assert(os.execute("mkdir -p " .. t.quote(path:match "^(.*)/" or ".")))
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  return path
end

-- Runs a shell command, in which "$TILEKEY" is the command under test. Gives { status, out, err }.
function t.shell(command)
  local errors = os.tmpname()
  local pipe = assert(io.popen(("{ %s\n} </dev/null 2>%s"):format(command, errors)))
  local out = pipe:read "a"
  local _, how, code = pipe:close()
  local err = t.read(errors)
  os.remove(errors)
  -- A sanitizer's report must not pass for the failure that a test expects.
  assert(not err:find "Sanitizer" and not err:find "runtime error:", err)
  return { status = how == "signal" and 128 + code or code, out = out, err = err }
end

function t.has(program)
  return t.shell("command -v " .. t.quote(program)).status == 0
end

-- Ends the file, as one that was skipped, unless an optional program is installed.
function t.needs(program)
  if not t.has(program) then os.exit(77, true) end
end

-- Runs the command with these arguments, and checks its exit status. Returns stdout and stderr.
function t.tilekey(status, ...)
  local words = {}
  for i, word in ipairs { ... } do words[i] = t.quote(word) end
  local line = table.concat(words, " ")
  local done = t.shell('"$TILEKEY" ' .. line)
  if done.status ~= status then
    error(("tilekey %s\nexited with %d, not %d\n%s%s"):format(line, done.status, status, done.out, done.err), 2)
  end
  return done.out, done.err
end

-- A new empty folder, with a space in its name. t.finish removes it.
function t.folder()
  folders[#folders + 1] = t.shell("mktemp -d -t 'tilekey test.XXXXXX'").out:match "[^\n]+"
  return folders[#folders]
end

function t.finish()
  for _, folder in ipairs(folders) do os.execute("rm -rf " .. t.quote(folder)) end
  print(("%d passed, %d failed"):format(passed, failed))
  if failed > 0 or passed == 0 then error("tests failed", 0) end
end

return t
