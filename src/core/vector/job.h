/* One vector call on its way: run.c checks what all calls share, and hands it to the runner that its row in
 * table.c names. */
#ifndef TK_CORE_VECTOR_JOB_H
#define TK_CORE_VECTOR_JOB_H

#include "core/calls.h"

#include <string.h>

#include "base/assert.h"
#include "base/memory.h"
#include "loops/convert.h"
#include "loops/rows.h"

typedef struct tk_vector_job tk_vector_job;

/* Checks the job's operands, declares its accesses, and computes. A failure is left in the core. */
typedef void tk_vector_runner(tk_vector_job *job);

/* Fails unless the platform has the job's mode for its dtypes. */
typedef bool tk_mode_check(const tk_vector_job *job);

/* What the device's library takes of a call's scratch. */
typedef struct tk_scratch_use {
    size_t least; /* with fewer bytes, it cannot work */
    tk_span spoiled;
    size_t spoiled_source; /* bytes of src0 that it uses as well */
} tk_scratch_use;

typedef tk_scratch_use tk_scratch_rule(const tk_vector_job *job);

/* A lanewise call cuts its scratch into equal parts, and computes as many lanes at a time as one holds. */
typedef struct tk_scratch_parts {
    uint8_t for_16_bits, for_32_bits;
    bool is_narrow;      /* parts hold the call's dtype, and not float32 */
    bool can_use_source; /* as one of them, if that is float32 */
} tk_scratch_parts;

/* How a call departs from the others of its runner. */
enum {
    TK_READS_DST = 1 << 0,
    TK_WRITES_BITS = 1 << 1, /* one for each lane, packed */
    TK_REUSES_BITS = 1 << 2, /* every repeat takes the first one's */
    TK_SCALAR_IS_SHIFT = 1 << 3,
    TK_COUNTS_HALVES = 1 << 4,     /* before the 950, its lanes have 16 bits whatever the dtype */
    TK_STRIDES_ANY_WIDTH = 1 << 5, /* elements of 8 and 64 bits have more than the count form */
    TK_IGNORES_MASK = 1 << 6,      /* and leaves it as it was, except on the chips that have registers */
    TK_SPOILS_MASK = 1 << 7,       /* it leaves whatever mask its last step used */
    TK_STRIDED_SPOILS_MASK = 1 << 8,
    TK_BARRIER_FIRST = 1 << 9, /* the device builds it from several calls, with barriers on V */
    TK_BARRIER_LAST = 1 << 10,
    TK_FILLS_LAST_BLOCK = 1 << 11, /* where it is stepwise, and writes more than one */
    TK_THEN_RELU = 1 << 12,
    TK_THEN_CAST = 1 << 13 /* to the dtype of dst, before any Relu */
};

/* Which bits of a lane's result are garbage, when some of a source's are. */
typedef enum tk_spreading {
    TK_SPREADS_TO_ALL,
    TK_SPREADS_BY_BIT,
    TK_SPREADS_AS_AND, /* by bit, but not through a 0 */
    TK_SPREADS_AS_OR,
    TK_SPREADS_AS_PRODUCT /* to all, unless integers are multiplied by 0 */
} tk_spreading;

typedef struct tk_vector_row {
    tk_vector_call call;
    tk_vector_runner *run;
    tk_loop_kind loop;
    tk_loop_kind saturating_loop; /* in its place, for the integers that saturation mode clamps */
    tk_loop_kind widening_loop;   /* in its place, from float16 into a float32 `dst` */
    tk_loop_kind stepwise_loop;   /* in its place on the chips of `stepwise_on`, for the dtypes that it has */
    tk_loop_kind saturating_stepwise_loop;
    tk_loop_kind long_shift_loop; /* in its place on the 950, past the width; its scalar is 0 */
    tk_spreading spreads;
    tk_extreme seeks; /* for a reduction with no `loop` */
    unsigned traits;

    /* Sets of families, as for tk_is_on. */
    unsigned count_only_on, strided_only_on;
    unsigned stepwise_on; /* it is done in steps there, each of which rounds */

    uint32_t most_block_stride;  /* on the device; 0: 255 with two sources, and else 65535 */
    uint32_t most_repeat_stride; /* on the device; 0: as TK_CALL_WIDE_STRIDES says */
    tk_mode_check *check_mode;   /* NULL if every platform has every mode */

    tk_scratch_rule *scratch; /* for tk_vector_run_with_scratch; NULL if it takes none */
    tk_scratch_parts parts;
} tk_vector_row;

/* NULL for a call of core.h, and past the end. */
const tk_vector_row *tk_vector_row_at(tk_vector_op op);

struct tk_vector_job {
    tk_core *core;
    const tk_vector_row *row;
    const tk_vector_call *call; /* the row's */
    const tk_vector_args *args;
    tk_isa isa;
    tk_dtype dtype; /* of src0, or else of dst */
    unsigned bits;  /* in one such element */
    size_t written; /* the result of a call with TK_CALL_COUNTS */
    bool reuses_source;
};

tk_vector_runner tk_run_lanewise, tk_run_cast, tk_run_copy, tk_run_reduce_all, tk_run_reduce_repeats,
    tk_run_reduce_blocks, tk_run_progression, tk_run_brcb, tk_run_gather, tk_run_gather_mask, tk_run_sort,
    tk_run_sort32, tk_run_reduce_pairs, tk_run_gather_blocks, tk_run_scatter, tk_run_broadcast,
    tk_run_reduce_rows, tk_run_reduce_columns, tk_run_softmax, tk_run_interleave, tk_run_deinterleave,
    tk_run_transpose;

/* In checked mode, the row's own runner with its scratch rule around it. */
tk_vector_runner tk_run_with_scratch;

tk_scratch_rule tk_scratch_in_parts, tk_scratch_of_broadcast, tk_scratch_of_rows, tk_scratch_of_columns,
    tk_scratch_of_sums, tk_scratch_of_softmax;

tk_mode_check tk_check_rounding, tk_check_relation, tk_check_order, tk_check_pattern;

/* ---- What runners share ---- */

static inline bool tk_job_obeys_mask(const tk_vector_job *job) {
    return !(job->row->traits & TK_IGNORES_MASK) || job->core->rules->has_registers;
}

bool tk_job_expects(const tk_vector_job *job, const tk_view *view, const char *operand, tk_dtype dtype);

/* Elements are 1, 2, 4 or 8 bytes, and a constant size is one load and store. */
static inline void tk_move_element(void *to, const void *from, size_t size) {
    switch (size) {
    case 1: memmove(to, from, 1); break;
    case 2: memmove(to, from, 2); break;
    case 4: memmove(to, from, 4); break;
    default: memmove(to, from, 8);
    }
}

/* Fills a word with the element in its low `bits`. */
static inline uint64_t tk_repeat_element(uint64_t word, unsigned bits) {
    for (; bits < 64; bits *= 2)
        word |= word << bits;
    return word;
}

/* Rounds `value` to the job's dtype, and fills `copies` with it. */
bool tk_job_scalar(const tk_vector_job *job, tk_scalar value, char copies[TK_SCALAR_BYTES]);

/* A scalar that is no element, such as a shift. */
bool tk_job_whole_number(const tk_vector_job *job, const char *what, uint64_t *number);

/* Fails if `value` is above `most`. */
bool tk_vector_at_most(tk_core *core, const char *what, size_t value, size_t most, const char *remedy);

/* Fails past 255 repeats in checked mode, and else past TK_VECTOR_MAX_REPEATS. */
bool tk_vector_repeats_fit(tk_core *core, size_t times);

/* Declares an access to the first `size` bytes of an operand, which in checked mode starts on a block. */
bool tk_vector_access(tk_core *core, const tk_view *view, const char *operand, size_t size, tk_access access);

/* In checked mode, leaves `spoiled` in the job's scratch as garbage. It must have `least` bytes. */
bool tk_job_spoils_scratch(const tk_vector_job *job, size_t least, tk_span spoiled);

/* The loop that a 16-bit float passes through in saturation mode. Otherwise NULL. */
static inline tk_loop *tk_job_saturation(const tk_vector_job *job, tk_dtype result) {
    bool saturates = job->core->vector.saturate && (job->call->rules & TK_CALL_SATURATES);
    return saturates ? tk_loop_for(job->isa, TK_LOOP_SATURATE, result) : NULL;
}

static inline void tk_saturate(tk_loop *saturation, void *results, size_t count) {
    if (saturation)
        saturation(&(tk_lanes){.dst = results, .a = results, .count = count});
}

#endif
