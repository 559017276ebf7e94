// The few of the vendor compiler's own types and instructions that kernels use beside the register API.
#ifndef TILEKEY_ASCENDC_REG_BUILTINS_H
#define TILEKEY_ASCENDC_REG_BUILTINS_H

#include <tilekey/ascendc/kernel/scalar.h>
#include <tilekey/ascendc/reg/arrange.h>
#include <tilekey/ascendc/reg/scope.h>
#include <tilekey/ascendc/reg/unaligned.h>

using vector_bool = AscendC::Reg::MaskReg;
using vector_align = AscendC::Reg::UnalignReg;
using vector_address = AscendC::Reg::AddrReg;
using vector_f16 = tilekey::reg::VectorOf<half>;
using vector_bf16 = tilekey::reg::VectorOf<bfloat16_t>;
using vector_f32 = tilekey::reg::VectorOf<float>;

inline constexpr auto POST_UPDATE = AscendC::Reg::PostLiteral::POST_MODE_UPDATE;
inline constexpr auto MODE_MERGING = AscendC::Reg::MaskMergeMode::MERGING;
inline constexpr auto MODE_ZEROING = AscendC::Reg::MaskMergeMode::ZEROING;

#define TK_PATTERN(NAME) inline constexpr auto PAT_##NAME = AscendC::Reg::MaskPattern::NAME;
// clang-format off
TK_PATTERN(ALL) TK_PATTERN(ALLF) TK_PATTERN(VL1) TK_PATTERN(VL2) TK_PATTERN(VL3) TK_PATTERN(VL4) TK_PATTERN(VL8)
TK_PATTERN(VL16) TK_PATTERN(VL32) TK_PATTERN(VL64) TK_PATTERN(VL128) TK_PATTERN(M3) TK_PATTERN(M4) TK_PATTERN(H)
TK_PATTERN(Q)
// clang-format on
#undef TK_PATTERN

#define TK_MASKS_OF(bits)                                                                                    \
    inline vector_bool pset_b##bits(AscendC::Reg::MaskPattern pattern) {                                     \
        return tilekey::reg::patterned(pattern, (bits) / 8);                                                 \
    }                                                                                                        \
    inline vector_bool pge_b##bits(AscendC::Reg::MaskPattern pattern) {                                      \
        return pset_b##bits(pattern);                                                                        \
    }                                                                                                        \
    inline vector_bool plt_b##bits(uint32_t &count, AscendC::Reg::PostLiteral /*update*/) {                  \
        return AscendC::Reg::UpdateMask<uint##bits##_t>(count);                                              \
    }

            TK_MASKS_OF(8) TK_MASKS_OF(16) TK_MASKS_OF(32)
#undef TK_MASKS_OF

                template <typename T, typename Scalar>
                TK_CALL void vdup(AscendC::Reg::RegTensor<T> &dst, Scalar value, const vector_bool &mask,
                                  AscendC::Reg::MaskMergeMode mode) {
    tilekey::reg::fill(dst, static_cast<T>(value), mask, tilekey::reg::merges(mode));
}

constexpr int64_t clz(uint64_t word) {
    return AscendC::CountLeadingZero(word);
}

constexpr int64_t bcnt1(uint64_t word) {
    return AscendC::GetBitCount<1>(word);
}

// The vendor's compiler finds `LoadAlign<T>(...)` through its arguments alone. In C++17 that needs some
// template of the name in sight.
#define TK_IN_SIGHT(Name)                                                                                    \
    template <typename T>                                                                                    \
    void Name(typename T::NoSuchType);
// clang-format off
TK_IN_SIGHT(LoadAlign) TK_IN_SIGHT(StoreAlign) TK_IN_SIGHT(LoadUnAlign) TK_IN_SIGHT(StoreUnAlign)
TK_IN_SIGHT(StoreUnAlignPost) TK_IN_SIGHT(DataCopyUnAlign) TK_IN_SIGHT(DataCopyUnAlignPost)
TK_IN_SIGHT(DataCopyGather) TK_IN_SIGHT(DataCopyScatter) TK_IN_SIGHT(ShiftLefts) TK_IN_SIGHT(ShiftRights)
namespace AscendC { TK_IN_SIGHT(Reduce) TK_IN_SIGHT(Pack) TK_IN_SIGHT(UnPack) TK_IN_SIGHT(Move) }
// clang-format on
#undef TK_IN_SIGHT

// Each is the kind of access that must finish, and then the kind that waits.
enum MemoryBarrier { VV_ALL, VST_VLD, VLD_VST, VST_VST };

TK_CALL void mem_bar(MemoryBarrier barrier) {
    if (barrier == VV_ALL || barrier == VST_VLD)
        tilekey::reg::announce(TK_STORES_FINISH);
}

#endif
