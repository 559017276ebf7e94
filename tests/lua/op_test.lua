-- Declaring, planning and calling operators.
local t = require "harness"
local tk = require "tilekey"

local function words(name, ...)
  local fields = {}
  for i, field in ipairs { ... } do fields[i] = { name = field, type = "uint32_t" } end
  return tk.struct { name = name, fields = fields }
end

-- An operator from x to a y like it, with these fields added.
local function op_with(fields)
  fields.inputs = fields.inputs or { "x" }
  fields.outputs = fields.outputs or { { "y", like = "x" } }
  return tk.op("Op", fields)
end

local function info(dtype, ...) return { dtype = dtype, shape = { ... } } end

local Add = tk.op "AddCustom" {
  summary = "Adds",
  inputs = { { "x", dtypes = { "float16", "float32" } }, { "y", dtypes = { "float16", "float32" } } },
  outputs = { { "z", like = "x" } },
  attrs = { { "times", kind = "int", default = 1, min = 1, max = 9 } },
  template = tk.template {
    name = "AddKeys",
    params = {
      { name = "T", kind = "datatype", values = { "float16", "float32" }, from_input = 0 },
      { name = "BLOCKS", kind = "uint", bits = 2, values = { 1, 2 } },
    },
    selections = { { values = { T = { "float16", "float32" }, BLOCKS = { 1, 2 } } } },
  },
  tiling_data = words("AddData", "length", "times"),
  tiling = function(ctx)
    local blocks = #ctx.x % 2 == 0 and 2 or 1
    return { key = { BLOCKS = blocks }, blocks = blocks, data = { length = #ctx.z // blocks, times = ctx.times } }
  end,
  kernel = function(core, x, y, z)
    local n = core.data.length
    local start = core.block * n
    assert(core.params.BLOCKS == core.blocks)
    core:muls(z:at(start), y:at(start), core.data.times, n)
    core:add(z:at(start), z:at(start), x:at(start), n)
  end,
}
local x, y = tk.tensor { 1, 2, 3, 4 }, tk.tensor { 10, 20, 30, 40 }

t.test("calling an operator plans and launches it", function()
  t.equal(Add(x, y):values(), { 11, 22, 33, 44 })
  t.equal(Add(x, y, { times = 2 }):values(), { 21, 42, 63, 84 })
  t.equal(Add({ y = y, x = x, times = 3 }):values(), { 31, 62, 93, 124 })
  local z = tk.tensor { 0, 0, 0, 0 }
  assert(rawequal(Add(x, x, { z = z }), z))
  t.equal(z:values(), { 2, 4, 6, 8 })
  t.equal(coroutine.wrap(function() return Add(x, y) end)():values(), { 11, 22, 33, 44 })
end)

t.test("a plan shows what was decided, and launches many times", function()
  local plan = Add:plan(info("float32", 4), y, { times = 2, platform = "310P3", deterministic = true })
  t.equal({ plan.key, plan.blocks, plan.workspace, plan.struct }, { 256, 2, 0, "AddData" })
  t.equal({ plan.params, plan.data, plan.attrs }, { { T = 0, BLOCKS = 2 }, { length = 2, times = 2 }, { times = 2 } })
  t.equal(plan.bytes, ("<I4I4"):pack(2, 2))
  t.equal({ plan.platform.name, plan.deterministic, plan.ai_cpu }, { "Ascend310P3", true, false })
  t.equal({ plan.inputs.y.shape, plan.outputs.z.bytes, plan.promoted, plan.kernel }, { { 4 }, 16 })
  assert(plan.op == Add)
  t.equal(tostring(plan), "plan of AddCustom: key 256, AddData, 2 blocks")
  t.equal(plan(x, y):values(), { 21, 42, 63, 84 })
  t.equal(plan:launch(y, x):values(), { 12, 24, 36, 48 })
  t.fails("input 'y' is float32[1], but the plan is for float32[4]", plan, x, tk.tensor { 1 })
  t.fails("the plan has 1 tensors for input 'y', but got 0", plan, x)
  t.fails("times", plan, x, y, { times = 1 })
  t.fails("did you mean 'blocks'?", function() return plan.block end)
end)

t.test("wrong arguments are named", function()
  t.fails("the nearest legal signatures are:\n  x: float16, y: float16", Add, x, tk.tensor { 1, dtype = "half" })
  t.fails("input 'y' is missing", Add, x)
  t.fails("'y' must be a tensor; got string", Add, x, "y")
  t.fails("'x' must be a tensor; got table", Add, info("float32", 4), y)
  t.fails("takes 2 tensors and then a table of settings, but got 3", Add, x, y, x)
  t.fails("both by position and by name", Add, x, y, { x = x })
  t.fails("'times'", Add, x, y, { time = 2 })
  t.fails("attribute 'times' (int) takes whole numbers; got 1.5", Add, x, y, { times = 1.5 })
  t.fails("10 is out of range: it must be at most 9", Add, x, y, { times = 10 })
  t.fails("'z' must be a tensor; got number", Add, x, y, { z = 1 })
  t.fails("checked", Add.plan, Add, x, y, { checked = true })
  t.fails("tilekey.op expected", Add.plan, x)
end)

t.test("an operator reads back as it was declared", function()
  local declaration = {
    inputs = {
      { name = "x", dtypes = { "int8", "float16" }, formats = { "NCHW", "ND" }, summary = "data" },
      { name = "at", optional = true, dtype_set = { "int32", "int64" }, value_dependent = true },
      { name = "rest", dynamic = true, promoted = true, format_list = { "NHWC" } },
    },
    outputs = { { name = "y", like = "x", follow = { "dtype", "shape" }, initial = 0.5 } },
    attrs = {
      { name = "eps", kind = "float", default = 0.25, min = 0, max = 0.5, summary = "small" },
      { name = "mode", kind = "string", choices = { "a", "b" } },
    },
    platforms = { ["310"] = { { "x", dtypes = "bool" } }, ["310P"] = { { "x", dtypes = "FLOAT", formats = "NHWC" } } },
    determinism = "supported",
    kernels = { { run = print, keys = { 3, "0x1" } } },
  }
  local op = op_with(declaration)
  for _, field in ipairs { "inputs", "outputs", "attrs", "determinism" } do t.equal(op[field], declaration[field]) end
  t.equal({ op.name, op.keys, op.platforms, op.structs, op.limits }, { "Op", { 1, 3 }, { "310P", "310" }, {}, {} })
  t.equal({ op.summary, op.template, op.rules }, {})
  t.equal(op:signatures()[1], "x: int8 NCHW, at?: {int32, int64}, rest...: any NHWC -> y: like x")
  t.contains(op:signatures("Ascend310P3")[1], "x: {float32, float16} NHWC")
  t.contains(op:signatures("Ascend310B1")[1], "x: bool,")
  t.equal({ tostring(Add), Add.summary }, { "operator AddCustom", "Adds" })
  t.equal({ Add.template:count(), Add.structs[1]:size() }, { 4, 8 })
  t.fails("an operator has no field 'zzz'", function() return op.zzz end)
end)

t.test("a faulty declaration is named by its path", function()
  for part, fields in pairs {
    ["did you mean 'tiling'"] = { tilling = print },
    ["inputs[1]"] = { inputs = { { "x", dtype = "half" } } },
    ["only the name stands alone"] = { inputs = { { "x", "half" } } },
    ["the name is given twice"] = { inputs = { { "x", name = "x" } } },
    ["both optional and dynamic"] = { inputs = { { "x", optional = true, dynamic = true } } },
    ["dtypes is empty"] = { inputs = { { "x", dtypes = {} } } },
    ["float61"] = { inputs = { { "x", dtypes = { "float61" } } } },
    ["follow takes dtype, format and shape, not 'size'"] = { outputs = { { "y", like = "x", follow = "size" } } },
    ["kind"] = { attrs = { { "a" } } },
    ["min must be a number"] = { attrs = { { "a", kind = "int", min = "1" } } },
    ["tiling must be a function; got number"] = { tiling = 1 },
    ["template must come from tk.template; got table"] = { template = {} },
    ["tiling_data must come from tk.struct"] = { tiling_data = { "Data" } },
    ["a kernel is a function"] = { kernels = { true } },
    ["keys is empty"] = { kernel = { run = print, keys = {} } },
    ["the host has no C kernel named 'fast', nor any other"] = { kernel = "fast" },
    ["a second name, 'Other'"] = { name = "Other" },
    ["Op: 'y' is like 'w', which is not an input"] = { outputs = { { "y", like = "w" } } },
  } do
    t.fails(part, op_with, fields)
  end
  t.fails("an operator needs a name", tk.op, { inputs = { "x" } })
  t.fails("table", tk.op "Op", 5)
end)

t.test("every kind of attribute reaches the tiling function", function()
  local values = {
    int = math.mininteger, float = 0.5, bool = false, string = "same", dtype = "bfloat16", list_int = { 1, -2 },
    list_float = { 0.5, 2 }, list_bool = { true, false }, list_list_int = { { 1 }, {}, { 2, 3 } },
  }
  for kind, value in pairs(values) do
    local seen
    local op = op_with { attrs = { { "a", kind = kind } }, tiling = function(ctx) seen = { ctx.a, ctx.attrs.a } end }
    op:plan(x, { a = value })
    t.equal(seen, { value, value })
    t.fails("is required", op.plan, op, x)
    assert(not pcall(op.plan, op, x, { a = print }))
    assert(not pcall(op.plan, op, x, { a = { print } }))
  end
  local op = op_with { attrs = { { "checked", kind = "float" }, { "a", kind = "list_int", default = {} } } }
  t.equal(op:plan(x, { checked = 2 }).attrs.checked, 2)
  t.fails("fit a 32-bit float", op.plan, op, x, { checked = 1e39 })
  local long = {}
  for i = 1, 65537 do long[i] = i end
  t.fails("past the limit of 65536", op.plan, op, x, { a = long })
end)

t.test("the context gives inputs by name, IR index and instance index", function()
  local ctx
  local op = op_with {
    inputs = { "x", { "bias", optional = true }, { "list", dynamic = true }, { "dims", value_dependent = true } },
    tiling = function(given) ctx = given end,
  }
  op:plan(info("half", 2, 3), nil, { info("int8", 1), info("int8", 2), info("int8", 3) }, tk.tensor { 7, 8 })
  collectgarbage()
  t.equal({ #ctx.x, ctx.x.rank, ctx.x.bytes, ctx.x.element_size, ctx.x:dim(0), ctx.x:dim(-1) }, { 6, 2, 12, 2, 2, 3 })
  t.equal({ ctx.bias, ctx.x.values, ctx.promoted, ctx:input(1), ctx:input(2, 3), ctx:instance(5), ctx:input(9) }, {})
  t.equal({ #ctx.list, ctx.dims.values, ctx.y.shape, ctx.deterministic }, { 3, { 7, 8 }, { 2, 3 }, false })
  assert(ctx:input(3) == ctx.dims and ctx:instance(4) == ctx.dims and ctx:input(2, 1) == ctx.inputs.list[2])
  t.equal(ctx.platform.vector_cores, 48)
  t.fails("rank 2 has no dimension 2", ctx.x.dim, ctx.x, 2)
  t.fails("reads the values of input 'dims'", op.plan, op, x, nil, { x }, info("float32", 2))
end)

t.test("inference changes outputs by name, or refuses", function()
  local result
  local op = op_with {
    outputs = { { "y", like = "x" }, "idx" },
    infer = function() return table.unpack(result, 1, 2) end,
  }
  local function plan(...)
    result = { ... }
    return op:plan(x)
  end
  local outputs = plan { idx = { dtype = "int32", shape = { 1 } } }.outputs
  t.equal({ outputs.y.shape, outputs.idx.dtype, outputs.idx.origin_shape }, { { 4 }, "int32", { 1 } })
  t.fails("nothing gives output 'idx' a dtype", plan)
  t.fails("'idx'", plan, { index = {} })
  t.fails("must be a description such as", plan, { y = { 2, 2 } })
  t.fails("a table by name, not a list", plan, { {} })
  t.fails("must return a table, not a number", plan, 1)
  assert(not t.fails("Op: too small", plan, nil, "too small"):find "traceback")
end)

t.test("what tiling returns is checked", function()
  local result
  local function fails(part, op, returned)
    result = returned
    return t.fails(part, op.plan, op, x)
  end
  local function tiling() return result or error "broken" end
  local plain = op_with { tiling = tiling }
  local typed = op_with { tiling = tiling, template = Add.template, tiling_data = Add.structs }
  t.contains(fails("broken", plain), "stack traceback:")
  fails("the block count is 0", plain, { blocks = 0 })
  fails("blocks", plain, { blocks = 1.5 })
  fails("did you mean 'blocks'", plain, { block = 1 })
  fails("is not a key", plain, { key = 1e19 })
  fails("has no template", plain, { key = {} })
  fails("data can only be a string", plain, { data = {} })
  fails("data is missing: give the fields of AddData", typed, { key = 0 })
  fails("length", typed, { key = 0, data = { length = -1 } })
  fails("has 3 bytes, but the key 0 selects AddData, which has 8", typed, { key = 0, data = "abc" })
  fails("BLOCKS needs a value", typed, {})
  fails("BLOCKS", typed, { key = { BLOCK = 1 } })
  fails("only 2 parameters", typed, { key = { 0, 1, 1 } })
  fails("given twice", typed, { key = { 0, T = 0 } })
  fails("T is bound to input 'x', which is float32", typed, { key = { "half", 1 }, data = {} })
  fails("18446744073709551615", typed, { key = -1, data = {} })
  result = { key = "10000000000000000001", data = "raw", workspace = 5 }
  t.equal({ tk.format_key(plain:plan(x).key), plain:plan(x).data }, { "10000000000000000001", "raw" })
end)

t.test("rules choose the struct, and keys the kernel", function()
  local function writing(field) return function(core, _, out) out:set(0, core.data[field] + core.key) end end
  local op = op_with {
    attrs = { { "mode", kind = "int" } },
    rules = tk.rules { default = "Data", rules = { { expr = "TILING_KEY_VAR >= 10", struct = "Wide" } } },
    tiling_data = { words("Data", "a"), words("Wide", "pad", "b") },
    tiling = function(ctx) return { key = ctx.mode, data = ctx.mode < 10 and { a = 100 } or { b = 200 } } end,
    kernels = {
      { run = writing "a", keys = { 1 } },
      { run = writing "b", when = "TILING_KEY_VAR > 10", name = "wide" },
    },
  }
  t.equal({ op(x, { mode = 1 }):get(0), op(x, { mode = 11 }):get(0) }, { 101, 211 })
  t.equal({ op:plan(x, { mode = 11 }).kernel, op.rules:lookup(10) }, { "wide", "Wide" })
  t.fails("no kernel has the key 2", op, x, { mode = 2 })
end)

t.test("a kernel is attached to a prototype, and promotion is planned", function()
  local prototype = op_with { inputs = { { "x", promoted = true }, { "w", promoted = true } } }
  t.fails("only a prototype", prototype, x, x)
  local op = tk.op { prototype = prototype, kernel = function(_, a, _, out) out:set(0, a:get(1)) end }
  local z = op(tk.tensor { 5, 6, dtype = "int8" }, x)
  t.equal({ op.name, z.dtype, z:values() }, { "Op", "float32", { 6, 0 } })
  local notes, plan = tk.catch_warnings(op.plan, op, x, info("double", 1))
  t.equal({ notes[1].name, plan.ai_cpu, plan.promoted }, { "ai-cpu", true, "float64" })
end)

t.test("the catalogue is data, and applies by name", function()
  t.equal(#tk.limits(), 65)
  t.equal(tk.limits("Sin")[1].bound, 65504)
  t.equal(tk.limits("Conv2D")[3].dtypes, { x = "int8", filter = "int8", bias = "int32", y = "int32" })
  local op = tk.op "Conv3D" {
    inputs = { "x" }, outputs = { { "y", like = "x" } }, attrs = { { "groups", kind = "int" } },
  }
  t.equal({ op.limits[1].kind, op.limits[1].attr }, { "attr_max", "groups" })
  t.fails("at most 65535", op.plan, op, x, { groups = 65536 })
end)

t.test("the registry holds operators and templates", function()
  local registry = tk.registry
  assert(rawequal(registry.add(Add), Add) and registry:add(Add.template))
  assert(registry.get "AddCustom" == Add and registry:get "AddKeys":count() == 4)
  t.equal({ registry.list "templates", registry.has "Add", registry.has "Absent" }, { { "AddKeys" }, true, false })
  t.equal(#registry:list(), #registry.list "operators" + 1)
  t.contains(table.concat(registry.list(), " "), "Add AddCustom AddKeys AddN")
  t.fails("did you mean 'AddCustom'?", registry.get, "addcustom")
  t.fails("takes an operator or a template; got table", registry.add, {})

  local plan, other = registry.get("AddCustom"):plan(x, y), tk.op { prototype = Add }
  t.fails("already has an operator named 'AddCustom'", registry.add, other)
  registry.add(other, { replace = true })
  assert(registry.get "AddCustom" == other and other ~= Add)
  registry.remove "AddCustom"
  t.fails("no operator or template is named 'AddCustom'", registry.remove, "AddCustom")
  t.equal(plan(x, y):values(), { 11, 22, 33, 44 })
end)

t.test("built-in operators are called alike, on any number of threads", function()
  local AddN = tk.registry.get "AddN"
  t.equal(tk.threads(3), 3)
  t.equal({ AddN(x, y, x):values(), AddN({ x, y }):values() }, { { 12, 24, 36, 48 }, { 11, 22, 33, 44 } })
  t.equal({ AddN(x):values(), AddN({ x = { y, y } }):values() }, { { 1, 2, 3, 4 }, { 20, 40, 60, 80 } })
  t.equal(AddN(x, x, x, x, x, x, x, x, x, y, { checked = true }):values(), { 19, 38, 57, 76 })
  t.fails("input 'x' is missing", AddN, {})
  t.fails("written in C", AddN.launch, AddN, { x }, y)
  t.fails("takes 1 to 1024", tk.threads, 1025)
  t.fails("cannot change inside an operator", op_with { kernel = function() tk.threads(1) end }, x)
end)

t.test("a kernel launches directly", function()
  local z = tk.tensor { 0, 0, 0, 0 }
  Add:launch(x, y, z, { key = { T = "float32", BLOCKS = 1 }, data = { length = 3, times = 1 } })
  t.equal(z:values(), { 11, 22, 33, 0 })
  t.equal(Add:launch({ x = x, y = y, z = z, key = 256, blocks = 2, data = ("<I4I4"):pack(2, 0) }):values(), x:values())
  t.fails("reaches element 4 of", Add.launch, Add, x, y, z, { data = { length = 5 } })
  t.fails("'z' must be a tensor; got nil", Add.launch, Add, x, y)
  t.fails("not descriptions", Add.launch, Add, x, y, info("half", 1))

  local op = op_with {
    inputs = { { "x", dynamic = true }, { "bias", optional = true } },
    kernel = function(core, list, bias, out) out:set(0, #list[2] + #core.workspace + (bias and 100 or 0)) end,
  }
  t.equal(op:launch({ x, tk.tensor { { 1 }, { 2 } } }, nil, z, { workspace = 10 }):get(0), 12)
  t.fails("must have one dtype", op.launch, op, { x, tk.tensor { 1, dtype = "int8" } }, nil, z)

  op = op_with { inputs = { "x", "key" }, kernel = function(core, _, key, out) out:set(0, key:get(0) + core.key) end }
  t.equal(op:launch(x, y, z, { key = 7 }):get(0), 17)
  t.equal(op({ x = x, key = y }):get(0), 10)
end)

t.finish()
