#include <tilekey/ascendc/reg/reduce.h>

#include "ascendc/reg/flat.hpp"

namespace tilekey::reg {

namespace {

// What an idle lane counts as.
Flat identities(ReduceType type, Lanes lanes) {
    Flat one = zeros(sizeof(uint64_t));
    one.size = lanes.width;
    uint64_t top = uint64_t{1} << (8 * lanes.width - 1);
    bool seeks_least = type == ReduceType::MIN;
    if (type != ReduceType::SUM && tk_dtype_kind_of(lanes.dtype) == TK_KIND_REAL) {
        tk_scalar_store(lanes.dtype, one.values, 0, tk_scalar_real(seeks_least ? INFINITY : -INFINITY),
                        nullptr);
    } else if (type != ReduceType::SUM) {
        uint64_t word =
            (seeks_least ? UINT64_MAX : 0) ^ (tk_dtype_kind_of(lanes.dtype) == TK_KIND_SIGNED ? top : 0);
        std::memcpy(one.values, &word, sizeof word);
    }
    return repeated(one, lanes.width, size_of(lanes) / lanes.width);
}

// Combines neighbours, then neighbouring pairs, and so on, as the device does. Every lane takes part in each
// step, which is quicker than picking out those that matter. Gives where the groups' results start.
const uint8_t *fold(ReduceType type, Lanes dst, uint8_t *level, uint8_t *next, size_t count, size_t group) {
    tk_vector_op op = type == ReduceType::SUM   ? TK_VECTOR_ADD
                      : type == ReduceType::MAX ? TK_VECTOR_MAX
                                                : TK_VECTOR_MIN;
    for (size_t distance = 1; distance < group; distance *= 2) {
        compute_in_library(op, dst.dtype, next, level, level + distance * dst.width, count);
        std::swap(level, next);
    }
    return level;
}

// The first active lane that has the extreme, which may be any NaN.
uint64_t index_of(const uint8_t *extreme, Lanes src, const Flat &lanes, const Mask &mask) {
    auto is_nan = [&](const uint8_t *element) {
        return std::isnan(tk_scalar_load(src.dtype, element, 0).real);
    };
    bool seeks_nan = tk_dtype_kind_of(src.dtype) == TK_KIND_REAL && is_nan(extreme);
    for (size_t at = 0, lane = 0; at < lanes.size; at += src.width, lane++) {
        const uint8_t *element = lanes.values + at;
        if ((seeks_nan ? is_nan(element)
                       : *element == *extreme && std::memcmp(element, extreme, src.width) == 0) &&
            is_active(mask, at / src.part_count))
            return lane;
    }
    return 0;
}

} // namespace

void reduce(ReduceType type, Lanes dst, Lanes src, const Mask &mask, size_t group) {
    Flat lanes = covers(mask, src) ? flat_of(src)
                                   : chosen(active_bytes(mask, src), flat_of(src), identities(type, src));
    size_t count = lanes.size / src.width, width = dst.width;

    alignas(32) uint8_t levels[2][Flat::CAPACITY * 3 / 2];
    for (uint8_t *level : levels)
        std::memset(level + count * width, 0, count * width / 2);
    const tk_cast widening{dst.dtype, src.dtype, TK_CAST_NONE, true};
    tk_lanes_cast(nullptr, &widening, levels[0], lanes.values, count);
    const uint8_t *folded = fold(type, dst, levels[0], levels[1], count, group);

    Flat result = zeros(size_of(dst));
    for (size_t i = 0; i < count / group; i++)
        std::memcpy(result.values + i * width, folded + i * group * width, width);
    stain_lanes(result, width, lanes, group * src.width);
    if (group == count && type != ReduceType::SUM) {
        uint64_t index = index_of(result.values, src, lanes, mask);
        std::memcpy(result.values + width, &index, width);
        result.stain(width, width, result.source_in(0, width));
    }
    assign(dst, result);
}

void count_values(Lanes counts, Lanes bytes, const Mask &mask, HistogramsBinType bin, HistogramsType type) {
    constexpr size_t values = 256, bins = BYTES / sizeof(uint16_t);
    Flat src = chosen(active_bytes(mask, bytes), flat_of(bytes), zeros(BYTES)), result = flat_of(counts);
    uint16_t found[values] = {};
    for (size_t i = 0; i < BYTES; i++)
        found[src.values[i]] += is_active(mask, i);
    for (size_t value = 1; type == HistogramsType::ACCUMULATE && value < values; value++)
        found[value] += found[value - 1];
    compute_in_library(TK_VECTOR_ADD, TK_UINT16, result.values, result.values, found + size_t(bin) * bins,
                       bins);
    result.stain(0, BYTES, src.source_in(0, BYTES));
    assign(counts, result);
}

} // namespace tilekey::reg
