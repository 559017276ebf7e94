/* The device reads a repeat's blocks while it still writes those of earlier repeats. So a source may be `dst`
 * exactly, block for block, and a repeat may overwrite what earlier ones read, but nothing else. */
#include "core/vector/walk.h"

#define REMEDY "make dst a separate buffer"

bool tk_check_apart(tk_core *core, const void *dst, size_t dst_size, const char *operand, const void *src,
                    size_t size) {
    return !core->checked || !tk_ranges_meet(dst, dst_size, src, size) ||
           tk_call_fault(core, TK_FINDING(OVERLAP), REMEDY,
                         "dst overlaps %s, which this call does not allow: it starts at byte %td of it",
                         operand, (const char *)dst - (const char *)src);
}

static uintptr_t block_at(const tk_walked *operand, size_t repeat, size_t block) {
    return (uintptr_t)operand->view->data + repeat * operand->repeat_stride + block * operand->block_stride;
}

static size_t extent(const tk_walk *walk, const tk_walked *operand) {
    if (operand->dense)
        return tk_bytes_of(walk->count, operand->bits);
    tk_lane_run last = operand->pieces[operand->piece_count - 1];
    return (walk->repeats - 1) * operand->repeat_stride + TK_MAX(last.offset + last.size, TK_BLOCK_BYTES);
}

/* Bit n is set if block n has an active lane among the first `reach`. */
static unsigned active_blocks(const tk_walk *walk, const tk_walked *operand, size_t reach) {
    unsigned blocks = 0;
    for (size_t lane = 0; lane < reach; lane++)
        blocks |= (unsigned)tk_walk_is_active(walk, lane) << (lane * operand->bits / 8 / TK_BLOCK_BYTES);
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

static bool check_blocks(const tk_vector_job *job, const tk_walk *walk, const tk_walked *dst,
                         const tk_walked *src) {
    unsigned read[2] = {active_blocks(walk, src, walk->reach), active_blocks(walk, src, walk->last)};
    unsigned written[2] = {active_blocks(walk, dst, walk->reach), active_blocks(walk, dst, walk->last)};
    for (size_t repeat = 0; repeat < walk->repeats; repeat++)
        for (size_t pair = 0; pair < (size_t)TK_REPEAT_BLOCKS * TK_REPEAT_BLOCKS; pair++) {
            size_t from = pair / TK_REPEAT_BLOCKS, to = pair % TK_REPEAT_BLOCKS;
            size_t writer = first_writer(dst, to, block_at(src, repeat, from));
            if (writer > repeat || !(read[repeat + 1 == walk->repeats] >> from & 1) ||
                !(written[writer + 1 == walk->repeats] >> to & 1))
                continue;
            if (writer < repeat && !may_accumulate(job, dst, src))
                return tk_call_fault(job->core, TK_FINDING(OVERLAP), REMEDY,
                                     "repeat %zu reads from %s what repeat %zu wrote", repeat, src->name,
                                     writer);
            if (writer == repeat && from != to)
                return tk_call_fault(
                    job->core, TK_FINDING(OVERLAP), REMEDY ", or the same as the source",
                    "dst partly overlaps %s: repeat %zu writes its block %zu on block %zu of %s", src->name,
                    repeat, to, from, src->name);
        }
    return true;
}

bool tk_check_overlap(const tk_vector_job *job, const tk_walk *walk, const tk_walked *dst,
                      const tk_walked *src) {
    const void *to = dst->view->data, *from = src->view->data;
    if (!tk_ranges_meet(to, extent(walk, dst), from, extent(walk, src)) ||
        (to == from && dst->dense && src->dense && dst->bits <= src->bits))
        return true;
    if (dst->bits > src->bits && dst->dense && src->dense)
        return tk_call_fault(job->core, TK_FINDING(OVERLAP), REMEDY,
                             "dst overlaps %s, whose elements are narrower", src->name);
    return check_blocks(job, walk, dst, src);
}
