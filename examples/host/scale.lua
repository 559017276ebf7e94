-- The registration that host.c loads: the prototype and the tiling are scripted, and the kernel is the host's.
local tk = require "tilekey"

local TILE = 1024 -- elements

tk.registry.add(tk.op "Scale" {
  inputs = { { "x", dtypes = "float32" } },
  outputs = { { "y", like = "x" } },
  attrs = { { "factor", kind = "float", default = 1 } },
  tiling_data = tk.struct {
    name = "ScaleData",
    fields = {
      { name = "length", type = "uint64_t" },
      { name = "tile", type = "uint32_t" },
      { name = "factor", type = "float" },
    },
  },
  tiling = function(ctx)
    return {
      blocks = math.max(1, math.min(math.ceil(#ctx.x / TILE), ctx.platform.vector_cores)),
      data = { length = #ctx.x, tile = TILE, factor = ctx.factor },
    }
  end,
  kernel = "scale",
})
