/* ListTensorDesc: the bytes in which a dynamic input reaches a kernel. Nothing here allocates.
 *
 * They are little-endian 64-bit words: the byte offset of the pointer table; for each tensor a header (its
 * rank in the low half, its index in the high half) and its dimensions; then the table of data pointers.
 * Two tensors of [8, 2048], at 0x1000 and 0x9000, are in hex
 *
 *     38   2 8 800   100000002 8 800   1000 9000
 *
 * The first header may hold the count in place of index 0. In the pointers-only form there are no shapes:
 *
 *     18   200000000 ffffffff   1000 9000 */
#ifndef TILEKEY_TENSOR_LIST_H
#define TILEKEY_TENSOR_LIST_H

#include <tilekey/tensor.h>

TK_BEGIN_DECLS

#define TK_LIST_MAX_TENSORS 65536

/* Enough bytes for any list of `count` tensors whose first has `rank` dimensions. */
TK_API size_t tk_list_desc_capacity(size_t count, size_t rank);

/* Writes the list, and its length to `size`. Shapes are written if all have one rank above 0, which is
 * all that the vendor's decoder can read; any other list gets the pointers-only form. */
TK_API tk_status tk_list_desc_write(const tk_tensor *const *tensors, size_t count, void *bytes,
                                    size_t capacity, size_t *size, tk_error *error);

/* A list that has been checked. It points into the bytes that it was read from. */
typedef struct tk_list_desc {
    size_t count;
    size_t rank; /* of every tensor; 0 in the pointers-only form */
    size_t size; /* of the list itself, in bytes */
    const unsigned char *bytes;
} tk_list_desc;

/* Checks the list at the start of `size` bytes, which need not be aligned. Refuses the forms that the
 * vendor's decoder misreads: mixed ranks, and one descriptor shared by several tensors. It cannot check
 * the pointers, and never follows them. */
TK_API tk_status tk_list_desc_read(const void *bytes, size_t size, tk_list_desc *list, tk_error *error);

/* GetDataPtr. NULL if `index` is past the end. */
TK_API void *tk_list_desc_data(const tk_list_desc *list, size_t index);

/* GetDesc. Fails if `index` is past the end, or the list has only pointers. */
TK_API tk_status tk_list_desc_shape(const tk_list_desc *list, size_t index, tk_shape *shape, tk_error *error);

TK_END_DECLS

#endif
