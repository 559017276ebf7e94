-- Which sources and headers make up an operator's host.
local t = require "harness"
local tk = require "tilekey"
local p = dofile "tests/import/project.lua"

local broken = "#error this file is no part of the operator\n"

t.test("a lone project is built without its aclnn functions and tests, and its tree is left alone", function()
  local folder = p.write {
    ["op_host/lone.cpp"] = p.host("Lone", "FROM_KERNEL", '#include "lone_data.h"'),
    ["op_kernel/lone_data.h"] = "#define FROM_KERNEL 7\n",
    ["op_host/op_api/lone.cpp"] = broken,
    ["op_host/aclnn_lone.cpp"] = broken,
    ["op_host/tests/test_lone.cpp"] = broken,
  }
  local listing = ("find %s -printf '%%p %%T@\n' | sort"):format(t.quote(folder))
  local before = t.shell(listing).out
  t.equal({ p.key(folder), t.shell(listing).out }, { 7, before })
  t.equal(t.tilekey(0, "build", folder, "--only", "host"), "Lone: the host is built for Ascend910B1\n")
  t.contains(t.tilekey(0, "ops", folder), "Lone")
  t.contains(t.shell(('cd %s && "$TILEKEY" plan . --in x=float32:8'):format(t.quote(folder))).out, "7 (0x7)")
end)

t.test("any path will do, and none meets a shell", function()
  local folder = t.folder() .. [[/算子 "a" 'b' $(touch pwned) #1: %s;]]
  t.write(folder .. "/op_host/odd.cpp", p.host("Odd", "N", '#include "头 $n.h"'))
  t.write(folder .. "/op_host/头 $n.h", "#define N 1\n")
  t.equal(p.key(folder), 1)
  t.equal({ table.unpack({ p.plan(folder) }, 1, 2) }, { 1, {} })
  t.write(folder .. "/op_host/头 $n.h", "#define N nothing\n")
  t.contains(p.failure(folder), folder .. "/op_host/头 $n.h:1:")
  t.equal(io.open "pwned", nil)
end)

t.test("the chip chooses the arch folder, and the OpDef the default chip", function()
  local folder = p.write {
    ["op_host/def.cpp"] = p.definition("Two", "ascend950", "ascend910b") .. p.inference "Two",
    ["op_host/arch22/tiling.cpp"] = p.tiling("Two", 22),
    ["op_host/arch35/tiling.cpp"] = p.tiling("Two", 35),
    ["op_host/more_arch20.cpp"] = broken,
  }
  t.equal({ p.key(folder), p.key(folder, "--platform", "950") }, { 22, 35 })
  t.contains(t.tilekey(0, "ops", folder, "--platform", "950"), "Two")
  local op, x = tk.import(folder, { platform = "950" }), { dtype = "float32", shape = { 8 } }
  t.equal({ op:plan(x).key, op:plan(x).platform.family }, { 35, "950" })
  t.fails("import it again for Ascend910B1", op.plan, op, x, { platform = "910B" })
  t.write(folder .. "/op_host/def.cpp",
    '// "ascend910b"\n' .. p.definition("Two", "ascend310p", "ascend950") .. p.inference "Two")
  local key, _, done = p.plan(folder)
  t.equal(key, 35)
  t.contains(done.out, "Two on Ascend950")
  t.contains(select(2, t.tilekey(2, "sweep", folder, "--platform", "950", "--platform", "310P")), "one family")
end)

t.test("another chip's tiling serves when there is no other", function()
  local folder = p.write {
    ["op_host/def.cpp"] = p.definition("Shared", "ascend310p") .. p.inference "Shared",
    ["op_host/arch22/tiling.cpp"] = p.tiling("Shared", 22),
  }
  local key, _, done = p.plan(folder)
  t.equal(key, 22)
  t.contains(done.out, "Shared on Ascend310P")
end)

t.test("what an operator lacks may be registered by a neighbour, but not by its twin", function()
  local repository = p.write {
    ["CMakeLists.txt"] = "",
    ["norm/guest/op_host/def.cpp"] = p.definition "Guest",
    ["norm/guest/op_graph/infer.cpp"] = p.inference "Guest",
    ["norm/guest/op_graph/plugin.cpp"] = broken,
    ["norm/a_twin/op_host/def.cpp"] = p.definition "Guest",
    ["norm/a_twin/op_host/tiling.cpp"] = p.tiling("Guest", 1),
    ["norm/b_chatty/op_host/tiling.cpp"] = broken .. '// IMPL_OP_OPTILING(Guest).Tiling(f);\nOP_LOGE("Guest", "no");',
    ["norm/utils/op_host/tiling.cpp"] = p.tiling("Guest", 2),
  }
  t.equal(p.key(repository .. "/norm/guest"), 2)
end)

t.test("tiling templates are gathered from the neighbours", function()
  local repository = p.write {
    ["CMakeLists.txt"] = "",
    ["common/inc/templates.h"] = [[
inline int &DoTilingImpl() { static int sum; return sum; }
#define REGISTER_TILING_TEMPLATE(name, worth) static int added = DoTilingImpl() += worth
]],
    ["pool/max/op_host/max.cpp"] = p.host("Max", "DoTilingImpl()", '#include "templates.h"'),
    ["pool/shared/op_host/a.cpp"] = '#include "templates.h"\nREGISTER_TILING_TEMPLATE("Max", 1);',
    ["pool/shared/op_host/arch22/b.cpp"] = '#include "templates.h"\nREGISTER_TILING_TEMPLATE(Max, 2);',
    ["pool/shared/op_host/arch35/c.cpp"] = '#include "templates.h"\nREGISTER_TILING_TEMPLATE(Max, 4);',
    ["pool/shared/op_host/d.cpp"] = '#include "templates.h"\nREGISTER_TILING_TEMPLATE(MaxGrad, 8);',
  }
  t.equal(p.key(repository .. "/pool/max"), 3)
end)

t.test("definitions are borrowed as they are needed, and compiled once for all operators", function()
  local uses = '#include "op_host/tools.h"'
  local repository = p.write {
    ["CMakeLists.txt"] = "",
    ["common/inc/op_host/tools.h"] = [[
namespace tools {
int Twice(int n);
extern const int BASE;
struct Shape { virtual ~Shape(); virtual int Sides() const { return 4; } };
int NeverCalled();
}]],
    ["common/src/twice.cpp"] = uses .. [[

int Closed();
namespace tools {
int Twice(int n) { return BASE + 2 * n; }
int NeverCalled() { return Closed(); }
}]],
    ["common/src/shape.cpp"] = uses .. "\ntools::Shape::~Shape() {}\n",
    ["common/src/caller.cpp"] = broken .. "namespace tools { int f() { return Twice(1); } }",
    ["index/far/op_host/base.cpp"] = uses .. "\nconst int tools::BASE = 100;\n",
    ["math/one/op_host/one.cpp"] = p.host("One", "tools::Twice(tools::Shape().Sides())", uses),
    ["math/two/op_host/two.cpp"] = p.host("Two", "tools::Twice(1)", uses),
  }
  local key, work = p.plan(repository .. "/math/one")
  t.equal({ key, work }, { 108, { "base.cpp", "one.cpp", "shape.cpp", "twice.cpp", "link" } })
  key, work = p.plan(repository .. "/math/two")
  t.equal({ key, work }, { 102, { "two.cpp", "link" } })
end)

t.test("a source that only seemed to define a symbol is given up", function()
  local repository = p.write {
    ["CMakeLists.txt"] = "",
    ["common/pick.h"] = "int Pick(int n);\n",
    ["common/pick.cpp"] = "#include <cstdlib>\nint Pick(long) { return 1; }\nstatic int end = (std::abort(), 0);\n",
    ["common/other.cpp"] = "int Pick(int) { return 2; }\n",
    ["math/one/op_host/one.cpp"] = p.host("One", "Pick(0)", '#include "pick.h"'),
  }
  t.equal(p.key(repository .. "/math/one"), 2)
end)

t.test("a checkout gives headers by the ends of their paths, and sources", function()
  local checkout = p.write {
    ["pkg_inc/op_common/widgets/widget.h"] = "int Widgets();\n",
    ["tests/widgets/widget.h"] = broken,
    ["src/widgets/widget.cpp"] = '#include "widgets/widget.h"\nint Widgets() { return 12; }\n',
  }
  local folder = p.write { ["op_host/user.cpp"] = p.host("User", "Widgets()", '#include "widgets/widget.h"') }
  t.equal(p.key(folder, "--with", checkout), 12)
  local key, work = p.plan_with("TILEKEY_WITH=" .. t.quote(":" .. t.folder() .. ":" .. checkout), folder)
  t.equal({ key, work }, { 12, { "link" } })
  t.contains(p.failure(folder), "cannot find the header widgets/widget.h")
  local op, platform = tk.import(folder, { with = { checkout } })
  t.equal(op:plan({ dtype = "float32", shape = { 8 } }, { platform = platform }).key, 12)
end)

t.test("of two headers with one name, the nearer is taken", function()
  local repository = p.write {
    ["CMakeLists.txt"] = "",
    ["index/a/op_host/value.h"] = "#define VALUE 1\n",
    ["math/z/op_host/deep/value.h"] = "#define VALUE 2\n",
    ["math/one/op_host/one.cpp"] = p.host("One", "VALUE", '#include "value.h"'),
  }
  t.equal(p.key(repository .. "/math/one"), 2)
end)

t.test("a neighbour's header may count on its own op_host being on the path", function()
  local repository = p.write {
    ["CMakeLists.txt"] = "",
    ["index/base/op_host/arch22/base.h"] = '#include "../op_kernel/arch22/data.h"\n',
    ["index/base/op_kernel/arch22/data.h"] = "#define VALUE 3\n",
    ["index/one/op_host/one.cpp"] = p.host("One", "VALUE", '#include "index/base/op_host/arch22/base.h"'),
  }
  t.equal(p.key(repository .. "/index/one"), 3)
end)

t.test("-D and -I reach the compiler, from Lua too", function()
  local headers = p.write { ["extra.h"] = "#define EXTRA 30\n" }
  local folder = p.write { ["op_host/flags.cpp"] = p.host("Flags", "EXTRA + GIVEN", "#include <extra.h>") }
  t.equal(p.key(folder, "-I", headers, "-DGIVEN=4"), 34)
  local op = tk.import(folder, { includes = { headers }, defines = { GIVEN = 4 } })
  t.equal(op:plan { dtype = "float32", shape = { 8 } }.key, 34)
  t.fails("did you mean 'includes'", tk.import, folder, { include = { headers } })
end)

t.test("a project of several operators needs a name", function()
  local folder = p.write { ["op_host/a/left.cpp"] = p.host("LeftOp", 1), ["op_host/right.cpp"] = p.host("RightOp", 2) }
  t.contains(p.failure(folder), "has several operators; choose one with --name: RightOp, LeftOp")
  t.contains(p.failure(folder, "--name", "Middle"), "has no operator 'Middle'; it has RightOp, LeftOp")
  t.equal({ p.key(folder, "--name", "LeftOp"), p.key(folder, "--name", "right_op") }, { 1, 2 })
end)

t.test("a process sees an edit when it imports again, and keeps the old operator", function()
  local folder, x = p.write { ["op_host/live.cpp"] = p.host("Live", 1) }, { dtype = "float32", shape = { 8 } }
  local old = tk.import(folder)
  t.write(folder .. "/op_host/live.cpp", p.host("Live", 2))
  t.equal({ tk.import(folder):plan(x).key, old:plan(x).key }, { 2, 1 })
end)

t.test("clang++ builds too", function()
  if not t.has "clang++" then return end
  local repository = p.write {
    ["CMakeLists.txt"] = "",
    ["common/five.cpp"] = "int Five() { return 5; }\n",
    ["one/op_host/one.cpp"] = p.host("One", "Five() + __clang__", "int Five();"),
  }
  t.equal(p.plan_with("CXX=clang++", repository .. "/one"), 6)
  t.equal(select(2, p.plan_with("CXX=clang++", repository .. "/one")), {})
  t.write(repository .. "/one/op_host/one.cpp", '\n#include "atvoss/absent.h"\n')
  t.contains(p.run("CXX=clang++", "ops", repository .. "/one").err,
    "one.cpp:2:10: cannot find the header atvoss/absent.h")
end)

t.finish()
