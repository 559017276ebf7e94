#include "core/vector/walk.h"

#include <string.h>

#include "core/check/access.h"
#include "core/local.h"

/* ---- The device's ranges ---- */

enum { DEVICE_REPEATS = 255, NARROW_STRIDE = 255, WIDE_STRIDE = 65535 };

static bool stride_fits(const tk_vector_job *job, const char *operand, const char *kind, size_t stride,
                        size_t most) {
    return stride <= most ||
           tk_call_fault(job->core, TK_FINDING(PARAMETER_RANGE), "split the call, and move its views",
                         "the %s stride of %s is %zu, and can be at most %zu", kind, operand, stride, most);
}

static bool strides_fit(const tk_vector_job *job, const char *operand, tk_strides strides) {
    size_t most_block = job->row->most_block_stride             ? job->row->most_block_stride
                        : job->call->operands & TK_OPERAND_SRC1 ? NARROW_STRIDE
                                                                : WIDE_STRIDE;
    size_t most_repeat = job->row->most_repeat_stride              ? job->row->most_repeat_stride
                         : job->call->rules & TK_CALL_WIDE_STRIDES ? WIDE_STRIDE
                                                                   : NARROW_STRIDE;
    return !strides.given || (stride_fits(job, operand, "block", strides.block, most_block) &&
                              stride_fits(job, operand, "repeat", strides.repeat, most_repeat));
}

static bool mask_fits(const tk_vector_job *job, size_t lanes) {
    const tk_vector_state *state = &job->core->vector;
    if (state->mask_mode == TK_MASK_FIRST)
        return tk_vector_at_most(job->core, "the mask", state->mask[0], lanes,
                                 "it counts the lanes of one repeat");
    bool beyond = lanes <= 64 && (state->mask[1] != 0 || (lanes < 64 && state->mask[0] >> lanes != 0));
    return state->mask_mode != TK_MASK_BITS || !beyond ||
           tk_call_fault(job->core, TK_FINDING(PARAMETER_RANGE), "clear the higher bits",
                         "the mask has bits beyond the %zu lanes of a repeat", lanes);
}

static bool starts_in_buffer(const tk_vector_job *job, const tk_view *view, const char *operand) {
    tk_core *core = job->core;
    return !tk_buffer_of(core, view) ||
           (uintptr_t)view->data - (uintptr_t)core->local->bytes < core->platform->ub_capacity ||
           tk_call_fault(core, TK_FINDING(OUT_OF_BOUNDS), "skip the call when it has nothing to do",
                         "%s starts past the end of the unified buffer; the call is issued at that address "
                         "although its mask has no lanes",
                         operand);
}

static bool suits_device_empty(const tk_vector_job *job) {
    tk_core *core = job->core;
    if (core->rules->refuses_empty_calls)
        tk_call_warn(core, TK_FINDING(PARAMETER_RANGE), "skip the call when it has nothing to do",
                     "%s does not promise that a mask of no lanes does nothing", core->platform->name);
    return starts_in_buffer(job, &job->args->dst, "dst") &&
           (!(job->call->operands & TK_OPERAND_SRC0) || starts_in_buffer(job, &job->args->src0, "src0"));
}

static bool mask_suits_device(const tk_vector_job *job, size_t lanes) {
    tk_core *core = job->core;
    const tk_vector_state *state = &core->vector;
    if (!tk_job_obeys_mask(job))
        return mask_fits(job, lanes);
    if (state->mask_spoiled)
        tk_call_warn(core, TK_FINDING(UNKNOWN_MASK), "set the mask again",
                     "it uses the current mask, which an earlier call has replaced with one of its own");
    bool empty = state->mask[0] == 0 && (state->mask_mode == TK_MASK_FIRST ||
                                         (state->mask_mode == TK_MASK_BITS && state->mask[1] == 0));
    return mask_fits(job, lanes) && (!empty || job->args->repeats->times == 0 || suits_device_empty(job));
}

static bool suits_device(const tk_vector_job *job, size_t lanes) {
    const tk_repeats *repeats = job->args->repeats;
    bool any_width = job->row->traits & TK_STRIDES_ANY_WIDTH;
    if (!any_width && (job->bits == 8 || job->bits == 64))
        return tk_call_fault(job->core, TK_FINDING(UNSUPPORTED), "give a count",
                             "%s has only the count form for %s", job->core->platform->name,
                             tk_dtype_name(job->dtype));
    bool unlimited =
        (job->call->rules & TK_CALL_MANY_REPEATS) || job->core->vector.mask_mode == TK_MASK_COUNTER;
    return (unlimited || tk_vector_at_most(job->core, "the number of repeats", repeats->times, DEVICE_REPEATS,
                                           "split the call, or give a count")) &&
           mask_suits_device(job, lanes) && strides_fit(job, "dst", repeats->dst) &&
           strides_fit(job, "src0", repeats->src0) && strides_fit(job, "src1", repeats->src1);
}

/* ---- Walks ---- */

bool tk_mask_keep(tk_core *core, const tk_mask *mask) {
    if ((unsigned)mask->kind > TK_MASK_STICKY)
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "see tk_mask_kind",
                             "there is no kind of mask %d", (int)mask->kind);
    if (core->checked && mask->kind == TK_MASK_COUNTER && core->rules->lacks_counter_mask)
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "give a count, or a mask of lanes",
                             "%s has no counter masks", core->platform->name);
    if (mask->kind != TK_MASK_STICKY) {
        core->vector.mask_spoiled = false;
        core->vector.mask_mode = (uint8_t)mask->kind;
        memcpy(core->vector.mask, mask->value, sizeof mask->value);
    }
    return true;
}

void tk_walk_set_count(tk_walk *walk, size_t count) {
    size_t before_last = count == 0 ? 0 : (count - 1) >> __builtin_ctzll(walk->lanes);
    walk->repeats = before_last + (count != 0);
    walk->last = count - before_last * walk->lanes;
    walk->reach = before_last ? walk->lanes : count;
    walk->count = count;
    walk->has_gaps = false;
}

static void set_lanes(tk_walk *walk, const tk_vector_state *state, size_t times) {
    walk->has_gaps = state->mask_mode == TK_MASK_BITS;
    walk->reach = state->mask_mode == TK_MASK_FIRST ? TK_MIN(state->mask[0], walk->lanes) : walk->lanes;
    if (walk->has_gaps) {
        memcpy(walk->bits, state->mask, sizeof walk->bits);
        size_t active = 0;
        walk->reach = 0;
        for (size_t lane = 0; lane < walk->lanes; lane++)
            if (tk_walk_is_active(walk, lane)) {
                active++;
                walk->reach = lane + 1;
            }
        walk->has_gaps = active < walk->reach;
    }
    walk->repeats = walk->reach ? times : 0;
    walk->last = walk->reach;
    walk->count = walk->repeats ? (times - 1) * walk->lanes + walk->last : 0;
}

bool tk_walk_init(tk_walk *walk, const tk_vector_job *job, unsigned bits) {
    const tk_repeats *repeats = job->args->repeats;
    const tk_vector_state *state = &job->core->vector;
    TK_ASSERT(bits >= 8 && bits <= 64);
    walk->lanes = (size_t)TK_REPEAT_BYTES * 8 >> __builtin_ctz(bits);
    if (!repeats) {
        tk_walk_set_count(walk, job->args->count);
        return true;
    }
    if (!tk_mask_keep(job->core, &repeats->mask) || (job->core->checked && !suits_device(job, walk->lanes)))
        return false;
    bool counted = state->mask_mode == TK_MASK_COUNTER;
    if (counted)
        tk_walk_set_count(walk, state->mask[0]);
    else
        set_lanes(walk, state, repeats->times);
    return tk_vector_at_most(job->core, "the number of repeats", counted ? walk->repeats : repeats->times,
                             TK_VECTOR_MAX_REPEATS, "split the call");
}

/* ---- Operands ---- */

static void add_piece(tk_walked *operand, size_t at, size_t end) {
    size_t offset = at / TK_BLOCK_BYTES * operand->block_stride + at % TK_BLOCK_BYTES;
    TK_ASSERT(operand->piece_count < TK_COUNT_OF(operand->pieces));
    tk_lane_run *last = operand->piece_count ? &operand->pieces[operand->piece_count - 1] : NULL;
    if (last && last->at + last->size == at && last->offset + last->size == offset)
        last->size += (uint32_t)(end - at);
    else
        operand->pieces[operand->piece_count++] = (tk_lane_run){(uint32_t)at, (uint32_t)(end - at), offset};
}

void tk_walked_cut(tk_walked *operand) {
    const tk_walk *walk = operand->walk;
    size_t used = (walk->reach * operand->bits + 7) / 8;
    size_t step = walk->has_gaps ? (operand->bits + 7) / 8 : TK_BLOCK_BYTES;
    int shift = __builtin_ctz(operand->bits);
    operand->piece_count = 0;
    for (size_t at = 0; at < used; at += step)
        if (tk_walk_is_active(walk, at * 8 >> shift))
            add_piece(operand, at, TK_MIN(at + step, used));
}

/* The bytes of a repeat up to its last active lane. */
static size_t used_in(const tk_walked *operand, size_t repeat) {
    return (tk_walk_reach(operand->walk, repeat) * operand->bits + 7) / 8;
}

/* How much of a piece lies within those. */
static size_t size_in(tk_lane_run piece, size_t used) {
    return used <= piece.at ? 0 : TK_MIN(used - piece.at, piece.size);
}

bool tk_walked_declare_pieces(tk_core *core, const tk_walked *operand, tk_access access) {
    const tk_walk *walk = operand->walk;
    if (core->checked && tk_access_writes(access) && operand->block_stride == 0 && !operand->direct)
        return tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "use 1 for blocks that lie together",
                             "the block stride of dst is 0");
    size_t full = walk->repeats - (walk->last != walk->reach), stride = operand->repeat_stride;
    for (size_t i = 0; i < operand->piece_count; i++) {
        tk_lane_run piece = operand->pieces[i];
        tk_span rows = {piece.offset, piece.size, stride ? full : TK_MIN(full, 1), stride};
        tk_span rest = {piece.offset + full * stride, size_in(piece, used_in(operand, full)), 1, 0};
        if (!tk_call_access(core, operand->view, operand->name, rows, access) ||
            (full < walk->repeats && !tk_call_access(core, operand->view, operand->name, rest, access)))
            return false;
    }
    return true;
}

/* Most pieces are one block or one element, which the compiler copies in line. */
static inline void copy_piece(char *to, const char *from, size_t size) {
    if (size == TK_BLOCK_BYTES)
        memcpy(to, from, TK_BLOCK_BYTES);
    else if (size == 4)
        memcpy(to, from, 4);
    else if (size == 2)
        memcpy(to, from, 2);
    else if (size > 0)
        memcpy(to, from, size);
}

void tk_walked_gather(const tk_walked *operand, size_t repeat, char *staged) {
    const char *start = tk_walked_repeat(operand, repeat);
    size_t used = used_in(operand, repeat);
    for (size_t i = 0; i < operand->piece_count; i++) {
        tk_lane_run piece = operand->pieces[i];
        copy_piece(staged + piece.at, start + piece.offset, size_in(piece, used));
    }
}

void tk_walked_scatter(const tk_walked *operand, size_t repeat, const char *staged) {
    char *start = tk_walked_repeat(operand, repeat);
    size_t used = used_in(operand, repeat);
    for (size_t i = 0; i < operand->piece_count; i++) {
        tk_lane_run piece = operand->pieces[i];
        copy_piece(start + piece.offset, staged + piece.at, size_in(piece, used));
    }
}

bool tk_walked_load_stains(tk_core *core, const tk_walked *operand, size_t repeat,
                           tk_stain staged[TK_REPEAT_BYTES]) {
    tk_marks marks = tk_marks_of(core, operand->view);
    size_t used = used_in(operand, repeat);
    bool any = false;
    for (size_t i = 0; i < operand->piece_count; i++) {
        tk_lane_run piece = operand->pieces[i];
        size_t start = repeat * operand->repeat_stride + piece.offset, end = start + size_in(piece, used);
        if (tk_marks_find(marks, start, end, false) == end)
            continue;
        if (!any)
            memset(staged, 0, TK_REPEAT_BYTES * sizeof *staged);
        any = tk_stains_load(core, operand->view, start, end - start, staged + piece.at);
    }
    return any;
}

void tk_walked_store_stains(tk_core *core, const tk_walked *operand, size_t repeat, const tk_stain *staged) {
    size_t used = used_in(operand, repeat);
    for (size_t i = 0; i < operand->piece_count; i++) {
        tk_lane_run piece = operand->pieces[i];
        tk_stains_store(core, operand->view, repeat * operand->repeat_stride + piece.offset,
                        size_in(piece, used), staged ? staged + piece.at : NULL);
    }
}
