-- An operator for each kind of output.
local tk = require "tilekey"

local ops = {}

ops.Double = tk.op "Double" {
  inputs = { { "var", dtypes = "float32" } },
  outputs = { "var" },
  attrs = { { "through_input", kind = "bool", default = false } },
  tiling = function(ctx) return { key = ctx.through_input and 1 or 0 } end,
  kernel = function(core, var, updated)
    local target = core.key == 1 and var or updated
    for i = 0, #var - 1 do target:set(i, 2 * var:get(i)) end
  end,
}

ops.Split = tk.op "Split" {
  inputs = { { "x", dtypes = "float32" } },
  outputs = { { "parts", like = "x", dynamic = true }, { "whole", like = "x", optional = true } },
  infer = function(ctx)
    local parts = {}
    for i = 1, #ctx.x do parts[i] = { shape = { 1 } } end
    return { parts = parts }
  end,
  kernel = function(_, x, parts, whole)
    for i, part in ipairs(parts) do
      part:set(0, x:get(i - 1))
      if whole then whole:set(i - 1, x:get(i - 1)) end
    end
  end,
}

ops.Fill = tk.op "Fill" {
  inputs = { "x" },
  outputs = { "y" },
  tiling = function(ctx) return { blocks = math.min(#ctx.x, 1), schedule_mode = 1 } end,
  kernel = function(core, x, y) core:duplicate(y, x:get(0), #y) end,
}

return ops
