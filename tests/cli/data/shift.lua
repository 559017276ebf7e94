local tk = require "tilekey"

local data = tk.struct { name = "ShiftData", fields = { { name = "length", type = "uint32_t" } } }

return data, tk.template {
  name = "Shift",
  params = {
    { name = "T", kind = "datatype", values = { "float16", "float32" }, from_input = 0 },
    { name = "TILES", kind = "uint", bits = 4, ranges = { { 1, 4 } }, values = { 8 } },
  },
  selections = { { values = { T = { "float16" }, TILES = { 1, 8 } }, struct = data } },
}
