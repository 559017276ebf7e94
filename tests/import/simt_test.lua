-- Checked mode sees what SIMT threads do through plain pointers, at the author's line.
local t = require "harness"
local tk = require "tilekey"
local p = dofile "tests/import/project.lua"

t.test("the example gathers, over several blocks and a short last tile", function()
  local Gather = tk.import "examples/gather_simt"
  local length = 3 * 1024 + 5
  local x, indices, wanted = { dtype = "float32" }, { dtype = "int32" }, { dtype = "float32" }
  for i = 1, 100 do x[i] = i / 2 end
  for i = 1, length do
    indices[i] = i * 37 % 103 - 1
    wanted[i] = x[indices[i] + 1] or 0
  end
  for _, checked in ipairs { false, true } do
    local y = Gather(tk.tensor(x), tk.tensor(indices), { checked = checked })
    assert(y == tk.tensor(wanted))
  end
end)

-- The input's first element chooses the mistake, so that one build serves for all.
local folder = p.write {
  ["op_host/threads.cpp"] = p.host("Threads", 0, "", "ascend950"):gsub("SetBlockDim%(1%)", "SetBlockDim(2)"),
  ["op_kernel/threads.cpp"] = [[
#include "kernel_operator.h"
static const float table[4] = {1, 2, 3, 4};
__simt_vf__ inline void Step(__gm__ float *x, __gm__ float *y) {
    const int mistake = x[0], i = blockIdx.x * blockDim.x + threadIdx.x;
    float own[4];
    for (int k = 0; k < 4; k++) own[(k + mistake) % 4] = table[(k + i) % 4];
    asc_syncthreads();
    if (mistake == 1) x[i + 1] = 0;
    if (mistake == 2) asc_atomic_add(y + i, 1.0f);
    if (mistake == 3) own[0] = x[i - 1];
    if (mistake != 4 || i != 40) y[mistake == 5 ? i % 32 : i] = own[i % 4];
    if (mistake == 6 && i == 63) y[i + 1] = 0;
}
extern "C" __global__ __aicore__ void threads(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    asc_vf_call<Step>(dim3(32), (__gm__ float *)x, (__gm__ float *)y);
}]],
}

t.test("each mistake of a thread is found at its line, and its own memory is no mistake", function()
  local Threads = tk.import(folder)
  local function run(mistake) return Threads(tk.tensor("float32", { 64 }, mistake), { checked = true }) end
  t.equal(run(0):get(1), 3)
  t.fails("threads.cpp:8: block 0: SIMT access: the pointer writes the input 'x'", run, 1)
  t.fails("threads.cpp:9: block 0: SIMT access: the pointer reads element 0 of 'y', which is garbage", run, 2)
  t.fails("threads.cpp:10: block 0: SIMT access: the pointer reads outside every tensor", run, 3)
  t.fails("nothing wrote elements 40 to 40 of output 'y'", run, 4)
  t.fails("threads.cpp:11: block 1: SIMT access: writes element 0 of 'y', which block 0 wrote", run, 5)
  t.fails("threads.cpp:12: block 1: SIMT access: the pointer writes outside every tensor", run, 6)
end)

t.test("a variable that the threads would not share is refused, and one that they are given is not", function()
  local function run(in_threads, before_threads)
    local Shared = tk.import(p.write {
      ["op_host/shared.cpp"] = p.host("Shared", 0, "", "ascend950"),
      ["op_kernel/shared.cpp"] = ([[
#include "kernel_operator.h"
__simt_vf__ inline void Reverse(__gm__ float *x, __gm__ float *y, __ubuf__ float *given) {
    %s
    __ubuf__ float *mine = tile + threadIdx.x;
    *mine = x[threadIdx.x];
    asc_syncthreads();
    y[threadIdx.x] = tile[1 - threadIdx.x];
}
extern "C" __global__ __aicore__ void shared(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    %s
    asc_vf_call<Reverse>(dim3(2), (__gm__ float *)x, (__gm__ float *)y, tile);
}]]):format(in_threads, before_threads),
    })
    return Shared(tk.tensor { 1, 2, dtype = "float32" })
  end
  assert(run("auto tile = given;", "__ubuf__ float tile[2];") == tk.tensor { 2, 1, dtype = "float32" })
  t.fails("shared.cpp:3: a __ubuf__ variable in a function of threads is not modelled", run,
    "__ubuf__ float tile[2];", "float *tile = nullptr;")
end)

t.test("g++ refuses a vector type, which it would take for one number", function()
  t.needs "g++"
  local folder_of_vectors = p.write {
    ["op_host/wide.cpp"] = p.host("Wide", 0, "", "ascend950"),
    ["op_kernel/wide.cpp"] = [[
#include "kernel_operator.h"
using Four = float __attribute__((ext_vector_type(4)));
extern "C" __global__ __aicore__ void wide(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {}]],
  }
  local done = t.shell('CXX=g++ "$TILEKEY" sweep --cases 1 --dtype float32 ' .. t.quote(folder_of_vectors))
  t.equal(done.status, 1)
  t.contains(done.out .. done.err, "ext_vector_type needs CXX=clang++")
end)

t.finish()
