/* Reductions of everything, of each repeat, of each block and of each pair.
 *
 * A sum adds neighbours, then neighbouring sums, each rounded to the element type, as the device does. Its
 * result therefore depends on the platform, and not on the host's vector width. */
#include "core/vector/reduce_rules.h"

#include <math.h>
#include <string.h>

/* Repeats are summed this many at a time. */
enum { BATCH = 32, BATCH_BYTES = BATCH * TK_REPEAT_BYTES, WIDEST = 8 };

typedef enum reduction_scope { EVERYTHING, EACH_REPEAT, EACH_BLOCK, EACH_PAIR } reduction_scope;

typedef struct reduction {
    const tk_vector_job *job;
    reduction_scope scope;
    tk_order order;
    tk_loop *sum, *saturation; /* `sum` is NULL if an extreme is sought */
    const tk_extreme_loop *seek;
    size_t size;        /* of an element */
    size_t group;       /* the bytes of a repeat that give one result */
    size_t result_size; /* of what the call, or each of its repeats, writes */
    tk_walk walk;
    tk_walked src;
} reduction;

/* ---- Sums ---- */

/* Writes the sum of each `group` elements, a power of two, to `sums`. */
static void sum_groups(const reduction *r, const void *elements, size_t count, size_t group, void *sums) {
    _Alignas(TK_SCALAR_BYTES) char partial[BATCH_BYTES / 2];
    for (; group > 1; group /= 2) {
        void *level = group == 2 ? sums : partial;
        r->sum(&(tk_lanes){.dst = level, .a = elements, .count = count});
        count = (count + 1) / 2;
        tk_saturate(r->saturation, level, count);
        elements = level;
    }
}

/* The same for up to BATCH repeats from `first`, with 0 in the lanes that are off. */
static void sum_repeats(const reduction *r, size_t first, size_t repeats, size_t group, void *sums) {
    size_t count = (repeats - 1) * r->walk.lanes + tk_walk_reach(&r->walk, first + repeats - 1);
    if (r->src.dense) {
        sum_groups(r, tk_walked_repeat(&r->src, first), count, group, sums);
        return;
    }
    _Alignas(TK_SCALAR_BYTES) char staged[BATCH_BYTES];
    memset(staged, 0, repeats * TK_REPEAT_BYTES);
    for (size_t i = 0; i < repeats; i++)
        tk_walked_gather(&r->src, first + i, staged + i * TK_REPEAT_BYTES);
    sum_groups(r, staged, count, group, sums);
}

static size_t power_of_two_from(size_t n) {
    return n <= 1 ? 1 : (size_t)2 << (63 - __builtin_clzll(n - 1));
}

/* Recurses once for each doubling of `repeats`. */
static void sum_as_tree(const reduction *r, size_t first, size_t repeats, void *sum) {
    size_t width = power_of_two_from(repeats);
    if (repeats <= BATCH) {
        sum_repeats(r, first, repeats, width * r->walk.lanes, sum);
        return;
    }
    char halves[2 * WIDEST];
    sum_as_tree(r, first, width / 2, halves);
    sum_as_tree(r, first + width / 2, repeats - width / 2, halves + r->size);
    sum_groups(r, halves, 2, 2, sum);
}

/* The device's accumulator is not documented. Here it is a float32. */
static void sum_left_to_right(const reduction *r, void *sum) {
    tk_conversion widen = {.isa = r->job->isa, .from = r->job->dtype, .to = TK_FLOAT32};
    float total = -0.0F; /* which any term replaces, even another -0 */
    for (size_t first = 0; first < r->walk.repeats; first += BATCH) {
        size_t repeats = TK_MIN(r->walk.repeats - first, (size_t)BATCH);
        char sums[BATCH * sizeof(float)];
        float floats[BATCH];
        sum_repeats(r, first, repeats, r->walk.lanes, sums);
        tk_convert(&widen, floats, sums, repeats);
        for (size_t i = 0; i < repeats; i++)
            total += floats[i];
    }
    tk_scalar_store(r->job->dtype, sum, 0, tk_scalar_real(total), NULL);
    tk_saturate(r->saturation, sum, 1);
}

static void add_lanes(const reduction *r, char *sums, const char *terms, size_t count) {
    tk_loop_for(r->job->isa, TK_LOOP_ADD,
                r->job->dtype)(&(tk_lanes){.dst = sums, .a = sums, .b = terms, .count = count});
    tk_saturate(r->saturation, sums, count);
}

/* For two to four repeats: (0 + 1) + (2 + 3). */
static void sum_lanes_first(const reduction *r, void *sum) {
    char pairs[2][TK_REPEAT_BYTES];
    for (size_t repeat = 0; repeat < r->walk.repeats; repeat++) {
        const char *terms = tk_walked_repeat(&r->src, repeat);
        size_t count = tk_walk_reach(&r->walk, repeat);
        if (repeat % 2 == 0)
            memcpy(pairs[repeat / 2], terms, count * r->size);
        else
            add_lanes(r, pairs[repeat / 2], terms, count);
    }
    if (r->walk.repeats > 2)
        add_lanes(r, pairs[0], pairs[1], tk_walk_reach(&r->walk, 2));
    sum_groups(r, pairs[0], r->walk.lanes, r->walk.lanes, sum);
}

static void sum_tail_last(const reduction *r, void *sum) {
    char parts[2 * WIDEST];
    sum_as_tree(r, 0, r->walk.repeats - 1, parts);
    sum_as_tree(r, r->walk.repeats - 1, 1, parts + r->size);
    sum_groups(r, parts, 2, 2, sum);
}

static void sum_everything(const reduction *r, void *sum) {
    const tk_core *core = r->job->core;
    tk_family family = core->platform->family;
    bool is_float = tk_dtype_kind_of(r->job->dtype) == TK_KIND_REAL && r->size <= sizeof(float);
    bool several = r->walk.repeats > 1, count_form = several && !r->job->args->repeats;
    bool counted = count_form || (several && core->vector.mask_mode == TK_MASK_COUNTER && r->src.dense);
    if (family == TK_FAMILY_910B && count_form && is_float)
        sum_left_to_right(r, sum);
    else if (family == TK_FAMILY_950 && counted && r->walk.repeats <= 4)
        sum_lanes_first(r, sum);
    else if (family != TK_FAMILY_910B && family != TK_FAMILY_950 && count_form &&
             r->walk.last < r->walk.lanes)
        sum_tail_last(r, sum);
    else
        sum_as_tree(r, 0, r->walk.repeats, sum);
}

/* ---- The largest and the least ---- */

typedef struct candidate {
    bool found;
    char value[WIDEST];
    size_t index;
} candidate;

/* Searches `count` elements, the first of which has the index `first`. An earlier candidate wins a tie. */
static void consider(const reduction *r, candidate *best, const char *elements, size_t count, size_t first) {
    for (size_t done = 0; done < count; done += TK_EXTREME_MAX_LENGTH) {
        char rivals[2 * WIDEST];
        int32_t place, winner = 1;
        r->seek->of_rows(best->found ? rivals + r->size : best->value, &place, elements + done * r->size, 1,
                         TK_MIN(count - done, (size_t)TK_EXTREME_MAX_LENGTH));
        if (best->found) {
            memcpy(rivals, best->value, r->size);
            r->seek->of_rows(best->value, &winner, rivals, 1, 2);
        }
        best->found = true;
        best->index = winner ? first + done + (size_t)place : best->index;
    }
}

/* The active lanes among bytes `from` to `to` of a repeat, whose lane 0 has the index `first`. */
static void consider_lanes(const reduction *r, candidate *best, size_t repeat, size_t from, size_t to,
                           size_t first) {
    to = TK_MIN(to, tk_walk_reach(&r->walk, repeat) * r->size);
    for (size_t i = 0; i < r->src.piece_count; i++) {
        tk_lane_run piece = r->src.pieces[i];
        size_t start = TK_MAX(from, piece.at), end = TK_MIN(to, (size_t)piece.at + piece.size);
        if (start < end)
            consider(r, best, tk_walked_repeat(&r->src, repeat) + piece.offset + (start - piece.at),
                     (end - start) / r->size, first + start / r->size);
    }
}

static void write_candidate(const reduction *r, candidate *best, char *result) {
    TK_ASSERT(best->found); /* a walk has an active lane */
    tk_saturate(r->saturation, best->value, 1);
    uint64_t index = best->index;
    if (r->order == TK_ORDER_INDEX) {
        memcpy(result, &index, sizeof(uint32_t));
        return;
    }
    bool index_first = r->order == TK_ORDER_INDEX_VALUE;
    memcpy(result + (index_first ? r->size : 0), best->value, r->size);
    if (r->order != TK_ORDER_VALUE)
        memcpy(result + (index_first ? 0 : r->size), &index, r->size);
}

/* How far apart the indices of two repeats are. Before the 950, an index is an offset in the source. */
static size_t index_stride(const reduction *r) {
    return r->job->core->platform->family == TK_FAMILY_950 ? r->walk.lanes : r->src.repeat_stride / r->size;
}

/* Each repeat's result is saturated before it meets the others, so a NaN there loses to their values. */
static void seek_everywhere(const reduction *r, char *result) {
    candidate best = {0};
    bool at_once = r->src.dense && !r->saturation;
    if (at_once)
        consider(r, &best, r->src.view->data, r->walk.count, 0);
    for (size_t repeat = 0; !at_once && repeat < r->walk.repeats; repeat++) {
        candidate own = {0};
        consider_lanes(r, r->saturation ? &own : &best, repeat, 0, TK_REPEAT_BYTES, repeat * index_stride(r));
        if (own.found) {
            tk_saturate(r->saturation, own.value, 1);
            consider(r, &best, own.value, 1, own.index);
        }
    }
    write_candidate(r, &best, result);
}

/* ---- Results ---- */

static bool emit(const reduction *r, size_t offset, const void *result, size_t size) {
    const tk_view *dst = &r->job->args->dst;
    if (!tk_call_writes(r->job->core, dst, "dst", (tk_span){.offset = offset, .length = size, .rows = 1}))
        return false;
    memcpy((char *)dst->data + offset, result, size);
    return true;
}

static tk_stain stain_of_everything(const reduction *r) {
    tk_stain stains[TK_REPEAT_BYTES];
    for (size_t repeat = 0; r->job->core->met_garbage && repeat < r->walk.repeats; repeat++)
        if (tk_walked_load_stains(r->job->core, &r->src, repeat, stains))
            return tk_stain_of_any(stains, TK_REPEAT_BYTES);
    return (tk_stain){0};
}

static bool reduce_everything(const reduction *r) {
    tk_core *core = r->job->core;
    char result[2 * WIDEST];
    if (r->order != TK_ORDER_VALUE && r->size < WIDEST &&
        !tk_vector_at_most(core, "the last index", (r->walk.repeats - 1) * index_stride(r) + r->walk.last - 1,
                           UINT64_MAX >> (64 - r->job->bits),
                           "an index is as wide as an element, so split the call"))
        return false;
    if (r->sum)
        sum_everything(r, result);
    else
        seek_everywhere(r, result);
    if (!core->checked)
        return emit(r, 0, result, r->result_size);
    tk_reduction_goal goal = r->sum                       ? TK_GOAL_SUM
                             : r->order == TK_ORDER_VALUE ? TK_GOAL_VALUE
                                                          : TK_GOAL_VALUE_AND_INDEX;
    tk_stain stain = stain_of_everything(r);
    if (!tk_reduction_use_scratch(r->job, &r->walk, goal) || !emit(r, 0, result, r->result_size))
        return false;
    if (stain.bits)
        tk_stain_all(core, &r->job->args->dst, 0, r->result_size, stain);
    tk_reduction_wait(r->job, &r->walk, goal);
    return true;
}

static bool group_is_active(const reduction *r, size_t repeat, size_t group) {
    size_t lanes = r->group / r->size, end = TK_MIN((group + 1) * lanes, tk_walk_reach(&r->walk, repeat));
    for (size_t lane = group * lanes; lane < end; lane++)
        if (tk_walk_is_active(&r->walk, lane))
            return true;
    return false;
}

/* What the 310B and the 950 write for a block or pair that is masked off. The others leave dst alone. */
static bool identity(const reduction *r, char *result) {
    tk_family family = r->job->core->platform->family;
    if (!r->job->args->repeats || (family != TK_FAMILY_310B && family != TK_FAMILY_950))
        return false;
    double far = family == TK_FAMILY_310B && r->job->dtype == TK_FLOAT16 ? 65504 : INFINITY;
    double value = r->sum ? 0 : r->job->row->seeks == TK_SMALLEST ? far : -far;
    tk_convert(&(tk_conversion){.isa = r->job->isa, .from = TK_FLOAT64, .to = r->job->dtype}, result, &value,
               1);
    return true;
}

/* `results` already holds the sums, if those are the goal. Neighbouring results are written together. */
static bool finish_groups(const reduction *r, size_t repeat, char *results, size_t offset) {
    size_t start = 0, groups = TK_REPEAT_BYTES / r->group;
    for (size_t group = 0; group <= groups; group++) {
        size_t at = group * r->size;
        bool active = group < groups && group_is_active(r, repeat, group);
        if (active && !r->sum) {
            candidate best = {0};
            consider_lanes(r, &best, repeat, group * r->group, (group + 1) * r->group, 0);
            write_candidate(r, &best, results + at);
        }
        if (active || (group < groups && identity(r, results + at)))
            continue;
        if (at > start && !emit(r, offset + start, results + start, at - start))
            return false;
        start = at + r->size;
    }
    return true;
}

static bool finish_repeat(const reduction *r, size_t repeat, char *result, size_t offset) {
    if (!r->sum) {
        candidate best = {0};
        consider_lanes(r, &best, repeat, 0, TK_REPEAT_BYTES, 0);
        write_candidate(r, &best, result);
    }
    return emit(r, offset, result, r->result_size);
}

/* A result may land on what has been read, and not on a repeat that is still to come. */
static bool spares_later_repeats(const reduction *r, size_t repeat, size_t offset) {
    if (!r->job->core->checked || !r->src.dense || repeat + 1 == r->walk.repeats)
        return true;
    return tk_check_apart(r->job->core, (char *)r->job->args->dst.data + offset, r->result_size,
                          "the unread rest of src0", tk_walked_repeat(&r->src, repeat + 1),
                          (r->walk.count - (repeat + 1) * r->walk.lanes) * r->size);
}

static void stain_results(const reduction *r, const tk_stain *stains, size_t offset) {
    size_t results = TK_REPEAT_BYTES / r->group, size = r->result_size / results;
    for (size_t i = 0; i < results; i++) {
        tk_stain stain = tk_stain_of_any(stains + i * r->group, r->group);
        if (stain.bits)
            tk_stain_all(r->job->core, &r->job->args->dst, offset + i * size, size, stain);
    }
}

static bool reduce_each(const reduction *r) {
    tk_core *core = r->job->core;
    const tk_repeats *repeats = r->job->args->repeats;
    size_t stride = r->result_size * (repeats && repeats->dst.given ? repeats->dst.repeat : 1);
    size_t group = r->group / r->size;
    char results[BATCH_BYTES / 2];
    if (core->checked && stride == 0 && core->platform->family == TK_FAMILY_910A)
        return tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "use 1 for results that lie together",
                             "the repeat stride of dst is 0, which %s does not take", core->platform->name);
    const bool spreads = core->met_garbage;
    for (size_t repeat = 0; repeat < r->walk.repeats; repeat++) {
        if (r->sum && repeat % BATCH == 0)
            sum_repeats(r, repeat, TK_MIN(r->walk.repeats - repeat, (size_t)BATCH), group, results);
        tk_stain stains[TK_REPEAT_BYTES];
        bool stained = spreads && tk_walked_load_stains(core, &r->src, repeat, stains);
        char *result = results + repeat % BATCH * r->result_size;
        if (!(r->scope == EACH_REPEAT ? finish_repeat : finish_groups)(r, repeat, result, repeat * stride) ||
            !spares_later_repeats(r, repeat, repeat * stride))
            return false;
        if (stained)
            stain_results(r, stains, repeat * stride);
    }
    return true;
}

static size_t result_size_of(const reduction *r) {
    if (r->group < TK_REPEAT_BYTES)
        return TK_REPEAT_BYTES / r->group * r->size;
    return r->order == TK_ORDER_INDEX ? sizeof(uint32_t) : r->order == TK_ORDER_VALUE ? r->size : 2 * r->size;
}

static void reduce(const tk_vector_job *job, reduction_scope scope) {
    const tk_vector_args *args = job->args;
    reduction r;
    r.job = job;
    r.scope = scope;
    r.order = job->call->operands & TK_OPERAND_MODE ? args->mode : TK_ORDER_VALUE;
    r.sum = tk_loop_for(job->isa, job->row->loop, job->dtype);
    r.seek = &TK_VARIANT_FOR(tk_extreme_loops, job->isa)->loops[job->dtype][job->row->seeks];
    r.saturation = tk_job_saturation(job, job->dtype);
    r.size = job->bits / 8;
    r.group = scope == EACH_PAIR ? 2 * r.size : scope == EACH_BLOCK ? TK_BLOCK_BYTES : TK_REPEAT_BYTES;
    r.result_size = result_size_of(&r);
    if ((r.order != TK_ORDER_INDEX && !tk_job_expects(job, &args->dst, "dst", job->dtype)) ||
        !tk_walk_init(&r.walk, job, job->bits))
        return;
    if (r.walk.repeats == 0) {
        if (job->core->platform->family == TK_FAMILY_950)
            tk_call_warn(job->core, TK_FINDING(PARAMETER_RANGE), "skip the call when it has nothing to do",
                         "%s may write dst even when there is nothing to reduce", job->core->platform->name);
        return;
    }
    tk_walked_init(&r.src, &r.walk, &args->src0, "src0", job->bits,
                   args->repeats ? &args->repeats->src0 : NULL);
    if (tk_walked_declare(job->core, &r.src, TK_ACCESS_READ) &&
        (!job->core->checked ||
         tk_call_aligned(job->core, &args->dst, "dst", TK_MIN(r.result_size, (size_t)TK_BLOCK_BYTES))))
        (r.scope == EVERYTHING ? reduce_everything : reduce_each)(&r);
}

void tk_run_reduce_all(tk_vector_job *job) {
    reduce(job, EVERYTHING);
}

void tk_run_reduce_repeats(tk_vector_job *job) {
    reduce(job, EACH_REPEAT);
}

void tk_run_reduce_blocks(tk_vector_job *job) {
    reduce(job, EACH_BLOCK);
}

void tk_run_reduce_pairs(tk_vector_job *job) {
    reduce(job, EACH_PAIR);
}
