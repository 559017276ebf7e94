-- `tilekey c++`, and the programs that it makes. Those in data/programs judge themselves, and print what fails.
local t = require "harness"

local root = t.shell("pwd").out:match "[^\n]+"
local folder = t.folder() .. '/程序 "a" $b'
assert(os.execute(("cp -R tests/import/data %s"):format(t.quote(folder))))
local programs = folder .. "/programs"

local function run(command) return t.shell(("cd %s && %s"):format(t.quote(programs), command)) end

local function succeed(command)
  local done = run(command)
  assert(done.status == 0, done.out .. done.err)
  return done.out, done.err
end

local function compile(arguments) t.equal({ succeed('"$TILEKEY" c++ ' .. arguments) }, { "", "" }) end

local function refusal(arguments, variables)
  local done = run((variables or "") .. ' "$TILEKEY" c++ ' .. arguments)
  t.equal({ done.status, done.out, select(2, done.err:gsub("error:", "")) }, { 1, "", 1 })
  return done.err
end

-- "FILE:LINE", of the line that ends in the comment `mark`.
local function line_of(file, mark)
  local before = assert(t.read(programs .. "/" .. file):match("^(.-)// " .. mark .. "\n"), mark)
  return ("%s:%d"):format(file:match "[^/]+$", select(2, before:gsub("\n", "")) + 1)
end

t.test("each form of a launch runs, on the chip that was named", function()
  compile "--platform 910B4 --npu-arch=dav-2201 -Wall -Werror -D FROM_COMMAND=42 forms.asc -lascendcl -o forms"
  t.equal({ succeed "./forms" }, { "Ascend910B4 40\n", "" })
end)

t.test("ACL's calls do their work, and refuse what is wrong", function()
  compile "runtime.cpp"
  local out, err = succeed "./a.out"
  t.equal(out, "")
  t.contains(err, "aclrtMemcpy: 'src' is at byte 1 of an allocation of 32, so it has no room for 64")
end)

-- ---- Faults ----

t.test("a kernel's fault is named, and fails the next synchronisation and the program", function()
  compile "faults.asc -o faults"
  local function at(mark) return line_of("faults.asc", mark) end
  for _, case in ipairs {
    { "bounds", 507035, at "load" .. ": block 0: DataCopy: src reaches element 127 of 'x'", at "launch" },
    { "named", 507035, at "store" .. ": block 0: DataCopy: dst reaches element 127 of 'to'", at "named" },
    { "host", 507035, "of 'host (in host memory)'" },
    { "blocks", 507035, "the block count is 0" },
    { "arity", 100000, "copy: it takes 5 arguments, but got 2" },
    { "type", 100000, "copy: its argument 2 cannot be converted" },
    { "w", 507035, at "wild" .. ": error: block 1 touches memory at" },
    { "event", 507035, at "wild" },
    { "d", 507035, at "deep" .. ": error: block 0 overflows its stack" },
    { "a", 507035, at "assert" .. ": block 0: the assertion `how != 'a'` failed: how is a" },
    { "s", 507034, at "spin" .. ": error: block 0 is still running after 1 s", "TILEKEY_TIMEOUT" },
    { "b", 507034, "is still running after 1 s" },
  } do
    local done = run((case[2] == 507034 and "TILEKEY_TIMEOUT=1" or "") .. " ./faults " .. case[1])
    t.equal({ case[1], done.status, done.out }, { case[1], 1, case[2] .. " 0\n" })
    t.equal(select(2, done.err:gsub("tilekey: error:", "")), 1)
    for i = 3, #case do t.contains(done.err, case[i]) end
  end
  t.equal(run("./faults w own-status").status, 7)
  t.contains(run("TILEKEY_TIMEOUT=soon ./faults none").err, "TILEKEY_TIMEOUT takes seconds")
  t.contains(run("./faults assert").err, 'the assertion `fault != "assert"` failed')
end)

t.test("TILEKEY_CHECKED=1 checks the launches", function()
  for fault, finding in pairs {
    race = "block 1: DataCopy",
    wait = "block 0: DataCopy",
    garbage = "DataCopy left garbage in bytes 128 to 255 of output 'y'",
    unset = "DataCopy left garbage in bytes 0 to 255 of output 'x'",
  } do
    t.equal({ succeed("TILEKEY_CHECKED=0 ./faults " .. fault) }, { "0 0\n", "" })
    local done = run("TILEKEY_CHECKED=1 ./faults " .. fault)
    t.equal({ fault, done.status, done.out }, { fault, 1, "507035 0\n" })
    t.contains(done.err, line_of("faults.asc", "store") .. ": " .. finding)
  end
  t.equal({ succeed "TILEKEY_CHECKED=1 ./faults none" }, { "0 0\n", "" })
  t.equal({ succeed "TILEKEY_CHECKED=1 ./faults scratch" }, { "0 0\n", "" })
  local _, err = succeed "TILEKEY_CHECKED=1 ./faults slack"
  t.equal(select(2, err:gsub("%[tensor%-slack%]", "")), 1)
end)

t.test("ICPU_RUN_KF takes the key, a lambda, host memory and a hook for faults", function()
  t.equal({ succeed "./faults cpu" }, { "misbehave has fa\nwrapped: AIC_MOD\n22 1122\n0 0\n", "" })
end)

t.test("a grid's threads share their block's variables, and are checked", function()
  compile "--npu-arch dav-3510 --enable-simt grid.asc -o grid"
  t.equal({ succeed "./grid && TILEKEY_CHECKED=1 ./grid" }, { "", "" })
  local done = run "TILEKEY_CHECKED=1 ./grid past"
  t.equal(done.status, 1)
  t.contains(done.err, line_of("grid.asc", "store") .. ": block 0: ")
end)

t.test("an operator's aclnn functions take scalars, attributes and absent tensors", function()
  local plain = t.folder() .. "/算子 affine"
  succeed("cp -R ../affine " .. t.quote(plain))
  compile("--op " .. t.quote(plain) .. " --name Affine operator.cpp -o operator")
  local done = run "./operator"
  t.equal({ done.status, done.out }, { 1, "" })
  for _, message in ipairs {
    "needs a workspace of 64 bytes, but got 63", "the executor has been launched or destroyed",
    "'x': its strides are not those of a dense tensor", "'x': its data is not in memory from aclrtMalloc",
    line_of("../affine/op_kernel/affine.cpp", "wild") .. ": error: block 0 follows a null or wild pointer",
  } do
    t.contains(done.err, message)
  end
end)

-- ---- As a compiler ----

local examples = t.quote(root .. "/examples")
local right = "16384 of 16384 sums are right\n"

t.test("AddN runs by name from a shared library, and through aclnn", function()
  compile(("-shared -fPIC %s/programs/addn_kernel.cpp -o libaddn.so"):format(examples))
  compile(("-c %s/programs/addn_launch.cpp"):format(examples))
  compile "addn_launch.o -L. -laddn -Wl,-rpath,. -o by-name"
  compile(("--op %s/addn_custom %s/programs/addn_aclnn.cpp -o aclnn"):format(examples, examples))
  t.equal({ succeed "export TILEKEY_CHECKED=1; ./by-name && ./aclnn" }, { right .. right, "" })
  t.write(programs .. "/across.asc", [[
extern "C" __global__ void addn_custom(GM_ADDR, GM_ADDR);
int main() { addn_custom<<<1>>>(nullptr, nullptr); }]])
  compile "across.asc libaddn.so -Wl,-rpath,. -o across"
  t.contains(run("./across").err, "block 0: ListTensorDesc: ")
  t.contains(refusal "addn_launch.o", "no source defines tilekey_entry_addn_custom")
end)

t.test("a second build compiles nothing, and an edited header is seen", function()
  t.write(programs .. "/value.h", "#define VALUE 3\n")
  t.write(programs .. "/value.cpp", '#include "value.h"\nint main() { return VALUE; }\n')
  compile "-c value.cpp -MD -MT 'a target' -o value.o"
  local rule = t.read(programs .. "/value.d")
  assert(rule:find "^a\\ target:" and rule:find '程序\\ "a"\\ $$b/programs/value.h', rule)
  t.equal({ succeed '"$TILEKEY" c++ --verbose -c value.cpp' }, { "", "" })
  t.write(programs .. "/value.h", "#define VALUE 40\n")
  t.equal(run('CXX="$TILEKEY c++" "$TILEKEY" c++ value.cpp -o value && ./value').status, 40)
  t.equal(succeed '"$TILEKEY" c++ -dumpmachine', succeed "${CXX:-c++} -dumpmachine")
end)

t.test("what cannot be built gets one message", function()
  t.write(programs .. "/cube.asc", '#include "kernel_operator.h"\n__global__ __cube__ void k() {}\n')
  t.equal(refusal "cube.asc":match "cube.asc.*",
    "cube.asc:2: __cube__ needs the cube unit, and only the vector core is modelled\n")
  t.write(programs .. "/typo.asc",
    "__global__ void k(int) {}\nint main() {\n  k<<<1,\n  0>>>(1);\n  k<<<1>>>(oops);\n}\n")
  t.contains(refusal "-fsyntax-only typo.asc", "/programs/typo.asc:5:")
  t.write(programs .. "/open.asc", "__global__ void k() {}\nint main() { k<<<1, 0(); <<< >>> }\n>>>(")
  t.contains(refusal "open.asc", "/programs/open.asc:2:")
  t.write(programs .. "/binary.asc", "\0\1")
  for _, case in ipairs {
    { "binary.asc", "binary.asc is binary or UTF-16" },
    { "absent.asc", "there is no file 'absent.asc'" },
    { "-O1", "there is no file to compile" },
    { "value.cpp -o", "-o needs a value" },
    { "value.cpp -o ./value.cpp", "is also a source" },
    { "-c value.cpp runtime.cpp -o both.o", "-o can name only one's" },
    { "-c value.cpp -o absent/value.o", "absent/value.o" },
    { "-E value.cpp", "'-E' is not supported" },
    { "--npu-arch=dav-9999 value.cpp", "no chip of --npu-arch dav-9999" },
    { "--platform 950 --npu-arch=dav-2201 value.cpp", "is dav-3510" },
    { "--op absent value.cpp", "cannot find the operator 'absent'" },
    { "value.cpp", "CXX names the C++ compiler 'absent++', which is not there", "CXX=absent++" },
  } do
    t.contains(refusal(case[1], case[3]), case[2])
  end
end)

t.test("a script that leads back to tilekey can be the compiler", function()
  local scripts = t.folder()
  t.write(scripts .. "/c++", '#!/bin/sh\nexec "$TILEKEY" c++ "$@"\n')
  succeed(("chmod +x %s/c++"):format(t.quote(scripts)))
  t.equal(run(('export CXX=%s/c++; "$CXX" value.cpp -o value && ./value'):format(t.quote(scripts))).status, 40)
  t.contains(run(("unset CXX; PATH=%s:$PATH; c++ value.cpp"):format(t.quote(scripts))).err, "tilekey itself")
end)

t.finish()
