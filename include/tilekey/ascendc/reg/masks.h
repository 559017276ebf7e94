// Making masks, and computing on them.
#ifndef TILEKEY_ASCENDC_REG_MASKS_H
#define TILEKEY_ASCENDC_REG_MASKS_H

#include <tilekey/ascendc/reg/registers.h>

namespace tilekey::reg {

// `width` is always the number of bits from one lane to the next.
Mask first_lanes(size_t count, size_t width);
Mask patterned(MaskPattern pattern, size_t width);

// Bit by bit, `set` where `which` has a 1 and `clear` where it has a 0.
Mask chosen(const Mask &which, const Mask &set, const Mask &clear);

Mask packed(const Mask &src, HighLowPart part);
Mask unpacked(const Mask &src, HighLowPart part);
void interleave(Mask &dst0, Mask &dst1, const Mask &src0, const Mask &src1, size_t width);
void deinterleave(Mask &dst0, Mask &dst1, const Mask &src0, const Mask &src1, size_t width);

// From one bit for each lane: the `index`th such group in a register, or those of SetVectorMask.
Mask mask_in(Lanes src, size_t index);
Mask vector_mask(size_t width);

inline constexpr Mask NO_BITS = Mask::of(0), ALL_BITS = Mask::of(UINT64_MAX);

} // namespace tilekey::reg

namespace AscendC::Reg {

template <typename T, MaskPattern pattern = MaskPattern::ALL, const RegTrait &trait = RegTraitNumOne>
TK_CALL MaskReg CreateMask() {
    constexpr size_t width = sizeof(T) / trait.REG_NUM;
    if constexpr (pattern == MaskPattern::ALL)
        return MaskReg::of(MaskReg::leading(width));
    else
        return tilekey::reg::patterned(pattern, width);
}

// The first `count` lanes, which are then taken off the count.
template <typename T, const RegTrait &trait = RegTraitNumOne>
TK_SHARED MaskReg UpdateMask(uint32_t &count) {
    constexpr uint32_t width = sizeof(T) / trait.REG_NUM, lanes = tilekey::reg::BYTES / width;
    if (count < lanes)
        return tilekey::reg::first_lanes(std::exchange(count, 0), width);
    count -= lanes;
    static constexpr MaskReg whole = MaskReg::of(MaskReg::leading(width));
    return whole;
}

template <typename T>
TK_CALL MaskReg MoveMask() {
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes a type of 16 or 32 bits");
    return tilekey::reg::vector_mask(sizeof(T));
}

template <typename T = DefaultType, int16_t index, typename U>
TK_CALL void MaskGenWithRegTensor(MaskReg &dst, U &src) {
    constexpr int width = sizeof(typename U::ActualT);
    static_assert((width == 2 || width == 4) && index >= 0 && index < 8 * width,
                  "MaskGenWithRegTensor takes 16 bits and an offset below 16, or 32 bits and one below 32");
    dst = tilekey::reg::mask_in(tilekey::reg::lanes_of(src), index);
}

inline void Select(MaskReg &dst, MaskReg &src0, MaskReg &src1, const MaskReg &mask) {
    dst = chosen(mask, src0, src1);
}

inline void Move(MaskReg &dst, MaskReg &src) {
    dst = src;
}

inline void Move(MaskReg &dst, MaskReg &src, const MaskReg &mask) {
    dst = chosen(mask, src, tilekey::reg::NO_BITS);
}

inline void Not(MaskReg &dst, MaskReg &src, const MaskReg &mask) {
    dst = chosen(src, tilekey::reg::NO_BITS, mask);
}

inline void And(MaskReg &dst, MaskReg &src0, MaskReg &src1, const MaskReg &mask) {
    dst = chosen(mask, chosen(src0, src1, tilekey::reg::NO_BITS), tilekey::reg::NO_BITS);
}

inline void Or(MaskReg &dst, MaskReg &src0, MaskReg &src1, const MaskReg &mask) {
    dst = chosen(mask, chosen(src0, tilekey::reg::ALL_BITS, src1), tilekey::reg::NO_BITS);
}

inline void Xor(MaskReg &dst, MaskReg &src0, MaskReg &src1, const MaskReg &mask) {
    using tilekey::reg::NO_BITS;
    dst = chosen(src0, chosen(src1, NO_BITS, mask), chosen(src1, mask, NO_BITS));
}

template <HighLowPart part = HighLowPart::LOWEST>
TK_CALL void Pack(MaskReg &dst, MaskReg &src) {
    dst = packed(src, part);
}

template <HighLowPart part = HighLowPart::LOWEST>
TK_CALL void UnPack(MaskReg &dst, MaskReg &src) {
    dst = unpacked(src, part);
}

template <typename T>
TK_CALL void Interleave(MaskReg &dst0, MaskReg &dst1, MaskReg &src0, MaskReg &src1) {
    tilekey::reg::interleave(dst0, dst1, src0, src1, sizeof(T));
}

template <typename T>
TK_CALL void DeInterleave(MaskReg &dst0, MaskReg &dst1, MaskReg &src0, MaskReg &src1) {
    tilekey::reg::deinterleave(dst0, dst1, src0, src1, sizeof(T));
}

} // namespace AscendC::Reg

#endif
