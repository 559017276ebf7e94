---@meta

---@class tilekey.Platform
---@field name string
---@field family "910B"|"310P"|"310B"|"950"|"910A" Decides the calls, dtypes and casts of checked mode.
---@field cube_cores integer
---@field vector_cores integer
---@field ub_size integer Bytes of unified buffer, as a tiling function is told.
---@field ub_capacity integer Bytes that the chip has.
---@field ub_scratch integer Bytes at the top of those, which some calls overwrite.
---@field system_workspace integer
---@field l1_size integer Bytes, as a tiling function is told, like the four below.
---@field l0a_size integer
---@field l0b_size integer
---@field l0c_size integer
---@field l2_size integer

---Changes to a named platform. Given one of `ub_size` and `ub_capacity`, the other keeps its distance.
---@class tilekey.PlatformChanges
---@field like? string The platform to start from.
---@field name? string
---@field family? string
---@field cube_cores? integer
---@field vector_cores? integer
---@field ub_size? integer
---@field ub_capacity? integer
---@field ub_scratch? integer
---@field system_workspace? integer
---@field l1_size? integer
---@field l0a_size? integer
---@field l0b_size? integer
---@field l0c_size? integer
---@field l2_size? integer

---@class tilekey
local tk = {}

---A named platform, a user-defined one, or with no argument the default.
---@param platform? string|tilekey.Platform|tilekey.PlatformChanges
---@return tilekey.Platform
function tk.platform(platform) end

---The named platforms.
---@return tilekey.Platform[]
function tk.platforms() end
