// Reductions and histograms. A reduction's results are in the lowest lanes, and the others are 0.
#ifndef TILEKEY_ASCENDC_REG_REDUCE_H
#define TILEKEY_ASCENDC_REG_REDUCE_H

#include <tilekey/ascendc/reg/arithmetic.h>

namespace tilekey::reg {

// Gives a result for every `group` lanes. If that is all of them, an extreme's index follows it.
void reduce(ReduceType type, Lanes dst, Lanes src, const Mask &mask, size_t group);

void count_values(Lanes counts, Lanes bytes, const Mask &mask, HistogramsBinType bin, HistogramsType type);

template <ReduceType type, MaskMergeMode mode, typename S, typename V>
TK_CALL void reduce_by(size_t group, S &dst, const V &src, const Mask &mask) {
    using T = Element<S>;
    using U = Element<V>;
    constexpr bool widens = type == ReduceType::SUM && std::is_integral_v<T> && std::is_integral_v<U> &&
                            sizeof(T) == 4 && sizeof(U) == 2;
    static_assert((kind_of<U> & REALS) && (std::is_same_v<S, V> || widens) && type != ReduceType::NONE,
                  "a reduction keeps its type of real numbers, or adds 16-bit integers into 32 bits");
    static_assert(!merges(mode), "a reduction with MERGING is not modelled");
    reduce(type, lanes_of(dst), lanes_of(src), mask, group);
}

} // namespace tilekey::reg

namespace AscendC::Reg {

template <ReduceType type = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
TK_CALL void Reduce(S &dst, const V &src, const MaskReg &mask) {
    tilekey::reg::reduce_by<type, mode>(tilekey::reg::lane_count<V>, dst, src, mask);
}

template <ReduceType type = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
TK_CALL void ReduceDataBlock(S &dst, const V &src, const MaskReg &mask) {
    tilekey::reg::reduce_by<type, mode>(TK_BLOCK_BYTES / sizeof(typename V::ActualT), dst, src, mask);
}

template <ReduceType type, typename T, MaskMergeMode mode, typename U>
TK_CALL void ReduceDataBlock(U &dst, const U &src, const MaskReg &mask) {
    ReduceDataBlock<type, T, T, mode>(dst, src, mask);
}

template <PairReduce type = PairReduce::SUM, typename T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename U>
TK_CALL void PairReduceElem(U &dst, const U &src, const MaskReg &mask) {
    tilekey::reg::reduce_by<ReduceType::SUM, mode>(2, dst, src, mask);
}

// Adds to 128 counts: those of the values from 0, or from 128.
template <typename T = DefaultType, typename U = DefaultType, HistogramsBinType bin, HistogramsType type,
          typename S, typename V>
TK_CALL void Histograms(V &counts, S &src, const MaskReg &mask) {
    using namespace tilekey::reg;
    static_assert(std::is_same_v<Element<S>, uint8_t> && std::is_same_v<Element<V>, uint16_t>,
                  "Histograms counts uint8_t in uint16_t");
    count_values(lanes_of(counts), lanes_of(src), mask, bin, type);
}

} // namespace AscendC::Reg

#endif
