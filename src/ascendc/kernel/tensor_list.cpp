#include <tilekey/ascendc/kernel/tensor_list.h>

namespace tilekey {

tk_list_desc read_list(const void *address) {
    AsOneCall whole(__builtin_return_address(0));
    tk_list_desc list;
    tk_error error;
    if (tk_list_desc_read(address, view_of(address, TK_UINT8).size, &list, &error) != TK_OK)
        fail("ListTensorDesc: %s", error.message);
    return list;
}

void *list_data(const tk_list_desc &list, uint32_t index) {
    AsOneCall whole(__builtin_return_address(0));
    if (index >= list.count)
        fail("GetDataPtr: there is no tensor %u in a list of %zu", index, list.count);
    return tk_list_desc_data(&list, index);
}

tk_shape list_shape(const tk_list_desc &list, uint32_t index, const uint64_t *destination) {
    AsOneCall whole(__builtin_return_address(0));
    tk_shape shape;
    tk_error error;
    if (!destination)
        fail("GetDesc: the TensorDesc has nowhere to keep a shape; call SetShapeAddr first");
    if (tk_list_desc_shape(&list, index, &shape, &error) != TK_OK)
        fail("GetDesc: %s", error.message);
    return shape;
}

} // namespace tilekey
