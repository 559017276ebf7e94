---@meta

---@class tilekey
local tk = {}

---@class tilekey.LoadOptions
---@field defines? table<string|integer, string|integer|boolean> As `{ NAME = value }`, or listed as `"NAME=VALUE"`.
---@field includes? string[] Folders in which to seek headers.
---@field with? string[] Checkouts that have headers, such as opbase. TILEKEY_WITH lists more.
---@field platform? string|table The chip to read for.

---@class tilekey.KernelInfo
---@field default? string The struct of REGISTER_TILING_DEFAULT.
---@field rules { expr: string, struct: string }[] As written, whether or not they compile.
---@field kernel_type? string That of KERNEL_TASK_TYPE_DEFAULT, such as "AIV_ONLY".
---@field no_tiling boolean Whether it says REGISTER_NONE_TILING.

---Why each part that is nil could not be given.
---@class tilekey.Causes
---@field template? string
---@field rules? string
---@field kernel? string
---@field keys? string
---@field structs table<string, string> For each struct that could not be laid out.

---@class tilekey.Source
---@field template? tilekey.Template
---@field rules? tilekey.Rules
---@field kernel? tilekey.KernelInfo
---@field keys? integer[] Those of TILING_KEY_IS and TILING_KEY_LIST, in the order written.
---@field structs table<string, tilekey.Struct> By name, with namespaces.
---@field classes { op: string, struct: string, key?: integer }[] Each REGISTER_TILING_DATA_CLASS.
---@field causes tilekey.Causes

---Reads an Ascend C header, kernel file or operator's folder. Raises only if it cannot be read at all.
---@param path string
---@param options? tilekey.LoadOptions
---@return tilekey.Source
function tk.load(path, options) end
