#include <tilekey/ascendc/reg/aligned.h>

#include <algorithm>

#include "ascendc/reg/access.hpp"

namespace tilekey::reg {

namespace {

constexpr size_t BLOCK = TK_BLOCK_BYTES;

size_t alignment_for(size_t size) {
    return std::min(size, BLOCK);
}

bool has_active_lane(const Mask &mask, size_t block_index, size_t width) {
    return static_cast<uint32_t>((mask.bits[block_index / 2] & Mask::leading(width)) >>
                                 block_index % 2 * BLOCK) != 0;
}

// Calls `move(lane, address)` for each active lane. Those of bytes have 16 bits, as their indices do.
template <typename Move>
void for_each_index(const Access &access, Lanes lanes, size_t element_size, Lanes indices, const Mask &mask,
                    Move move) {
    Flat offsets = flat_of(indices);
    size_t width = std::max<size_t>(lanes.width, 2), count = size_of(lanes) / width;
    for (size_t lane = 0, bit = 0; lane < count; lane++, bit += width / lanes.part_count) {
        if (!is_active(mask, bit))
            continue;
        access.refuse_index(offsets.source_in(lane * indices.width, indices.width));
        // The device finds the byte in 32 bits, so an index can step back.
        auto bytes = static_cast<int32_t>(offsets.word_at(lane, indices.width) * element_size);
        move(lane * width, bytes_on(const_cast<void *>(access.base), bytes));
    }
}

} // namespace

// ---- Whole registers ----

void load(Lanes dst, const void *src, Distribution distribution, Vector *second) {
    size_t width = distribution.width, ratio = distribution.ratio;
    bool is_double = distribution.kind == Distribution::THINNED || second;
    size_t size = is_double ? 2 * BYTES : size_of(dst) / ratio;
    Flat flat = Access{TK_CALLER, "LoadAlign", dst.parts, src, alignment_for(size), dst.dtype}.read(size);
    if (second)
        assign(*second, picked(flat, width, 2, 1));
    switch (distribution.kind) {
    case Distribution::PLAIN: return assign(dst, flat);
    case Distribution::REPEATED: return assign(dst, repeated(flat, width, ratio));
    case Distribution::SPARSE: return assign(dst, spread(flat, width, ratio));
    default: return assign(dst, picked(flat, width, 2));
    }
}

void store(void *dst, Lanes src, const Mask &mask, Distribution distribution, const Vector *second) {
    size_t width = distribution.width, ratio = distribution.ratio;
    bool is_first = distribution.kind == Distribution::FIRST;
    const Access access{TK_CALLER, "StoreAlign", src.parts, dst, is_first ? width : BLOCK, src.dtype};
    Flat flat = second      ? zipped(flat_of(src), flat_of(*second), width)
                : ratio > 1 ? picked(flat_of(src), width, ratio)
                            : flat_of(src);
    if (is_first || second || mask.has(Mask::leading(width * ratio / src.part_count)))
        return access.write(dst, flat, 0, is_first ? width : flat.size);
    Flat active = picked(active_bytes(mask, width * ratio, src.part_count), width, ratio);
    access.write(dst, flat, 0, flat.size, &active);
}

// ---- Blocks ----

void load_blocks(Lanes dst, const void *src, uint16_t stride, const Mask &mask) {
    const Access access{TK_CALLER, "LoadAlign", dst.parts, src, BLOCK, dst.dtype};
    Flat flat = zeros(BYTES);
    for (size_t i = 0; i < BYTES / BLOCK; i++)
        if (has_active_lane(mask, i, dst.width))
            access.read(flat, i * BLOCK, bytes_on(src, ptrdiff_t(i * stride * BLOCK)), BLOCK);
    assign(dst, flat);
}

void store_blocks(void *dst, Lanes src, uint16_t stride, const Mask &mask) {
    const Access access{TK_CALLER, "StoreAlign", src.parts, dst, BLOCK, src.dtype};
    Flat flat = flat_of(src), active = active_bytes(mask, src);
    for (size_t i = 0; i < BYTES / BLOCK; i++)
        access.write(bytes_on(dst, ptrdiff_t(i * stride * BLOCK)), flat, i * BLOCK, BLOCK, &active);
}

void gather_blocks(Lanes dst, const void *base, Lanes offsets, const Mask &mask) {
    AsOneCall whole(TK_CALLER);
    if (!covers(mask, dst))
        fail("GatherB with a mask that leaves lanes out is not modelled");
    const Access access{TK_CALLER, "GatherB", dst.parts, base, BLOCK, dst.dtype};
    Flat bytes = flat_of(offsets), flat(BYTES);
    for (size_t i = 0; i < BYTES / BLOCK; i++) {
        access.refuse_index(bytes.source_in(i * offsets.width, offsets.width));
        auto offset = static_cast<int32_t>(bytes.word_at(i, offsets.width));
        if (offset % TK_BLOCK_BYTES != 0)
            fail("GatherB has the offset %d, which is not a multiple of 32 bytes", offset);
        access.read(flat, i * BLOCK, bytes_on(base, offset), BLOCK);
    }
    assign(dst, flat);
}

// ---- Elements ----

void gather(Lanes dst, const void *base, tk_dtype dtype, Lanes indices, const Mask &mask) {
    size_t size = tk_dtype_size(dtype);
    const Access access{TK_CALLER, "Gather", dst.parts, base, size, dtype};
    Flat flat = zeros(size_of(dst));
    for_each_index(access, dst, size, indices, mask,
                   [&](size_t at, const void *address) { access.read(flat, at, address, size); });
    if (mask.source)
        stain_lanes(flat, 1, active_bytes(mask, dst), 1);
    assign(dst, flat);
}

void scatter(void *base, Lanes src, Lanes indices, const Mask &mask) {
    const Access access{TK_CALLER, "Scatter", src.parts, base, src.width, src.dtype};
    Flat flat = flat_of(src);
    if (mask.source)
        stain_lanes(flat, 1, active_bytes(mask, src), 1);
    for_each_index(access, src, src.width, indices, mask,
                   [&](size_t at, void *address) { access.write(address, flat, at, src.width); });
}

// ---- Masks ----

void load_mask(Mask &dst, const void *src, MaskDist dist) {
    constexpr size_t whole = BYTES / 8;
    size_t size = dist == MaskDist::DIST_US ? whole / 2 : dist == MaskDist::DIST_DS ? 2 * whole : whole;
    uint8_t bytes[2 * whole] = {};
    tk_stain stains[2 * whole];
    const Access access{TK_CALLER, "LoadAlign", &dst, src, alignment_for(size), TK_UINT8};
    bool is_stained = access.read(bytes, stains, src, size);

    Mask halves[2] = {NO_BITS, NO_BITS};
    for (size_t i = 0; i < size; i++) {
        Mask &half = halves[i / whole];
        half.bits[i % whole / 8] |= uint64_t{bytes[i]} << i % 8 * 8;
        if (is_stained && stains[i].bits) {
            half.garbage[i % whole / 8] |= uint64_t{stains[i].bits} << i % 8 * 8;
            half.source = stains[i].source;
        }
    }
    if (dist == MaskDist::DIST_NORM)
        dst = halves[0];
    else if (dist == MaskDist::DIST_US)
        dst = mask_of(repeated(flat_of(halves[0]), 1, 2));
    else
        dst = mask_of(picked(joined(flat_of(halves[0]), flat_of(halves[1])), 1, 2));
}

void store_mask(void *dst, const Mask &src, MaskDist dist) {
    MaskBytes bytes(src, dist == MaskDist::DIST_PACK ? 2 : 1);
    Access{TK_CALLER, "StoreAlign", &src, dst, bytes.size, TK_UINT8}.write(dst, bytes.values, bytes.stains,
                                                                           bytes.size);
}

} // namespace tilekey::reg
