---@meta

---@alias tilekey.Pipe "S"|"V"|"MTE2"|"MTE3"

---Typed, bounded memory, global or in the unified buffer. `#view` counts its elements. Offsets and indices
---start at 0. Like the core and its queues, a view expires when its block ends.
---@class tilekey.View
---@field dtype string
---@field element_size integer In bytes; 0 for a packed dtype.
---@operator len: integer
local View = {}

---The elements from `offset` on: the device's `x[offset]`.
---@param offset integer
---@return tilekey.View
function View:at(offset) end

---At most `count` elements from `offset`.
---@param offset integer
---@param count integer
---@return tilekey.View
function View:slice(offset, count) end

---The same bytes as another dtype: ReinterpretCast.
---@param dtype string|integer
---@return tilekey.View
function View:as(dtype) end

---GetValue, on the scalar pipe.
---@param index integer
---@return any
function View:get(index) end

---SetValue, on the scalar pipe.
---@param index integer
---@param value any
function View:set(index, value) end

---A TQue. Its buffers go round `alloc`, `enque`, `deque` and `free`, which also order its two pipes.
---@class tilekey.Queue
local Queue = {}

---AllocTensor: a free buffer, which holds garbage.
---@return tilekey.View
function Queue:alloc() end

---@param buffer tilekey.View
function Queue:enque(buffer) end

---The buffer that has waited longest.
---@return tilekey.View
function Queue:deque() end

---@param buffer tilekey.View
function Queue:free(buffer) end

---Rows to copy, in elements. A gap runs from the end of one row to the start of the next.
---@class tilekey.Rows
---@field length integer
---@field rows? integer 1 by default.
---@field src_gap? integer
---@field dst_gap? integer

---@class tilekey.PaddedRows: tilekey.Rows
---@field left? integer Elements put before each row in the unified buffer.
---@field right? integer Elements put after it.
---@field value? number What they, and the rest of the row's last block, hold. Without it, garbage.
---@field compact? boolean On the 950: rows lie packed in the unified buffer, and only the last is padded.

---One vector core, running one block. A call that breaks a rule raises, and fails the launch even if caught.
---@class tilekey.Core
---@field block integer This block's index, from 0.
---@field blocks integer
---@field checked boolean
---@field platform tilekey.Platform
local Core = {}

---A TBuf of `count` elements, rounded up to 32 bytes. It orders no pipes.
---@param dtype string|integer
---@param count integer
---@return tilekey.View
function Core:buffer(dtype, count) end

---`count` elements from byte `address` of the unified buffer, whatever else lies there.
---@param dtype string|integer
---@param address integer
---@param count integer
---@return tilekey.View
function Core:buffer_at(dtype, address, count) end

---Waits for every pipe, and ends all buffers and queues. The next one starts at byte 0.
function Core:reset() end

---A queue from a copy to vector calls ("in"), the other way ("out"), or from copy to copy ("through").
---@param kind "in"|"out"|"through"
---@param dtype string|integer
---@param count integer The elements of each buffer, rounded up to 32 bytes.
---@param buffers? integer 1 by default; 2 is double buffering.
---@param depth? integer How many can wait at once; all by default.
---@return tilekey.Queue
function Core:queue(kind, dtype, count, buffers, depth) end

---DataCopy: whole 32-byte blocks. As on the device, a count, length or gap is rounded down to them.
---@param dst tilekey.View
---@param src tilekey.View
---@param count integer|tilekey.Rows
function Core:data_copy(dst, src, count) end

---DataCopyPad: exactly these elements. In the unified buffer each row takes whole blocks.
---@param dst tilekey.View
---@param src tilekey.View
---@param count integer|tilekey.PaddedRows
function Core:data_copy_pad(dst, src, count) end

---A stride runs from one start to the next, and is 0 by default.
---@class tilekey.CopyLoop
---@field count integer
---@field src_stride? integer
---@field dst_stride? integer

---@class tilekey.CopyAxis: tilekey.CopyLoop
---@field left? integer Elements of padding before.
---@field right? integer And after.

---The 950's copy into the unified buffer along up to five axes (NDDMA). Strides are in elements.
---@param dst tilekey.View
---@param src tilekey.View
---@param axes tilekey.CopyAxis[] The innermost first.
---@param value? any To pad with; by default, the nearest element.
function Core:data_copy_nd(dst, src, axes, value) end

---The 950's loop mode: later copies of rows in one direction repeat, until this is called with no loops.
---@param direction "in"|"out"
---@param inner? tilekey.CopyLoop Its strides are in bytes.
---@param outer? tilekey.CopyLoop
function Core:set_copy_loops(direction, inner, outer) end

---Makes later copies to global memory combine with what is there.
---@param mode "add"|"max"|"min"|"none"
function Core:set_atomic(mode) end

---@param from tilekey.Pipe
---@param to tilekey.Pipe
---@param id? integer 0 to 7; 0 by default.
function Core:set_flag(from, to, id) end

---After this, pipe `to` sees all that pipe `from` was given before the matching `set_flag`.
---@param from tilekey.Pipe
---@param to tilekey.Pipe
---@param id? integer
function Core:wait_flag(from, to, id) end

---The 950's Mutex. After this, `pipe` sees all that another pipe was given before it unlocked the id.
---@param pipe tilekey.Pipe
---@param id? integer 0 to 31; 0 by default.
function Core:mutex_lock(pipe, id) end

---@param pipe tilekey.Pipe
---@param id? integer
function Core:mutex_unlock(pipe, id) end

---Orders the calls of one pipe among themselves, or those of all pipes.
---@param pipe tilekey.Pipe|"ALL"
function Core:pipe_barrier(pipe) end

---Returns when every block has called it.
function Core:sync_all() end

---Writes back and drops what `get` and `set` have cached of global memory.
---@param view? tilekey.View Only the 64-byte line in which this starts. By default, the whole cache.
function Core:data_cache_clean_and_invalid(view) end
