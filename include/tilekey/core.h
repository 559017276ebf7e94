/* One vector core, as a kernel sees it: memory, queues, copies and synchronisation. vector.h computes.
 *
 * Failure is sticky. The first call that breaks a rule fails the block, every later call does nothing, and
 * the launch reports that first failure. So a kernel needs no check after each call:
 *
 *     tk_queue in = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT16, tile, 2);
 *     tk_view local = tk_queue_alloc(core, in);
 *     tk_data_copy(core, local, tk_view_at(x, offset), tile);
 *     tk_queue_enque(core, in, local);
 *
 * Offsets, counts, lengths and gaps are all in elements. A core, its queues and its views belong to one
 * block, and mean nothing once that block has ended. */
#ifndef TILEKEY_CORE_H
#define TILEKEY_CORE_H

#include <tilekey/platform.h>
#include <tilekey/types.h>

TK_BEGIN_DECLS

/* The unit of the unified buffer and of DataCopy, in bytes. */
#define TK_BLOCK_BYTES 32

/* The buffers of one block, those of its queues included. */
#define TK_CORE_MAX_BUFFERS 64

/* ---- The core ---- */

typedef struct tk_core tk_core;

TK_API uint32_t tk_block_index(const tk_core *core);
TK_API uint32_t tk_block_count(const tk_core *core);
TK_API const tk_platform *tk_core_platform(const tk_core *core);
TK_API bool tk_core_is_checked(const tk_core *core);

/* TK_OK until the block fails or is cancelled. A kernel returns this. */
TK_API tk_status tk_core_status(const tk_core *core);

/* Why the block failed, or NULL. */
TK_API const tk_error *tk_core_error(const tk_core *core);

/* Fails the block for a reason of the kernel's own, and returns tk_core_status. */
TK_API tk_status tk_core_fail(tk_core *core, tk_status status, const char *format, ...) TK_PRINTF(3, 4);

/* In checked mode, reports a warning under a stable `name`, once for each line. Otherwise does nothing. */
TK_API void tk_core_warn(tk_core *core, const char *name, const char *format, ...) TK_PRINTF(3, 4);

/* Says where the next call stands in the kernel's source; `file` must last until that call returns. Each
 * call has a macro of its own name that does this, unless TK_NO_POSITIONS is defined. */
static inline tk_core *tk_core_at(tk_core *core, const char *file, uint32_t line) {
    tk_position *position = (tk_position *)(void *)core;
    position->file = file;
    position->line = line;
    return core;
}

#define TK_HERE(core) tk_core_at(core, __FILE__, __LINE__)

/* True if the launch is checked or traced. A binding that pays to learn a position asks this first. */
TK_API bool tk_core_is_observed(const tk_core *core);

/* For a kernel that was written for the device, before its first call. Until the block ends:
 * - unchecked, a buffer's view reaches to the end of the unified buffer, and tensors have their slack;
 * - checked, outputs and the workspace are first filled with a pattern, and what changes it counts as
 * written, even through a plain pointer;
 * - the `line` of tk_core_at is the low 32 bits of a return address, and is resolved only for a finding. */
TK_API void tk_core_act_as_device(tk_core *core);

/* ---- Views ---- */

typedef enum tk_space {
    TK_SPACE_NONE,  /* what a failed call returns */
    TK_SPACE_LOCAL, /* the unified buffer */
    TK_SPACE_INPUT, /* global memory that the kernel may only read */
    TK_SPACE_GLOBAL /* an output, or the workspace */
} tk_space;

/* Typed, bounded memory: the device's GlobalTensor and LocalTensor. Every call checks its bounds. A C kernel
 * may also use `data` itself, but checked mode does not see that. */
typedef struct tk_view {
    void *data;
    size_t size; /* in bytes */
    tk_dtype dtype;
    tk_space space;
    uint32_t origin, lease; /* the core's own: which tensor or buffer, and which use of it */
} tk_view;

TK_API size_t tk_view_count(tk_view view);

/* The elements from `offset` on, as `x[offset]` on the device. These three never fail: a view holds only
 * what its parent does, and the call that reaches past that fails. */
TK_API tk_view tk_view_at(tk_view view, size_t offset);

/* At most `count` elements from `offset`. */
TK_API tk_view tk_view_slice(tk_view view, size_t offset, size_t count);

/* The same bytes as another dtype: ReinterpretCast. */
TK_API tk_view tk_view_as(tk_view view, tk_dtype dtype);

/* The view that starts at a plain pointer into a tensor, the workspace or a buffer. It is empty for any
 * other. */
TK_API tk_view tk_view_of_address(const tk_core *core, const void *address, tk_dtype dtype);

/* Says that the kernel may write a buffer through `data`, so that checked mode takes those bytes for written.
 */
TK_API void tk_view_expose(tk_core *core, tk_view view);

/* GetValue and SetValue, on the scalar pipe. A failed read gives 0. */
TK_API tk_scalar tk_get_value(tk_core *core, tk_view view, size_t index);
TK_API void tk_set_value(tk_core *core, tk_view view, size_t index, tk_scalar value);

/* ---- Buffers and queues ---- */

/* A TBuf: `count` elements of the unified buffer, rounded up to 32 bytes, until the block ends. It starts
 * as garbage, and orders no pipes. */
TK_API tk_view tk_init_buffer(tk_core *core, tk_dtype dtype, size_t count);

/* `count` elements from byte `address` of the unified buffer, whatever else lies there. */
TK_API tk_view tk_buffer_at(tk_core *core, tk_dtype dtype, size_t address, size_t count);

/* The byte at which the next buffer or queue will start. Moving it makes a TBufPool, or buffers that overlap.
 */
TK_API size_t tk_next_buffer(const tk_core *core);
TK_API void tk_set_next_buffer(tk_core *core, size_t address);

/* Reset: waits for every pipe, and ends the buffers and queues that start within `size` bytes from `address`.
 * Their bytes stay as they are. */
TK_API void tk_reset_buffers(tk_core *core, size_t address, size_t size);

/* Which pipes a queue stands between. */
typedef enum tk_queue_kind {
    TK_QUEUE_IN,     /* VECIN: filled by a copy, read by vector calls */
    TK_QUEUE_OUT,    /* VECOUT: filled by vector calls, read by a copy */
    TK_QUEUE_THROUGH /* TQueBind: filled by a copy, read by a copy */
} tk_queue_kind;

typedef struct tk_queue {
    uint32_t id;
} tk_queue;

/* A TQue of `buffers` buffers, each of `count` elements rounded up to 32 bytes. 2 is double buffering. */
TK_API tk_queue tk_init_queue(tk_core *core, tk_queue_kind kind, tk_dtype dtype, size_t count,
                              uint32_t buffers);

/* Caps how many buffers can wait in the queue at once. At first all of them can. */
TK_API void tk_queue_set_depth(tk_core *core, tk_queue queue, uint32_t depth);

/* Puts the queue between other pipes, for the calls that follow. */
TK_API void tk_queue_set_kind(tk_core *core, tk_queue queue, tk_queue_kind kind);

/* A buffer goes round these four, which also order the queue's two pipes. Where the device would wait for
 * ever, as in taking from an empty queue, they fail. */
TK_API tk_view tk_queue_alloc(tk_core *core, tk_queue queue);
TK_API void tk_queue_enque(tk_core *core, tk_queue queue, tk_view buffer);
TK_API tk_view tk_queue_deque(tk_core *core, tk_queue queue);
TK_API void tk_queue_free(tk_core *core, tk_queue queue, tk_view buffer);

/* ---- Copies ---- */

/* `count` rows of `length` elements. A gap runs from the end of one row to the start of the next. */
typedef struct tk_rows {
    size_t count, length;
    size_t src_gap, dst_gap;
} tk_rows;

/* DataCopy moves whole 32-byte blocks. As on the device, a count, length or gap is rounded down to them. */
TK_API void tk_data_copy(tk_core *core, tk_view dst, tk_view src, size_t count);
TK_API void tk_data_copy_rows(tk_core *core, tk_view dst, tk_view src, tk_rows rows);

/* Elements put before and after each row that enters the unified buffer. They and the rest of the row's
 * last block take `value` if `fill` is set, and are garbage if not. With no elements on either side, the
 * rest of that block repeats the row's first element, unless `fill` is set on the 950. */
typedef struct tk_padding {
    size_t left, right;
    bool fill;
    tk_scalar value;
} tk_padding;

/* DataCopyPad moves exactly the elements given. In the unified buffer each row takes whole blocks, and the
 * gap follows those. `padding` may be NULL. On the 950 the rows that it reads from global memory may overlap:
 * `src_gap` is then 0 - n, for an n of at most `length`. */
TK_API void tk_data_copy_pad(tk_core *core, tk_view dst, tk_view src, size_t count);
TK_API void tk_data_copy_pad_rows(tk_core *core, tk_view dst, tk_view src, tk_rows rows,
                                  const tk_padding *padding);

/* The 950's DataCopyPad in compact mode. In the unified buffer the rows are packed, and its gap is ignored.
 * The rest of the last block that it loads takes `value`, and is garbage if that is NULL. */
TK_API void tk_data_copy_compact(tk_core *core, tk_view dst, tk_view src, tk_rows rows,
                                 const tk_scalar *value);

/* A stride runs from one start to the next. `left` and `right` elements are put before and after in `dst`. */
typedef struct tk_copy_axis {
    size_t count, src_stride, dst_stride;
    size_t left, right;
} tk_copy_axis;

#define TK_COPY_MAX_AXES 5

/* The 950's copy into the unified buffer along several axes (NDDMA), the innermost first. It pads with
 * `value`, or if that is NULL with the nearest element. */
TK_API void tk_data_copy_nd(tk_core *core, tk_view dst, tk_view src, const tk_copy_axis *axes,
                            size_t axis_count, const tk_scalar *value);

/* Here alone, the strides are in bytes. */
typedef struct tk_copy_loop {
    size_t count, src_stride, dst_stride;
} tk_copy_loop;

typedef enum tk_copy_direction { TK_COPY_OUT, TK_COPY_IN } tk_copy_direction;

/* The 950's loop mode: later copies of rows in one direction repeat in an inner and an outer loop, until
 * `loops` is NULL. */
TK_API void tk_set_copy_loops(tk_core *core, tk_copy_direction direction, const tk_copy_loop loops[2]);

typedef enum tk_atomic { TK_ATOMIC_NONE, TK_ATOMIC_ADD, TK_ATOMIC_MAX, TK_ATOMIC_MIN } tk_atomic;

/* Makes later copies to global memory combine with what is there, until TK_ATOMIC_NONE. In a deterministic
 * launch, blocks do so in order. */
TK_API void tk_set_atomic(tk_core *core, tk_atomic mode);

/* Combines `value` with one element of global memory, atomically and past the scalar cache, and gives what
 * was there. TK_ATOMIC_NONE replaces the element. Nothing changes if it differs from a non-NULL `expected`.
 */
TK_API tk_scalar tk_update_value(tk_core *core, tk_view view, tk_atomic mode, tk_scalar value,
                                 const tk_scalar *expected);

/* ---- Synchronisation ---- */

/* The device's pipes run at the same time. Here calls run in order, and checked mode finds missing waits.
 * Unless auto-sync is off, none is needed around the scalar pipe, or between vector calls. */
typedef enum tk_pipe {
    TK_PIPE_S,    /* GetValue and SetValue */
    TK_PIPE_V,    /* vector calls, and copies inside the unified buffer */
    TK_PIPE_MTE2, /* copies in */
    TK_PIPE_MTE3, /* copies out */
    TK_PIPE_ALL   /* for tk_pipe_barrier */
} tk_pipe;

/* Such as "MTE2". NULL for any other number. */
TK_API const char *tk_pipe_name(tk_pipe pipe);

#define TK_CORE_MAX_FLAG_ID 7

/* After the wait, pipe `to` sees all that pipe `from` was given before the set. */
TK_API void tk_set_flag(tk_core *core, tk_pipe from, tk_pipe to, uint32_t id);
TK_API void tk_wait_flag(tk_core *core, tk_pipe from, tk_pipe to, uint32_t id);

#define TK_CORE_MAX_MUTEX_ID 31

/* The 950's Mutex. After the lock, `pipe` sees all that another pipe was given before it unlocked that id. */
TK_API void tk_mutex_lock(tk_core *core, tk_pipe pipe, uint32_t id);
TK_API void tk_mutex_unlock(tk_core *core, tk_pipe pipe, uint32_t id);

/* Orders the calls of one pipe among themselves, or with TK_PIPE_ALL those of every pipe. */
TK_API void tk_pipe_barrier(tk_core *core, tk_pipe pipe);

/* Returns when every block has called it. The kernel must be registered as one that does. */
TK_API void tk_sync_all(tk_core *core);

/* GetValue and SetValue reach global memory through a cache that copies and other blocks do not see. This
 * writes back and drops the 64-byte line in which `view` starts, or with NULL the whole cache. */
TK_API void tk_data_cache_clean_and_invalid(tk_core *core, const tk_view *view);

#ifndef TK_NO_POSITIONS
/* Defines what a call's macro expands to. It is a function, so that the position is recorded after any calls
 * among the arguments have recorded theirs. */
#define TK_LOCATED(result, name, arguments, ...)                                                             \
    static inline result name##_located(const char *file, uint32_t line, __VA_ARGS__) {                      \
        tk_core_at(core, file, line);                                                                        \
        TK_RETURN_##result name arguments;                                                                   \
    }
#define TK_RETURN_void
#define TK_RETURN_size_t return
#define TK_RETURN_tk_scalar return
#define TK_RETURN_tk_view return
#define TK_RETURN_tk_queue return

TK_LOCATED(tk_scalar, tk_get_value, (core, view, index), tk_core *core, tk_view view, size_t index)
TK_LOCATED(void, tk_set_value, (core, view, index, value), tk_core *core, tk_view view, size_t index,
           tk_scalar value)
TK_LOCATED(tk_view, tk_init_buffer, (core, dtype, count), tk_core *core, tk_dtype dtype, size_t count)
TK_LOCATED(tk_queue, tk_init_queue, (core, kind, dtype, count, buffers), tk_core *core, tk_queue_kind kind,
           tk_dtype dtype, size_t count, uint32_t buffers)
TK_LOCATED(void, tk_queue_set_depth, (core, queue, depth), tk_core *core, tk_queue queue, uint32_t depth)
TK_LOCATED(tk_view, tk_queue_alloc, (core, queue), tk_core *core, tk_queue queue)
TK_LOCATED(void, tk_queue_enque, (core, queue, buffer), tk_core *core, tk_queue queue, tk_view buffer)
TK_LOCATED(tk_view, tk_queue_deque, (core, queue), tk_core *core, tk_queue queue)
TK_LOCATED(void, tk_queue_free, (core, queue, buffer), tk_core *core, tk_queue queue, tk_view buffer)
TK_LOCATED(void, tk_queue_set_kind, (core, queue, kind), tk_core *core, tk_queue queue, tk_queue_kind kind)
TK_LOCATED(tk_view, tk_buffer_at, (core, dtype, address, count), tk_core *core, tk_dtype dtype,
           size_t address, size_t count)
TK_LOCATED(void, tk_set_next_buffer, (core, address), tk_core *core, size_t address)
TK_LOCATED(void, tk_reset_buffers, (core, address, size), tk_core *core, size_t address, size_t size)
TK_LOCATED(tk_scalar, tk_update_value, (core, view, mode, value, expected), tk_core *core, tk_view view,
           tk_atomic mode, tk_scalar value, const tk_scalar *expected)
TK_LOCATED(void, tk_data_copy, (core, dst, src, count), tk_core *core, tk_view dst, tk_view src, size_t count)
TK_LOCATED(void, tk_data_copy_rows, (core, dst, src, rows), tk_core *core, tk_view dst, tk_view src,
           tk_rows rows)
TK_LOCATED(void, tk_data_copy_pad, (core, dst, src, count), tk_core *core, tk_view dst, tk_view src,
           size_t count)
TK_LOCATED(void, tk_data_copy_pad_rows, (core, dst, src, rows, padding), tk_core *core, tk_view dst,
           tk_view src, tk_rows rows, const tk_padding *padding)
TK_LOCATED(void, tk_data_copy_compact, (core, dst, src, rows, value), tk_core *core, tk_view dst, tk_view src,
           tk_rows rows, const tk_scalar *value)
TK_LOCATED(void, tk_data_copy_nd, (core, dst, src, axes, axis_count, value), tk_core *core, tk_view dst,
           tk_view src, const tk_copy_axis *axes, size_t axis_count, const tk_scalar *value)
TK_LOCATED(void, tk_set_copy_loops, (core, direction, loops), tk_core *core, tk_copy_direction direction,
           const tk_copy_loop loops[2])
TK_LOCATED(void, tk_mutex_lock, (core, pipe, id), tk_core *core, tk_pipe pipe, uint32_t id)
TK_LOCATED(void, tk_mutex_unlock, (core, pipe, id), tk_core *core, tk_pipe pipe, uint32_t id)
TK_LOCATED(void, tk_set_atomic, (core, mode), tk_core *core, tk_atomic mode)
TK_LOCATED(void, tk_set_flag, (core, from, to, id), tk_core *core, tk_pipe from, tk_pipe to, uint32_t id)
TK_LOCATED(void, tk_wait_flag, (core, from, to, id), tk_core *core, tk_pipe from, tk_pipe to, uint32_t id)
TK_LOCATED(void, tk_pipe_barrier, (core, pipe), tk_core *core, tk_pipe pipe)
TK_LOCATED(void, tk_sync_all, (core), tk_core *core)
TK_LOCATED(void, tk_data_cache_clean_and_invalid, (core, view), tk_core *core, const tk_view *view)

#define tk_get_value(...) tk_get_value_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_set_value(...) tk_set_value_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_init_buffer(...) tk_init_buffer_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_init_queue(...) tk_init_queue_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_queue_set_depth(...) tk_queue_set_depth_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_queue_alloc(...) tk_queue_alloc_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_queue_enque(...) tk_queue_enque_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_queue_deque(...) tk_queue_deque_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_queue_free(...) tk_queue_free_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_queue_set_kind(...) tk_queue_set_kind_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_buffer_at(...) tk_buffer_at_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_set_next_buffer(...) tk_set_next_buffer_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_reset_buffers(...) tk_reset_buffers_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_update_value(...) tk_update_value_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_data_copy(...) tk_data_copy_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_data_copy_rows(...) tk_data_copy_rows_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_data_copy_pad(...) tk_data_copy_pad_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_data_copy_pad_rows(...) tk_data_copy_pad_rows_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_data_copy_compact(...) tk_data_copy_compact_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_data_copy_nd(...) tk_data_copy_nd_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_set_copy_loops(...) tk_set_copy_loops_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_mutex_lock(...) tk_mutex_lock_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_mutex_unlock(...) tk_mutex_unlock_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_set_atomic(...) tk_set_atomic_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_set_flag(...) tk_set_flag_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_wait_flag(...) tk_wait_flag_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_pipe_barrier(...) tk_pipe_barrier_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_sync_all(...) tk_sync_all_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_data_cache_clean_and_invalid(...)                                                                 \
    tk_data_cache_clean_and_invalid_located(__FILE__, __LINE__, __VA_ARGS__)
#define tk_core_fail(core, ...) tk_core_fail(TK_HERE(core), __VA_ARGS__)
#define tk_core_warn(core, ...) tk_core_warn(TK_HERE(core), __VA_ARGS__)
#endif

TK_END_DECLS

#endif
