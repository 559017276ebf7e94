/* A repeat reads all of its sources before it writes, and the device starts on the next while it still
 * writes. So to read what an earlier repeat wrote is a fault. The vendor also forbids dst to lie on part of a
 * source in one repeat, but its own operators do that and are right, so that is a warning. */
#include "core/vector/walk.h"

#define REMEDY "make dst a separate buffer"

bool tk_check_apart(tk_core *core, const void *dst, size_t dst_size, const char *operand, const void *src,
                    size_t size) {
    return !core->checked || !tk_ranges_meet(dst, dst_size, src, size) ||
           tk_call_fault(core, TK_FINDING(OVERLAP), REMEDY,
                         "dst overlaps %s, which this call does not allow: it starts at byte %td of it",
                         operand, (const char *)dst - (const char *)src);
}

bool tk_check_not_yet_written(tk_core *core, const void *written, size_t written_size, size_t repeat,
                              const char *operand, const void *src, size_t size) {
    return !core->checked || !tk_ranges_meet(written, written_size, src, size) ||
           tk_call_fault(core, TK_FINDING(OVERLAP), REMEDY,
                         "repeat %zu reads from %s what an earlier one wrote", repeat, operand);
}

bool tk_warn_of_overlap(tk_core *core, const char *operand) {
    tk_call_warn(core, TK_FINDING(OVERLAP), REMEDY,
                 "dst overlaps %s, which the vendor forbids here; it works only because no repeat reads what "
                 "an earlier one wrote",
                 operand);
    return core->status == TK_OK;
}

static uintptr_t block_at(const tk_walked *operand, size_t repeat, size_t block) {
    return (uintptr_t)operand->view->data + repeat * operand->repeat_stride + block * operand->block_stride;
}

static size_t repeat_extent(const tk_walked *operand) {
    tk_lane_run last = operand->pieces[operand->piece_count - 1];
    return TK_MAX(last.offset + last.size, TK_BLOCK_BYTES);
}

static size_t extent(const tk_walked *operand) {
    return operand->dense ? tk_bytes_of(operand->walk->count, operand->bits)
                          : (operand->walk->repeats - 1) * operand->repeat_stride + repeat_extent(operand);
}

static bool operands_meet(const tk_walked *dst, const tk_walked *src) {
    return tk_ranges_meet(dst->view->data, extent(dst), src->view->data, extent(src));
}

/* Each result lands on its own source, or on earlier ones if it is narrower. */
static bool is_in_place(const tk_walked *dst, const tk_walked *src) {
    if (dst->view->data != src->view->data)
        return false;
    if (dst->dense && src->dense)
        return dst->bits <= src->bits;
    return dst->bits == src->bits && dst->block_stride == src->block_stride &&
           dst->repeat_stride == src->repeat_stride;
}

bool tk_overlap_needs_staging(const tk_walked *dst, const tk_walked *src) {
    return !is_in_place(dst, src) && operands_meet(dst, src);
}

/* Bit n is set if block n has an active lane among the first `reach`. */
static unsigned active_blocks(const tk_walked *operand, size_t reach) {
    unsigned blocks = 0;
    for (size_t lane = 0; lane < reach; lane++)
        blocks |= (unsigned)tk_walk_is_active(operand->walk, lane)
                  << (lane * operand->bits / 8 / TK_BLOCK_BYTES);
    return blocks;
}

/* The first repeat in which `block` of dst lies at `address`, or SIZE_MAX. */
static size_t first_writer(const tk_walked *dst, size_t block, uintptr_t address) {
    uintptr_t start = block_at(dst, 0, block);
    if (address == start)
        return 0;
    bool reached = address > start && dst->repeat_stride > 0 && (address - start) % dst->repeat_stride == 0;
    return reached ? (address - start) / dst->repeat_stride : SIZE_MAX;
}

static bool may_accumulate(const tk_vector_job *job, const tk_walked *dst, const tk_walked *src) {
    bool dtype_can = job->dtype == TK_FLOAT16 || job->dtype == TK_FLOAT32 || job->dtype == TK_INT32;
    return (job->call->rules & TK_CALL_ACCUMULATES) && dtype_can && src->view == &job->args->src1 &&
           (dst->repeat_stride == 0 || src->repeat_stride == 0);
}

/* Whether block `to` of dst may lie on block `from` of a source in one repeat. Where the widths differ, the
 * vendor asks only that no result lands on a later lane. */
static bool may_share(const tk_walked *dst, size_t to, const tk_walked *src, size_t from) {
    return dst->bits == src->bits ? from == to : from * dst->bits < (to + 1) * src->bits;
}

static bool check_blocks(const tk_vector_job *job, const tk_walked *dst, const tk_walked *src) {
    const tk_walk *walk = src->walk;
    unsigned read[2] = {active_blocks(src, walk->reach), active_blocks(src, walk->last)};
    unsigned written[2] = {active_blocks(dst, walk->reach), active_blocks(dst, walk->last)};
    bool allows_none =
        (job->call->rules & TK_CALL_NO_OVERLAP) || (job->row->widening_loop && dst->bits > src->bits);
    bool forbidden = false;
    for (size_t repeat = 0; repeat < walk->repeats; repeat++)
        for (size_t pair = 0; pair < (size_t)TK_REPEAT_BLOCKS * TK_REPEAT_BLOCKS; pair++) {
            size_t from = pair / TK_REPEAT_BLOCKS, to = pair % TK_REPEAT_BLOCKS;
            if (!(read[repeat + 1 == walk->repeats] >> from & 1))
                continue;
            size_t writer = first_writer(dst, to, block_at(src, repeat, from));
            if (writer >= walk->repeats || !(written[writer + 1 == walk->repeats] >> to & 1))
                continue;
            if (writer < repeat && !may_accumulate(job, dst, src))
                return tk_call_fault(job->core, TK_FINDING(OVERLAP), REMEDY,
                                     "repeat %zu reads from %s what repeat %zu wrote", repeat, src->name,
                                     writer);
            forbidden |= allows_none || (writer == repeat && !may_share(dst, to, src, from));
        }
    return !forbidden || tk_warn_of_overlap(job->core, src->name);
}

bool tk_check_overlap(const tk_vector_job *job, const tk_walked *dst, const tk_walked *src) {
    if (!job->core->checked || !operands_meet(dst, src))
        return true;
    bool repeats_apart = dst->dense || dst->walk->repeats == 1 || dst->repeat_stride >= repeat_extent(dst);
    if (!is_in_place(dst, src) || !repeats_apart)
        return check_blocks(job, dst, src);
    return !(job->call->rules & TK_CALL_NO_OVERLAP) || tk_warn_of_overlap(job->core, src->name);
}
