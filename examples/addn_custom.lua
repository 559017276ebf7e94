-- AddNCustom: the sum of any number of tensors. They reach the kernel as one ListTensorDesc.
local tk = require "tilekey"

local TILE = 2048 -- elements

return tk.op "AddNCustom" {
  inputs = { { "srcList", dynamic = true, dtypes = { "float16", "float32" } } },
  outputs = { { "z", like = "srcList" } },
  tiling_data = tk.struct { name = "AddNTilingData", fields = { { name = "length", type = "uint64_t" } } },

  tiling = function(ctx)
    local length = #ctx.srcList[1]
    for i, member in ipairs(ctx.srcList) do
      if #member ~= length then return nil, ("tensor %d has %d elements, not %d"):format(i - 1, #member, length) end
    end
    local tiles = math.max(1, math.ceil(length / TILE))
    return { blocks = math.min(tiles, ctx.platform.vector_cores), data = { length = length } }
  end,

  -- The blocks take the tiles in turn.
  kernel = function(core, sources, z)
    local terms, sums = core:queue("in", z.dtype, TILE, 2), core:queue("out", z.dtype, TILE, 2)
    for offset = core.block * TILE, core.data.length - 1, core.blocks * TILE do
      local count = math.min(TILE, core.data.length - offset)
      local sum = sums:alloc()
      core:duplicate(sum, 0, count)

      for _, source in ipairs(sources) do
        local term = terms:alloc()
        core:data_copy_pad(term, source:at(offset), count)
        terms:enque(term)
        term = terms:deque()
        core:pipe_barrier "V"
        core:add(sum, sum, term, count)
        terms:free(term)
      end

      sums:enque(sum)
      sum = sums:deque()
      core:data_copy_pad(z:at(offset), sum, count)
      sums:free(sum)
    end
  end,
}
