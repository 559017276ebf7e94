// One call's way to the unified buffer. The core judges each access, unless it is plainly harmless.
#ifndef TK_ASCENDC_REG_ACCESS_HPP
#define TK_ASCENDC_REG_ACCESS_HPP

#include "ascendc/reg/flat.hpp"

#define TK_CALLER __builtin_return_address(0)

namespace tilekey::reg {

struct Access {
    const void *caller;
    const char *call;
    const void *holder; // the register
    const void *base;
    size_t alignment;
    tk_dtype dtype;

    // These give or take a stain for each byte, which masks need, since their garbage is in single bits.
    bool read(void *to, tk_stain *stains, const void *address, size_t size) const;
    void write(void *address, const void *from, const tk_stain *stains, size_t size,
               const uint8_t *active = nullptr) const;

    // Moves `size` bytes to or from `start` in the Flat.
    void read(Flat &to, size_t start, const void *address, size_t size) const;
    void write(void *address, const Flat &from, size_t start, size_t size,
               const Flat *active = nullptr) const;

    Flat read(size_t size) const {
        Flat flat(size);
        read(flat, 0, base, size);
        return flat;
    }

    // Fails a checked block unless `source` is 0.
    void refuse_index(uint8_t source) const;
};

// Null if none of the bytes is garbage.
const tk_stain *stains_of(const Flat &flat, size_t start, size_t size, tk_stain *stains);

// The bits of a mask that is to be stored, of which every `ratio`th is kept.
struct MaskBytes {
    uint8_t values[BYTES / 8];
    tk_stain stains[BYTES / 8];
    size_t size;

    MaskBytes(const Mask &mask, size_t ratio);
};

} // namespace tilekey::reg

#endif
