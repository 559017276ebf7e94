#include <stdlib.h>

#include <tilekey/tensor_list.h>

#include "tensor/samples.h"

static uint64_t address_of(const tk_tensor *tensor) {
    return (uintptr_t)tk_tensor_data(tensor);
}

TEST(writing_gives_the_vendors_words) {
    tk_tensor *a = tensor_of(TK_FLOAT32, "8x2048", NULL), *b = tensor_of(TK_FLOAT32, "1x3", NULL);
    tk_tensor *line = tensor_of(TK_FLOAT32, "7", NULL);
    uint64_t words[9];
    size_t size;

    ASSERT_OK(tk_list_desc_write((const tk_tensor *[]){a, b}, 2, words, sizeof words, &size, &error));
    uint64_t with_shapes[] = {0x38, 2, 8, 0x800, 0x100000002, 1, 3, address_of(a), address_of(b)};
    ck_assert_uint_eq(size, sizeof with_shapes);
    ck_assert_uint_eq(tk_list_desc_capacity(2, 2), size);
    ck_assert_int_eq(memcmp(words, with_shapes, size), 0);

    ASSERT_OK(tk_list_desc_write((const tk_tensor *[]){a, line}, 2, words, sizeof words, &size, &error));
    uint64_t pointers_only[] = {0x18, 0x200000000, 0xFFFFFFFF, address_of(a), address_of(line)};
    ck_assert_uint_eq(size, sizeof pointers_only);
    ck_assert_int_eq(memcmp(words, pointers_only, size), 0);

    ASSERT_FAILS(tk_list_desc_write((const tk_tensor *[]){a, b}, 2, words, 71, &size, &error),
                 TK_OUT_OF_RANGE, "takes 72 bytes, but the buffer has 71");
    ASSERT_FAILS(tk_list_desc_write(NULL, 0, words, sizeof words, &size, &error), TK_INVALID,
                 "cannot be empty");
    tk_tensor_free(a);
    tk_tensor_free(b);
    tk_tensor_free(line);
}

/* Reads words in hex, from a buffer that is not aligned. */
static tk_status read_list(const char *hex, tk_list_desc *list) {
    static unsigned char bytes[257];
    size_t size = 0;
    for (char *end; *hex; hex = end, size += 8) {
        uint64_t word = strtoull(hex, &end, 16);
        memcpy(bytes + 1 + size, &word, 8);
    }
    return tk_list_desc_read(bytes + 1, size, list, &error);
}

TEST(all_three_forms_are_read) {
    tk_list_desc list;
    tk_shape shape;
    ASSERT_OK(read_list("38 2 8 800 100000002 4 10 1000 9000 dead", &list));
    ck_assert_uint_eq(list.count, 2);
    ck_assert_uint_eq(list.size, 72);
    ck_assert_uint_eq((uintptr_t)tk_list_desc_data(&list, 1), 0x9000);
    ck_assert_ptr_null(tk_list_desc_data(&list, 2));
    ASSERT_OK(tk_list_desc_shape(&list, 1, &shape, &error));
    ck_assert(tk_shape_equal(&shape, &(tk_shape){2, {4, 16}}));
    ASSERT_FAILS(tk_list_desc_shape(&list, 2, &shape, &error), TK_OUT_OF_RANGE, "has 2 tensors");

    ASSERT_OK(read_list("20 100000002 2 5 1000", &list));
    ck_assert_uint_eq(list.count, 1);
    ck_assert_uint_eq((uintptr_t)tk_list_desc_data(&list, 0), 0x1000);

    ASSERT_OK(read_list("18 300000000 ffffffff 1000 2000 3000", &list));
    ck_assert_uint_eq(list.count, 3);
    ck_assert_uint_eq((uintptr_t)tk_list_desc_data(&list, 2), 0x3000);
    ASSERT_FAILS(tk_list_desc_shape(&list, 0, &shape, &error), TK_UNSUPPORTED, "no shapes");
}

static const char *const malformed[][2] = {
    {"20 300000002 2 5 1000 2000 3000", "counts 3 tensors, but there are descriptors for 1"},
    {"30 2 8 800 100000001 7 1000 9000", "mixed ranks"},
    {"38 2 8 800 2 8 800 1000 9000", "descriptor 1 has index 0"},
    {"38 2 8 800 100000002 8 800 1000", "end at byte 72, but it has 64"},
    {"18 2 8 800 1000", "descriptors of dim 2 end at 32"},
    {"1c 1 8 1000", "ptrOffset is 28"},
    {"fffffffffffffff8 1 8 1000", "inside its 32 bytes"},
    {"18 1a 8 1000", "at most 25"},
    {"18 1 ffffffffffffffff 1000", "negative"},
    {"18 100000000 0 1000", "0xffffffff"},
    {"18 0 ffffffff 1000", "the count as its index"},
    {"18 1 8", "the shortest has 32"},
};

TEST_EACH(malformed_lists_are_refused, TK_COUNT_OF(malformed)) {
    tk_list_desc list;
    ASSERT_FAILS(read_list(malformed[_i][0], &list), TK_INVALID, malformed[_i][1]);
}

TEST(the_count_is_limited) {
    static const tk_tensor *tensors[TK_LIST_MAX_TENSORS + 1];
    static uint64_t words[3 * TK_LIST_MAX_TENSORS + 1];
    tk_tensor *tensor = tensor_of(TK_INT8, "2", NULL);
    for (size_t i = 0; i < TK_COUNT_OF(tensors); i++)
        tensors[i] = tensor;
    size_t size;
    tk_list_desc list;
    ASSERT_OK(tk_list_desc_write(tensors, TK_LIST_MAX_TENSORS, words, sizeof words, &size, &error));
    ASSERT_OK(tk_list_desc_read(words, size, &list, &error));
    ck_assert_uint_eq(list.count, TK_LIST_MAX_TENSORS);
    ASSERT_FAILS(tk_list_desc_write(tensors, TK_COUNT_OF(tensors), words, sizeof words, &size, &error),
                 TK_LIMIT, "65536");
    ASSERT_FAILS(read_list("18 1000100000000 ffffffff 1000", &list), TK_LIMIT, "not 65537");
    tk_tensor_free(tensor);
}
