#include <tilekey/ascendc/reg/cast.h>

#include <algorithm>

#include "ascendc/reg/flat.hpp"

namespace tilekey::reg {

namespace {

bool is_pair(tk_dtype dtype) {
    return dtype == TK_INT4 || dtype == TK_FLOAT4_E2M1 || dtype == TK_FLOAT4_E1M2;
}

// A trait that does not say belongs to a cast that cannot overflow, or to one that always clamps.
bool clamps(const CastTrait &trait, tk_dtype to) {
    return trait.satMode == SatMode::UNKNOWN ? tk_dtype_kind_of(to) != TK_KIND_REAL
                                             : trait.satMode == SatMode::SAT;
}

} // namespace

void convert(tk_dtype to, tk_dtype from, CastCode code, void *dst, const void *src, size_t count) {
    CastTrait trait = CastTrait::of(code);
    bool copies = to == from && trait.roundMode == AscendC::RoundMode::UNKNOWN;
    const tk_cast conversion{to, from, copies ? TK_CAST_NONE : rounding_of(trait.roundMode),
                             to != TK_FLOAT32 && clamps(trait, to)};
    tk_lanes_cast(core_for(to), &conversion, dst, src, count);
}

void cast(Lanes dst, Lanes src, const Mask &mask, CastCode code) {
    CastTrait trait = CastTrait::of(code);
    size_t per_lane = is_pair(dst.dtype) || is_pair(src.dtype) ? 2 : 1;
    size_t to = dst.width * (is_pair(dst.dtype) ? 1 : per_lane),
           from = src.width * (is_pair(src.dtype) ? 1 : per_lane);
    size_t count = std::min(size_of(dst) / to, size_of(src) / from);
    size_t src_ratio = size_of(src) / from / count, dst_ratio = size_of(dst) / to / count;
    // The vendor's compiler lets such a cast pass, and kernels have them where their key never leads.
    if (src_ratio * dst_ratio > 4) {
        AsOneCall whole(__builtin_return_address(0));
        fail("Cast has no way from %s to %s", tk_dtype_name(src.dtype), tk_dtype_name(dst.dtype));
    }
    auto layout = src_ratio * dst_ratio == 1 ? RegLayout::ZERO : trait.layoutMode;
    size_t src_position = src_ratio == 1 ? 0 : size_t(layout),
           dst_position = dst_ratio == 1 ? 0 : size_t(layout);

    // Every cast takes 0 to 0, so it is the idle sources that are cleared.
    bool is_whole = mask.has(Mask::leading(BYTES / count) << from * src_position);
    Flat all = is_whole ? flat_of(src)
                        : chosen(active_bytes(mask, from, src.part_count), flat_of(src), zeros(size_of(src)));
    Flat sources = picked(all, from, src_ratio, src_position), results(count * to);
    convert(dst.dtype, src.dtype, code, results.values, sources.values, count * per_lane);
    stain_lanes(results, to, sources, from);
    settle(dst, spread(results, to, dst_ratio, dst_position), merges(trait.mrgMode) ? mask : ALL_BITS, true);
}

void round_to_whole(tk_dtype dtype, tk_rounding mode, void *dst, const void *src) {
    float floats[BYTES / 2];
    size_t count = BYTES / tk_dtype_size(dtype);
    const tk_cast widening{TK_FLOAT32, dtype, TK_CAST_NONE, false},
        rounding{TK_FLOAT32, TK_FLOAT32, mode, false};
    const tk_cast narrowing{dtype, TK_FLOAT32, TK_CAST_NONE, false};
    if (dtype == TK_FLOAT32)
        return tk_lanes_cast(nullptr, &rounding, dst, src, count);
    tk_lanes_cast(nullptr, &widening, floats, src, count);
    tk_lanes_cast(nullptr, &rounding, floats, floats, count);
    tk_lanes_cast(core(), &narrowing, dst, floats, count);
}

} // namespace tilekey::reg
