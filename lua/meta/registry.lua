---@meta

---@class tilekey
local tk = {}

---Operators and templates by name. It starts with the built-in operators, unless it is the host's.
tk.registry = {}

---Adds an entry under its own name, and returns it. Existing plans keep an operator that is replaced.
---@generic T: tilekey.Op|tilekey.Template
---@param entry T
---@param options? { replace?: boolean }
---@return T
function tk.registry.add(entry, options) end

---Raises if nothing has the name.
---@param name string
---@return any entry An operator or a template.
function tk.registry.get(name) end

---@param name string
---@return boolean
function tk.registry.has(name) end

---The names, sorted.
---@param kind? "operators"|"templates"|"all"
---@return string[]
function tk.registry.list(kind) end

---@param name string
function tk.registry.remove(name) end
