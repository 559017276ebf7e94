---@meta

---@class tilekey
local tk = {}

---Names for an expression. An integer or boolean is signed, and a decimal or hex string unsigned.
---@alias tilekey.Constants table<string, integer|boolean|string>

---A compiled key expression.
---@class tilekey.Expr
local Expr = {}

---Compiles an expression over `TILING_KEY_VAR`. Raises on a syntax error or an unknown name.
---@param text string
---@param constants? tilekey.Constants
---@return tilekey.Expr
function tk.compile(text, constants) end

---The 64 bits of the value at a key. Raises on a division by zero or a shift count outside 0..63.
---@param key tilekey.Key
---@return integer
function Expr:eval(key) end

---Whether the value is not 0. Use this in conditions, since 0 is true in Lua.
---@param key tilekey.Key
---@return boolean
function Expr:matches(key) end

---The value at each key, computed on the vector units. Raises at the first key that faults.
---@param keys tilekey.Key[]
---@return integer[]
function Expr:eval_many(keys) end

---Whether values are unsigned, and so best shown with `tk.format_key`.
---@return boolean
function Expr:is_unsigned() end

---A few words on how it is evaluated.
---@return string
function Expr:strategy() end

---The bytecode, an instruction a line.
---@return string
function Expr:disassemble() end
