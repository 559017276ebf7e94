-- tilekey test, on GoogleTest files that launch the kernel.
local t = require "harness"
local p = dofile "tests/import/project.lua"

local root = t.folder()
local folder = root .. "/math/scale_custom"
assert(t.shell(("mkdir %s/math && cp -RL examples/scale_custom %s"):format(t.quote(root), t.quote(folder))).status == 0)
p.write({
  ["CMakeLists.txt"] = "",
  ["tests/ut/op_kernel/reading.h"] = "float ReadNumber(const char *path);\n",
  ["tests/ut/op_kernel/reading.cpp"] = [[
#include "reading.h"
float ReadNumber(const char *path) { float number = 0; std::ifstream(path) >> number; return number; }
]],
}, root)
p.write({
  ["tests/ut/op_kernel/factor.txt"] = "3",
  ["tests/ut/op_kernel/CMakeLists.txt"] = [[
# AddOpTestCase(scale_custom "ascend950" "-DLENGTH=1")
AddOpTestCase(scale_custom "ascend910B1" "-DLENGTH=40 -DFLOAT_KEY=2")
]],
  ["tests/ut/op_kernel/test_scale.cpp"] = [[
#include "gtest/gtest.h"
#ifdef __CCE_KT_TEST__
#include "tikicpulib.h"
#endif
#include "reading.h"
extern "C" __global__ __aicore__ void scale_custom(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling);

static float last_of(uint64_t length, uint32_t tile, float factor) {
    auto *x = (float *)AscendC::GmAlloc(LENGTH * 4), *y = (float *)AscendC::GmAlloc(LENGTH * 4);
    auto *data = (ScaleTilingData *)AscendC::GmAlloc(sizeof(ScaleTilingData));
    data->length = length, data->tile = tile, data->factor = factor;
    std::fill_n(x, LENGTH, 2);
    ICPU_SET_TILING_KEY(FLOAT_KEY);
    ICPU_RUN_KF(scale_custom, 2, (GM_ADDR)x, (GM_ADDR)y, nullptr, (GM_ADDR)data);
    float last = y[LENGTH - 1];
    for (void *each : {(void *)x, (void *)y, (void *)data})
        AscendC::GmFree(each);
    return last;
}
TEST(Kernel, finds_its_data) {
    ASSERT_EQ(system("cp ../../../../math/scale_custom/tests/ut/op_kernel/factor.txt copied.txt"), 0);
    EXPECT_EQ(last_of(LENGTH, 16, ReadNumber("copied.txt")), 6);
}
TEST(Kernel, is_wrong) { EXPECT_EQ(last_of(LENGTH - 1, 16, 1), 2); }
TEST(Kernel, overruns) { last_of(4096, 16, 1); }
TEST(Kernel, is_checked_when_asked) { EXPECT_EQ(std::getenv("TILEKEY_CHECKED") != nullptr, true); }
]],
}, folder)

t.test("a kernel test runs with its CMake file's macros, and a fault fails its own case", function()
  local out = t.tilekey(1, "test", folder, "--only", "kernel")
  t.contains(out, "ok         Kernel.finds_its_data\nFAILED     Kernel.is_wrong\n")
  t.contains(out:match "FAILED     Kernel.overruns\n[^\n]*\n[^\n]*", "scale_custom.cpp:22")
  t.equal(out:match "[^\n]*\n$", "1 passed, 3 failed\n")
  t.equal(t.shell("find . " .. t.quote(root) .. " -name copied.txt").out, "")
  t.equal(t.tilekey(0, "test", folder, "--checked", "--filter", "*data:*asked"):match "[^\n]*\n$", "2 passed\n")
end)

t.test("a test may include the kernel, bring its own TilingData, and use the host's API", function()
  p.write({
    ["tests/ut/op_kernel/scale_custom_tiling_def.h"] = [[
struct ScaleTilingData { uint64_t length; uint32_t tile; float factor; bool is_the_tests; };
#define GET_TILING_DATA(name, from) ScaleTilingData name = *(ScaleTilingData *)(from)
]],
    ["tests/ut/op_kernel/test_scale.cpp"] = [[
#include "register/op_def_registry.h"
#include "../../../op_kernel/scale_custom.cpp"
TEST(Kernel, is_included) {
    ScaleTilingData data{.tile = 8, .is_the_tests = ge::FORMAT_ND == 2};
    ICPU_RUN_KF(scale_custom, 1, nullptr, nullptr, nullptr, (GM_ADDR)&data);
    EXPECT_TRUE(data.is_the_tests && sizeof(DTYPE_X) == 2);
}
]],
  }, folder)
  t.equal(t.tilekey(0, "test", folder), "ok         Kernel.is_included\n1 passed\n")
end)

t.finish()
