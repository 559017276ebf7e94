---@meta

---@class tilekey
local tk = {}

---An input or output. An output with an input's name is that input, updated in place.
---Entry k of every `dtypes` and `formats` list forms legal signature k.
---@class tilekey.Operand
---@field [1]? string The name.
---@field name? string
---@field optional? boolean
---@field dynamic? boolean It takes a list of tensors.
---@field dtypes? string|(string|integer)[] A column; a lone dtype or TensorType holds in every signature.
---@field formats? string|(string|integer)[] Likewise. ND admits every format.
---@field dtype_set? string|(string|integer)[] Dtypes and TensorTypes that cross with every signature.
---@field format_list? string|(string|integer)[] Formats that cross with every signature.
---@field like? string An earlier input, which an output copies and an input must agree with.
---@field follow? string|("dtype"|"format"|"shape")[] What `like` applies to; all three by default.
---@field promoted? boolean Its dtype is promoted together with those of the other such inputs.
---@field value_dependent? boolean|"optional" `infer` and `tiling` see its `values`; if "optional", when there are any.
---@field initial? number An output is filled with this before each launch.
---@field summary? string

---An attribute. With no default, it is required.
---@class tilekey.AttrDeclaration
---@field [1]? string The name.
---@field name? string
---@field kind "int"|"float"|"bool"|"string"|"dtype"|"list_int"|"list_float"|"list_bool"|"list_list_int"
---@field default? any
---@field min? number Of a number, or of each in a list.
---@field max? number
---@field choices? string[] The legal values of a string.
---@field summary? string

---A tensor as planning sees it. `#description` counts its elements.
---@class tilekey.PlannedTensor
---@field dtype string
---@field shape integer[]
---@field format string
---@field origin_shape integer[]
---@field origin_format string
---@field rank integer
---@field bytes integer
---@field element_size integer In bytes; 0 for a packed dtype.
---@field values? any[] The elements of a value-dependent input, in one flat list.
---@operator len: integer
local PlannedTensor = {}

---One dimension, counted from 0, or from the end if negative.
---@param axis integer
---@return integer
function PlannedTensor:dim(axis) end

---What `infer` and `tiling` are given. Each input, output and attribute is also a field under its own name.
---@class tilekey.TilingContext
---@field inputs table<string, any> A description for each; a list of them if dynamic, nil if absent.
---@field outputs table<string, any> Likewise. Not in `infer`.
---@field attrs table<string, any>
---@field platform tilekey.Platform
---@field deterministic boolean
---@field promoted? string The dtype of the promoted inputs.
---@field [string] any
local TilingContext = {}

---An input by its IR index: its position in the prototype, from 0.
---@param index integer
---@param member? integer Of a dynamic input, from 0.
---@return tilekey.PlannedTensor?
function TilingContext:input(index, member) end

---An input by its instance index: its position among the tensors that were passed, from 0.
---@param index integer
---@return tilekey.PlannedTensor?
function TilingContext:instance(index) end

---An attribute by its position in the prototype, from 0. Raises if there is none there.
---@param index integer
---@return any
function TilingContext:attr(index) end

---@class tilekey.Tiling
---@field key? integer|string|table A key, or template values. Bound and one-valued parameters may be left out.
---@field blocks? integer 1 by default.
---@field workspace? integer In bytes.
---@field workspaces? integer[] In place of `workspace`: the vendor's list, whose first includes the system's part.
---@field schedule_mode? 0|1 1 is batch mode, which a kernel that calls `sync_all` needs.
---@field data? table|string The fields of the struct that the key selects, or its bytes.

---What a kernel's core has from its launch.
---@class tilekey.Core
---@field key integer
---@field params table<string, integer> The template's values.
---@field data any The TilingData's fields; its bytes if the operator has no `tiling_data`.
---@field workspace tilekey.View Of uint8.
---@field deterministic boolean

---A dynamic input or output in a kernel: a list of views.
---@class tilekey.TensorList
---@field [integer] tilekey.View
---@field bytes string The ListTensorDesc.
---@field shapes? integer[][] Absent if the ranks differ, or are 0.

---A function of the core, the inputs and the outputs; or the name of one of the host's C kernels.
---@alias tilekey.KernelBody fun(core: tilekey.Core, ...: any)|string

---@class tilekey.Kernel
---@field run tilekey.KernelBody
---@field name? string
---@field keys? (integer|string)[] It takes these keys, and those for which `when` holds; with neither, all.
---@field when? string An expression, which may name the template's parameters and dtypes.
---@field host_only? boolean Checked mode leaves it alone.

---@class tilekey.OpDeclaration
---@field name? string
---@field summary? string
---@field inputs? (string|tilekey.Operand)[]
---@field outputs? (string|tilekey.Operand)[]
---@field attrs? tilekey.AttrDeclaration[]
---@field platforms? table<string, tilekey.Operand[]> Other dtypes and formats, by AddConfig name or chip.
---@field prototype? tilekey.Op An operator whose inputs, outputs, attributes and inference this one takes.
---@field determinism? "unaffected"|"supported"|"unsupported"
---@field infer? fun(ctx: tilekey.TilingContext): table?, string? Changes to outputs by name; or nil and why not.
---@field tiling? fun(ctx: tilekey.TilingContext): tilekey.Tiling?, string? Or nil and why the call is refused.
---@field template? tilekey.Template
---@field rules? tilekey.Rules
---@field tiling_data? tilekey.Struct|tilekey.Struct[]
---@field kernels? tilekey.Kernel[] A key runs the first that takes it, or else `kernel`.
---@field kernel? tilekey.KernelBody|tilekey.Kernel
---@field allow_no_blocks? boolean `blocks = 0` launches nothing, if every output is empty.
---@field auto_sync? boolean False if its kernels are built without the compiler's own waits.

---An operator. Calling it plans and launches, and returns the outputs. The arguments are the inputs in order, and
---then a table with any of: attributes, inputs and outputs by name, `platform`, `deterministic`, `checked`,
---`auto_sync`, and `trace = true`, which returns a Chrome trace after the outputs. An output may be given as
---a tensor, as a description in place of inference, as a list of either if dynamic, or as `false` if optional.
---@class tilekey.Op
---@field name string
---@field summary? string
---@field inputs tilekey.Operand[]
---@field outputs tilekey.Operand[]
---@field attrs tilekey.AttrDeclaration[]
---@field platforms string[] Those that have signatures of their own.
---@field determinism "unaffected"|"supported"|"unsupported"
---@field template? tilekey.Template
---@field rules? tilekey.Rules
---@field structs tilekey.Struct[]
---@field keys integer[] Those that its rules and kernels list.
---@field limits tilekey.Limit[]
---@overload fun(...: any): any, ...
local Op = {}

---Plans a call. A description such as `{ dtype = "float16", shape = { 8, 2048 } }` may stand for a tensor.
---@param ... any The inputs, and then a table of attributes, outputs, `platform` and `deterministic`.
---@return tilekey.Plan
function Op:plan(...) end

---Launches a scripted operator's kernel with no inference or tiling.
---@param ... any The inputs and outputs, and then a table of `key`, `blocks`, `workspace`, `schedule_mode`, `data`
---and settings.
---@return any ... The outputs.
function Op:launch(...) end

---The legal signatures, as text.
---@param platform? string
---@return string[]
function Op:signatures(platform) end

---One call of an operator, ready to launch many times. Calling it is `launch`.
---@class tilekey.Plan
---@field op tilekey.Op
---@field key integer
---@field params table<string, integer> The template's values.
---@field blocks integer
---@field workspace integer
---@field workspaces integer[] As the vendor lists them: the first includes the system's part.
---@field schedule_mode integer
---@field struct? string The name of the struct that the key selects.
---@field data any The TilingData's fields; its bytes if the operator has no `tiling_data`.
---@field bytes string The TilingData.
---@field kernel? string The kernel's name.
---@field inputs table<string, any>
---@field outputs table<string, any>
---@field attrs table<string, any>
---@field platform tilekey.Platform
---@field deterministic boolean
---@field promoted? string
---@field ai_cpu boolean The device would fall back to its AI CPU for this promotion.
---@overload fun(...: any): any, ...
local Plan = {}

---@param ... any The inputs, and then a table of outputs to write into, `checked`, `auto_sync` and `trace`.
---@return any ... The outputs.
function Plan:launch(...) end

---Makes an operator, as `tk.op "Name" { ... }` or `tk.op { name = "Name", ... }`. It registers nothing.
---@param name string
---@return fun(declaration: tilekey.OpDeclaration): tilekey.Op
---@overload fun(declaration: tilekey.OpDeclaration): tilekey.Op
---@overload fun(name: string, declaration: tilekey.OpDeclaration): tilekey.Op
function tk.op(name) end

---A limit that the vendor's specification puts on operators of one name.
---@class tilekey.Limit
---@field op string
---@field kind "attr_max"|"signature"|"input_magnitude"|"deterministic"|"not_deterministic"
---@field text string
---@field attr? string
---@field bound? integer
---@field product? string
---@field dtypes? table<string, string> Of x, filter, bias and y.

---The catalogue of limits: all of it, or what applies to one name.
---@param name? string
---@return tilekey.Limit[]
function tk.limits(name) end

---Gives the number of threads that C kernels run on, after setting it if `count` is given.
---@param count? integer 0: one for each processor.
---@return integer
function tk.threads(count) end
