#include <tilekey/ascendc/reg/arithmetic.h>

#include "ascendc/reg/flat.hpp"

namespace tilekey::reg {

namespace {

// In logic a byte depends only on its own, and one that is `settling` decides the result alone.
void stain_bytes(Flat &result, const Flat &operand, const Flat &other, int settling) {
    for (size_t i = 0; operand.is_stained && i < result.size; i++)
        if (operand.sources[i] && (other.values[i] != settling || other.all_sources()[i]))
            result.stain(i, 1, operand.sources[i]);
}

void compute_or_fail(tk_vector_op op, unsigned mode, tk_dtype dtype, void *dst, const void *a, const void *b,
                     size_t count) {
    if (!tk_lanes_compute(core_for(dtype), op, mode, dtype, dst, a, b, count))
        fail("%s of registers of %s is not modelled", tk_vector_call_at(op)->device_name,
             tk_dtype_name(dtype));
}

} // namespace

void compute_in_library(tk_vector_op op, tk_dtype dtype, void *dst, const void *a, const void *b,
                        size_t count) {
    compute_or_fail(op, 0, dtype, dst, a, b, count);
}

void compute(Loop loop, Reach reach, Lanes dst, const Vector *a, const Vector *b, const Mask &mask,
             bool merging) {
    Flat first = flat_of(with_parts(dst, a)), second = flat_of(with_parts(dst, b)), result(first.size);
    if (reach == Reach::LANE_AND_DST) {
        Flat old = flat_of(dst);
        std::memcpy(result.values, old.values, old.size);
        stain_lanes(result, dst.width, old, dst.width);
    }
    for (size_t at = 0; at < result.size; at += BYTES)
        loop(result.values + at, first.values + at, second.values + at);
    if (reach == Reach::LANE || reach == Reach::LANE_AND_DST) {
        stain_lanes(result, dst.width, first, dst.width);
        if (b != a)
            stain_lanes(result, dst.width, second, dst.width);
    } else {
        int settling = reach == Reach::AS_AND ? 0 : reach == Reach::AS_OR ? UINT8_MAX : -1;
        stain_bytes(result, first, second, settling);
        stain_bytes(result, second, first, settling);
    }
    settle(dst, result, mask, merging);
}

void compare(Mask &dst, tk_relation relation, Lanes a, Lanes b, const Mask &mask) {
    Flat first = flat_of(a), second = flat_of(b);
    size_t count = first.size / a.width, width = BYTES / count;
    Mask bits = NO_BITS;
    compute_or_fail(TK_VECTOR_COMPARE, relation, a.dtype, bits.bits, first.values, second.values, count);
    Flat outcomes = flat_of(bits);
    outcomes.size = count;
    stain_lanes(outcomes, 1, first, a.width);
    stain_lanes(outcomes, 1, second, a.width);
    dst = chosen(mask, mask_of(spread(outcomes, 1, width)), NO_BITS);
}

void add_with_carry(Mask &carry, Lanes dst, Lanes a, Lanes b, const Mask *carried, bool subtracts,
                    const Mask &mask) {
    constexpr size_t width = sizeof(uint32_t);
    Flat first = flat_of(a), second = flat_of(b), sums(BYTES), carries(BYTES / width);
    for (size_t lane = 0; lane < carries.size; lane++) {
        uint64_t addend = second.word_at(lane, width) ^ (subtracts ? UINT32_MAX : 0);
        uint64_t sum =
            first.word_at(lane, width) + addend + (carried ? is_active(*carried, lane * width) : subtracts);
        std::memcpy(sums.values + lane * width, &sum, width);
        carries.values[lane] = static_cast<uint8_t>(sum >> 32);
        sums.stain(lane * width, width, carried ? source_at(*carried, lane * width) : 0);
    }
    stain_lanes(sums, width, first, width);
    stain_lanes(sums, width, second, width);
    stain_lanes(carries, 1, sums, width);
    settle(dst, sums, mask, false);
    carry = chosen(mask, mask_of(spread(carries, 1, width)), NO_BITS);
}

void take_magnitudes(Lanes dst, Lanes complex, const Mask &mask) {
    Flat parts = chosen(active_bytes(mask, complex), flat_of(complex), zeros(size_of(complex)));
    size_t count = parts.size / complex.width;
    float numbers[BYTES];
    const tk_cast widening{TK_FLOAT32, dst.dtype, TK_CAST_NONE, false};
    const tk_cast narrowing{dst.dtype, TK_FLOAT32, TK_CAST_NONE, false};
    tk_lanes_cast(nullptr, &widening, numbers, parts.values, 2 * count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = std::hypot(numbers[2 * i], numbers[2 * i + 1]);
    Flat result = zeros(BYTES);
    tk_lanes_cast(core(), &narrowing, result.values, numbers, count);
    stain_lanes(result, dst.width, parts, complex.width);
    assign(dst, result);
}

} // namespace tilekey::reg
