---@meta

---@class tilekey
local tk = {}

---@class tilekey.FieldSpec
---@field name string
---@field type string|tilekey.Struct A scalar such as "uint32_t" or "half", or a nested struct.
---@field count? integer Makes it an array, of this many elements over all dimensions.
---@field align? integer As alignas on the field.
---@field packed? boolean As __attribute__((packed)) on the field.
---@field offset? integer If given, the field must fall there.

---@class tilekey.StructSpec
---@field name string With its namespaces.
---@field style? "plain"|"tiling_def" A C++ struct, which is the default, or BEGIN_TILING_DATA_DEF.
---@field fields tilekey.FieldSpec[]
---@field pack? integer As #pragma pack.
---@field align? integer As alignas on the struct.
---@field bases? tilekey.Struct[]
---@field non_pod? boolean It has a constructor, a default value or a private field, so it lends its tail padding.
---@field size? integer If given, the struct must take this many bytes.

---The layout of some TilingData.
---@class tilekey.Struct
local Struct = {}

---Lays a struct out.
---@param spec tilekey.StructSpec
---@return tilekey.Struct
function tk.struct(spec) end

---@return string
function Struct:name() end

---@return "plain"|"tiling_def"
function Struct:style() end

---@return integer bytes
function Struct:size() end

---@param path string Such as "length" or "tiles[2].m", with indices from 0.
---@return integer bytes
function Struct:offset(path) end

---Each field's name, type, count and offset, those of the bases first.
---@return tilekey.FieldSpec[]
function Struct:fields() end

---The bytes of these values. What is left out is zero. Raises on a value that does not fit its field.
---@param values table<string, any> An array is a list, and a nested struct a table.
---@return string
function Struct:encode(values) end

---The fields in `bytes`, which may be longer than the struct. A bool field gives a boolean.
---@param bytes string
---@return table<string, any>
function Struct:decode(bytes) end
