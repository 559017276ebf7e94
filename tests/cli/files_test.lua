-- Whatever an output's path names, the commands lose nothing of the user's.
local t = require "harness"
local tk = require "tilekey"

local function in_new_folder(commands)
  local folder = t.folder()
  tk.tensor("float32", { 1, 2 }, function(i) return i end):save(folder .. "/x.npy")
  local done = t.shell(("root=$PWD; cd %s && %s"):format(t.quote(folder), commands))
  return done, folder
end

local reduce = '"$TILEKEY" run ReduceMax --in x=x.npy '

t.test("standard output is added to, whether or not it was opened for appending", function()
  for _, redirect in ipairs { ">", ">>" } do
    local _, folder =
      in_new_folder(("{ printf a; %s --out idx=/dev/stdout; printf b; } %s log"):format(reduce, redirect))
    t.equal(t.read(folder .. "/log"), "a\1\0\0\0b")
  end
end)

t.test("one file under two spellings is refused, and kept", function()
  local links = "printf old > old; ln -s old soft; ln old hard; "
  for _, flags in ipairs {
    "--out idx=./old", "--out idx=soft", "--out idx=hard", "--trace soft", "--out idx=/dev/fd/5 5>>old",
  } do
    local done, folder = in_new_folder(links .. reduce .. "--out y=old " .. flags)
    t.contains(done.err, "written twice")
    t.equal(t.read(folder .. "/old"), "old")
  end
end)

t.test("a descriptor that the user never opened is not taken for an output", function()
  local done = in_new_folder(reduce .. "--out y=y.bin --out idx=/dev/fd/3 3>&-; ls -A")
  t.contains(done.err, "/dev/fd/3")
  t.equal(done.out, "x.npy\n")
end)

t.test("emit refuses two headers that are one file", function()
  local done = in_new_folder("ln -s one add_custom_entry.h; ln -s one add_custom_tiling_key.h; "
    .. '"$TILEKEY" emit "$root/examples/add_custom.lua" --out .; test ! -e one')
  t.contains(done.err, "written twice")
  t.equal(done.status, 0)
end)

t.finish()
