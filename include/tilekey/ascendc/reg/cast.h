// Casts. Where the widths differ, there is a result for each of the wider lanes, and the mask is the
// source's.
#ifndef TILEKEY_ASCENDC_REG_CAST_H
#define TILEKEY_ASCENDC_REG_CAST_H

#include <tilekey/ascendc/reg/arithmetic.h>

namespace tilekey::reg {

void cast(Lanes dst, Lanes src, const Mask &mask, CastCode code);
void convert(tk_dtype to, tk_dtype from, CastCode code, void *dst, const void *src, size_t count);
void round_to_whole(tk_dtype dtype, tk_rounding mode, void *dst, const void *src);

// The mask of the wide lanes that have an active narrow lane at `layout`.
Mask widened(const Mask &mask, size_t narrow_width, RegLayout layout);

constexpr tk_rounding rounding_of(AscendC::RoundMode mode) {
    using AscendC::RoundMode;
    return mode == RoundMode::UNKNOWN || mode == RoundMode::CAST_NONE ? TK_CAST_RINT : tk_rounding(mode);
}

// The bytes that one lane of T takes, in a cast with an Other. A pair of 4-bit numbers meets two others.
template <typename T, typename Other>
constexpr size_t cast_width = sizeof(T) * (is_packed<Other> ? 2 : 1);

template <typename S, typename V>
constexpr bool has_layout(RegLayout layout) {
    using T = Element<S>;
    using U = Element<V>;
    size_t to = cast_width<T, U>, from = cast_width<U, T>, ratio = to > from ? to / from : from / to;
    if (S::REG_NUM == 2 || V::REG_NUM == 2 || ratio == 1)
        return ratio == size_t{S::REG_NUM * V::REG_NUM} && lane_count<S> == lane_count<V>;
    return layout != RegLayout::UNKNOWN && size_t(layout) < ratio;
}

// The short way, between numbers of 16 and 32 bits.
template <typename T, typename U, CastCode code>
TK_SHARED bool casts_directly(Vector &dst, const Vector &src, const Mask &mask) {
    constexpr unsigned shift = CastTrait::of(code).layoutMode == RegLayout::ONE ? 16 : 0;
    constexpr size_t count = BYTES / 4;
    constexpr bool widens = sizeof(T) > sizeof(U);
    if (src.state != Vector::SOUND || !mask.has(Mask::leading(4) << (widens ? shift / 8 : 0)) ||
        merges(CastTrait::of(code).mrgMode))
        return false;
    alignas(32) uint16_t halves[count];
    if constexpr (widens) {
        pick_halves(halves, src.values, shift);
        convert(dtype_of<T>, dtype_of<U>, code, dst.values, halves, count);
    } else {
        convert(dtype_of<T>, dtype_of<U>, code, halves, src.values, count);
        spread_halves(dst.values, halves, shift);
    }
    dst.state = Vector::SOUND;
    return true;
}

template <tk_rounding mode>
struct Rounding {
    static constexpr Reach reach = Reach::LANE;

    template <typename T>
    static void loop(void *dst, const void *src, const void * /*unused*/) {
        round_to_whole(dtype_of<T>, mode, dst, src);
    }
};

template <RegLayout layout, AscendC::RoundMode mode>
inline constexpr CastTrait plain_trait{layout, SatMode::NO_SAT, MaskMergeMode::ZEROING, mode};

} // namespace tilekey::reg

namespace AscendC::Reg {

template <typename T = DefaultType, typename U = DefaultType, CastCode code = CastTrait{}, typename S,
          typename V>
TK_CALL void Cast(S &dst, V &src, const MaskReg &mask) {
    using namespace tilekey::reg;
    constexpr CastTrait trait = CastTrait::of(code);
    static_assert(has_layout<S, V>(trait.layoutMode), "Cast has no such RegLayout between these types");
    static_assert(trait.roundMode != RoundMode::CAST_HYBRID || std::is_same_v<Element<S>, hifloat8_t>,
                  "Cast has CAST_HYBRID only for hifloat8_t");
    if constexpr (sizeof(Element<S>) + sizeof(Element<V>) == 6 && S::REG_NUM * V::REG_NUM == 1)
        if (casts_directly<Element<S>, Element<V>, code>(dst.reg[0], src.reg[0], mask))
            return;
    tilekey::reg::cast(lanes_of(dst), lanes_of(src), mask, code);
}

template <typename T = DefaultType, RoundMode rounding = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
TK_CALL void Truncate(S &dst, S &src, const MaskReg &mask) {
    using namespace tilekey::reg;
    static_assert(kind_of<Element<S>> == FLOATS && sizeof(Element<S>) <= 4 &&
                      rounding_of(rounding) < TK_CAST_ODD,
                  "Truncate takes floats of 16 or 32 bits, and rounds neither to odd nor at random");
    apply<Rounding<rounding_of(rounding)>>(dst, src.reg, src.reg, mask, merges(mode));
}

template <typename T0 = DefaultType, typename T1 = DefaultType, typename T2,
          RegLayout layout = RegLayout::ZERO, typename S, typename V>
TK_CALL void MulsCast(S &dst, V &src, T2 scalar, const MaskReg &mask) {
    V product;
    Muls(product, src, scalar, mask);
    Cast<T0, T1, tilekey::reg::plain_trait<layout, RoundMode::CAST_ROUND>>(dst, product, mask);
}

// From halves it gives floats.
template <typename T = DefaultType, typename U = DefaultType, RegLayout layout = RegLayout::ZERO,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>
TK_SHARED void ExpSub(S &dst, V &src0, V &src1, const MaskReg &mask) {
    using namespace tilekey::reg;
    static_assert(std::is_same_v<Element<S>, float>, "ExpSub gives floats");
    S first, second;
    if constexpr (std::is_same_v<S, V>) {
        Sub(first, src0, src1, mask);
        Exp<T, mode>(dst, first, mask);
    } else {
        Cast<T, U, plain_trait<layout, RoundMode::UNKNOWN>>(first, src0, mask);
        Cast<T, U, plain_trait<layout, RoundMode::UNKNOWN>>(second, src1, mask);
        ExpSub<T, T, layout, mode>(dst, first, second, widened(mask, sizeof(Element<V>), layout));
    }
}

} // namespace AscendC::Reg

#endif
