-- Operators with planted faults, for the tests of the guard and of sweeps. In a source, a comment such as
-- "// @abort" marks the line that a finding should name.
local project = dofile "tests/import/project.lua"
local faulty = {}

-- `body` is that of the tiling function, in which `shape` is x's and `count` its number of elements.
function faulty.source(body, before)
  return ([[
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <unistd.h>
#include "register/op_impl_registry.h"
%s
static ge::graphStatus Tile(gert::TilingContext *context) {
    const gert::Shape &shape = context->GetInputShape(0)->GetStorageShape();
    const int64_t count = shape.GetShapeSize();
    context->SetBlockDim(1);
%s
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Faulty).Tiling(Tile);
]]):format(before or "", body)
end

-- Returns the folder, and a function from a mark to "faulty.cpp:LINE".
function faulty.write(source, files)
  files = files or {}
  files["op_host/faulty.cpp"] = source .. project.inference "Faulty" .. project.definition "Faulty"
  return project.write(files), function(mark)
    local at = assert(source:find("// @" .. mark .. "\n", 1, true), mark)
    return "faulty.cpp:" .. select(2, source:sub(1, at):gsub("\n", "")) + 1
  end
end

return faulty
