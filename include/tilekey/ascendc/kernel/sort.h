// Sorting, on records of 8 bytes: a score, and then an index of 32 bits.
#ifndef TILEKEY_ASCENDC_KERNEL_SORT_H
#define TILEKEY_ASCENDC_KERNEL_SORT_H

#include <tilekey/ascendc/kernel/vector.h>

namespace AscendC {

struct MrgSort4Info {
    uint16_t elementLengths[TK_MERGED_LISTS] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;

    constexpr MrgSort4Info() = default;
    constexpr MrgSort4Info(const uint16_t lengths[TK_MERGED_LISTS], bool until_exhausted, uint16_t lists,
                           uint16_t times)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(until_exhausted), validBit(lists), repeatTimes(static_cast<uint8_t>(times)) {}
};

template <typename T>
struct MrgSortSrcList {
    LocalTensor<T> src1, src2, src3, src4;

    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T> &first, const LocalTensor<T> &second, const LocalTensor<T> &third,
                   const LocalTensor<T> &fourth)
        : src1(first), src2(second), src3(third), src4(fourth) {}
};

// The elements of T that `count` records take.
template <typename T>
constexpr uint32_t GetSortLen(uint32_t count) {
    static_assert(__NPU_ARCH__ >= 2201 || tilekey::never<T>,
                  "sorting in proposals, as this chip does, is not modelled");
    return count * (8 / sizeof(T));
}

template <typename T>
constexpr uint32_t GetSortOffset(uint32_t index) {
    return GetSortLen<T>(index);
}

// The scores need no preparing.
template <typename T>
void Concat(LocalTensor<T> &prepared, const LocalTensor<T> &scores, const LocalTensor<T> &, int32_t) {
    static_assert(GetSortLen<T>(1) > 0);
    prepared = scores;
}

template <typename T>
TK_CALL void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &scores,
                    const LocalTensor<uint32_t> &indices, int32_t times) {
    tilekey::compute(TK_VECTOR_SORT32, {&dst.view(), &scores.view(), &indices.view()}, size_t(times) * 32);
}

template <typename T, bool isFullSort>
TK_CALL void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &scores,
                  const LocalTensor<uint32_t> &indices, const LocalTensor<T> &, int32_t times) {
    static_assert(GetSortLen<T>(1) > 0);
    tilekey::compute(isFullSort ? TK_VECTOR_SORT : TK_VECTOR_SORT32,
                     {&dst.view(), &scores.view(), &indices.view()}, size_t(times) * 32);
}

template <typename T>
TK_CALL void Extract(const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices,
                     const LocalTensor<T> &records, int32_t times) {
    tk_view words = tilekey::viewed_as<uint32_t>(records.view());
    unsigned first = sizeof(T) == 2 ? TK_PATTERN_FIRST : TK_PATTERN_EVEN;
    tilekey::compute(TK_VECTOR_GATHER_MASK, {&scores.view(), &records.view(), nullptr, {}, first},
                     GetSortLen<T>(times * 32));
    tilekey::compute(TK_VECTOR_GATHER_MASK, {&indices.view(), &words, nullptr, {}, TK_PATTERN_ODD},
                     size_t(times) * 64);
}

template <typename T>
TK_CALL void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &lists, const MrgSort4Info &info) {
    const uint16_t *lengths = info.elementLengths;
    tk_merge merge{size_t(__builtin_ctz(~unsigned{info.validBit})),
                   {lists.src1.view(), lists.src2.view(), lists.src3.view(), lists.src4.view()},
                   {lengths[0], lengths[1], lengths[2], lengths[3]},
                   info.repeatTimes,
                   info.ifExhaustedSuspension,
                   {}};
    tilekey::call(tk_merge_sort, dst.view(), &merge);
    for (int i = 0; i < TK_MERGED_LISTS; i++)
        tilekey::block().registers.merged_counts[i] = static_cast<uint16_t>(merge.taken[i]);
}

template <typename T, bool until_exhausted = false>
TK_CALL void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &lists,
                     const uint16_t lengths[TK_MERGED_LISTS], uint32_t taken[TK_MERGED_LISTS],
                     uint16_t valid_bits, int32_t times) {
    MrgSort(dst, lists, MrgSort4Info(lengths, until_exhausted, valid_bits, static_cast<uint16_t>(times)));
    for (int i = 0; until_exhausted && i < TK_MERGED_LISTS; i++)
        taken[i] = tilekey::block().registers.merged_counts[i];
}

inline void GetMrgSortResult(uint16_t &first, uint16_t &second, uint16_t &third, uint16_t &fourth) {
    const uint16_t *taken = tilekey::block().registers.merged_counts;
    first = taken[0];
    second = taken[1];
    third = taken[2];
    fourth = taken[3];
}

} // namespace AscendC

#endif
