-- Each header of include/tilekey/ascendc compiles alone and without warnings, and the forwards lead somewhere.
local t = require "harness"

local forwards = os.getenv "TILEKEY_FORWARDS"
local FLAGS = "-std=c++17 -fsyntax-only -Wall -Wextra -Wshadow -Werror -Iinclude -I" .. t.quote(forwards)

local function compiles(compiler, text)
  local done = t.shell(("%s %s %s"):format(compiler, FLAGS, t.quote(t.write(t.folder() .. "/test.cpp", text))))
  assert(done.status == 0, done.err)
end

local function headers_in(folder)
  return t.shell(("cd %s && find . -name '*.h' | sort"):format(t.quote(folder))).out:gmatch "%./([^\n]+)"
end

for _, compiler in ipairs { "g++", "clang++" } do
  if t.has(compiler) then
    t.test(compiler .. " takes each header alone", function()
      for header in headers_in "include/tilekey/ascendc" do
        compiles(compiler, ("#include <tilekey/ascendc/%s>\n"):format(header))
      end
    end)

    t.test(compiler .. " takes all of the host's paths together, and all of the kernel's", function()
      local host, kernel = {}, {}
      for header in headers_in(forwards) do
        local side = t.read(forwards .. "/" .. header):find "ascendc/kernel" and kernel or host
        side[#side + 1] = ('#include "%s"\n'):format(header)
      end
      assert(#host > 100 and #kernel > 0)
      compiles(compiler, table.concat(host))
      compiles(compiler, table.concat(kernel))
    end)

    t.test(compiler .. " passes over a graph's prototype", function()
      compiles(compiler, [[
        #include "graph/operator_reg.h"
        namespace ge { REG_OP(A).INPUT(x, TensorType({DT_FLOAT, DT_INT8})).ATTR(n, Int, 1).OP_END_FACTORY_REG(A) }
      ]])
    end)

    t.test(compiler .. " leaves operators the names that they declare for themselves", function()
      compiles(compiler, [[
        #include "register/op_def_registry.h"
        #include "log/log.h"
        constexpr int INT_MAX = 1, FLT_MAX = 2, M_PI = 3, y1 = 4, INVALID_TILING_KEY = 5;
        namespace Ops::Base { template <typename T> T CeilDiv(T a, T b) { return (a + b - 1) / b; } }
        int sum() { return Ops::Base::CeilDiv(INT_MAX + FLT_MAX + M_PI, y1 + INVALID_TILING_KEY); }
      ]])
    end)
  end
end

t.finish()
