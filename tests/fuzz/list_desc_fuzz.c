/* A ListTensorDesc that is accepted lies inside its bytes, and the vendor's decoder would count it alike. */
#include <tilekey/tensor_list.h>

#include "fuzz.h"

static uint64_t word_at(const uint8_t *bytes, size_t index) {
    uint64_t word;
    memcpy(&word, bytes + 8 * index, 8);
    return word;
}

static size_t count_as_on_the_device(const uint8_t *bytes) {
    uint64_t first = word_at(bytes, 1), rank = (uint32_t)first;
    if (first >> 32)
        return first >> 32;
    return (word_at(bytes, word_at(bytes, 0) / 8 - (rank ? 1 + rank : 2)) >> 32) + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    tk_list_desc list;
    tk_error error;
    if (tk_list_desc_read(bytes, length, &list, &error) != TK_OK)
        return 0;
    REQUIRE(list.size <= length && list.count == count_as_on_the_device(bytes));
    for (size_t i = 0; i < list.count; i++) {
        REQUIRE((uintptr_t)tk_list_desc_data(&list, i) == word_at(bytes, word_at(bytes, 0) / 8 + i));
        tk_shape shape;
        REQUIRE((tk_list_desc_shape(&list, i, &shape, NULL) == TK_OK) == (list.rank > 0));
        REQUIRE(list.rank == 0 || tk_shape_check(&shape, NULL, NULL) == TK_OK);
    }
    return 0;
}
