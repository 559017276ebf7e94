-- ReduceMaxCustom: the largest value of each row, and its index. The kernel never sees the attributes:
-- the tiling function turns reduceDim into reduceAxisLen, which travels in the TilingData.
local tk = require "tilekey"

local LONGEST_ROW = 32768 -- a row and its scratch must fit in the unified buffer

return tk.op "ReduceMaxCustom" {
  inputs = { { "x", dtypes = "float16" } },
  outputs = { { "y", dtypes = "float16" }, { "idx", dtypes = "int32" } },
  attrs = { { "reduceDim", kind = "int", default = -1 }, { "isKeepDim", kind = "bool", default = false } },
  tiling_data = tk.struct {
    name = "ReduceMaxTilingData",
    style = "tiling_def",
    fields = { { name = "reduceAxisLen", type = "uint32_t" }, { name = "rows", type = "uint32_t" } },
  },

  infer = function(ctx)
    local rank = ctx.x.rank
    if rank == 0 or (ctx.reduceDim ~= -1 and ctx.reduceDim ~= rank - 1) then
      return nil, "reduceDim must name the last dimension"
    end
    local shape = table.move(ctx.x.shape, 1, rank - 1, 1, {})
    if ctx.isKeepDim then shape[rank] = 1 end
    return { y = { shape = shape }, idx = { shape = shape } }
  end,

  tiling = function(ctx)
    local length, rows = ctx.x:dim(ctx.reduceDim), #ctx.outputs.y
    if length < 1 or length > LONGEST_ROW then return nil, ("a row must have 1 to %d elements"):format(LONGEST_ROW) end
    return {
      blocks = math.max(1, math.min(rows, ctx.platform.vector_cores)),
      data = { reduceAxisLen = length, rows = rows },
    }
  end,

  kernel = function(core, x, y, idx)
    local length = core.data.reduceAxisLen
    local rows, scratch = core:queue("in", "float16", length), core:buffer("float16", length)
    local largest, index = core:buffer("float16", 2), core:buffer("int32", 1)

    for r = core.block, core.data.rows - 1, core.blocks do
      local row = rows:alloc()
      core:data_copy_pad(row, x:at(r * length), length)
      rows:enque(row)
      row = rows:deque()
      core:reduce_max(largest, row, scratch, "value_index", length)
      rows:free(row)

      -- The index follows the value, as raw bits. The scalar pipe must wait for it.
      core:set_flag("V", "S")
      core:wait_flag("V", "S")
      index:set(0, largest:as "uint16":get(1))

      core:pipe_barrier "ALL"
      core:data_copy_pad(y:at(r), largest, 1)
      core:data_copy_pad(idx:at(r), index, 1)
      core:pipe_barrier "ALL"
    end
  end,
}
