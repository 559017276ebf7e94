-- Writes small operators for the tests of importing. Each has an input x and an output y, and its tiling key
-- tells which sources were built into it.
local t = require "harness"
local project = {}

function project.definition(name, ...)
  local configs = {}
  for i, chip in ipairs(... and { ... } or { "ascend910b" }) do
    configs[i] = ('AICore().AddConfig("%s");'):format(chip)
  end
  return ([[
#include "register/op_def_registry.h"
namespace ops {
struct NAME : OpDef {
    explicit NAME(const char *name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        %s
    }
};
OP_ADD(NAME);
}
]]):gsub("NAME", name):format(table.concat(configs, " "))
end

function project.inference(name)
  return ([[
#include "register/op_impl_registry.h"
static ge::graphStatus InferNAME(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_INFERSHAPE(NAME).InferShape(InferNAME);
]]):gsub("NAME", name)
end

-- `key` is a C++ expression, and `before` whatever that needs. The expression is on the line after `before`.
function project.tiling(name, key, before)
  return ([[
%s
#define KEY_NAME (%s)
#include "register/op_impl_registry.h"
static ge::graphStatus TileNAME(gert::TilingContext *context) {
    context->SetTilingKey(KEY_NAME);
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(NAME).Tiling(TileNAME);
]]):gsub("NAME", name):format(before or "", key)
end

-- All three in one file.
function project.host(name, key, before, ...)
  return project.tiling(name, key, before) .. project.inference(name) .. project.definition(name, ...)
end

-- Writes files, given by their paths, into `folder` or a new one. Returns the folder.
function project.write(files, folder)
  folder = folder or t.folder()
  for path, text in pairs(files) do t.write(folder .. "/" .. path, text) end
  return folder
end

-- Runs the command with some variables, such as "CXX=clang++". Gives { status, out, err }.
function project.run(variables, ...)
  local words = {}
  for i, word in ipairs { ... } do words[i] = t.quote(word) end
  return t.shell(('%s "$TILEKEY" %s'):format(variables, table.concat(words, " ")))
end

-- Plans a call. Returns the key, and the names of the files that were compiled, in order, with "link" last if it
-- linked. The precompiled header is left out, since another test may have made it.
function project.plan_with(variables, folder, ...)
  local done = project.run(variables, "plan", folder, "--in", "x=float32:8", "--verbose", ...)
  assert(done.status == 0, done.err)
  local work = {}
  for name in done.err:gmatch "/([%w_]+%.cpp)'? %-MD " do work[#work + 1] = name end
  table.sort(work)
  work[#work + 1] = done.err:find " %-shared " and "link" or nil
  return tonumber(done.out:match "\nkey +(%d+)"), work, done
end

function project.plan(...) return project.plan_with("", ...) end

function project.key(...) return (project.plan(...)) end

-- The one message of a build that fails.
function project.failure(folder, ...)
  local out, err = t.tilekey(1, "build", folder, "--only", "host", ...)
  t.equal(out, "")
  t.equal(select(2, err:gsub("error:", "")), 1)
  assert(select(2, err:gsub("\n", "")) <= 4, err)
  return err
end

return project
