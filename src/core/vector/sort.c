/* Sort, Sort32 and MrgSort, on the device's 8-byte records: a score in the low bytes and its index in the
 * high four.
 *
 * A sort needs no other memory. While they are sorted, the records hold a rank above a position, so equal
 * scores keep their order. */
#include "core/vector/walk.h"

#include <math.h>
#include <string.h>

#include "types/half.h"

enum { RECORD = sizeof(uint64_t), DEVICE_GROUP = 32 };

static uint64_t record_at(const char *records, size_t i) {
    uint64_t record;
    memcpy(&record, records + i * RECORD, RECORD);
    return record;
}

static void set_record(char *records, size_t i, uint64_t record) {
    memcpy(records + i * RECORD, &record, RECORD);
}

/* Rises as the score falls, from NaN at 0. */
static uint64_t rank_of(float score) {
    uint32_t magnitude = tk_float_bits(fabsf(score));
    return isnan(score) ? 0 : score < 0 ? 0x80000000 + magnitude : 0x80000000 - magnitude;
}

static void sift_down(char *heap, size_t count, size_t hole, uint64_t record) {
    for (size_t child = 2 * hole + 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && record_at(heap, child + 1) > record_at(heap, child);
        if (record_at(heap, child) <= record)
            break;
        set_record(heap, hole, record_at(heap, child));
    }
    set_record(heap, hole, record);
}

/* qsort may allocate, which a launch may not. */
static void heap_sort(char *records, size_t count) {
    for (size_t i = count / 2; i > 0; i--)
        sift_down(records, count, i - 1, record_at(records, i - 1));
    for (; count > 1; count--) {
        uint64_t last = record_at(records, count - 1);
        set_record(records, count - 1, record_at(records, 0));
        sift_down(records, count - 1, 0, last);
    }
}

static bool declare(const tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    size_t count = args->count, score_bytes = tk_bytes_of(count, job->bits),
           index_bytes = tk_bytes_of(count, 32);
    if (core->checked && count % DEVICE_GROUP != 0)
        return tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "pad the scores with -inf",
                             "the count is %zu, and the device sorts %d at a time", count, DEVICE_GROUP);
    return tk_job_expects(job, &args->src1, "src1", TK_UINT32) &&
           (!core->checked ||
            tk_vector_at_most(core, "the count", count, (size_t)UINT8_MAX * DEVICE_GROUP,
                              "the device sorts 255 groups of 32, so merge several sorts")) &&
           tk_vector_at_most(core, "the count", count, UINT32_MAX, "an index has 32 bits") &&
           tk_vector_access(core, &args->src0, "src0", score_bytes, TK_ACCESS_READ) &&
           tk_vector_access(core, &args->src1, "src1", index_bytes, TK_ACCESS_READ) &&
           tk_vector_access(core, &args->dst, "dst", count * RECORD, TK_ACCESS_WRITE) &&
           tk_check_apart(core, args->dst.data, count * RECORD, "src0", args->src0.data, score_bytes) &&
           tk_check_apart(core, args->dst.data, count * RECORD, "src1", args->src1.data, index_bytes);
}

static uint64_t rank_at(tk_dtype dtype, const void *score) {
    return rank_of((float)tk_scalar_load(dtype, score, 0).real);
}

static void sort_group(const tk_vector_job *job, size_t first, size_t count) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    size_t size = job->bits / 8;
    char *records = (char *)args->dst.data + first * RECORD;
    const char *scores = args->src0.data;
    for (size_t i = 0; i < count; i++)
        set_record(records, i, rank_at(job->dtype, scores + (first + i) * size) << 32 | i);
    heap_sort(records, count);
    for (size_t i = 0; i < count; i++) {
        /* The position is bounded again, since another block may be writing the same global memory. */
        size_t position = first + TK_MIN((uint32_t)record_at(records, i), count - 1);
        uint32_t record[2] = {0};
        memcpy(&record[0], scores + position * size, size);
        memcpy(&record[1], (const char *)args->src1.data + position * sizeof(uint32_t), sizeof(uint32_t));
        memcpy(records + i * RECORD, record, RECORD);
        if (core->met_garbage)
            tk_stains_copy(core, &args->dst, (first + i) * RECORD + sizeof(uint32_t), &args->src1,
                           position * sizeof(uint32_t), sizeof(uint32_t));
    }
    /* A score that is garbage could have taken any place. */
    tk_stain score =
        core->met_garbage ? tk_stain_in(core, &args->src0, first * size, count * size) : (tk_stain){0};
    if (score.bits)
        tk_stain_all(core, &args->dst, first * RECORD, count * RECORD, score);
}

void tk_run_sort(tk_vector_job *job) {
    if (declare(job))
        sort_group(job, 0, job->args->count);
}

void tk_run_sort32(tk_vector_job *job) {
    size_t count = declare(job) ? job->args->count : 0;
    for (size_t first = 0; first < count; first += DEVICE_GROUP)
        sort_group(job, first, TK_MIN(count - first, (size_t)DEVICE_GROUP));
}

/* ---- MrgSort ---- */

/* Gives how many records the lists have together, or 0 if the block has failed. */
static size_t declare_lists(const tk_vector_job *job, const tk_merge *merge) {
    enum { DEVICE_LENGTH = 4095 };
    tk_core *core = job->core;
    size_t total = 0;
    if (!tk_vector_at_most(core, "the number of lists", merge->list_count, TK_MERGED_LISTS,
                           "merge in rounds") ||
        !tk_vector_repeats_fit(core, merge->times))
        return 0;
    for (size_t i = 0; i < merge->list_count; total += merge->lengths[i++])
        if (!tk_job_expects(job, &merge->lists[i], "a list", job->dtype) ||
            !tk_call_aligned(core, &merge->lists[i], "a list", RECORD) ||
            !tk_vector_at_most(core, "a list's length", merge->lengths[i],
                               core->checked ? DEVICE_LENGTH : UINT32_MAX, "merge in parts"))
            return 0;
    for (size_t i = 0; i < merge->list_count; i++)
        if (!tk_call_reads(core, &merge->lists[i], "a list",
                           (tk_span){0, merge->lengths[i] * RECORD, merge->times, total * RECORD}))
            return 0;
    return total;
}

/* The list whose next record has the highest score, or TK_MERGED_LISTS when the merge is over. */
static size_t next_list(const tk_merge *merge, tk_dtype dtype, size_t start) {
    size_t best = TK_MERGED_LISTS;
    uint64_t best_rank = UINT64_MAX;
    for (size_t i = 0; i < merge->list_count; i++) {
        if (merge->taken[i] == merge->lengths[i]) {
            if (merge->until_exhausted && merge->lengths[i] > 0)
                return TK_MERGED_LISTS;
            continue;
        }
        uint64_t rank = rank_at(dtype, (const char *)merge->lists[i].data + start + merge->taken[i] * RECORD);
        if (rank < best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

/* Runs one repeat, which starts at byte `start` of each view, and gives the bytes that it writes. With no
 * `dst` it only counts them. */
static size_t merge_repeat(const tk_vector_job *job, const tk_view *dst, tk_merge *merge, size_t start,
                           size_t room) {
    size_t size = 0;
    tk_stain score = {0};
    memset(merge->taken, 0, sizeof merge->taken);
    for (size_t i; size < room && (i = next_list(merge, job->dtype, start)) < TK_MERGED_LISTS;
         size += RECORD) {
        size_t from = start + merge->taken[i]++ * RECORD;
        if (dst && job->core->met_garbage) {
            score = score.bits ? score
                               : tk_stain_in(job->core, &merge->lists[i], from, tk_dtype_size(job->dtype));
            if (score.bits)
                tk_stain_all(job->core, dst, start + size, RECORD, score);
            else
                tk_stains_copy(job->core, dst, start + size, &merge->lists[i], from, RECORD);
        }
        if (dst)
            memmove((char *)dst->data + start + size, (const char *)merge->lists[i].data + from, RECORD);
    }
    return size;
}

void tk_merge_sort(tk_core *core, tk_view dst, tk_merge *merge) {
    tk_vector_job job = {.core = core, .call = tk_vector_call_at(TK_VECTOR_MERGE_SORT), .dtype = dst.dtype};
    memset(merge->taken, 0, sizeof merge->taken);
    if (!tk_call_begin(core, job.call->device_name, TK_PIPE_V) || !tk_call_takes(core, job.call, job.dtype) ||
        !tk_call_aligned(core, &dst, "dst", TK_BLOCK_BYTES))
        return;
    size_t stride = declare_lists(&job, merge) * RECORD;
    for (size_t start = 0; start < merge->times * stride; start += stride) {
        size_t size = merge->until_exhausted ? merge_repeat(&job, NULL, merge, start, stride) : stride;
        if (!tk_call_access(core, &dst, "dst", (tk_span){start, size, 1, 0}, tk_call_results(core)))
            return;
        for (size_t i = 0; i < merge->list_count; i++)
            if (!tk_check_apart(core, (char *)dst.data + start, size, "a list",
                                (char *)merge->lists[i].data + start, merge->lengths[i] * RECORD))
                return;
        merge_repeat(&job, &dst, merge, start, size);
    }
}
