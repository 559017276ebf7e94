-- Each kind of bad input gets one message, which says what to do.
local t = require "harness"
local tk = require "tilekey"
local p = dofile "tests/import/project.lua"

local function operator(text) return p.write { ["op_host/bad.cpp"] = text } end
local good = operator(p.host("Good", 1))

t.test("a folder that is no operator", function()
  local empty = t.folder()
  t.contains(p.failure(empty), empty .. " is not an operator that can be imported")
  t.contains(p.failure(empty .. "/absent"), "cannot find the operator '" .. empty .. "/absent': No such file")
  t.contains(p.failure(good .. "/op_host/bad.cpp"), "is not a folder")
  t.contains(p.failure(operator "int unrelated;\n"), "none of them has an OP_ADD")
  t.contains(select(2, t.tilekey(1, "plan", "Absent")), "'tilekey ops' lists the operators")
  t.fails("is not an operator", tk.import, empty)
end)

t.test("a host with no kernel builds only as a host", function()
  t.contains(select(2, t.tilekey(1, "build", good)), "its op_kernel has no file with a __global__ function")
  t.contains(select(2, t.tilekey(2, "build", good, "--only", "host", "--all")), "cannot go with --only host")
  t.contains(select(2, t.tilekey(2, "build", good, "--only", "both")), "--only takes host or kernel")
end)

t.test("a missing compiler", function()
  local done = p.run("CXX= PATH=/nonexistent", "ops", good)
  t.equal(done.status, 1)
  t.contains(done.err, "importing needs a C++ compiler: install g++ or clang++")
  t.contains(p.run("CXX=absent++", "ops", good).err, "CXX names the C++ compiler 'absent++', which is not there")
  t.contains(p.run("CXX=false", "ops", good).err, "the compiler failed with status 1")
end)

t.test("a missing checkout", function()
  t.contains(p.failure(good, "--with", "/nonexistent"), "cannot find the checkout '/nonexistent'")
  t.contains(p.run("TILEKEY_WITH=/nonexistent", "ops", good).err, "TILEKEY_WITH's checkout '/nonexistent'")
  local user = operator '\n#include "atvoss/elewise/elewise_tiling.h"\n'
  local message = p.failure(user)
  t.contains(message, "bad.cpp:2:10: cannot find the header atvoss/elewise/elewise_tiling.h")
  t.contains(message, "repository opbase: name a checkout of that with --with DIR")
  t.contains(p.failure(user, "--with", p.write { ["pkg_inc/op_common/other.h"] = "" }), "lacks this one")
  t.contains(p.failure(operator '#include "adv_api/math/absent_tiling.h"\n'), "repository asc-devkit")
  t.contains(p.failure(operator '#include "tiling/tiling_api.h"\nmatmul_tiling::BatchMatmulTiling t;'), "asc-devkit")
  t.contains(p.failure(operator '#include "mine.h"\n'), "name its folder with -I DIR")
end)

t.test("a chip that the OpDef does not configure", function()
  t.contains(p.failure(good, "--platform", "950"), "no AddConfig for Ascend950")
  -- Its sources need not even build for that chip.
  local other = p.write {
    ["op_host/def.cpp"] = p.host("Other", "Only950()", "int Only950();", "ascend950"),
  }
  t.contains(p.failure(other, "--platform", "910B"), "no AddConfig for Ascend910B1; choose a platform among ascend950")
end)

t.test("the vendor's closed libraries", function()
  t.contains(p.failure(operator '#include "hccl/hcom.h"\n'), "closed libraries")
  local message = p.failure(operator(p.host("Closed", "rtGetCount(1)", "int rtGetCount(int);")))
  t.contains(message, "bad.cpp:5: no source defines rtGetCount(int)")
  t.contains(message, "closed libraries")
end)

t.test("a compile error is the first, at the user's line", function()
  local message = p.failure(operator "int a;\n\tint b = first;\nint c = second;\n")
  t.contains(message, "/op_host/bad.cpp:2:10: ")
  t.contains(message, "\n\tint b = first;\n\t        ^\n")
  assert(not message:find "second")
end)

t.test("an error in a header that is not the user's is shown where the user caused it", function()
  local message = p.failure(operator [[
#include <algorithm>
struct Unordered {};
void f(std::vector<Unordered> &items) {
    std::sort(items.begin(), items.end());
}]])
  t.contains(message, "bad.cpp:4:")
  t.contains(message, "note: the compiler met this in /")
  local checkout = p.write { ["include/faulty.h"] = "\n\nint x = y;\n" }
  message = p.failure(operator '\n#include "faulty.h"\n', "--with", checkout)
  t.contains(message, "bad.cpp:2: ")
  t.contains(message, "faulty.h:3")
end)

t.test("a symbol that is defined twice", function()
  local folder = p.write { ["op_host/a.cpp"] = p.host("Twice", 1, "int again;"), ["op_host/b.cpp"] = "int again;\n" }
  t.contains(p.failure(folder), "multiple definition of `again'")
end)

t.test("nothing restricted imports", function()
  local script = t.write(t.folder() .. "/s.lua", ('require "tilekey".import(%q)'):format(good))
  t.contains(select(2, t.tilekey(1, "script", "--restricted", script)), "tk.import")
  t.contains(select(2, t.tilekey(2, "ops", good, "--restricted")), "--restricted cannot confine")
end)

t.test("progress is shown only on a terminal", function()
  local quiet = operator(p.host("Quiet", 1))
  t.equal(select(2, t.tilekey(0, "build", quiet, "--only", "host")), "")
  if not t.has "script" then return end
  local command = ('"$TILEKEY" build %s --only host'):format(t.quote(operator(p.host("Shown", 1))))
  local shown = t.shell(("script -qec %s /dev/null"):format(t.quote(command))).out
  t.contains(shown, "] compiling bad.cpp")
  t.contains(shown, "\r\27[KShown: the host is built")
end)

t.finish()
