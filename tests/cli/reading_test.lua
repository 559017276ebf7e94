-- Whole and true answers from C++: chips, includes, pasted text, and what a key must be read with.
local t = require "harness"
local trees = require "trees"
local run, entry = trees.run, trees.entry

local function err(...) return select(2, run(...)) end

t.test("the chip chooses the kernel and the host", function()
  local root = trees.new {
    ["fold/op_kernel/fold.cpp"] = entry "if (TILING_KEY_IS(1)) {}\n#ifdef __DAV_M200__\nTILING_KEY_IS(2);\n#endif",
    ["fold/op_kernel/fold_apt.cpp"] = entry "if (TILING_KEY_IS(5)) {}",
    ["fold/op_host/tiling.cpp"] = trees.host_struct("Narrow", "uint32_t", "Fold"),
    ["fold/op_host/arch35/tiling.cpp"] = trees.host_struct("Wide", "uint64_t", "Fold"),
  }
  local out, notes = run(0, root, "tilekey keys fold")
  t.equal(out, "1\n")
  t.contains(notes, "the 950 differs: 1 key added, 1 key missing")
  t.contains(notes, "the 310P differs: 1 key added")
  t.equal({ run(0, root, "tilekey keys fold --platform 310P") }, { "1\n2\n", "" })
  t.contains(run(0, root, "tilekey layout fold --key 5 --platform 950"), "struct Wide")
  t.contains(run(0, root, "tilekey layout fold/op_kernel/fold_apt.cpp --key 5"), "struct Wide")
  t.contains(err(1, root, "tilekey explain fold 5"), "it has the key 5")

  t.write(root .. "/fold/op_host/def.cpp", 'AddConfig("ascend950"); OP_ADD(Fold);')
  t.equal({ run(0, root, "tilekey keys fold") }, { "5\n", "" })
  t.contains(err(0, root, "tilekey keys fold --platform 910B"), "no AddConfig for the 910B")
  t.equal(require("tilekey").load(root .. "/fold", { platform = "310P" }).keys, { 1, 2 })
end)

t.test("only an entry that hides nothing has key 0", function()
  local root = trees.new {
    ["plain.cpp"] = entry "", ["declared.cpp"] = "__global__ void fold(); REGISTER_TILING_DEFAULT(D);",
    ["missing.cpp"] = '#include "gone.h"\n' .. entry "", ["hidden.cpp"] = entry "#if A\nTILING_KEY_LIST(1);\n#endif",
    ["generic.cpp"] = "template <int N> " .. entry "",
  }
  t.equal(run(0, root, "tilekey keys plain.cpp"), "0\n")
  for _, name in ipairs { "declared", "missing", "hidden", "generic" } do
    run(1, root, "tilekey keys " .. name .. ".cpp")
  end
end)

t.test("a key is told with what check knows of it", function()
  local root = trees.new {
    ["k.cpp"] = "struct A { int a; }; struct B { long b; };\n" .. entry [[REGISTER_TILING_DEFAULT(A);
      if (TILING_KEY_IS(0x10)) {} else if (TILING_KEY_IS(2)) { GET_TILING_DATA_WITH_STRUCT(B, d, tiling); }
      else if (TILING_KEY_IS(3)) { GET_TILING_DATA_PTR_WITH_STRUCT(B, d, tiling); } else if (TILING_KEY_IS(4)) {}]],
    ["fold/op_kernel/fold.cpp"] = entry "if (TILING_KEY_IS(1)) { GET_TILING_DATA_WITH_STRUCT(B, d, tiling); }",
    ["fold/op_host/t.h"] = trees.host_struct("A", "int", "Fold_1") .. trees.host_struct("B", "long", "Fold"),
  }
  t.contains(err(0, root, "tilekey explain k.cpp 16"), "[misread-key]")
  t.contains(err(0, root, "tilekey layout k.cpp --key 3"), "the key 3 reads B")
  t.equal(err(0, root, "tilekey explain k.cpp 4"), "")
  t.contains(err(0, root, "tilekey keys fold"), "the key 1 reads B, but registers A")
end)

t.test("a read is followed into what the entry calls", function()
  local root = trees.new { ["k.cpp"] = trees.template "1, 2, 7, 9" .. [[
    struct Small { int a; }; template <int L> struct Rows { long at[L]; };
    template <uint64_t mode, class Data> class Runner { public: void Go(); };
    template <uint64_t mode, class Data> void Runner<mode, Data>::Go() {
      if constexpr (mode == 1) { GET_TILING_DATA_WITH_STRUCT(Data, d, t); return; }
      if constexpr (mode < 7 && sizeof(X) == 2) { GET_TILING_DATA_WITH_STRUCT(Rows<3>, d, t); }
      else if constexpr (!(mode != 9)) { GET_TILING_DATA_WITH_STRUCT(Small, d, t); GET_TILING_DATA(e, t); }
    }
    template <int M> ]] .. entry "Runner<M, Small> runner; runner.Go();" }
  t.equal(run(0, root, "tilekey keys k.cpp --table"):gsub(" +", " "),
    "key N struct\n 0 1 Small\n 1 2 Rows<3>\n 2 7 -\n 3 9 -\n")
  t.contains(run(0, root, "tilekey layout k.cpp --key 1"), "24 bytes")
end)

t.test("an include is found by the end of its path, if only one has it", function()
  local root = trees.new {
    ["repo/.git/HEAD"] = "", ["repo/ops/fold/op_kernel/fold.cpp"] = '#include "sub/keys.h"\nTILING_KEY_IS(K);',
    ["repo/far/sub/keys.h"] = "#define K 4", ["repo/far/tests/sub/keys.h"] = "#define K 5",
    ["base/inc/sub/keys.h"] = "#define K 6",
  }
  t.equal(run(0, root, "tilekey keys repo/ops/fold"), "4\n")
  t.write(root .. "/repo/near/sub/keys.h", "#define K 7")
  t.contains(err(1, root, "tilekey keys repo/ops/fold"), '"sub/keys.h"')
  t.equal(run(0, root, "tilekey keys repo/ops/fold --with base"), "6\n")
  t.equal(run(0, root, 'TILEKEY_WITH=:base "$TILEKEY" keys repo/ops/fold'), "6\n")
  t.contains(err(1, root, "tilekey keys repo/ops/fold --with gone"), "gone is not a folder")
end)

t.test("a header is read as its includer has it", function()
  local root = trees.new {
    ["typed.h"] = "struct T { Index i[2]; };", ["sized.h"] = "#ifndef N\n#define N 1\n#endif\nstruct S { int a[N]; };",
    ["k.cpp"] = 'using Index = long;\n#define N 5\n#include "typed.h"\n#include "sized.h"',
  }
  t.contains(run(0, root, "tilekey layout typed.h T"), "16 bytes")
  t.contains(run(0, root, "tilekey layout sized.h S"), "20 bytes")
end)

t.test("a neighbour may register an operator's struct", function()
  local root = trees.new {
    ["CMakeLists.txt"] = "", ["fold/op_kernel/fold.cpp"] = entry "GET_TILING_DATA(d, tiling);",
    ["shared/op_host/defs.h"] = trees.host_struct("Other", "int", "Map") .. trees.host_struct("Mine", "long", "Fold"),
  }
  t.contains(run(0, root, "tilekey layout fold --key 0"), "struct Mine")
end)

t.test("layout shows what keys use, and names what it cannot", function()
  local root = trees.new { ["k.cpp"] = [[struct Helper { int h; }; struct Data { char c; }; struct Odd { int a[RANK]; };
    namespace n { struct Data { long l; }; void k() { REGISTER_TILING_DEFAULT(Data); } }]] }
  local out, notes = run(0, root, "tilekey layout k.cpp")
  assert(out:find "^struct n::Data" and not out:find "Helper", out)
  t.contains(notes, "--all shows 2 more")
  t.contains(err(0, root, "tilekey layout k.cpp --all"), "unknown constant 'RANK'")
  t.contains(err(0, root, "tilekey layout k.cpp Data"), "there is also ::Data")
  t.equal(require("tilekey").load(root .. "/k.cpp").structs["::Data"]:size(), 1)
end)

t.test("what C++ does not evaluate cannot fault", function()
  local root = trees.new { ["s.h"] = "const int Z = 0; struct S { char a[Z ? (9 % Z) << 70 : 3], b[!Z || 1 / Z]; };" }
  t.contains(run(0, root, "tilekey layout s.h"), "4 bytes")
end)

t.test("pasted marks and pipes are read", function()
  local root = trees.new { ["k.cpp"] = "struct\u{3000}B { int b\u{FF3B}3\u{FF3D}\u{FF1B} }; // \u{FF08}\n"
    .. "REGISTER_TILING_DEFAULT(A);\u{200B}TILING_KEY_LIST\u{FF08}1\u{FF0C}\u{A0}2\u{FF09};\n"
    .. 'REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR\u{A0}== 2", B);' }
  t.equal(run(0, root, "cat k.cpp | tilekey keys -"), "1\n2\n")
  t.contains(run(0, root, "tilekey layout k.cpp --key 2"), "12 bytes")
  t.contains(err(1, root, "echo 'TILING_KEY_IS();' | tilekey check -"), "[bad-arguments]")
end)

t.test("only a key is taken from a log", function()
  local root = trees.new { ["fold/op_kernel/fold.cpp"] = entry "TILING_KEY_LIST(12);" }
  local function explain(status, line)
    return run(status, root, "tilekey explain fold/op_kernel/fold.cpp " .. t.quote(line))
  end
  for _, line in ipairs {
    "fold_fp16_12_mix_aiv", "pid=88 error 507035, kernel_name=Fold_v2_12, id=3", "tiling key\u{FF1A}12\u{3002}",
    "Value 12 for parameter funcEntry is invalid", "Fold_" .. ("c4"):rep(16) .. "_high_performance_12__kernel0",
  } do t.contains(explain(0, line), "key 12 ") end
  for _, line in ipairs { "pid=12", "errno[12]", "tilingKey=12,345", "tilingKey=12...", "kernel_name=Fold_12ab" } do
    t.contains(select(2, explain(1, line)), "there is no key")
  end
  for _, line in ipairs { "507035", "sync failed, ret=507015", "the address of the MTE instruction is out of range" } do
    local _, said = explain(1, line)
    t.contains(said, "this is no key")
    t.contains(said, "tilekey run --checked fold --in")
  end
end)

t.test("sound code draws no finding", function()
  local function check(status, code)
    local tree = trees.new { ["k.cpp"] = trees.template "1" .. "const bool OFF = false;\n" .. code }
    run(status, tree, "tilekey check --strict .")
  end
  local wrong = "GET_TPL_TILING_KEY(3)"
  for _, body in ipairs {
    "if (OFF && x) { if (y) { return %s; } }", "if (!OFF) return 0; return %s;", "return OFF ? %s : 0;",
    "if (x) {} else if (1) {} else if (y) {} else { f(%s); }",
  } do check(0, "int f() { " .. body:format(wrong) .. " }") end
  for _, body in ipairs { "if (OFF || x) { f(%s); }", "if (OFF) {} f(%s);", "return OFF ? 0 : %s;" } do
    check(1, "int f() { " .. body:format(wrong) .. " }")
  end
  local kernel = "template <class A, class B> __global__ void pair(int) {}\n"
  check(0, kernel .. "void go() { pair<int, int><<<1, 0, 0>>>(0); }")
  check(1, kernel)
end)

t.finish()
