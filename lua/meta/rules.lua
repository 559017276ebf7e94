---@meta

---@class tilekey
local tk = {}

---An expression and its struct, by name or in that order.
---@class tilekey.Rule
---@field expr? string
---@field struct? string|tilekey.Struct
---@field [1]? string
---@field [2]? string|tilekey.Struct

---@class tilekey.RulesSpec
---@field default string|tilekey.Struct The struct of keys that match no rule.
---@field rules? tilekey.Rule[]
---@field keys? tilekey.Key[] The operator's keys. Without them, all 2^64 are checked.
---@field template? tilekey.Template Instead of `keys`: its selections choose, and rules may name its parameters.
---@field constants? tilekey.Constants

---Rules that choose a key's TilingData struct. They are numbered from 1.
---@class tilekey.Rules
local Rules = {}

---Builds rules. Raises, and names a key, if rules for two different structs match it.
---@param spec tilekey.RulesSpec
---@return tilekey.Rules
function tk.rules(spec) end

---The name of a key's struct. Raises if rules conflict or fault at this key.
---@param key tilekey.Key
---@return string
function Rules:lookup(key) end

---The numbers of the rules that hold at a key, without a fault.
---@param key tilekey.Key
---@return integer[]
function Rules:matching(key) end

---@return string
function Rules:default() end

---Each struct's name once, the default first.
---@return string[]
function Rules:structs() end

---The rules as given.
---@return { expr: string, struct: string }[]
function Rules:list() end

---The keys that were given, ascending as unsigned.
---@return integer[]
function Rules:keys() end

---How keys are looked up.
---@return string
function Rules:strategy() end

---The pairs of rules that could neither be proved apart nor shown to overlap.
---@return integer[][]
function Rules:undecided() end

---An SMT-LIB script that is satisfiable exactly if both rules hold at some `key`.
---@param first integer
---@param second integer
---@return string
function Rules:smt(first, second) end
