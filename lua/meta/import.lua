---@meta

---@class tilekey
local tk = {}

---@class tilekey.ImportOptions: tilekey.LoadOptions
---@field platform? string|table The chip to choose sources for. By default, the first of 910B and 950 that it has.
---@field name? string The operator, if the folder has several.
---@field with? string[] Checkouts that it uses, such as opbase. Those of TILEKEY_WITH follow them.

---Compiles an Ascend C operator's folder, or finds that done. This runs its code, so a restricted script cannot.
---@param folder string
---@param options? tilekey.ImportOptions
---@return tilekey.Op op
---@return tilekey.Platform platform The chip that it was built for.
function tk.import(folder, options) end
