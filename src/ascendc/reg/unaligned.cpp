#include <tilekey/ascendc/reg/unaligned.h>

#include <algorithm>

#include "ascendc/reg/access.hpp"

namespace tilekey::reg {

namespace {

void write_held(const void *caller, const char *call, UnalignReg &held) {
    if (size_t size = std::exchange(held.size, 0))
        Access{caller, call, held.holder, held.address, 1, held.dtype}.write(held.address, held.values,
                                                                             held.stains, size);
}

// Held bytes that a store does not follow on from are lost, as on the device.
void stream(const Access &access, const uint8_t *values, const tk_stain *stains, size_t size,
            UnalignReg &held) {
    auto *dst = static_cast<uint8_t *>(const_cast<void *>(access.base));
    if (bytes_on(held.address, ptrdiff_t(held.size)) != dst)
        held.size = 0;
    size_t written = size - std::min(size, (reinterpret_cast<uintptr_t>(dst) + size) % TK_BLOCK_BYTES);
    if (written > 0) {
        write_held(access.caller, access.call, held);
        access.write(dst, values, stains, written);
    }
    if (held.size == 0)
        held.address = dst + written;
    held.holder = access.holder;
    held.dtype = access.dtype;
    for (size_t i = written; i < size; i++, held.size++) {
        held.values[held.size] = values[i];
        held.stains[held.size] = stains ? stains[i] : tk_stain{};
    }
}

} // namespace

void load_unaligned(Lanes dst, const void *src, bool is_primed) {
    if (!is_primed) {
        AsOneCall whole(TK_CALLER);
        fail("LoadUnAlign needs a LoadUnAlignPre of its unaligned register first");
    }
    assign(dst, Access{TK_CALLER, "LoadUnAlign", dst.parts, src, 1, dst.dtype}.read(size_of(dst)));
}

void store_unaligned(void *dst, Lanes src, size_t size, UnalignReg &held) {
    if (size > size_of(src)) {
        AsOneCall whole(TK_CALLER);
        fail("StoreUnAlign of %zu elements is more than its register has", size / src.width);
    }
    Flat flat = flat_of(src);
    tk_stain stains[Flat::CAPACITY];
    stream({TK_CALLER, "StoreUnAlign", src.parts, dst, 1, src.dtype}, flat.values,
           stains_of(flat, 0, size, stains), size, held);
}

void store_mask_unaligned(void *dst, const Mask &src, size_t width, UnalignReg &held) {
    MaskBytes bytes(src, width);
    stream({TK_CALLER, "StoreUnAlign", &src, dst, bytes.size, TK_UINT8}, bytes.values, bytes.stains,
           bytes.size, held);
}

void store_held(UnalignReg &held) {
    write_held(TK_CALLER, "StoreUnAlignPost", held);
}

} // namespace tilekey::reg
