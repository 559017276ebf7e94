-- Faults in an imported kernel are named by its author's lines, and the command outlives them.
local t = require "harness"
local tk = require "tilekey"
local p = dofile "tests/import/project.lua"

local folder = p.write { ["op_host/faulty.cpp"] = p.host("Faulty", 0):gsub("SetBlockDim%(1%)", "SetBlockDim(4)") }
local x = t.write(t.folder() .. "/x.bin", ("\0"):rep(32))

-- Block 3 does `body`, on line 5 of a header. That is called from line 4 of the kernel, and that from line 7.
local function write_kernel(body)
  p.write({
    ["op_kernel/step.h"] = ([[
using namespace AscendC;
__attribute__((noinline)) int Deep(volatile char *a) { volatile char b[999]; b[0] = *a; return Deep(b) + b[1]; }
__aicore__ inline void Step(GlobalTensor<float> &global, LocalTensor<float> &local, volatile char *memory) {
    if (GetBlockIdx() == 3) {
        %s
    }
}]]):format(body),
    ["op_kernel/faulty.cpp"] = [[
#include "kernel_operator.h"
#include "step.h"
__attribute__((noinline)) void Middle(GlobalTensor<float> &global, LocalTensor<float> &local, GM_ADDR memory) {
    Step(global, local, (char *)memory); PipeBarrier<PIPE_ALL>(); }
extern "C" __global__ __aicore__ void faulty(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    TPipe pipe; TBuf<TPosition::VECCALC> buffer; pipe.InitBuffer(buffer, 4096); GlobalTensor<float> global;
    global.SetGlobalBuffer((float *)x); LocalTensor<float> local = buffer.Get<float>(); Middle(global, local, x);
}]],
  }, folder)
end

-- Gives stderr. The output's file must keep what it had.
local function failure(body, ...)
  write_kernel(body)
  local outputs = t.folder()
  local y = t.write(outputs .. "/y.bin", "before")
  local _, err = t.tilekey(1, "run", folder, "--in", "x=" .. x .. ":float32:8", "--out", "y=" .. y, ...)
  t.equal({ t.read(y), t.shell("ls -A " .. t.quote(outputs)).out }, { "before", "y.bin\n" })
  return err
end

t.test("a finding has the author's line and its callers, checked or not, and from Lua", function()
  local too_long = "DataCopy(local, global, 1024);"
  for _, err in ipairs { failure(too_long), failure(too_long, "--checked") } do
    t.contains(err, "op_kernel/step.h:5: ")
    t.contains(err, "block 3: DataCopy: ")
    assert(err:find "called from [^\n]*/faulty.cpp:4\n[^\n]*called from [^\n]*/faulty.cpp:7\n", err)
  end
  t.fails("step.h:5: block 3: DataCopy", tk.import(folder), tk.tensor("float32", { 8 }))
end)

t.test("a trace has the author's lines", function()
  write_kernel "DataCopy(local, global, 8);"
  local trace = t.folder() .. "/trace.json"
  t.tilekey(0, "run", folder, "--in", "x=" .. x .. ":float32:8", "--trace", trace)
  assert(t.read(trace):find '"name":"DataCopy"[^\n]*"line":5,')
end)

for _, case in ipairs {
  { "follows a wild pointer", "memory[1L << 46] = 1;", "step.h:5", "block 3 " },
  { "overflows its stack", "Deep(memory);", "step.h:2", "block 3 overflows its stack" },
  { "overflows its stack for SyncAll", "Deep(memory); SyncAll();", "step.h:2", "block 3 overflows its stack" },
  { "waits for ever on another block", "while (*memory == 0) {}", "step.h:5", "block 3 is still", "--timeout", 3 },
  { "waits at a barrier that no other block reaches", "SyncAll();", "SyncAll", "block 3" },
} do
  t.test("a kernel that " .. case[1] .. " is stopped and named", function()
    local err = failure(case[2], table.unpack(case, 5))
    t.contains(err, case[3])
    t.contains(err, case[4])
  end)
end

t.test("a sweep goes on after a crash", function()
  write_kernel "memory[1L << 46] = 1;"
  local out = t.tilekey(1, "sweep", folder, "--cases", 3)
  t.contains(out, "step.h:5")
  t.contains(out, "0 passed, 3 failed")
end)

t.finish()
