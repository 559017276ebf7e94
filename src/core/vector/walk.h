/* Which bytes a call touches. A *walk* is its repeats and their active lanes, and an *operand* says where
 * those lanes lie in one view. A count form is a walk too: whole repeats, and then a shorter one. */
#ifndef TK_CORE_VECTOR_WALK_H
#define TK_CORE_VECTOR_WALK_H

#include "core/vector/job.h"

#include "core/check/garbage.h"

enum { TK_REPEAT_BLOCKS = TK_REPEAT_BYTES / TK_BLOCK_BYTES };

typedef struct tk_walk {
    size_t lanes;   /* in a repeat */
    size_t repeats; /* 0 if no lane is active */
    size_t reach;   /* the lanes up to a repeat's last active one */
    size_t last;    /* the same, in the last repeat */
    size_t count;   /* all lanes up to there */
    bool has_gaps;  /* some lanes within reach are off: those that `bits` leaves out */
    uint64_t bits[2];
} tk_walk;

/* Active lanes that lie together: bytes `at` to `at + size` of a repeat, found `offset` from its start. */
typedef struct tk_lane_run {
    uint32_t at, size;
    size_t offset;
} tk_lane_run;

typedef struct tk_walked {
    const tk_walk *walk;
    const tk_view *view;
    const char *name;
    unsigned bits;                      /* in an element; packed bits ignore gaps */
    size_t block_stride, repeat_stride; /* in bytes */
    bool direct;                        /* a repeat is one piece from its start, so a loop can work on it */
    bool dense;                         /* so is the whole walk */
    size_t piece_count;
    tk_lane_run pieces[TK_REPEAT_BYTES / 2 + TK_REPEAT_BLOCKS];
} tk_walked;

/* Makes `mask` the core's, unless it is TK_MASK_STICKY. Fails for a kind that does not exist. */
bool tk_mask_keep(tk_core *core, const tk_mask *mask);

/* The walk of a job whose widest element has `bits`. In checked mode, enforces the device's ranges. */
bool tk_walk_init(tk_walk *walk, const tk_vector_job *job, unsigned bits);

/* Makes the walk cover `count` lanes, all active. */
void tk_walk_set_count(tk_walk *walk, size_t count);

static inline size_t tk_walk_reach(const tk_walk *walk, size_t repeat) {
    return repeat + 1 == walk->repeats ? walk->last : walk->reach;
}

static inline bool tk_walk_is_active(const tk_walk *walk, size_t lane) {
    return !walk->has_gaps || walk->bits[lane / 64 % 2] >> lane % 64 & 1;
}

static inline bool tk_strides_are_plain(tk_strides strides) {
    return !strides.given || (strides.block == 1 && strides.repeat == TK_REPEAT_BLOCKS);
}

static inline tk_view tk_view_from_byte(tk_view view, size_t offset) {
    return tk_view_as(tk_view_at(tk_view_as(view, TK_UINT8), offset), view.dtype);
}

/* Finds the pieces of an operand whose other fields are set. */
void tk_walked_cut(tk_walked *operand);

/* `strides` may be NULL. */
static inline void tk_walked_init(tk_walked *operand, const tk_walk *walk, const tk_view *view,
                                  const char *name, unsigned bits, const tk_strides *strides) {
    bool strided = strides && strides->given;
    size_t size = walk->lanes * bits / 8, used = (walk->reach * bits + 7) / 8;
    operand->walk = walk;
    operand->view = view;
    operand->name = name;
    operand->bits = bits;
    operand->block_stride = (strided ? (size_t)strides->block : 1) * TK_BLOCK_BYTES;
    operand->repeat_stride = strided ? (size_t)strides->repeat * TK_BLOCK_BYTES : size;
    operand->direct =
        bits == 1 || (!walk->has_gaps && (operand->block_stride == TK_BLOCK_BYTES || used <= TK_BLOCK_BYTES));
    operand->dense = operand->direct &&
                     (walk->repeats <= 1 || (walk->reach == walk->lanes && operand->repeat_stride == size));
    operand->piece_count = 1;
    operand->pieces[0] = (tk_lane_run){.size = (uint32_t)used};
    if (!operand->direct)
        tk_walked_cut(operand);
}

static inline char *tk_walked_repeat(const tk_walked *operand, size_t repeat) {
    return (char *)operand->view->data + repeat * operand->repeat_stride;
}

bool tk_walked_declare_pieces(tk_core *core, const tk_walked *operand, tk_access access);

/* Checks the bounds of every active lane, and tells checked mode of them. */
static inline bool tk_walked_declare(tk_core *core, const tk_walked *operand, tk_access access) {
    if (core->checked && !tk_call_aligned(core, operand->view, operand->name, TK_BLOCK_BYTES))
        return false;
    if (!operand->dense)
        return tk_walked_declare_pieces(core, operand, access);
    tk_span span = tk_span_of(tk_bytes_of(operand->walk->count, operand->bits));
    return tk_call_access(core, operand->view, operand->name, span, access);
}

/* Copy one repeat's active lanes to and from their places in TK_REPEAT_BYTES at `staged`. */
void tk_walked_gather(const tk_walked *operand, size_t repeat, char *staged);
void tk_walked_scatter(const tk_walked *operand, size_t repeat, const char *staged);

/* ---- Garbage, for a call that has met some ---- */

/* As gathering and scattering, for the stains. Lanes that are off have none. If no lane has one, loading
 * gives false and leaves `staged` alone. NULL stores none. */
bool tk_walked_load_stains(tk_core *core, const tk_walked *operand, size_t repeat,
                           tk_stain staged[TK_REPEAT_BYTES]);
void tk_walked_store_stains(tk_core *core, const tk_walked *operand, size_t repeat, const tk_stain *staged);

/* Moves an element of `src` into dst, with any garbage. The places are in bytes. */
static inline void tk_job_move(const tk_vector_job *job, size_t to, const tk_view *src, size_t from) {
    tk_move_element((char *)job->args->dst.data + to, (const char *)src->data + from, job->bits / 8);
    if (job->core->met_garbage)
        tk_stains_copy(job->core, &job->args->dst, to, src, from, job->bits / 8);
}

/* The operands of a call that gives a result for each lane. The view of one that it lacks is NULL. */
enum { TK_DST, TK_SRC0, TK_SRC1, TK_BITS, TK_WALKED_OPERANDS };

/* Stains one repeat of dst, before that is computed from `values`. */
void tk_spread_lanes(const tk_vector_job *job, const tk_walked operands[TK_WALKED_OPERANDS], size_t repeat,
                     const tk_lanes *values);

/* ---- Overlap ---- */

static inline bool tk_ranges_meet(const void *a, size_t a_size, const void *b, size_t b_size) {
    return (uintptr_t)a < (uintptr_t)b + b_size && (uintptr_t)b < (uintptr_t)a + a_size && a_size > 0 &&
           b_size > 0;
}

/* Whether a loop that wrote dst as it went could change what its repeat has yet to read. */
bool tk_overlap_needs_staging(const tk_walked *dst, const tk_walked *src);

/* The rest do nothing outside checked mode, and give false if they fail the block. */

bool tk_check_overlap(const tk_vector_job *job, const tk_walked *dst, const tk_walked *src);

/* Fails if what `repeat` reads meets what those before it wrote. */
bool tk_check_not_yet_written(tk_core *core, const void *written, size_t written_size, size_t repeat,
                              const char *operand, const void *src, size_t size);

/* Warns of an overlap that the vendor forbids, and that the order of repeats makes safe. */
bool tk_warn_of_overlap(tk_core *core, const char *operand);

/* Fails if `dst_size` bytes at `dst` meet `size` bytes at `src`. */
bool tk_check_apart(tk_core *core, const void *dst, size_t dst_size, const char *operand, const void *src,
                    size_t size);

#endif
