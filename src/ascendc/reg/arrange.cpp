#include <tilekey/ascendc/reg/arrange.h>

#include "ascendc/reg/flat.hpp"

namespace tilekey::reg {

void select(Lanes dst, const Vector *set, const Vector *clear, const Mask &mask) {
    assign(dst, chosen(active_bytes(mask, dst), flat_of(with_parts(dst, set)),
                       clear ? flat_of(with_parts(dst, clear)) : zeros(size_of(dst))));
}

void broadcast(Lanes dst, Lanes src, HighLowPart part) {
    size_t start = part == HighLowPart::LOWEST ? 0 : size_of(src) - src.width;
    assign(dst, repeated(part_of(flat_of(src), start, src.width), src.width, size_of(dst) / dst.width));
}

void set_elements(Lanes dst, const void *elements) {
    Flat flat(size_of(dst));
    std::memcpy(flat.values, elements, flat.size);
    assign(dst, flat);
}

// The low halves of elements move as the high ones do, so each part is a register of its own here.
void interleave(Lanes dst0, Lanes dst1, Lanes src0, Lanes src1) {
    for (size_t part = 0; part < dst0.part_count; part++) {
        Flat both =
            zipped(flat_of(src0.parts[part]), flat_of(src1.parts[part]), dst0.width / dst0.part_count);
        assign(dst0.parts[part], both);
        assign(dst1.parts[part], both, BYTES);
    }
}

void deinterleave(Lanes dst0, Lanes dst1, Lanes src0, Lanes src1) {
    for (size_t part = 0; part < dst0.part_count; part++) {
        Flat both = joined(flat_of(src0.parts[part]), flat_of(src1.parts[part]));
        assign(dst0.parts[part], picked(both, dst0.width / dst0.part_count, 2, 0));
        assign(dst1.parts[part], picked(both, dst0.width / dst0.part_count, 2, 1));
    }
}

void pack(Lanes dst, Lanes src, HighLowPart part) {
    Flat lows = picked(flat_of(src), dst.width, 2), result = zeros(BYTES);
    result.place(size_t(part) * BYTES / 2, lows, 0, lows.size);
    assign(dst, result);
}

void unpack(Lanes dst, Lanes src, HighLowPart part) {
    Flat narrow = part_of(flat_of(src), size_t(part) * BYTES / 2, size_of(dst) / 2);
    if (tk_dtype_kind_of(src.dtype) != TK_KIND_SIGNED)
        return assign(dst, spread(narrow, src.width, 2));
    Flat wide(size_of(dst));
    const tk_cast extension{integer_dtype(dst.width, true), src.dtype, TK_CAST_NONE, true};
    tk_lanes_cast(nullptr, &extension, wide.values, narrow.values, narrow.size / src.width);
    stain_lanes(wide, dst.width, narrow, src.width);
    assign(dst, wide);
}

// After a bit of garbage in the mask, nothing is known to be in its place.
void squeeze(Lanes dst, Lanes src, const Mask &mask, GatherMaskMode mode) {
    Flat flat = flat_of(src), result = zeros(flat.size);
    size_t kept = 0, doubtful = 0;
    uint8_t source = 0;
    for (size_t at = 0; at < flat.size; at += src.width) {
        if (!source && (source = source_at(mask, at / src.part_count)))
            doubtful = kept;
        if (is_active(mask, at / src.part_count))
            result.place(std::exchange(kept, kept + src.width), flat, at, src.width);
    }
    result.stain(doubtful, flat.size - doubtful, source);
    assign(dst, result);
    if (mode == GatherMaskMode::STORE_REG)
        block().registers.squeezed_bytes = kept;
}

void count_before(Lanes dst, const Mask &mask) {
    Flat result(size_of(dst));
    uint64_t count = 0;
    for (size_t at = 0; at < result.size; at += dst.width) {
        std::memcpy(result.values + at, &count, dst.width);
        count += is_active(mask, at / dst.part_count);
        result.stain(at + dst.width, result.size - at - dst.width, source_at(mask, at / dst.part_count));
    }
    assign(dst, result);
}

void permute(Lanes dst, Lanes src, Lanes indices) {
    Flat flat = flat_of(src), from = flat_of(indices), result(flat.size);
    size_t width = src.width, count = flat.size / width;
    for (size_t lane = 0; lane < count; lane++)
        result.place(lane * width, flat, from.word_at(lane, indices.width) % count * width, width);
    stain_lanes(result, width, from, indices.width);
    assign(dst, result);
}

} // namespace tilekey::reg
