local t = require "harness"
local faulty = dofile "tests/import/faulty.lua"
local project = dofile "tests/import/project.lua"

-- The failures in a report, each as { kind, text, command }.
local function sweep(status, folder, ...)
  local out = t.tilekey(status, "sweep", folder, "--plan-only", ...)
  local failures = {}
  for kind, text, command in out:gmatch "failure: ([%w-]+), [^\n]*\n(.-)\nrepeat: tilekey ([^\n]*)" do
    failures[#failures + 1] = { kind = kind, text = text, command = command }
  end
  return failures, out
end

-- The one failure that says `words` at that shape, whose command must say the same.
local function expect(failures, kind, words, shape)
  for _, failure in ipairs(failures) do
    if failure.text:find(words, 1, true) and failure.command:find("x=float32:" .. shape .. " ", 1, true) then
      t.equal(failure.kind, kind)
      local again = t.shell('"$TILEKEY" ' .. failure.command)
      t.equal(again.status, 1)
      return t.contains(again.err, words)
    end
  end
  for i, failure in ipairs(failures) do failures[i] = failure.text .. "\n" .. failure.command end
  error(("nothing says '%s' at %s:\n%s"):format(words, shape, table.concat(failures, "\n")))
end

t.test("each fault is found apart, and shrunk to a plan that repeats it", function()
  local folder, line = faulty.write(faulty.source [[
    printf("chatter\n");
    if (count == 5) return ge::GRAPH_FAILED;
    if (count == 3) std::abort(); // @abort
    uint32_t narrow = count;
    volatile uint32_t share = 64 / narrow; // @divide
    volatile int32_t bytes = count > INT32_MAX ? 0 : int32_t(count) * 4; // @overflow
    context->SetBlockDim(count == 1 ? 70000 : 1);
]])
  local failures, out = sweep(1, folder, "--in", "x=N", "--cases", "2000")
  expect(failures, "crash", line "abort" .. ": error: tiling aborts", "3")
  expect(failures, "crash", line "divide" .. ": error: tiling divides by zero", "0")
  expect(failures, "crash", line "divide" .. ": error: tiling divides by zero", "4294967296")
  expect(failures, "signed-overflow", line "overflow" .. ": error: tiling overflows: 536870912 * 4", "536870912")
  expect(failures, "block-count", "the block count is 70000", "1")
  t.equal(#failures, 5)
  assert(not out:find "chatter", out)
  local passed, failed, refused = out:match "planned only: (%d+) passed, (%d+) failed, (%d+) refused"
  t.equal(passed + failed + refused, 2000)
end)

t.test("a loop is confirmed, shrunk and passed by", function()
  local folder, line = faulty.write(faulty.source [[
    for (volatile int64_t left = count; left > 100 && left < 200;) {} // @loop
]])
  local failures, out = sweep(1, folder, "--in", "x=N", "--cases", "300", "--timeout", "0.5")
  t.equal(#failures, 1)
  expect(failures, "timeout", line "loop" .. ": error: tiling is still running after 0.5 s", "101")
  assert(tonumber(out:match "(%d+) passed") > 200, out)
end)

t.test("a key with no branch, and the branches never reached", function()
  local folder = faulty.write(faulty.source "    context->SetTilingKey(count > UINT32_MAX ? 7 : 1);", {
    ["op_kernel/faulty.cpp"] = [[
#include "kernel_operator.h"
extern "C" __global__ __aicore__ void faulty(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    if (TILING_KEY_IS(1)) {
    } else if (TILING_KEY_IS(2)) {
    }
}
]],
  })
  local failures, out = sweep(1, folder, "--cases", "500")
  t.equal(#failures, 1)
  expect(failures, "no-kernel", "no branch for the key 7", "4294967296")
  t.contains(out, "keys: 1 of 2 reached; never reached:\n  2\n")
end)

t.test("a failure that needs earlier calls says so", function()
  local folder = faulty.write(faulty.source "    static int calls;\n    if (++calls == 50) std::abort();")
  local failures = sweep(1, folder, "--cases", "200")
  t.contains(failures[1].text, "alone, this call does not fail")
end)

t.test("with no inference, outputs are guessed or described", function()
  local folder = project.write {
    ["op_host/faulty.cpp"] = faulty.source [[
    context->SetBlockDim(context->GetOutputShape(0)->GetStorageShape().GetShapeSize() == 6 ? 0 : 1);
]] .. project.definition "Faulty",
  }
  local failures, out = sweep(1, folder, "--in", "x=N", "--cases", "500")
  t.contains(out, "warning: guessed-output")
  expect(failures, "block-count", "the block count is 0", "6 --out y=float32:6")
  failures, out = sweep(1, folder, "--in", "x=N", "--out", "y=Nx2", "--cases", "500")
  assert(not out:find "guessed", out)
  expect(failures, "block-count", "the block count is 0", "3 --out y=float32:3x2")
end)

t.test("a lone OpDef takes functions that were registered under another name", function()
  local folder = project.write {
    ["op_host/faulty.cpp"] = faulty.source "" .. project.inference "Faulty" .. project.definition "FaultyDef",
  }
  t.contains(select(2, sweep(0, folder, "--cases", "20")), "20 passed")
end)

t.test("a sound operator passes", function()
  local _, out = sweep(0, "examples/scale_custom", "--cases", "500")
  t.contains(out, " 0 failed")
end)

t.finish()
