---@meta

---@class tilekey
local tk = {}

---The keys of one kind, or the structs, that changed. All are counted, and the lowest keys are listed.
---@class tilekey.ChangeList
---@field count integer
---@field [integer] { key?: integer, struct?: string, detail: string }

---@class tilekey.Changes
---@field breaks boolean Whether old binaries may not work with the new version, on this chip or one that follows.
---@field added tilekey.ChangeList
---@field removed tilekey.ChangeList
---@field changed tilekey.ChangeList
---@field unchanged tilekey.ChangeList Only counted.
---@field structs tilekey.ChangeList
---@field uncompared tilekey.ChangeList The structs, or with no `struct` the keys, that could not be compared.
---@field chips? string Those that this result is for, where chips differ.
---@field next? tilekey.Changes The result for other chips.

---Which keys an operator has, and what each selects.
---@class tilekey.Outline
local Outline = {}

---Raises if the key is not among those found, and some could not be worked out.
---@param key tilekey.Key
---@return boolean
function Outline:has_key(key) end

---Raises if there is none, or it is wrong.
---@return tilekey.Template
function Outline:template() end

---Raises if the rules are wrong at this key.
---@param key tilekey.Key
---@return string? name
---@return tilekey.Struct? layout
function Outline:struct_of(key) end

---@param key tilekey.Key
---@return string?
function Outline:kernel_type(key) end

---@param newer tilekey.Outline
---@param most_listed? integer Keys of each kind; 20 by default.
---@return tilekey.Changes
function Outline:diff(newer, most_listed) end

---Warns of what an answer about the key, or about all keys, must be read with.
---@param key? tilekey.Key
function Outline:review(key) end

---Ascend C headers, which include one another.
---@return { name: string, text: string }[]
function Outline:emit() end

---What some keys lead to: a listed key, or a selection of the template.
---@class tilekey.Target
---@field key integer The lowest of its keys.
---@field selection? integer From 1.
---@field params? table<string, integer> The template's values at `key`.
---@field struct? string
---@field layout? tilekey.Struct

---From a key to the script's own value for its kernel.
---@class tilekey.Dispatcher
local Dispatcher = {}

---Calls `bind` once for each target. If that gives nil or false, the target's keys are refused.
---@param bind fun(target: tilekey.Target): any
---@param options? { each_key?: boolean } With `each_key`, each of a template's keys is a target.
---@return tilekey.Dispatcher
function Outline:dispatcher(bind, options) end

---Raises if the key has no kernel.
---@param key tilekey.Key
---@return any value
---@return string? struct
---@return tilekey.Struct? layout
function Dispatcher:lookup(key) end

---@param keys tilekey.Key[]
---@return any[] values With false for each key that has no kernel.
---@return integer refused
function Dispatcher:lookup_many(keys) end

---@param subject string|tilekey.Op|{ template?: tilekey.Template, rules?: tilekey.Rules, structs?: tilekey.Struct[] }
---@param options? tilekey.LoadOptions For the path of a source.
---@return tilekey.Outline
function tk.outline(subject, options) end

---@class tilekey.SweepOptions
---@field against? tilekey.Op|function A function gets the inputs and a table of attributes, and returns the outputs.
---@field plan_only? boolean Launch nothing, and reach lengths past 2^32.
---@field cases? integer 200 by default, or 5000 with `plan_only`.
---@field seed? integer Of the first case; 1 by default.
---@field inputs? table<string, string|string[]> Patterns such as "float16:MxN".
---@field outputs? table<string, string|string[]> Patterns in place of inference.
---@field attrs? table<string, any> A value, or a list of values to try.
---@field dtypes? string|string[] For the first input.
---@field platform? string|table A platform, or a list of them.
---@field deterministic? boolean
---@field auto_sync? boolean As the operator says by default.
---@field tile? integer
---@field max_elements? integer
---@field range? table `{ low, high }` for every input, and `NAME = { low, high }` for one.
---@field tolerance? table

---All the failures, or warnings, of one kind, with one case that shows it.
---@class tilekey.SweepFinding
---@field kind string
---@field message string
---@field cases integer
---@field seed integer
---@field platform tilekey.Platform
---@field inputs { name: string, dtype: string, shape: integer[], format: string, values?: number[] }[]
---@field outputs { name: string, dtype: string, shape: integer[], format: string }[] Those that were described.
---@field deterministic boolean
---@field attrs table<string, any>

---@class tilekey.SweepReport
---@field passed integer
---@field failed integer
---@field refused integer
---@field first_refusal? string
---@field uncompared? string The outputs for which the reference gave nothing.
---@field failures tilekey.SweepFinding[]
---@field warnings tilekey.SweepFinding[]
---@field keys { declared: integer, reached: integer[], unreached: integer[], unreached_count: integer }

---Runs many calls in checked mode, and shrinks the first failure of each kind.
---@param op tilekey.Op
---@param options? tilekey.SweepOptions
---@return tilekey.SweepReport
function tk.sweep(op, options) end
