---@meta tilekey

---A TilingKey: an integer holding the 64 bits, or a decimal or hex string. A float is refused.
---@alias tilekey.Key integer|string

---@class tilekey.Warning
---@field name string The stable name, such as "precedence".
---@field text string The warning as it would have been printed.

---The module. The other files of this folder add its functions, a file per concept.
---@class tilekey
---@field version string
---@field isa "avx512"|"avx2"|"neon"|"portable" The instruction set that vector loops run on.
local tk = {}

---A key in unsigned decimal.
---@param key tilekey.Key
---@return string
function tk.format_key(key) end

---Calls `f(...)`, and returns the warnings that it caused, which are not printed, and then its results.
---@param f function
---@param ... any
---@return tilekey.Warning[] warnings
---@return any ...
function tk.catch_warnings(f, ...) end

return tk
