/* How a call on the core is written:
 *
 *     if (tk_call_begin(core, "Add", TK_PIPE_V) && tk_call_reads(core, &src, "src", span) &&
 *         tk_call_writes(core, &dst, "dst", span))
 *         compute(...);
 *
 * Each step gives false once the block has failed. Reads are declared before writes. Include this header
 * before any public one, since it turns off the macros that record a caller's position. */
#ifndef TK_CORE_CALL_H
#define TK_CORE_CALL_H

#define TK_NO_POSITIONS

#include "core/families.h"
#include "core/grid.h"

/* What the vector calls remember from one to the next. Zeroed when a block begins. */
typedef struct tk_vector_state {
    uint64_t mask[2];         /* SetVectorMask: lane bits, or in mask[0] a count */
    uint64_t control_changes; /* the bits of tk_control that differ from the first */
    uint32_t function_depth;  /* of the vector functions that are running */
    float deq_scale;
    uint8_t mask_mode;
    bool mask_spoiled; /* a call has left a mask of its own; known only in checked mode */
    bool has_deq_scale;
    bool saturate, saturate_integers; /* the first is for 16-bit floats */
} tk_vector_state;

struct tk_core {
    tk_position position; /* first, for tk_core_at */
    const char *call;
    tk_pipe pipe;
    tk_status status;
    bool checked;
    bool observed;  /* checked or traced */
    bool as_device; /* tk_core_act_as_device */
    const atomic_bool *cancelled;
    const tk_platform *platform;
    const tk_family_rules *rules;
    tk_vector_state vector;
    tk_atomic atomic;
    bool loops_copies[2]; /* by tk_copy_direction */
    tk_copy_loop copy_loops[2][2];
    uint32_t calls;   /* how many were observed, which tells one from the next */
    bool met_garbage; /* whether this call has read any */

    tk_grid *grid;
    uint32_t block;
    void *driver;
    struct tk_local_memory *local; /* NULL until a kernel needs the unified buffer */
    struct tk_pipes *pipes;        /* NULL until a kernel is checked */
    struct tk_scalar_cache *cache; /* NULL until a checked block gets or sets a global element */
    bool uses_local;               /* whether this block has set up `local` */
    tk_allocator allocator;
    tk_error error;
};

/* Where a call stood. In a checked launch `file` lasts until the launch ends. */
typedef struct tk_call_site {
    const char *call;
    tk_position position;
} tk_call_site;

static inline tk_call_site tk_call_here(const tk_core *core) {
    return (tk_call_site){core->call, core->position};
}

/* Makes the next finding one about an earlier call. */
static inline void tk_call_recall(tk_core *core, tk_call_site site) {
    core->call = site.call;
    core->position = site.position;
}

/* ---- Findings ---- */

/* The source line of a position's `line`, which may be an address. Slow then, so it is only for messages. */
uint32_t tk_source_line(const tk_grid *grid, uint32_t recorded);

/* Fails the block with TK_KERNEL_FAULT, and gives false. The message gets the position, block and call put
 * before it. `remedy` says what to do. */
bool tk_call_fault(tk_core *core, const tk_lint *kind, const char *remedy, const char *format, ...)
    TK_PRINTF(4, 5) __attribute__((cold));

/* Only in checked mode, and once for each kind and line. */
void tk_call_warn(tk_core *core, const tk_lint *kind, const char *remedy, const char *format, ...)
    TK_PRINTF(4, 5) __attribute__((cold));

/* A fault if `certain`, and else a warning. False if the block has failed. */
#define TK_CALL_REPORT(certain, core, ...)                                                                   \
    ((certain) ? tk_call_fault(core, __VA_ARGS__)                                                            \
               : (tk_call_warn(core, __VA_ARGS__), (core)->status == TK_OK))

/* Fails the block with TK_NO_MEMORY, and gives false. */
bool tk_call_out_of_memory(tk_core *core) __attribute__((cold));

/* ---- Beginning ---- */

bool tk_call_begin_slowly(tk_core *core);

/* `name` is the device's name for the call, and static. This also traces the call. */
static inline bool tk_call_begin(tk_core *core, const char *name, tk_pipe pipe) {
    core->call = name;
    core->pipe = pipe;
    bool cancelled = atomic_load_explicit(core->cancelled, memory_order_relaxed);
    return (core->status == TK_OK && !core->observed && !cancelled) || tk_call_begin_slowly(core);
}

/* ---- Memory ---- */

/* `rows` runs of `length` bytes whose starts are `stride` apart, the first at `offset` in a view. A call
 * with a finer pattern declares several spans. Sums that overflow are out of bounds. */
typedef struct tk_span {
    size_t offset, length;
    size_t rows, stride;
} tk_span;

static inline tk_span tk_span_of(size_t length) {
    return (tk_span){.length = length, .rows = 1};
}

/* The bytes of `count` elements, rounded up; SIZE_MAX if that overflows. */
static inline size_t tk_bytes_of(size_t count, unsigned bits) {
    size_t total;
    return __builtin_mul_overflow(count, bits, &total) ? SIZE_MAX : total / 8 + (total % 8 != 0);
}

/* Where the span ends: 0 if it is empty, and SIZE_MAX if that overflows. */
static inline size_t tk_span_end(tk_span span) {
    size_t end;
    if (span.rows == 0 || span.length == 0)
        return 0;
    if (__builtin_mul_overflow(span.rows - 1, span.stride, &end) ||
        __builtin_add_overflow(end, span.offset, &end) || __builtin_add_overflow(end, span.length, &end))
        return SIZE_MAX;
    return end;
}

typedef enum tk_access {
    TK_ACCESS_READ, /* garbage is no fault, and sets `met_garbage` */
    TK_ACCESS_WRITE,
    TK_ACCESS_SPREAD,  /* a write whose caller says which bytes are garbage */
    TK_ACCESS_CLOBBER, /* a write that leaves garbage, as in a reduction's scratch */
    TK_ACCESS_COMBINE  /* an atomic update */
} tk_access;

static inline bool tk_access_writes(tk_access access) {
    return access >= TK_ACCESS_WRITE;
}

/* How to declare the results of a call that spreads garbage, once it has declared all that it reads. */
static inline tk_access tk_call_results(const tk_core *core) {
    return core->met_garbage ? TK_ACCESS_SPREAD : TK_ACCESS_WRITE;
}

bool tk_call_access_slowly(tk_core *core, const tk_view *view, const char *operand, const tk_span *span,
                           tk_access access);

/* Always checks the bounds, and that an input is not written. Checked mode adds: global memory on the vector
 * pipe, a buffer that is freed or queued, and pipes, blocks or caches that nothing ordered. */
static inline bool tk_call_access(tk_core *core, const tk_view *view, const char *operand, tk_span span,
                                  tk_access access) {
    bool allowed = !tk_access_writes(access) || view->space != TK_SPACE_INPUT;
    return (allowed && !core->observed && tk_span_end(span) <= view->size) ||
           tk_call_access_slowly(core, view, operand, &span, access);
}

static inline bool tk_call_reads(tk_core *core, const tk_view *view, const char *operand, tk_span span) {
    return tk_call_access(core, view, operand, span, TK_ACCESS_READ);
}

static inline bool tk_call_writes(tk_core *core, const tk_view *view, const char *operand, tk_span span) {
    return tk_call_access(core, view, operand, span, TK_ACCESS_WRITE);
}

/* In checked mode, fails unless a local view starts on a multiple of `alignment` bytes. The unified buffer
 * starts on a cache line, so a host address is aligned as the device's would be. */
bool tk_call_aligned(tk_core *core, const tk_view *view, const char *operand, size_t alignment);

/* For a call that may overwrite the top of the unified buffer, and surely does its first `certain` bytes,
 * once it has declared its operands. In checked mode, reports data that lies there. */
bool tk_call_uses_reserve(tk_core *core, size_t certain);

#endif
