-- Small operators for the tests of run, plan, sweep and ops. Each Add* but the first has one fault.
local tk = require "tilekey"

local TILE = 256
local data = tk.struct { name = "AddData", fields = { { name = "length", type = "uint32_t" } } }

local function add_tiles(copy, length_of)
  return function(core, x, y, z)
    local length = length_of and length_of(core.data.length) or core.data.length
    local xs, ys = core:queue("in", x.dtype, TILE), core:queue("in", x.dtype, TILE)
    local zs = core:queue("out", x.dtype, TILE)
    for offset = core.block * TILE, length - 1, core.blocks * TILE do
      local count = math.min(TILE, length - offset)
      for queue, source in pairs { [xs] = x, [ys] = y } do
        local buffer = queue:alloc()
        core[copy](core, buffer, source:at(offset), count)
        queue:enque(buffer)
      end
      local a, b, sum = xs:deque(), ys:deque(), zs:alloc()
      core:add(sum, a, b, count)
      xs:free(a)
      ys:free(b)
      zs:enque(sum)
      sum = zs:deque()
      core[copy](core, z:at(offset), sum, count)
      zs:free(sum)
    end
  end
end

local function adder(name, kernel)
  local dtypes = { "float16", "float32" }
  return tk.op(name) {
    summary = "Adds <two> tensors",
    inputs = { { "x", dtypes = dtypes }, { "y", like = "x" } },
    outputs = { { "z", like = "x" } },
    attrs = { { "limit", kind = "int", default = 1 << 30, min = 0 } },
    template = tk.template {
      name = name,
      params = {
        { name = "T", kind = "datatype", values = dtypes, from_input = 0 },
        { name = "SIZE", kind = "uint", bits = 2, values = { 1, 2, 3 } },
      },
      selections = { { values = { T = dtypes, SIZE = { 1, 2, 3 } } } },
    },
    tiling_data = data,
    tiling = function(ctx)
      local length = #ctx.x
      assert(length <= ctx.limit, "too long")
      return { key = { SIZE = length > TILE and 2 or 1 }, blocks = length > TILE and 2 or 1, data = { length = length } }
    end,
    kernel = kernel,
  }
end

print "loaded"
tk.registry.add(adder("AddRight", add_tiles "data_copy_pad"))

return {
  adder("AddWholeBlocks", add_tiles "data_copy"),
  adder("AddShort", add_tiles("data_copy_pad", function(length) return math.min(length, 1000) end)),
  adder("AddForever", function()
    io.stderr:write "running\n"
    while true do tk.format_key(0) end
  end),
}
