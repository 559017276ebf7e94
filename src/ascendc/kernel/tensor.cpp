#include <tilekey/ascendc/kernel/tensor.h>

#include <cstring>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

namespace {

// Scalar loops are common, and unobserved an element that lies in its view needs nothing of the core.
char *plain_element(const tk_view &view, uint64_t index, size_t size) {
    bool is_plain = !block().is_observed && index <= UINT32_MAX && (index + 1) * size <= view.size;
    return is_plain ? static_cast<char *>(view.data) + index * size : nullptr;
}

} // namespace

template <typename Word>
Word read_bits(const tk_view &view, uint64_t index) {
    Word bits;
    if (const char *element = plain_element(view, index, sizeof bits)) {
        std::memcpy(&bits, element, sizeof bits);
        return bits;
    }
    tk_core *core = TK_CALLERS_CORE();
    bits = static_cast<Word>(tk_get_value(core, viewed_as<Word>(view), index).u);
    stop_if_failed(core);
    return bits;
}

template <typename Word>
void write_bits(const tk_view &view, uint64_t index, Word bits) {
    char *element = plain_element(view, index, sizeof bits);
    if (element && view.space != TK_SPACE_INPUT) {
        std::memcpy(element, &bits, sizeof bits);
        return;
    }
    tk_core *core = TK_CALLERS_CORE();
    tk_set_value(core, viewed_as<Word>(view), index, scalar_of(bits));
    stop_if_failed(core);
}

template uint8_t read_bits(const tk_view &, uint64_t);
template uint16_t read_bits(const tk_view &, uint64_t);
template uint32_t read_bits(const tk_view &, uint64_t);
template uint64_t read_bits(const tk_view &, uint64_t);
template void write_bits(const tk_view &, uint64_t, uint8_t);
template void write_bits(const tk_view &, uint64_t, uint16_t);
template void write_bits(const tk_view &, uint64_t, uint32_t);
template void write_bits(const tk_view &, uint64_t, uint64_t);

tk_scalar first_element(const tk_view &view) {
    AsOneCall whole(__builtin_return_address(0));
    if (tk_view_count(view) == 0)
        fail("the tensor that stands for a scalar has no elements");
    return tk_scalar_load(view.dtype, view.data, 0);
}

void *exposed(const tk_view &view, size_t offset, size_t size) {
    tk_view part = tk_view_slice(viewed_as<uint8_t>(view), offset, size);
    if (size != SIZE_MAX && part.size < size) {
        AsOneCall whole(__builtin_return_address(0));
        fail("the element lies at byte %zu of a tensor that has %zu", offset, view.size);
    }
    tk_view_expose(core(), part);
    return part.data;
}

} // namespace tilekey
