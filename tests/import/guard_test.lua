local t = require "harness"
local faulty = dofile "tests/import/faulty.lua"
local project = dofile "tests/import/project.lua"

local checkout = project.write {
  ["include/share.h"] = "inline long Share(long whole, long parts) {\n    return whole / parts;\n}\n",
}

-- The input's length chooses the fault.
local folder, line = faulty.write(faulty.source([[
    switch (count) {
    case 1: Poke(nullptr); break; // @poking
    case 2: std::abort(); // @abort
    case 3: std::exit(0); // @exit
    case 4: _exit(0);
    case 5: context->SetTilingKey(std::vector<int>().at(3)); break; // @at
    case 6: throw 6; // @throw
    case 7: for (volatile int i = 0;; i = 0) {} // @loop
    case 8: sleep(1000); break; // @sleep
    case 9: Recurse(0); break; // @recursing
    case 10: context->SetTilingKey(Share(count, count - 10)); break; // @share
    case 11: context->SetTilingKey(uint32_t(int(count) * 1000000000)); break; // @overflow
    case 12: try { throw 12; } catch (int key) { context->SetTilingKey(key); } break;
    case 13: { void *twice = malloc(4096); free(twice); free(twice); break; } // @free
    case 14: reinterpret_cast<void (*)()>(count - 14)(); break;
    }
]], [[
#include "share.h"
static void Poke(int *place) {
    *place = 1; // @poke
}
static int Recurse(int depth) { return Recurse(depth + 1) + 1; } // @recurse
static int Start() {
    const char *fault = getenv("FAULT_AT_START");
    while (fault && *fault == 'l') {} // @start-loop
    if (fault) throw std::runtime_error("no licence"); // @start-throw
    return 0;
}
static int started = Start();
]]))

local function plan(status, length, ...)
  return t.tilekey(status, "plan", folder, "--with", checkout, "--in", "x=float32:" .. length, ...)
end

local function fails(length, message, ...)
  local out, err = plan(1, length, ...)
  t.equal(out, "")
  t.contains(err, message)
  return err
end

t.test("a signal names its line and the callers", function()
  local err = fails(1, line "poke" .. ": error: tiling follows a null or wild pointer [crash]\n    *place = 1;")
  assert(err:find("note: called from [^\n]*" .. line "poking" .. "\n"), err)
  fails(2, line "abort" .. ": error: tiling aborts")
  fails(14, "error: tiling follows a null or wild pointer")
end)

-- AddressSanitizer has an allocator of its own, which reports the fault itself.
if not os.getenv("TILEKEY_CC"):find("-fsanitize=address", 1, true) then
  t.test("a crash inside the allocator is reported too", function()
    fails(13, line "free" .. ": error: tiling aborts")
  end)
end

t.test("exiting with 0 is no success", function()
  fails(3, line "exit" .. ": error: tiling exits the process, with status 0")
  fails(4, "error: tiling exits the process, with status 0")
end)

t.test("an exception names the line that led to it, unless it is caught", function()
  fails(5, line "at" .. ": error: tiling throws an exception: vector")
  fails(6, line "throw" .. ": error: tiling throws an exception [crash]")
  t.contains(plan(0, 12), "key         12 ")
end)

t.test("a loop and a wait are stopped", function()
  fails(7, line "loop" .. ": error: tiling is still running after 0.5 s [timeout]", "--timeout", "0.5")
  fails(8, line "sleep" .. ": error: tiling is still running", "--timeout", "0.5")
  t.contains(select(2, plan(2, 100, "--timeout", "soon")), "--timeout takes seconds")
end)

t.test("endless recursion", function()
  fails(9, line "recurse" .. ": error: tiling overflows its stack")
end)

t.test("a fault in a checkout is shown at the author's line", function()
  t.contains(fails(10, line "share" .. ": error: tiling divides by zero"), "share.h:2\n")
end)

t.test("signed overflow is a fault only when checked", function()
  plan(0, 11)
  plan(0, 100, "--checked")
  fails(11, line "overflow" .. ": error: tiling overflows: 11 * 1000000000 does not fit 'int' [signed-overflow]",
    "--checked")
end)

t.test("every command outlives a static initialiser", function()
  for _, words in ipairs { { "ops" }, { "build", "--only", "host" }, { "plan" }, { "run" }, { "sweep" } } do
    local done = project.run("FAULT_AT_START=throw", words[1], folder, "--with", checkout, table.unpack(words, 2))
    t.equal(done.status, 1)
    t.contains(done.err, line "start-throw" .. ": error: a static initialiser aborts")
    t.contains(done.err, "no licence")
  end
  local done = project.run("FAULT_AT_START=loop", "ops", folder, "--with", checkout, "--timeout", "0.5")
  t.equal(done.status, 1)
  t.contains(done.err, line "start-loop" .. ": error: a static initialiser is still running")
end)

t.test("a crash leaves the outputs as they were", function()
  local outputs = t.folder()
  t.write(outputs .. "/y.bin", "old")
  local _, err = t.tilekey(1, "run", folder, "--with", checkout, "--in", "x=float32:2=1,2", "--out",
    "y=" .. outputs .. "/y.bin")
  t.contains(err, "tiling aborts")
  t.equal(t.shell("ls -A " .. t.quote(outputs)).out, "y.bin\n")
  t.equal(t.read(outputs .. "/y.bin"), "old")
end)

t.finish()
