---@meta

---A name in any usual spelling ("float16", "half", "DT_FLOAT16"), or the vendor's number.
---@alias tilekey.Dtype string|integer

---A name ("NCHW", "FORMAT_NCHW"), or the vendor's number.
---@alias tilekey.Format string|integer

---A dtype, the name of a TensorType such as "RealNumberType", or a list of those.
---@alias tilekey.DtypeSet tilekey.Dtype|tilekey.Dtype[]

---A list of dimensions, a string such as "8x2048", or one length.
---@alias tilekey.Shape integer[]|string|integer

---One element. A uint64 is an integer holding the 64 bits.
---@alias tilekey.Scalar number|boolean|{ re: number, im: number }

---@class tilekey.FormatFacts
---@field name string Such as "ND", or "float16" for a dtype.
---@field constant string The vendor's name, such as "FORMAT_ND" or "DT_FLOAT16".
---@field number integer The vendor's number.

---@class tilekey.DtypeFacts: tilekey.FormatFacts
---@field kind "bool"|"signed"|"unsigned"|"real"|"complex"|"opaque"
---@field bits integer 0 if it has no fixed size.
---@field size integer? In bytes; nil unless it is a whole number of them.

---@class tilekey
local tk = {}

---@param dtype tilekey.Dtype
---@return tilekey.DtypeFacts
function tk.dtype(dtype) end

---@param format tilekey.Format
---@return tilekey.FormatFacts
function tk.format(format) end

---The names of the dtypes in the union of the sets, in the vendor's order. With no argument, of all dtypes.
---@param ... tilekey.DtypeSet
---@return string[]
function tk.dtypes(...) end

---The dtype in which these are computed together, folded from the left. Raises if there is none.
---@param first tilekey.Dtype
---@param ... tilekey.Dtype
---@return string
function tk.promote(first, ...) end

---The shape that these broadcast to, by NumPy's rule.
---@param first tilekey.Shape
---@param ... tilekey.Shape
---@return integer[]
function tk.broadcast(first, ...) end

---The shape in which `format` stores a tensor whose shape is `origin` in `origin_format`.
---@param origin tilekey.Shape
---@param origin_format tilekey.Format
---@param format tilekey.Format
---@param dtype tilekey.Dtype
---@param c0? integer By default 32 bytes of elements, and at least 16.
---@return integer[]
function tk.storage_shape(origin, origin_format, format, dtype, c0) end
