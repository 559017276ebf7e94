-- SoftmaxRagged: a softmax over the last dimension. Rows need not be whole 32-byte blocks, and with
-- `lengths` each uses only that many of its elements, and gives 0 for the rest.
local tk = require "tilekey"

local LONGEST_ROW = 8192 -- five buffers of a row must fit in the unified buffer

-- Reads the result of a reduction, once the vector pipe has written it.
local function scalar(core, result)
  core:set_flag("V", "S")
  core:wait_flag("V", "S")
  local value = result:get(0)
  core:set_flag("S", "V")
  core:wait_flag("S", "V")
  return value
end

local function softmax(core, out, row, count, scratch, result)
  -- Subtracting the largest keeps exp from overflowing.
  core:reduce_max(result, row, scratch, "value", count)
  core:adds(out, row, -scalar(core, result), count)
  core:pipe_barrier "V"
  core:exp(out, out, count)
  core:pipe_barrier "V"
  core:reduce_sum(result, out, scratch, count)
  core:muls(out, out, 1 / scalar(core, result), count)
end

return tk.op "SoftmaxRagged" {
  inputs = { { "x", dtypes = "float32" }, { "lengths", dtypes = "int32", optional = true } },
  outputs = { { "y", like = "x" } },
  tiling_data = tk.struct {
    name = "SoftmaxTilingData",
    fields = { { name = "rows", type = "uint32_t" }, { name = "width", type = "uint32_t" } },
  },

  tiling = function(ctx)
    local width = math.max(1, ctx.x.rank > 0 and ctx.x:dim(-1) or 1)
    local rows = #ctx.x // width
    if width > LONGEST_ROW then return nil, ("a row may have at most %d elements"):format(LONGEST_ROW) end
    if ctx.lengths and #ctx.lengths ~= rows then return nil, "lengths needs one element for each row" end
    return { blocks = math.max(1, math.min(rows, ctx.platform.vector_cores)), data = { rows = rows, width = width } }
  end,

  kernel = function(core, x, lengths, y)
    local width = core.data.width
    local inputs, outputs = core:queue("in", "float32", width, 2), core:queue("out", "float32", width, 2)
    local scratch, result = core:buffer("float32", width), core:buffer("float32", 1)

    for r = core.block, core.data.rows - 1, core.blocks do
      local row = inputs:alloc()
      core:data_copy_pad(row, x:at(r * width), width)
      inputs:enque(row)

      local count = lengths and math.min(lengths:get(r), width) or width
      local out = outputs:alloc()
      row = inputs:deque()
      core:duplicate(out, 0, width)
      if count > 0 then softmax(core, out, row, count, scratch, result) end
      inputs:free(row)
      outputs:enque(out)

      out = outputs:deque()
      core:data_copy_pad(y:at(r * width), out, width)
      outputs:free(out)
    end
  end,
}
