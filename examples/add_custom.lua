-- AddCustom with a template: z = x + y. The key holds the dtype, and whether queues are double buffered.
local tk = require "tilekey"

local TILE = 4096 -- elements
local BLOCK_BYTES = 32

local template = tk.template {
  name = "AddCustom",
  params = {
    { name = "T", kind = "datatype", values = { "float16", "float32" }, from_input = 0 },
    { name = "BUFFERS", kind = "uint", bits = 2, values = { 1, 2 } },
  },
  selections = { { values = { T = { "float16", "float32" }, BUFFERS = { 1, 2 } } } },
}

return tk.op "AddCustom" {
  inputs = { { "x", dtypes = { "float16", "float32" } }, { "y", like = "x" } },
  outputs = { { "z", like = "x" } },
  template = template,
  tiling_data = tk.struct {
    name = "AddTilingData",
    fields = { { name = "length", type = "uint64_t" }, { name = "share", type = "uint64_t" } },
  },

  -- Each core takes an equal share, in whole 32-byte blocks. T follows x, so the key need not name it.
  tiling = function(ctx)
    local length, step = #ctx.x, BLOCK_BYTES // ctx.x.element_size
    local share = step * math.max(1, math.ceil(length / step / ctx.platform.vector_cores))
    return {
      key = { BUFFERS = share > TILE and 2 or 1 },
      blocks = math.max(1, math.ceil(length / share)),
      data = { length = length, share = share },
    }
  end,

  kernel = function(core, x, y, z)
    local buffers = core.params.BUFFERS
    local x_queue = core:queue("in", x.dtype, TILE, buffers)
    local y_queue = core:queue("in", x.dtype, TILE, buffers)
    local z_queue = core:queue("out", x.dtype, TILE, buffers)

    local first = core.block * core.data.share
    local last = math.min(first + core.data.share, core.data.length)
    for offset = first, last - 1, TILE do
      local count = math.min(TILE, last - offset)

      local a, b = x_queue:alloc(), y_queue:alloc()
      core:data_copy_pad(a, x:at(offset), count)
      core:data_copy_pad(b, y:at(offset), count)
      x_queue:enque(a)
      y_queue:enque(b)

      a, b = x_queue:deque(), y_queue:deque()
      local sum = z_queue:alloc()
      core:add(sum, a, b, count)
      z_queue:enque(sum)
      x_queue:free(a)
      y_queue:free(b)

      sum = z_queue:deque()
      core:data_copy_pad(z:at(offset), sum, count)
      z_queue:free(sum)
    end
  end,
}
