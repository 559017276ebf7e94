#include <algorithm>

#include <tilekey/ascendc/reg/cast.h>

#include "ascendc/reg/flat.hpp"

namespace tilekey::reg {

namespace {

Mask every_nth_lane(size_t n, size_t width) {
    Mask mask = NO_BITS;
    for (size_t bit = 0; bit < BYTES; bit += n * width)
        mask.bits[bit / 64] |= uint64_t{1} << bit % 64;
    return mask;
}

// Each of the first bits fills a lane's.
Mask stretched(const Flat &bits, size_t start, size_t width) {
    return mask_of(repeated(part_of(bits, start, BYTES / width), 1, width));
}

} // namespace

Mask first_lanes(size_t count, size_t width) {
    Mask mask = Mask::of(Mask::leading(width));
    for (size_t i = 0, end = count * width; i < Mask::WORDS; i++)
        if (end < 64 * (i + 1))
            mask.bits[i] &= end > 64 * i ? (uint64_t{1} << end % 64) - 1 : 0;
    return mask;
}

Mask patterned(MaskPattern pattern, size_t width) {
    auto number = static_cast<size_t>(pattern);
    switch (pattern) {
    case MaskPattern::ALL: return first_lanes(BYTES, width);
    case MaskPattern::ALLF: return NO_BITS;
    case MaskPattern::H: return first_lanes(BYTES / width / 2, width);
    case MaskPattern::Q: return first_lanes(BYTES / width / 4, width);
    case MaskPattern::M3: return every_nth_lane(3, width);
    case MaskPattern::M4: return every_nth_lane(4, width);
    default: return first_lanes(pattern <= MaskPattern::VL4 ? number : size_t{1} << (number - 2), width);
    }
}

// A bit of garbage in `which` does no harm where both choices are the same.
Mask chosen(const Mask &which, const Mask &set, const Mask &clear) {
    Mask result = NO_BITS;
    for (size_t i = 0; i < Mask::WORDS; i++) {
        uint64_t bits = which.bits[i], either = set.garbage[i] | clear.garbage[i];
        uint64_t from_which = which.garbage[i] & ((set.bits[i] ^ clear.bits[i]) | either);
        uint64_t from_set = set.garbage[i] & bits, from_clear = clear.garbage[i] & ~bits;
        result.bits[i] = (set.bits[i] & bits) | (clear.bits[i] & ~bits);
        result.garbage[i] = from_which | from_set | from_clear;
        if (result.garbage[i])
            result.source = from_which ? which.source : from_set ? set.source : clear.source;
    }
    return result;
}

Mask packed(const Mask &src, HighLowPart part) {
    Flat result = zeros(BYTES);
    result.place(size_t(part) * BYTES / 2, picked(flat_of(src), 1, 2), 0, BYTES / 2);
    return mask_of(result);
}

Mask unpacked(const Mask &src, HighLowPart part) {
    return mask_of(spread(part_of(flat_of(src), size_t(part) * BYTES / 2, BYTES / 2), 1, 2));
}

void interleave(Mask &dst0, Mask &dst1, const Mask &src0, const Mask &src1, size_t width) {
    Flat both = zipped(flat_of(src0), flat_of(src1), width);
    dst0 = mask_of(both);
    dst1 = mask_of(part_of(both, BYTES, BYTES));
}

void deinterleave(Mask &dst0, Mask &dst1, const Mask &src0, const Mask &src1, size_t width) {
    Flat both = joined(flat_of(src0), flat_of(src1));
    dst0 = mask_of(picked(both, width, 2, 0));
    dst1 = mask_of(picked(both, width, 2, 1));
}

Mask widened(const Mask &mask, size_t narrow_width, RegLayout layout) {
    Mask result = mask;
    for (size_t i = 0; i < Mask::WORDS; i++) {
        result.bits[i] >>= narrow_width * size_t(layout);
        result.garbage[i] >>= narrow_width * size_t(layout);
    }
    return result;
}

Mask mask_in(Lanes src, size_t index) {
    size_t size = BYTES / 8 / src.width;
    Flat bytes = part_of(flat_of(src), index * size, size);
    Mask bits = NO_BITS;
    std::memcpy(bits.bits, bytes.values, size);
    Flat each = flat_of(bits);
    stain_lanes(each, 8, bytes, 1);
    return stretched(each, 0, src.width);
}

Mask vector_mask(size_t width) {
    tk_mask current = tk_vector_mask(core());
    Mask bits = current.kind == TK_MASK_ALL ? ALL_BITS : NO_BITS;
    if (current.kind == TK_MASK_FIRST)
        bits = first_lanes(std::min<uint64_t>(current.value[0], BYTES), 1);
    else if (current.kind != TK_MASK_ALL)
        std::memcpy(bits.bits, current.value, sizeof current.value);
    return stretched(flat_of(bits), 0, width);
}

} // namespace tilekey::reg
