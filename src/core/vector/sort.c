/* Sort, into the device's 8-byte records: a score in the low bytes and its index in the high four.
 *
 * It needs no other memory. While they are sorted, the records hold a rank above a position, so equal scores
 * keep their order. */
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

void tk_run_sort(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    char *records = args->dst.data;
    size_t size = job->bits / 8;
    if (!declare(job))
        return;
    for (size_t i = 0; i < args->count; i++)
        set_record(records, i, rank_of((float)tk_scalar_load(job->dtype, args->src0.data, i).real) << 32 | i);
    heap_sort(records, args->count);
    for (size_t i = 0; i < args->count; i++) {
        /* The position is bounded again, since another block may be writing the same global memory. */
        size_t position = TK_MIN((uint32_t)record_at(records, i), args->count - 1);
        uint32_t record[2] = {0};
        memcpy(&record[0], (const char *)args->src0.data + position * size, size);
        memcpy(&record[1], (const char *)args->src1.data + position * sizeof(uint32_t), sizeof(uint32_t));
        memcpy(records + i * RECORD, record, RECORD);
        if (core->met_garbage)
            tk_stains_copy(core, &args->dst, i * RECORD + sizeof(uint32_t), &args->src1,
                           position * sizeof(uint32_t), sizeof(uint32_t));
    }
    /* A score that is garbage could have taken any place. */
    tk_stain score =
        core->met_garbage ? tk_stain_in(core, &args->src0, 0, args->count * size) : (tk_stain){0};
    if (score.bits)
        tk_stain_all(core, &args->dst, 0, args->count * RECORD, score);
}
