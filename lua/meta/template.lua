---@meta

---@class tilekey
local tk = {}

---A parameter's value: a whole number, a boolean, one of its `names`, or the name of a dtype, format or kernel type.
---@alias tilekey.ParamValue integer|boolean|string

---The first and the last value.
---@alias tilekey.ValueRange tilekey.ParamValue[]

---@class tilekey.ParamSpec
---@field name string
---@field kind "uint"|"bool"|"dtype"|"datatype"|"format"|"kernel_type"
---@field bits? integer A uint needs it; the other kinds have a fixed width.
---@field ranges? tilekey.ValueRange[] Their values come before the listed ones.
---@field values? tilekey.ParamValue[] A bound parameter without any has those that are selected.
---@field names? (string|false)[] One for each of `values`.
---@field from_input? integer The input, from 0, whose dtype or format the parameter must equal.
---@field from_output? integer

---@class tilekey.SelectionSpec
---@field values? table<string, tilekey.ParamValue[]> By parameter. Each is named here, in `ranges`, or in both.
---@field ranges? table<string, tilekey.ValueRange[]>
---@field struct? string|tilekey.Struct
---@field kernel_type? string|integer On all selections or none.
---@field deterministic? boolean

---@class tilekey.TemplateSpec
---@field name string
---@field params tilekey.ParamSpec[] The first takes the key's lowest bits.
---@field selections tilekey.SelectionSpec[] No two may share a key.

---@class tilekey.KeyFilter
---@field where? table<string, tilekey.ParamValue|tilekey.ParamValue[]>
---@field deterministic? boolean

---@class tilekey.Explanation
---@field exists boolean
---@field values table<string, integer> Without the parameters whose fields hold no declared value.
---@field selection? integer From 1.
---@field struct? string The selection's own.
---@field kernel_type? string
---@field deterministic? boolean
---@field reason? string Why no kernel has the key.
---@field nearest? integer[] Keys that exist, those that differ in the fewest parameters first.

---Parameters that make up a key, and the combinations of their values that have a kernel.
---@class tilekey.Template
local Template = {}

---Builds a template. It is not registered.
---@param spec tilekey.TemplateSpec
---@return tilekey.Template
function tk.template(spec) end

---@return string
function Template:name() end

---The declaration, with each value as a number.
---@return tilekey.TemplateSpec
function Template:describe() end

---The key of these values, given by name or by position. Raises if no selection has them.
---@param values table<string|integer, tilekey.ParamValue>
---@return integer
function Template:encode(values) end

---Raises if no selection has the key.
---@param key tilekey.Key
---@return table<string, integer> values
---@return integer selection From 1.
function Template:decode(key) end

---The author's name for a value, or else that of the datatype or kernel type.
---@param param string|integer A name, or a position from 1.
---@param value tilekey.ParamValue
---@return string?
function Template:value_name(param, value) end

---What any key means, or why it has no kernel.
---@param key tilekey.Key
---@return tilekey.Explanation
function Template:explain(key) end

---The number of keys, as 64 unsigned bits.
---@param filter? tilekey.KeyFilter
---@return integer
function Template:count(filter) end

---Iterates over the keys, ascending as unsigned. Each is made when it is asked for.
---@param filter? tilekey.KeyFilter
---@return fun(): integer?
function Template:keys(filter) end

---@alias tilekey.KeyChange "added"|"removed"|"changed"|"unchanged"

---@class tilekey.Diff
local Diff = {}

---Compares this template with a later version.
---@param after tilekey.Template
---@return tilekey.Diff
function Template:diff(after) end

---@param change tilekey.KeyChange
---@return integer
function Diff:count(change) end

---Iterates over the keys that have this change, ascending.
---@param change tilekey.KeyChange
---@return fun(): integer?
function Diff:keys(change) end
