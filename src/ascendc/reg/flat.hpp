// The bytes of a register in the order of memory, whatever its type and parts, each with the source of its
// garbage. Whatever moves bytes is done to the values and then to the sources, so garbage follows its lane.
#ifndef TK_ASCENDC_REG_FLAT_HPP
#define TK_ASCENDC_REG_FLAT_HPP

#include <cstring>

#include <tilekey/ascendc/reg/masks.h>

namespace tilekey::reg {

struct Flat {
    static constexpr size_t CAPACITY = 2 * BYTES;

    alignas(32) uint8_t values[CAPACITY];
    alignas(32) uint8_t sources[CAPACITY]; // only if `is_stained`
    size_t size;
    bool is_stained = false;

    explicit Flat(size_t its_size) : size(its_size) {}

    // Zeros if it is not stained.
    const uint8_t *all_sources() const;

    // The first source among `count` bytes, or 0.
    uint8_t source_in(size_t start, size_t count) const;

    // Makes `count` bytes garbage, unless `source` is 0.
    void stain(size_t start, size_t count, uint8_t source);

    uint64_t word_at(size_t lane, size_t width) const {
        uint64_t word = 0;
        std::memcpy(&word, values + lane * width, width);
        return word;
    }

    // Puts `count` bytes of another at `to`.
    void place(size_t to, const Flat &from, size_t start, size_t count);
};

// ---- Registers and masks ----

inline Lanes with_parts(Lanes lanes, const Vector *parts) {
    lanes.parts = const_cast<Vector *>(parts);
    return lanes;
}

inline size_t size_of(Lanes lanes) {
    return lanes.part_count * BYTES;
}

Flat flat_of(const Vector &vector);
Flat flat_of(Lanes lanes);
void assign(Vector &dst, const Flat &flat, size_t start = 0);
void assign(Lanes dst, const Flat &flat);

// A byte of 0xFF or 0 for each bit of a mask, and back.
Flat flat_of(const Mask &mask);
Mask mask_of(const Flat &flat);

// The same for every byte of each lane, by the bit that the lane obeys.
Flat active_bytes(const Mask &mask, size_t width, size_t part_count = 1);

inline Flat active_bytes(const Mask &mask, Lanes lanes) {
    return active_bytes(mask, lanes.width, lanes.part_count);
}

inline bool is_active(const Mask &mask, size_t bit) {
    return mask.bits[bit / 64] >> bit % 64 & 1;
}

// The source of that bit's garbage, or 0.
inline uint8_t source_at(const Mask &mask, size_t bit) {
    return mask.garbage[bit / 64] >> bit % 64 & 1 ? static_cast<uint8_t>(mask.source) : 0;
}

// Whether every lane is active, and sound.
inline bool covers(const Mask &mask, Lanes lanes) {
    return mask.has(Mask::leading(lanes.width / lanes.part_count));
}

// ---- Moving elements of `width` bytes ----

Flat zeros(size_t size);
Flat part_of(const Flat &flat, size_t start, size_t size);
Flat joined(const Flat &first, const Flat &second);

// From each `ratio` of them, the one at `position`; and the reverse, with zeros between.
Flat picked(const Flat &flat, size_t width, size_t ratio, size_t position = 0);
Flat spread(const Flat &flat, size_t width, size_t ratio, size_t position = 0);

Flat repeated(const Flat &flat, size_t width, size_t times);
Flat zipped(const Flat &evens, const Flat &odds, size_t width);

// Byte by byte, by the result of active_bytes. Where that is garbage, so is this.
Flat chosen(const Flat &active, const Flat &set, const Flat &clear);

// ---- Computing ----

// No bit of the control register bears on a float32 result, and finding the core takes time.
inline const tk_core *core_for(tk_dtype result) {
    return result == TK_FLOAT32 ? nullptr : core();
}

// Makes garbage of each lane of `result` that is computed from a lane with any.
void stain_lanes(Flat &result, size_t width, const Flat &operand, size_t operand_width);

// Gives the lanes of the mask their results, and the others their old values or 0.
void settle(Lanes dst, const Flat &result, const Mask &mask, bool merging);

} // namespace tilekey::reg

#endif
