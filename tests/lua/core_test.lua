-- The core, its views and its queues, as a Lua kernel sees them.
local t = require "harness"
local tk = require "tilekey"

-- Runs a kernel from x, which holds 0, 1, 2 and so on, to a y like it.
local function run(kernel, settings)
  settings = settings or {}
  local op = tk.op "Probe" {
    inputs = { { "x" } },
    outputs = { { "y", like = "x" } },
    tiling = function() return { blocks = settings.blocks, workspace = 256 } end,
    kernel = kernel,
  }
  local x = tk.tensor("float32", settings.length or 16, function(i) return i end)
  local y, trace = op(x, { checked = settings.checked, platform = settings.platform, trace = settings.trace })
  return y:values(), trace
end

local function line_here()
  return debug.getinfo(2, "l").currentline
end

t.test("fields", function()
  local seen = {}
  run(function(core)
    seen[#seen + 1] = { core.block, core.blocks, core.checked, core.platform.name }
  end, { blocks = 2, platform = "310P" })
  t.equal(seen, { { 0, 2, false, "Ascend310P3" }, { 1, 2, false, "Ascend310P3" } })
end)

t.test("the scalar cache is flushed by the line, or whole", function()
  local function set_then_copy(flush)
    return function(core, x, y)
      local shared, tile = core.workspace:as "float32", core:buffer("float32", #x)
      for i = 0, #x - 1 do shared:set(i, 2 * x:get(i)) end
      flush(core, shared)
      core:data_copy(tile, shared, #x)
      core:pipe_barrier "ALL"
      core:data_copy(y, tile, #x)
    end
  end
  for _, flush in ipairs {
    function(core) core:data_cache_clean_and_invalid() end,
    function(core, shared) core:data_cache_clean_and_invalid(shared) end,
  } do
    t.equal(run(set_then_copy(flush), { checked = true })[16], 30)
  end
  local _, finding = pcall(run, set_then_copy(function(core, shared)
    core:data_cache_clean_and_invalid(shared:at(16))
  end), { checked = true })
  assert(finding:find("[stale-cache]", 1, true), finding)
end)

t.test("atomic copies saturate float16, and the 310B adds int32", function()
  local function add_twice(dtype, value, platform)
    local op = tk.op "Twice" { inputs = { "x" }, outputs = { { "y", like = "x", initial = 0 } },
      kernel = function(core, x, y)
        local tile = core:buffer(dtype, #x)
        core:data_copy(tile, x, #x)
        core:pipe_barrier "ALL"
        if dtype == "float16" then core:set_saturation(true) end
        core:set_atomic "add"
        for _ = 1, 2 do core:data_copy(y, tile, #x) end
        core:set_atomic "none"
      end }
    return op(tk.tensor(dtype, 16, value), { checked = true, platform = platform }):get(15)
  end
  t.equal(add_twice("float16", -40000, "910B"), -65504)
  t.equal(add_twice("int32", 70000, "310B"), 140000)
end)

t.test("the 310B has no SyncAll, and pads no 64-bit elements", function()
  for _, kernel in ipairs {
    function(core) core:sync_all() end,
    function(core, x) core:data_copy_pad(core:buffer("int64", 4), x:as "int64", 1) end,
  } do
    local _, finding = pcall(run, kernel, { checked = true, platform = "310B" })
    assert(finding:find("[unsupported]", 1, true), finding)
  end
end)

t.test("a remedy names no call that the platform lacks", function()
  local _, finding = pcall(run, function(core, x) core:data_copy(core:buffer("float32", 8), x, 3) end,
    { checked = true, platform = "310P" })
  assert(finding:find("note: round the count up", 1, true), finding)
end)

t.test("views", function()
  local y = run(function(core, x, y)
    t.equal({ #x, x.dtype, x.element_size, #x:at(10), #x:at(99), #x:slice(2, 3), #x:slice(14, 9) },
      { 16, "float32", 4, 6, 0, 3, 2 })
    t.equal(x:as("uint32"):get(1), 0x3F800000)
    t.equal(tostring(x:at(4)), "global view of 12 float32")
    t.equal(tostring(core:buffer("half", 17)), "local view of 32 float16")
    y:at(1):set(2, x:slice(5, 2):get(1.0) / 4)
  end, { length = 16 })
  t.equal(y[4], 1.5)
end)

for _, checked in ipairs { false, true } do
  t.test("tiles go through queues, checked " .. tostring(checked), function()
    local got = run(function(core, x, y)
      local input, output = core:queue("in", x.dtype, 8, 2), core:queue("out", x.dtype, 8, 2)
      for offset = 0, #x - 1, 8 do
        local count = math.min(8, #x - offset)
        local a = input:alloc()
        core:data_copy_pad(a, x:at(offset), count)
        input:enque(a)
        a = input:deque()
        local b = output:alloc()
        core:muls(b, a, 2, count)
        input:free(a)
        output:enque(b)
        b = output:deque()
        core:data_copy_pad(y:at(offset), b, count)
        output:free(b)
      end
    end, { length = 43, checked = checked })
    for i = 1, 43 do t.equal(got[i], 2 * (i - 1)) end
  end)

  t.test("rows and padding, checked " .. tostring(checked), function()
    t.equal(run(function(core, x, y)
      local a = core:buffer(x.dtype, 24)
      core:data_copy_pad(a, x, { rows = 2, length = 3, src_gap = 2, dst_gap = 8, left = 1, value = -1 })
      core:set_flag("MTE2", "mte3", 7)
      core:wait_flag("MTE2", "MTE3", 7)
      core:data_copy(y, a, { rows = 2, length = 8, src_gap = 8 })
    end, { checked = checked }), { -1, 0, 1, 2, -1, -1, -1, -1, -1, 5, 6, 7, -1, -1, -1, -1 })
  end)

  t.test("blocks meet at a barrier and add atomically, checked " .. tostring(checked), function()
    t.equal(run(function(core, x, y)
      local a = core:buffer(x.dtype, 8)
      core:data_copy(a, x, 8)
      core:pipe_barrier "ALL"
      if core.block == 47 then core:data_copy(y, a, 8) end
      core:sync_all()
      core:set_atomic "add"
      core:data_copy(y, a, 8)
      core:set_atomic "none"
    end, { blocks = 48, length = 8, checked = checked }), { 0, 49, 98, 147, 196, 245, 294, 343 })
  end)

  t.test("a finding has the script's line once, checked " .. tostring(checked), function()
    local line
    local message = t.fails("[out-of-bounds]\nnote: ", run, function(_, x)
      line = line_here(); x:get(1000)
    end, { checked = checked })
    local _, times = message:gsub(("core_test.lua:%d: block 0: GetValue: "):format(line), "")
    t.equal(times, 1)
  end)
end

t.test("a finding at the end of a block has the line of its cause", function()
  local line
  local message = t.fails("[queue-leak]", run, function(core)
    local queue = core:queue("in", "float32", 8)
    line = line_here(); pcall(queue.alloc, queue)
    collectgarbage()
  end, { checked = true })
  t.contains(message, ("core_test.lua:%d: block 0: AllocTensor"):format(line))
end)

t.test("a view from before a free is stale", function()
  t.fails("[use-after-free]", run, function(core, x)
    local queue = core:queue("in", "float32", 8)
    local old = queue:alloc()
    queue:free(old)
    queue:alloc()
    core:data_copy(old, x, 8)
  end, { checked = true })
end)

t.test("a warning is given once for a line", function()
  local warnings = tk.catch_warnings(run, function(core, x, y)
    local a = core:buffer(x.dtype, 8)
    core:data_copy(a, x, 8)
    core:pipe_barrier "ALL"
    core:data_copy_pad(y:at(core.block), a, 1)
  end, { length = 3, blocks = 3, checked = true })
  t.equal({ #warnings, warnings[1].name }, { 1, "tensor-slack" })
end)

t.test("the block count and barriers are checked", function()
  local function meet(core, _, y)
    if core.block == 0 then for i = 0, #y - 1 do y:set(i, 1) end end
    core:sync_all()
  end
  t.equal(run(meet, { blocks = 8, length = 2, platform = "310P", checked = true }), { 1, 1 })
  t.fails("[sync-all-blocks]", run, meet, { blocks = 9, platform = "310P", checked = true })
  t.fails("block count", run, meet, { blocks = 0, checked = true })
  t.fails("65535", run, meet, { blocks = 65536, checked = true })
  t.fails("[early-exit]", run, function(core, x, y)
    if core.block ~= 2 then meet(core, x, y) end
  end, { blocks = 4, checked = true })
end)

t.test("a trace has the script's calls and lines", function()
  local line
  local _, trace = run(function(core, x)
    line = line_here(); core:data_copy(core:buffer(x.dtype, 8), x, 8)
  end, { trace = true })
  t.contains(trace, ('"args":{"line":%d,"bytes read":32,"bytes written":32}'):format(line))
end)

t.test("catching a failure does not save the launch", function()
  t.fails("[queue-misuse]", run, function(core, x)
    local queue = core:queue("in", "float32", 8)
    t.fails("the queue is empty", queue.deque, queue)
    t.fails("the queue is empty", x.get, x, 0)
  end)
end)

t.test("nothing is left from an earlier launch", function()
  local found = {}
  for _ = 1, 2 do
    run(function(core)
      for _, memory in ipairs { core:buffer("uint8", 32), core:queue("in", "uint8", 32):alloc(), core.workspace } do
        found[#found + 1] = memory:get(5)
        memory:set(5, 42)
      end
    end)
  end
  t.equal(found, { 0, 0, 0, 0, 0, 0 })
end)

-- ---- Misuse ----

t.test("the core, views and queues expire with their block", function()
  local core, x, queue, buffer
  run(function(...)
    core, x = ...
    queue = core:queue("in", "float32", 8)
    buffer = queue:alloc()
  end)
  collectgarbage()
  t.equal(tostring(x), "expired view of 16 float32")
  for _, use in ipairs {
    function() return core.block end,
    function() return core.workspace end,
    function() core:buffer("float32", 8) end,
    function() core:sync_all() end,
    function() return #x end,
    function() x:get(0) end,
    function() buffer:set(0, 1) end,
    function() buffer:at(0) end,
    function() queue:deque() end,
    function() queue:free(buffer) end,
    function() run(function(later, _, y) later:data_copy(y, x, 8) end) end,
  } do
    t.fails("expired", use)
  end
end)

t.test("a block cannot use what belongs to one that waits", function()
  local first, buffer
  run(function(core, _, y)
    if core.block == 0 then
      first, buffer = core, core:buffer("float32", 8)
    else
      t.fails("another block", buffer.get, buffer, 0)
      t.fails("another block", first.sync_all, first)
      t.fails("another block", core.data_copy, core, y, buffer, 8)
    end
    core:sync_all()
    if core.block == 0 then buffer:set(0, 1) end
  end, { blocks = 2 })
end)

t.test("sync_all is refused where the kernel cannot stop", function()
  run(function(core)
    t.fails("not from a coroutine", coroutine.wrap(function() core:sync_all() end))
    t.fails("table.sort", table.sort, { 1, 2 }, function() core:sync_all() end)
    assert(pcall(core.sync_all, core))
  end, { blocks = 2 })
end)

t.test("slips are explained", function()
  run(function(core, x, y)
    t.fails("did you mean 'data_copy'", function() core:datacopy(y, x, 8) end)
    t.fails("did you mean 'workspace'", function() return core.workspac end)
    t.fails("the core has no 'zzzzzz'", function() return core.zzzzzz end)
    t.fails("did you mean 'dtype'", function() return x.dtyp end)
    t.fails("with a colon", function() core.data_copy(y, x, 8) end)
    t.fails("view:get(i) reads", function() return x[1] end)
    t.fails("view:set(i, value)", function() y[1] = 0 end)
    t.fails("a whole number from 0 expected, got 2.5", x.at, x, 2.5)
    t.fails("a whole number from 0 expected, got -1", x.get, x, -1)
    t.fails("'in', 'out' or 'through' expected, got 'input'", core.queue, core, "input", "float32", 8)
    t.fails("below 2^32", core.queue, core, "in", "float32", 8, 1 << 32)
    t.fails("must start on a whole byte", x.at, x:as "int4", 1)
    t.fails("length", core.data_copy, core, y, x, { rows = 2 })
    t.fails("left", core.data_copy, core, y, x, { length = 8, left = 1 })
    t.fails("view expected", core.data_copy, core, y, tk.tensor("float32", 8), 8)
  end)
  t.fails("full at its depth of 1", run, function(core)
    local queue = core:queue("in", "float32", 8, 2, 1)
    for _ = 1, 2 do queue:enque(queue:alloc()) end
  end)
end)

t.test("any arguments give a result or a message, while the collector runs", function()
  local methods = {
    { "buffer", "queue", "data_copy", "data_copy_pad", "set_atomic", "set_flag", "wait_flag", "pipe_barrier" },
    { "at", "slice", "as", "get", "set" },
    { "alloc", "enque", "deque", "free" },
  }
  local accepted, refused = 0, 0
  math.randomseed(4)
  collectgarbage("incremental", 1, 1000)
  for round = 1, 300 do
    pcall(run, function(core, x, y)
      local queue = core:queue("in", "float32", 8, 2)
      local objects = { core, y, queue }
      local values = {
        core, x, y, queue, queue:alloc(), y:as "string", y:as "int4", 0, 1, 8, -1, 0.5, 0 / 0, math.maxinteger,
        "V", "in", "add", "float32", true, io.stdout, {}, { length = 8, rows = 1 << 62 }, { length = 1, value = {} },
      }
      local function any() return values[math.random(#values + 1)] end
      for _ = 1, 40 do
        local kind = math.random(3)
        local method = objects[kind][methods[kind][math.random(#methods[kind])]]
        local ok, result = pcall(method, math.random(4) > 1 and objects[kind] or any(), any(), any(), any(), any())
        if ok then accepted, values[#values + 1] = accepted + 1, result end
        if not ok and type(result) == "string" then refused = refused + 1 end
      end
    end, { checked = round % 2 == 0 })
  end
  collectgarbage("incremental", 200, 100)
  t.equal(accepted + refused, 300 * 40)
  assert(accepted > 100 and refused > 100)
end)

t.finish()
