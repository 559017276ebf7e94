-- The cache sees every change, repeats no work, and survives whatever happens to a build.
local t = require "harness"
local p = dofile "tests/import/project.lua"

-- These tests have a cache of their own, since they damage it. Their compiler runs the file `hook` first.
local home, tools = t.folder(), t.folder()
local cache, hook = home .. "/tilekey", t.write(tools .. "/hook", "")
local compiler = t.write(tools .. "/compile", ('#!/bin/sh\n. %s\nexec c++ "$@"\n'):format(t.quote(hook)))
t.shell("chmod +x " .. t.quote(compiler))
local variables = ("XDG_CACHE_HOME=%s CXX=%s"):format(t.quote(home), t.quote(compiler))

local function plan(folder, ...)
  local key, work = p.plan_with(variables, folder, ...)
  return { key, work }
end

local function cached(pattern)
  local names = {}
  for name in t.shell(("find %s -name %s"):format(t.quote(cache), t.quote(pattern))).out:gmatch "[^\n]+" do
    names[#names + 1] = name
  end
  return names
end

local function operator(key) return p.write { ["op_host/op.cpp"] = p.host("Op", key) } end

local function test(name, body)
  t.test(name, function()
    t.write(hook, "")
    body()
  end)
end

test("two builds at once share the work, in a private folder", function()
  local folder, log = operator(1), tools .. "/log"
  t.write(hook, "echo run >>" .. t.quote(log))
  local build = ('%s "$TILEKEY" build %s --only host'):format(variables, t.quote(folder))
  t.equal(t.shell(("%s & %s & wait"):format(build, build)).out, ("Op: the host is built for Ascend910B1\n"):rep(2))
  t.equal(t.read(log), ("run\n"):rep(3))
  t.equal(t.shell("stat -c %a " .. t.quote(cache)).out, "700\n")
  t.equal(plan(folder), { 1, {} })
  t.equal(t.read(log), ("run\n"):rep(3))
end)

test("each change is seen, and only what it touches is compiled", function()
  local repository = p.write {
    ["CMakeLists.txt"] = "",
    ["common/inc/outer.h"] = '#define NAMED "inner.h"\n#include NAMED\n',
    ["common/inc/inner.h"] = "#define KEY 1\n",
    ["op/op_kernel/op.cpp"] = "",
    ["op/op_host/def.cpp"] = p.definition "Op" .. p.inference "Op",
    ["op/op_host/tiling.cpp"] = p.tiling("Op", "KEY + extra", '#include "outer.h"\nint extra;'),
  }
  local folder, inner = repository .. "/op", repository .. "/common/inc/inner.h"
  t.equal(plan(folder), { 1, { "def.cpp", "tiling.cpp", "link" } })

  -- The size stays, the time is put back, and only the compiler can tell that the file is included.
  t.shell(("cp -p %s %s.old"):format(t.quote(inner), t.quote(inner)))
  t.write(inner, "#define KEY 2\n")
  t.shell(("touch -r %s.old %s"):format(t.quote(inner), t.quote(inner)))
  t.equal(plan(folder), { 2, { "tiling.cpp", "link" } })

  t.write(folder .. "/op_kernel/outer.h", "#define KEY 3\n")
  t.equal(plan(folder), { 3, { "tiling.cpp", "link" } })
  t.write(folder .. "/op_host/new/added.cpp", "extern int extra;\nstatic int set = extra = 10;\n")
  t.equal(plan(folder), { 13, { "added.cpp", "link" } })
  os.remove(folder .. "/op_host/new/added.cpp")
  t.equal(plan(folder), { 3, {} })
  t.write(folder .. "/op_host/notes.txt", "")
  t.equal(plan(folder), { 3, {} })
end)

test("an edit while the compiler runs is seen next time", function()
  local folder = p.write {
    ["op_host/op.cpp"] = p.host("Op", "KEY", '#define NAMED "key.h"\n#include NAMED'),
    ["op_host/key.h"] = "#define KEY 1\n",
  }
  t.write(hook, ([[case "$*" in *op.cpp*) c++ "$@" && echo '#define KEY 2' >%s; exit;; esac]])
    :format(t.quote(folder .. "/op_host/key.h")))
  t.equal(plan(folder)[1], 1)
  t.write(hook, "")
  t.equal(plan(folder)[1], 2)
end)

test("an interrupted build leaves nothing that lasts", function()
  local folder = operator(4)
  -- It dies with half of an object written.
  t.write(hook, [[case "$*" in *op.cpp*) for last; do :; done; echo half >"$last"; kill -KILL $PPID; exit;; esac]])
  t.contains(p.run(variables, "ops", folder).err, "is killed")
  t.equal(#cached "*.tmp", 1)
  t.write(hook, "")
  t.equal(plan(folder), { 4, { "op.cpp", "link" } })
  t.equal(cached "*.tmp", {})
end)

test("a full disk is named, and does no harm", function()
  local folder = operator(5)
  local done = p.run("ulimit -f 32; " .. variables, "ops", folder)
  t.equal(done.status, 1)
  t.contains(done.err, "cannot write in the cache " .. cache)
  t.equal(cached "*.tmp", {})
  t.equal(plan(folder), { 5, { "op.cpp", "link" } })
end)

test("files that were cut short are made again", function()
  local folder = operator(6)
  plan(folder)
  t.shell(("truncate -s 1000 %s/*.so"):format(t.quote(cache)))
  t.equal(plan(folder), { 6, { "link" } })
  t.shell(("find %s -name '*.record' -size -8k -exec truncate -s -1 {} +"):format(t.quote(cache)))
  t.equal(plan(folder), { 6, {} })
  t.shell(("rm %s/*.so"):format(t.quote(cache)))
  t.equal(plan(folder), { 6, { "op.cpp", "link" } })
end)

test("past its cap, the cache keeps only what is in use", function()
  local older, newer = operator(7), operator(8)
  plan(older)
  t.equal(p.plan_with(variables .. " TILEKEY_CACHE_MIB=0", newer), 8)
  t.equal({ #cached "*.so", #cached "*.o", #cached "*.gch" }, { 1, 1, 1 })
  t.contains(p.run(variables .. " TILEKEY_CACHE_MIB=lots", "ops", newer).err, "TILEKEY_CACHE_MIB must be")
end)

test("the cache may be deleted during a build", function()
  t.write(hook, ([[case "$*" in *op.cpp*) rm -rf %s; : >%s;; esac]]):format(t.quote(cache), t.quote(hook)))
  t.equal(plan(operator(9))[1], 9)
end)

test("another compiler means another build", function()
  local folder = operator(10)
  plan(folder)
  t.write(compiler, t.read(compiler) .. "# a later version\n")
  t.equal(plan(folder), { 10, { "op.cpp", "link" } })
end)

test("a cache that others can write is refused", function()
  local open = t.folder()
  t.shell(("mkdir -m 777 %s/tilekey"):format(t.quote(open)))
  t.contains(p.run("XDG_CACHE_HOME=" .. t.quote(open), "ops", operator(1)).err, "other users can write in the cache")
  t.contains(p.run("XDG_CACHE_HOME= HOME=", "ops", operator(1)).err, "set XDG_CACHE_HOME")
end)

t.finish()
