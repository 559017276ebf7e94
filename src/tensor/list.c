/* ListTensorDesc. tensor_list.h shows its three forms. */
#include <inttypes.h>
#include <string.h>

#include <tilekey/tensor_list.h>

#include "base/error.h"
#include "base/memory.h"

enum { WORD = 8, POINTERS_ONLY_WORDS = 3 };

#define NO_SHAPE UINT64_C(0xFFFFFFFF)

static uint64_t word_at(const unsigned char *bytes, size_t index) {
    uint64_t word;
    memcpy(&word, bytes + index * WORD, WORD);
    return word;
}

static unsigned char *put_word(unsigned char *at, uint64_t word) {
    memcpy(at, &word, WORD);
    return at + WORD;
}

static uint64_t header_of(size_t rank, size_t index) {
    return (uint64_t)index << 32 | rank;
}

/* The words before the pointer table. */
static size_t front_words(size_t count, size_t rank) {
    return rank ? 1 + count * (1 + rank) : POINTERS_ONLY_WORDS;
}

static tk_status check_count(size_t count, tk_error *error) {
    if (count > TK_LIST_MAX_TENSORS)
        return TK_FAIL(error, TK_LIMIT, "a list has at most %d tensors, not %zu", TK_LIST_MAX_TENSORS, count);
    return TK_OK;
}

/* ---- Writing ---- */

size_t tk_list_desc_capacity(size_t count, size_t rank) {
    return (TK_MAX(front_words(count, rank), POINTERS_ONLY_WORDS) + count) * WORD;
}

/* 0 if the ranks differ. */
static size_t common_rank(const tk_tensor *const *tensors, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (tk_tensor_shape(tensors[i])->rank != tk_tensor_shape(tensors[0])->rank)
            return 0;
    return count ? tk_tensor_shape(tensors[0])->rank : 0;
}

tk_status tk_list_desc_write(const tk_tensor *const *tensors, size_t count, void *bytes, size_t capacity,
                             size_t *size, tk_error *error) {
    TK_TRY(check_count(count, error));
    if (count == 0)
        return TK_FAIL(error, TK_INVALID,
                       "a ListTensorDesc cannot be empty: the vendor's decoder would read one tensor");
    size_t rank = common_rank(tensors, count), front = front_words(count, rank) * WORD;
    if (front + count * WORD > capacity)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "the ListTensorDesc takes %zu bytes, but the buffer has %zu",
                       front + count * WORD, capacity);

    unsigned char *at = put_word(bytes, front);
    if (rank == 0)
        at = put_word(put_word(at, header_of(0, count)), NO_SHAPE);
    for (size_t i = 0; rank > 0 && i < count; i++) {
        at = put_word(at, header_of(rank, i));
        for (size_t axis = 0; axis < rank; axis++)
            at = put_word(at, (uint64_t)tk_tensor_shape(tensors[i])->dims[axis]);
    }
    for (size_t i = 0; i < count; i++)
        at = put_word(at, (uintptr_t)tk_tensor_data(tensors[i]));
    *size = front + count * WORD;
    return TK_OK;
}

/* ---- Reading ---- */

#define MALFORMED(error, ...) TK_FAIL(error, TK_INVALID, "bad ListTensorDesc: " __VA_ARGS__)

static tk_shape shape_at(const unsigned char *bytes, size_t rank, size_t index) {
    tk_shape shape = {.rank = rank};
    memcpy(shape.dims, bytes + (front_words(index, rank) + 1) * WORD, rank * WORD);
    return shape;
}

static tk_status count_pointers(const unsigned char *bytes, size_t front, size_t *count, tk_error *error) {
    *count = word_at(bytes, 1) >> 32;
    if (front != POINTERS_ONLY_WORDS || word_at(bytes, 2) != NO_SHAPE || *count == 0)
        return MALFORMED(error, "a first header with dim 0 means pointers only, which needs ptrOffset 24, "
                                "the count as its index, and then the word 0xffffffff");
    return TK_OK;
}

static tk_status count_descriptors(const unsigned char *bytes, size_t front, size_t rank, size_t *count,
                                   tk_error *error) {
    if (rank > TK_SHAPE_MAX_RANK)
        return MALFORMED(error, "dim is %zu, but a shape has at most %d dimensions", rank, TK_SHAPE_MAX_RANK);
    size_t stated = word_at(bytes, 1) >> 32, found = 0;
    for (; front_words(found, rank) < front; found++) {
        TK_TRY(check_count(found + 1, error));
        uint64_t header = word_at(bytes, front_words(found, rank));
        if ((uint32_t)header != rank)
            return MALFORMED(error,
                             "tensor %zu has dim %" PRIu32
                             " and tensor 0 has %zu; mixed ranks need the pointers-only form",
                             found, (uint32_t)header, rank);
        if (front_words(found + 1, rank) > front)
            return MALFORMED(error, "ptrOffset is %zu, but %zu descriptors of dim %zu end at %zu",
                             front * WORD, found + 1, rank, front_words(found + 1, rank) * WORD);
        if (!stated && header >> 32 != found)
            return MALFORMED(error, "descriptor %zu has index %" PRIu64 "; they count up from 0", found,
                             header >> 32);
        tk_shape shape = shape_at(bytes, rank, found);
        TK_TRY(tk_shape_check(&shape, NULL, error));
    }
    if (stated && stated != found)
        return MALFORMED(
            error,
            "the first header counts %zu tensors, but there are descriptors for %zu; each needs its own",
            stated, found);
    *count = found;
    return TK_OK;
}

tk_status tk_list_desc_read(const void *bytes, size_t size, tk_list_desc *list, tk_error *error) {
    if (size < (POINTERS_ONLY_WORDS + 1) * WORD)
        return MALFORMED(error, "it has %zu bytes, but the shortest has 32", size);
    uint64_t offset = word_at(bytes, 0);
    if (offset % WORD != 0 || offset < POINTERS_ONLY_WORDS * WORD || offset >= size)
        return MALFORMED(
            error, "ptrOffset is %" PRIu64 ", but must be a multiple of 8, from 24, inside its %zu bytes",
            offset, size);

    size_t front = offset / WORD, rank = (uint32_t)word_at(bytes, 1), count = 0;
    TK_TRY(rank ? count_descriptors(bytes, front, rank, &count, error)
                : count_pointers(bytes, front, &count, error));
    TK_TRY(check_count(count, error));
    if (count > size / WORD - front)
        return MALFORMED(error, "%zu pointers after ptrOffset %" PRIu64 " end at byte %zu, but it has %zu",
                         count, offset, (front + count) * WORD, size);
    *list = (tk_list_desc){.count = count, .rank = rank, .size = (front + count) * WORD, .bytes = bytes};
    return TK_OK;
}

void *tk_list_desc_data(const tk_list_desc *list, size_t index) {
    void *data = NULL;
    if (index < list->count)
        memcpy(&data, list->bytes + (front_words(list->count, list->rank) + index) * WORD, sizeof data);
    return data;
}

tk_status tk_list_desc_shape(const tk_list_desc *list, size_t index, tk_shape *shape, tk_error *error) {
    if (index >= list->count)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "the list has %zu tensors, so none has index %zu", list->count,
                       index);
    if (list->rank == 0)
        return TK_FAIL(
            error, TK_UNSUPPORTED,
            "this ListTensorDesc has pointers and no shapes, as a list of rank 0 or of mixed ranks must; "
            "pass the shapes in the TilingData");
    *shape = shape_at(list->bytes, list->rank, index);
    return TK_OK;
}
