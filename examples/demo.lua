-- Runs each example operator in checked mode on a 910B, and compares it with the built-in operators.
local tk = require "tilekey"

local folder = arg[0]:match "^.*/" or ""
local builtin = tk.registry.get

local function wave(dtype, shape, phase)
  return tk.tensor(dtype, shape, function(i) return 2 + math.sin(i * 0.37 + phase) end)
end

---Shows the plan of one call, launches it, and verifies each output.
---@param file string
---@param inputs any[]
---@param attrs table
---@param ... tilekey.Tensor What the outputs must be.
local function show(file, inputs, attrs, ...)
  local op = dofile(folder .. file)
  local call = { table.unpack(inputs) }
  call[#call + 1] = attrs
  local plan = op:plan(table.unpack(call))
  print(("%s (%s)\n  key %s, struct %s, blocks %d"):format(
    op.name, file, tk.format_key(plan.key), plan.struct, plan.blocks))

  call[#call] = { checked = true }
  local warnings, first, second = tk.catch_warnings(plan.launch, plan, table.unpack(call))
  assert(#warnings == 0, warnings[1] and warnings[1].text)
  for i, got in ipairs { first, second } do
    local passed, summary = got:compare((select(i, ...)))
    assert(passed, summary)
    print(("  %s verified: %s"):format(op.outputs[i].name, summary))
  end
end

local x, y = wave("float16", { 8, 2048 }, 0), wave("float16", { 8, 2048 }, 1)
show("add_custom.lua", { x, y }, {}, builtin "Add"(x, y))

for _, length in ipairs { 100, 16384, 50001 } do
  local a, b = wave("float32", { length }, 0), wave("float32", { length }, 1)
  show("add_custom_rules.lua", { a, b }, {}, builtin "Add"(a, b))
end

show("reduce_max_custom.lua", { x }, { reduceDim = 1, isKeepDim = true }, builtin "ReduceMax"(x, { keep_dim = true }))
show("addn_custom.lua", { { x, y, x } }, {}, builtin "AddN" { x = { x, y, x } })

local long = wave("float32", { 300007 }, 0)
show("sum_two_pass.lua", { long }, {}, builtin "ReduceSum"(long))

-- Past a row's length, minus infinity gives the built-in softmax the same zeros.
local scores, lengths = wave("float32", { 3, 37 }, 0), tk.tensor("int32", { 3 }, { 37, 1, 20 })
local masked = tk.tensor("float32", { 3, 37 }, function(i)
  return i % 37 < lengths:get(i // 37) and scores:get(i) or -math.huge
end)
show("softmax_ragged.lua", { scores, lengths }, {}, builtin "Softmax"(masked))
