-- SumTwoPass: the sum of all elements. Each block leaves the sum of its tiles in the workspace; after
-- SyncAll, block 0 adds those. The order is fixed, so every run gives the same bits.
local tk = require "tilekey"

local TILE = 4096 -- elements
local FLOAT_BYTES = 4

return tk.op "SumTwoPass" {
  inputs = { { "x", dtypes = "float32" } },
  outputs = { { "y", dtypes = "float32" } },
  determinism = "supported",
  tiling_data = tk.struct { name = "SumTilingData", fields = { { name = "length", type = "uint64_t" } } },

  infer = function() return { y = { shape = {} } } end,

  -- SyncAll needs every block on a core of its own, and batch mode, which starts them all at once.
  tiling = function(ctx)
    local blocks = math.max(1, math.min(math.ceil(#ctx.x / TILE), ctx.platform.vector_cores))
    return { blocks = blocks, schedule_mode = 1, workspace = blocks * FLOAT_BYTES, data = { length = #ctx.x } }
  end,

  kernel = function(core, x, y)
    local tiles, scratch = core:queue("in", "float32", TILE, 2), core:buffer("float32", TILE)
    local part, total = core:buffer("float32", 1), core:buffer("float32", 1)

    -- Sums the tiles of `source` that start at `first`, `first + stride` and so on, into `target`.
    local function sum(target, source, length, first, stride)
      core:duplicate(total, 0, 1)
      for offset = first, length - 1, stride do
        local tile, count = tiles:alloc(), math.min(TILE, length - offset)
        core:data_copy_pad(tile, source:at(offset), count)
        tiles:enque(tile)
        tile = tiles:deque()
        core:reduce_sum(part, tile, scratch, count)
        tiles:free(tile)
        core:pipe_barrier "V"
        core:add(total, total, part, 1)
        core:pipe_barrier "V"
      end
      core:set_flag("V", "MTE3")
      core:wait_flag("V", "MTE3")
      core:data_copy_pad(target, total, 1)
    end

    local partial_sums = core.workspace:as "float32"
    sum(partial_sums:at(core.block), x, core.data.length, core.block * TILE, core.blocks * TILE)
    core:sync_all()
    if core.block == 0 then sum(y, partial_sums, core.blocks, 0, TILE) end
  end,
}
