-- Dispatchers from a script. tests/dispatch covers which key gets which target.
local t = require "harness"
local tk = require "tilekey"

local function outline()
  local template = tk.template { name = "Op",
    params = { { name = "T", kind = "datatype", values = { "float32", "float16" } },
               { name = "N", kind = "uint", bits = 2, values = { 16, 64 } } },
    selections = { { values = { T = { 0, 1 }, N = { 16 } } },
                   { values = { T = { 1 }, N = { 64 } }, struct = "Wide" } } }
  return tk.outline { rules = tk.rules { default = "Data", template = template },
                      structs = { tk.struct { name = "Data", fields = { { name = "n", type = "int32_t" } } } } }
end

t.test("each selection is bound once, and outlives its outline", function()
  local dispatcher = outline():dispatcher(function(target) return target end)
  collectgarbage()
  local target, name, layout = dispatcher:lookup(1)
  assert(target == dispatcher:lookup "0x0" and target.layout == layout)
  t.equal({ target.key, target.selection, target.params, target.struct, name, layout:size() },
          { 0, 1, { T = 0, N = 16 }, "Data", "Data", 4 })
  t.equal({ dispatcher:lookup(257) },
          { { key = 257, selection = 2, params = { T = 1, N = 64 }, struct = "Wide" }, "Wide" })
end)

t.test("keys without a kernel, or without a value, are refused", function()
  local function bind(target) return target.params.T == 1 and target.key end
  local dispatcher = outline():dispatcher(bind, { each_key = true })
  t.equal({ dispatcher:lookup_many { 257, 0, 1, 256, -1 } }, { { 257, false, 1, false, false }, 3 })
  t.equal({ dispatcher:lookup_many {} }, { {}, 0 })
  t.fails("no kernel was bound", dispatcher.lookup, dispatcher, 0)
  t.fails("no selection has T = 0", dispatcher.lookup, dispatcher, 256)
  t.fails("is not a key", dispatcher.lookup, dispatcher, 1.5)
end)

t.test("dispatching allocates nothing", function()
  local dispatcher = outline():dispatcher(function(target) return target end)
  local function spend()
    local before = collectgarbage "count"
    for _ = 1, 100 do dispatcher:lookup(1) end
    return collectgarbage "count" - before
  end
  collectgarbage "stop"
  spend()
  local spent = spend()
  collectgarbage "restart"
  t.equal(spent, 0.0)
end)

t.test("what goes wrong in binding is named", function()
  local subject = outline()
  t.fails("binding key 0: no binary", subject.dispatcher, subject, function() error("no binary", 0) end)
  t.fails("yield", coroutine.wrap(subject.dispatcher), subject, coroutine.yield)
  t.fails("function expected", subject.dispatcher, subject, {})
  t.fails("did you mean 'each_key'", subject.dispatcher, subject, print, { each_keys = true })
  subject = tk.outline { rules = tk.rules { default = "Data" } }
  t.fails("no list of keys", subject.dispatcher, subject, print)
end)

local function partly_covered(spec)
  spec.inputs, spec.outputs = { "x" }, { { "y", like = "x" } }
  return tk.outline(tk.op "Op" (spec))
end

t.test("a key that none of an operator's kernels takes is refused, and a review warns of it", function()
  local listed = partly_covered { rules = tk.rules { default = "Data", keys = { 1, 2, 9 } },
                                  kernels = { { keys = { 1, 9 }, run = print } } }
  local dispatcher = listed:dispatcher(function(target) return target.key end)
  t.equal({ dispatcher:lookup_many { 1, 2, 9 } }, { { 1, false, 9 }, 1 })
  t.fails("the nearest key is 1", dispatcher.lookup, dispatcher, 3)
  local warnings = tk.catch_warnings(function() listed:review() end)
  t.equal(#warnings, 1)
  t.contains(warnings[1].text, "no kernel has the key 2; there are kernels for 1, 9 [no-kernel]")
  t.equal(tk.catch_warnings(function() listed:review(9) end), {})

  local range = { { 0, 2999 } }
  local ranged = partly_covered { kernels = { { when = "N != 7", run = print } },
    template = tk.template { name = "Op", params = { { name = "N", kind = "uint", bits = 12, ranges = range } },
                             selections = { { ranges = { N = range } } } } }
  dispatcher = ranged:dispatcher(function(target) return target.key end)
  t.equal({ dispatcher:lookup_many { 6, 7, 2999 } }, { { 0, false, 0 }, 1 })
  t.equal(#tk.catch_warnings(function() ranged:review() end), 1)
end)

t.test("a struct that has no layout draws a warning, unless none has", function()
  local function warnings_of(subject) return tk.catch_warnings(function() subject:dispatcher(next) end) end
  local warnings = warnings_of(outline())
  t.equal(#warnings, 1)
  t.contains(warnings[1].text, "has no struct 'Wide'; it has Data")
  t.equal(warnings_of(tk.outline { rules = tk.rules { default = "Data", keys = { 1 } } }), {})
end)

t.test("an outline gives its template, or says why not", function()
  t.equal(outline():template():encode { T = "float16", N = 64 }, 257)
  local subject = tk.outline { rules = tk.rules { default = "Data" } }
  t.fails("has no template", subject.template, subject)
  t.fails("add_custom.lua is a script", tk.outline, "examples/add_custom.lua")
end)

t.finish()
