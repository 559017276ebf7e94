-- y = x * x, with the faults that scripting-an-operator.md finds.
local tk = require "tilekey"

local TILE = 1024

return tk.op "MySquare" {
  inputs = { { "x", dtypes = "float32" } },
  outputs = { { "y", like = "x" } },
  tiling_data = tk.struct { name = "SquareData", fields = { { name = "length", type = "uint32_t" } } },

  tiling = function(ctx)
    return { blocks = math.ceil(#ctx.x / TILE), data = { length = #ctx.x } }
  end,

  kernel = function(core, x, y)
    local first = core.block * TILE
    local count = math.min(TILE, core.data.length - first)
    local tile = core:buffer("float32", TILE)
    core:data_copy(tile, x:at(first), count)
    core:mul(tile, tile, tile, count)
    core:data_copy(y:at(first), tile, count)
  end,
}
