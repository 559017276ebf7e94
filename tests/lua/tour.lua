-- A short walk through the whole module, which other tests run under strain. It asserts what it gets.
local tk = require "tilekey"

local warnings, expr = tk.catch_warnings(tk.compile, "TILING_KEY_VAR % 10 == MODE & 1", { MODE = 3 })
assert(expr:eval(13) == 1 and #warnings == 1)

local rules = tk.rules { default = "Data", rules = { { expr = "TILING_KEY_VAR > 999", struct = "Other" } } }
assert(rules:lookup(1000) == "Other")

local template = tk.template {
  name = "Twice",
  params = { { name = "T", kind = "datatype", values = { "float32", "int32" }, from_input = 0 } },
  selections = { { values = { T = { "float32", "int32" } } } },
}
for key in template:keys() do assert(template:encode(template:decode(key)) == key) end
assert(template:count { where = { T = "int32" } } == 1 and template:explain(1) and template:describe().params[1])
for key in template:diff(template):keys "unchanged" do assert(key == 0 or key == 3) end

local data = tk.struct { name = "Data", fields = { { name = "factors", type = "int32_t", count = 2 } } }
assert(data:decode(data:encode { factors = { 1, 2 } }).factors[2] == 2)

tk.registry.add(tk.op "Twice" {
  inputs = { { "x", dynamic = true } },
  outputs = { { "y", like = "x" } },
  attrs = { { "factor", kind = "int", default = 2 } },
  template = template,
  tiling_data = data,
  infer = function(ctx) return { y = { shape = { #ctx.x[1] } } } end,
  tiling = function(ctx) return { blocks = 2, data = { factors = { 0, ctx.factor } } } end,
  kernel = function(core, x, y)
    local queue, first = core:queue("in", y.dtype, 8), core.block * 8
    local tile = queue:alloc()
    core:data_copy(tile, x[1]:at(first), 8)
    queue:enque(tile)
    core:sync_all()
    tile = queue:deque()
    core:muls(tile, tile, core.data.factors[2], 8)
    core:pipe_barrier "ALL"
    core:data_copy(y:at(first), tile, 8)
    queue:free(tile)
  end,
}, { replace = true })

local x = tk.tensor("int32", { 16 }, function(i) return i end)
local y, trace = tk.registry.get "Twice"({ x }, { checked = true, trace = true })
assert(y:get(15) == 30 and tostring(y):find "int32" and trace:find "Muls")
assert(tk.registry.list()[1] and tk.platform "910B".vector_cores > 0)
assert(y:copy():view { shape = { 4, 4 } }:totable()[4][4] == 30 and y:compare(y) and #y:bytes() == 64)
assert(tk.promote("int8", "half") == "float16" and tk.broadcast({ 2, 1 }, { 3 })[2] == 3 and tk.limits "Sin"[1])
assert(expr:disassemble() ~= "" and expr:eval_many { 3, 4 }[1] == 1 and rules:matching(1000)[1] == 1)
