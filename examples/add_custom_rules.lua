-- AddCustom with rules: the key chooses one of three TilingData structs, and the kernel that reads it.
local tk = require "tilekey"

local TILE = 2048 -- elements
local ONE_TILE, EVEN, UNEVEN = 1, 11, 0xFF

local function struct(name, ...)
  local fields = {}
  for i, field in ipairs { ... } do fields[i] = { name = field, type = "uint32_t" } end
  return tk.struct { name = name, fields = fields }
end

-- Adds `length` elements from `first`. Barriers order the pipes here, where add_custom.lua has queues.
local function add(core, x, y, z, first, length)
  local a, b = core:buffer(x.dtype, TILE), core:buffer(x.dtype, TILE)
  for offset = first, first + length - 1, TILE do
    local count = math.min(TILE, first + length - offset)
    core:data_copy_pad(a, x:at(offset), count)
    core:data_copy_pad(b, y:at(offset), count)
    core:pipe_barrier "ALL"
    core:add(a, a, b, count)
    core:pipe_barrier "ALL"
    core:data_copy_pad(z:at(offset), a, count)
    core:pipe_barrier "ALL"
  end
end

return tk.op "AddCustomRules" {
  inputs = { { "x", dtypes = { "float16", "float32", "int32" } }, { "y", like = "x" } },
  outputs = { { "z", like = "x" } },

  rules = tk.rules {
    default = "UnevenData",
    keys = { ONE_TILE, EVEN, UNEVEN },
    rules = {
      { expr = "TILING_KEY_VAR == 1", struct = "OneTileData" },
      { expr = "(TILING_KEY_VAR >= 10) && (TILING_KEY_VAR <= 15)", struct = "EvenData" },
    },
  },
  tiling_data = {
    struct("OneTileData", "length"),
    struct("EvenData", "share"),
    struct("UnevenData", "share", "last_share"),
  },

  tiling = function(ctx)
    local length = #ctx.x
    if length <= TILE then return { key = ONE_TILE, data = { length = length } } end

    local share = TILE * math.ceil(length / TILE / ctx.platform.vector_cores)
    local blocks, rest = length // share, length % share
    if rest == 0 then return { key = EVEN, blocks = blocks, data = { share = share } } end
    return { key = UNEVEN, blocks = blocks + 1, data = { share = share, last_share = rest } }
  end,

  kernels = {
    { keys = { ONE_TILE }, run = function(core, x, y, z)
      add(core, x, y, z, 0, core.data.length)
    end },
    { keys = { EVEN }, run = function(core, x, y, z)
      add(core, x, y, z, core.block * core.data.share, core.data.share)
    end },
    { keys = { UNEVEN }, run = function(core, x, y, z)
      local data, is_last = core.data, core.block == core.blocks - 1
      add(core, x, y, z, core.block * data.share, is_last and data.last_share or data.share)
    end },
  },
}
