// Filling registers, and moving lanes within and between them.
#ifndef TILEKEY_ASCENDC_REG_ARRANGE_H
#define TILEKEY_ASCENDC_REG_ARRANGE_H

#include <tilekey/ascendc/reg/masks.h>

namespace tilekey::reg {

void select(Lanes dst, const Vector *set, const Vector *clear, const Mask &mask); // a null `clear` has zeros
void broadcast(Lanes dst, Lanes src, HighLowPart part);
void set_elements(Lanes dst, const void *elements);
void interleave(Lanes dst0, Lanes dst1, Lanes src0, Lanes src1);
void deinterleave(Lanes dst0, Lanes dst1, Lanes src0, Lanes src1);
void pack(Lanes dst, Lanes src, HighLowPart part);
void unpack(Lanes dst, Lanes src, HighLowPart part);
void squeeze(Lanes dst, Lanes src, const Mask &mask, GatherMaskMode mode);
void count_before(Lanes dst, const Mask &mask);
void permute(Lanes dst, Lanes src, Lanes indices);

TK_SHARED void fill_with_word(Vector &dst, uint64_t word) {
    dst.state = Vector::SOUND;
#pragma GCC unroll 8
    for (size_t i = 0; i < BYTES / sizeof(Chunk); i++)
        reinterpret_cast<Chunk *>(dst.values)[i] = Chunk{word, word, word, word};
}

template <typename Register>
TK_CALL void fill(Register &dst, Element<Register> value) {
    constexpr size_t bits = 8 * sizeof value / Register::REG_NUM;
    constexpr uint64_t ones = UINT64_MAX >> (64 - bits);
    uint64_t word = bit_cast<Bits<Element<Register>>>(value);
    fill_with_word(dst.reg[0], (word & ones) * (UINT64_MAX / ones));
    if constexpr (Register::REG_NUM == 2)
        fill_with_word(dst.reg[1], (word >> bits) * (UINT64_MAX / ones));
}

template <typename Register>
TK_SHARED void move(Register &dst, const Register &src, const Mask &mask, bool merging) {
    if (is_whole<Register>(mask))
        dst = src;
    else
        select(lanes_of(dst), src.reg, merging ? dst.reg : nullptr, mask);
}

template <typename Register>
TK_SHARED void fill(Register &dst, Element<Register> value, const Mask &mask, bool merging) {
    if (is_whole<Register>(mask))
        return fill(dst, value);
    Register copies;
    fill(copies, value);
    move(dst, copies, mask, merging);
}

} // namespace tilekey::reg

namespace AscendC::Reg {

// ---- Filling ----

template <typename T = DefaultType, typename U, typename S>
TK_CALL void Duplicate(S &dst, U scalar) {
    tilekey::reg::fill(dst, static_cast<typename S::ActualT>(scalar));
}

template <typename T = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
TK_SHARED void Duplicate(S &dst, S &src, const MaskReg &mask) {
    using namespace tilekey::reg;
    S copies;
    broadcast(lanes_of(copies), lanes_of(src), part);
    tilekey::reg::move(dst, copies, mask, merges(mode));
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U, typename S>
TK_CALL void Duplicate(S &dst, U scalar, const MaskReg &mask) {
    if constexpr (std::is_same_v<U, S>)
        Duplicate<T, HighLowPart::LOWEST, mode>(dst, scalar, mask);
    else
        tilekey::reg::fill(dst, static_cast<typename S::ActualT>(scalar), mask, tilekey::reg::merges(mode));
}

// In either order, `least` is the least of the numbers.
template <typename T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename U, typename S>
TK_SHARED void Arange(S &dst, U least) {
    using Element = typename S::ActualT;
    using Counter = std::conditional_t<std::is_integral_v<Element>, tilekey::Bits<Element>, float>;
    constexpr int count = tilekey::reg::lane_count<S>;
    auto first = static_cast<Counter>(static_cast<Element>(least));
    Element elements[count];
    for (int i = 0; i < count; i++)
        elements[i] =
            static_cast<Element>(first + Counter(order == IndexOrder::INCREASE_ORDER ? i : count - 1 - i));
    tilekey::reg::set_elements(tilekey::reg::lanes_of(dst), elements);
}

// ---- Choosing ----

template <typename T = DefaultType, typename U>
TK_CALL void Move(U &dst, U &src) {
    dst = src;
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, typename U>
TK_CALL void Move(U &dst, U &src, const MaskReg &mask) {
    tilekey::reg::move(dst, src, mask, tilekey::reg::merges(mode));
}

template <typename T = DefaultType, typename U>
TK_CALL void Select(U &dst, U &src0, U &src1, const MaskReg &mask) {
    tilekey::reg::select(tilekey::reg::lanes_of(dst), src0.reg, src1.reg, mask);
}

// ---- Moving lanes ----

template <typename T = DefaultType, typename U>
TK_CALL void Interleave(U &dst0, U &dst1, U &src0, U &src1) {
    using namespace tilekey::reg;
    interleave(lanes_of(dst0), lanes_of(dst1), lanes_of(src0), lanes_of(src1));
}

template <typename T = DefaultType, typename U>
TK_CALL void DeInterleave(U &dst0, U &dst1, U &src0, U &src1) {
    using namespace tilekey::reg;
    deinterleave(lanes_of(dst0), lanes_of(dst1), lanes_of(src0), lanes_of(src1));
}

template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          typename S, typename V>
TK_CALL void Pack(S &dst, V &src) {
    using namespace tilekey::reg;
    static_assert(2 * sizeof(Element<S>) == sizeof(Element<V>) &&
                      (V::REG_NUM == 1 || part == HighLowPart::LOWEST),
                  "Pack halves the width of elements, and from two registers has only LOWEST");
    pack(lanes_of(dst), lanes_of(src), part);
}

template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          typename S, typename V>
TK_CALL void UnPack(S &dst, V &src) {
    using namespace tilekey::reg;
    static_assert(sizeof(Element<S>) == 2 * sizeof(Element<V>) && std::is_integral_v<Element<V>> &&
                      (S::REG_NUM == 1 || part == HighLowPart::LOWEST),
                  "UnPack doubles the width of integers, and into two registers has only LOWEST");
    unpack(lanes_of(dst), lanes_of(src), part);
}

template <typename T = DefaultType, GatherMaskMode mode = GatherMaskMode::NO_STORE_REG, typename U>
TK_CALL void Squeeze(U &dst, U &src, const MaskReg &mask) {
    tilekey::reg::squeeze(tilekey::reg::lanes_of(dst), tilekey::reg::lanes_of(src), mask, mode);
}

template <typename T = DefaultType, typename U>
TK_CALL void Unsqueeze(U &dst, const MaskReg &mask) {
    static_assert(std::is_integral_v<typename U::ActualT>, "Unsqueeze gives integers");
    tilekey::reg::count_before(tilekey::reg::lanes_of(dst), mask);
}

template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
TK_CALL void Gather(S &dst, S &src, V &indices) {
    using namespace tilekey::reg;
    static_assert(lane_count<S> == lane_count<V>, "Gather takes indices as wide as its elements");
    permute(lanes_of(dst), lanes_of(src), lanes_of(indices));
}

} // namespace AscendC::Reg

#endif
