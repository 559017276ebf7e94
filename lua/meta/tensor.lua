---@meta

---Nested lists, a flat list, one value for all, a function of the row-major index (from 0), or raw bytes.
---@alias tilekey.Values table|tilekey.Scalar|string|fun(index: integer): tilekey.Scalar

---All that is known of a tensor without its data.
---@class tilekey.TensorInfo
---@field dtype? tilekey.Dtype By default float32.
---@field shape? tilekey.Shape The storage shape.
---@field format? tilekey.Format By default ND.
---@field origin_shape? tilekey.Shape By default the shape.
---@field origin_format? tilekey.Format By default the format, or ND if the origin shape differs.

---Without a `shape`, the nesting of the values gives it. The values may also be the table's own items.
---@class tilekey.TensorDeclaration: tilekey.TensorInfo
---@field values? tilekey.Values By default zeros.
---@field [integer] table|tilekey.Scalar

---Any of `rtol`, `atol` and `misses` chooses the second rule.
---@class tilekey.Tolerance
---@field threshold? number The mean relative error is below this, and the largest below ten times this.
---@field rtol? number An element misses if |got - want| > atol + rtol * |want|.
---@field atol? number
---@field misses? number The share of the elements that may miss.

---@class tilekey.Comparison
---@field misses integer
---@field worst_index integer Row-major, from 0.
---@field mean_error number
---@field max_error number

---A dense array. `#` counts its elements, `==` compares dtype, shape and values, and `tostring` shows it.
---@class tilekey.Tensor
---@field dtype string
---@field shape integer[]
---@field format string
---@field origin_shape integer[]
---@field origin_format string
---@operator len: integer
local Tensor = {}

---The element at an index for each dimension, or at one row-major index. Indices start at 0.
---@param ... integer
---@return any
function Tensor:get(...) end

---Takes the indices as `get` does, and then the value.
---@param ... tilekey.Scalar
function Tensor:set(...) end

---The elements as nested lists.
---@return any
function Tensor:totable() end

---The elements as one flat list.
---@return any[]
function Tensor:values() end

---The data: row-major and little-endian.
---@return string
function Tensor:bytes() end

---@return tilekey.Tensor
function Tensor:copy() end

---The same memory under a changed description, which must have the same size.
---@param changes tilekey.TensorInfo
---@return tilekey.Tensor
function Tensor:view(changes) end

---Writes NumPy's format if `path` ends in .npy, and otherwise bare data. The file appears whole or not at all.
---@param path string
function Tensor:save(path) end

---Compares with the expected tensor, as in `assert(got:compare(want))`. Raises if dtypes or shapes differ.
---@param want tilekey.Tensor
---@param tolerance? tilekey.Tolerance By default the threshold of the dtype.
---@return boolean passed
---@return string summary Names the worst element.
---@return tilekey.Comparison figures
function Tensor:compare(want, tolerance) end

---@class tilekey
local tk = {}

---Makes a tensor: `tk.tensor("float16", { 2, 3 }, 1)`, or `tk.tensor{ { 1, 2 }, { 3, 4 }, dtype = "int32" }`.
---@param dtype tilekey.Dtype
---@param shape tilekey.Shape
---@param values? tilekey.Values By default zeros.
---@return tilekey.Tensor
---@overload fun(declaration: tilekey.TensorDeclaration): tilekey.Tensor
function tk.tensor(dtype, shape, values) end

---Reads a .npy file, or a headerless one, which needs its dtype and shape. So does bfloat16 need its dtype.
---@param path string
---@param dtype? tilekey.Dtype
---@param shape? tilekey.Shape
---@return tilekey.Tensor
function tk.load_tensor(path, dtype, shape) end
