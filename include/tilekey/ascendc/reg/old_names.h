// The names that register calls had at first, which many kernels still use.
#ifndef TILEKEY_ASCENDC_REG_OLD_NAMES_H
#define TILEKEY_ASCENDC_REG_OLD_NAMES_H

#include <tilekey/ascendc/reg/cast.h>
#include <tilekey/ascendc/reg/reduce.h>
#include <tilekey/ascendc/reg/unaligned.h>

#define TK_FORWARD(Old, ...)                                                                                 \
    TK_CALL auto Old(A &&...arguments)->decltype(Reg::__VA_ARGS__(static_cast<A &&>(arguments)...)) {        \
        Reg::__VA_ARGS__(static_cast<A &&>(arguments)...);                                                   \
    }

// Template arguments are some types and then some modes, and no one parameter can take both.
// clang-format off
#define TK_OLD_NAME(Old, New)                                                                                    \
    template <auto... modes, typename... A> TK_FORWARD(Old, New<modes...>)                                   \
    template <typename T, auto... modes, typename... A> TK_FORWARD(Old, New<T, modes...>)
#define TK_OLD_NAME_WITH_TYPES(Old, New)                                                                         \
    TK_OLD_NAME(Old, New)                                                                                        \
    template <typename T, typename U, auto... modes, typename... A> TK_FORWARD(Old, New<T, U, modes...>)     \
    template <typename T, typename U, typename V, auto... modes, typename... A>                              \
    TK_FORWARD(Old, New<T, U, V, modes...>)
#define TK_OLD_NAME_ON_MASKS(Old, New)                                                                           \
    template <typename... Masks> TK_CALL void Old(Masks &...masks) { New(masks...); }

// asc-devkit takes the addresses of these, so they are no templates.
#define TK_OLD_NAME_ON_TWO_MASKS(Old, New)                                                                       \
    TK_CALL void Old(MaskReg &dst, MaskReg &src0, MaskReg &src1, MaskReg &mask) { New(dst, src0, src1, mask); }

namespace AscendC::Reg {

TK_OLD_NAME(DataCopy, LoadAlign)
TK_OLD_NAME(DataCopy, StoreAlign)
TK_OLD_NAME(DataCopyUnAlignPre, LoadUnAlignPre)
TK_OLD_NAME(DataCopyUnAlign, LoadUnAlign)
TK_OLD_NAME(DataCopyUnAlign, StoreUnAlign)
TK_OLD_NAME(DataCopyUnAlignPost, StoreUnAlignPost)
TK_OLD_NAME(DataCopyGatherB, GatherB)
TK_OLD_NAME(Copy, Move)
TK_OLD_NAME(CompareScalar, Compares)
TK_OLD_NAME(GatherMask, Squeeze)
TK_OLD_NAME(PrefixSum, Unsqueeze)
TK_OLD_NAME(Mula, MulAddDst)
TK_OLD_NAME(FusedMulDstAdd, MulDstAdd)
TK_OLD_NAME(FusedAbsSub, AbsSub)
TK_OLD_NAME(AddCarryOut, Add)
TK_OLD_NAME(SubCarryOut, Sub)
TK_OLD_NAME(AddCarryOuts, AddC)
TK_OLD_NAME(SubCarryOuts, SubC)
TK_OLD_NAME(MaskPack, Pack)
TK_OLD_NAME(MaskUnPack, UnPack)
TK_OLD_NAME(MaskInterleave, Interleave)
TK_OLD_NAME(MaskDeInterleave, DeInterleave)
TK_OLD_NAME_WITH_TYPES(DataCopyGather, Gather)
TK_OLD_NAME_WITH_TYPES(DataCopyScatter, Scatter)
TK_OLD_NAME_WITH_TYPES(FusedExpSub, ExpSub)
TK_OLD_NAME_WITH_TYPES(FusedMulsCast, MulsCast)
TK_OLD_NAME_ON_MASKS(MaskNot, Not)
TK_OLD_NAME_ON_TWO_MASKS(MaskAnd, And)
TK_OLD_NAME_ON_TWO_MASKS(MaskOr, Or)
TK_OLD_NAME_ON_TWO_MASKS(MaskXor, Xor)
TK_OLD_NAME_ON_MASKS(MaskMov, Move)
TK_OLD_NAME_ON_MASKS(MaskSel, Select)
// clang-format on

#define TK_REDUCTION(Old, ...)                                                                               \
    template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U>             \
    TK_CALL void Old(U &dst, const U &src, const MaskReg &mask) {                                            \
        __VA_ARGS__(dst, src, mask);                                                                         \
    }

TK_REDUCTION(ReduceMax, Reduce<ReduceType::MAX, T, T, mode>)
TK_REDUCTION(ReduceMin, Reduce<ReduceType::MIN, T, T, mode>)
TK_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock<ReduceType::SUM, T, mode>)
TK_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock<ReduceType::MAX, T, mode>)
TK_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock<ReduceType::MIN, T, mode>)
TK_REDUCTION(PairReduceSum, PairReduceElem<PairReduce::SUM, T, mode>)

template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename S, typename V>
TK_CALL void ReduceSum(S &dst, const V &src, const MaskReg &mask) {
    Reduce<ReduceType::SUM, T, U, mode>(dst, src, mask);
}

} // namespace AscendC::Reg

#undef TK_REDUCTION
#undef TK_OLD_NAME_ON_MASKS
#undef TK_OLD_NAME_ON_TWO_MASKS
#undef TK_OLD_NAME_WITH_TYPES
#undef TK_OLD_NAME
#undef TK_FORWARD

#endif
