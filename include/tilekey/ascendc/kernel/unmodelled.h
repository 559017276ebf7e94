// The calls that are not modelled. A kernel that uses one fails to compile, and is told which.
#ifndef TILEKEY_ASCENDC_KERNEL_UNMODELLED_H
#define TILEKEY_ASCENDC_KERNEL_UNMODELLED_H

#include <tilekey/ascendc/kernel/language.h>

#define TK_REFUSED(Name, reason)                                                                             \
    template <typename... Types, typename... Arguments>                                                      \
    void Name(const Arguments &...) {                                                                        \
        static_assert(tilekey::never<Types..., Arguments...>, #Name " " reason);                             \
    }
#define TK_CUBE(Name) TK_REFUSED(Name, "needs the cube unit")
#define TK_LACKED(Name) TK_REFUSED(Name, "is not modelled")

namespace AscendC {

// clang-format off
TK_CUBE(Mmad) TK_CUBE(MmadWithSparse) TK_CUBE(LoadData) TK_CUBE(LoadDataWithTranspose)
TK_CUBE(LoadDataWithSparse) TK_CUBE(LoadImageToLocal) TK_CUBE(Fixpipe) TK_CUBE(SetFixpipeNz2ndFlag)
TK_CUBE(SetFixpipePreQuantFlag) TK_CUBE(SetFixPipeConfig) TK_CUBE(InitConstValue) TK_CUBE(SetFmatrix)
TK_CUBE(SetLoadDataBoundary) TK_CUBE(SetLoadDataPaddingValue) TK_CUBE(SetHF32Mode) TK_CUBE(SetHF32TransMode)
TK_CUBE(SetMMLayoutTransform) TK_CUBE(Conv2D) TK_CUBE(Gemm) TK_CUBE(DataCopyL1ToUB)

TK_LACKED(IBSet) TK_LACKED(IBWait) TK_LACKED(WaitPreBlock) TK_LACKED(NotifyNextBlock)
TK_LACKED(InitDetermineComputeWorkspace) TK_LACKED(CastDeq) TK_LACKED(CastDequant)
TK_LACKED(Mull) TK_LACKED(BilinearInterpolation)
TK_LACKED(VectorPadding) TK_LACKED(ProposalConcat) TK_LACKED(ProposalExtract) TK_LACKED(RpSort16)
TK_LACKED(MrgSort4) TK_LACKED(GetReduceMaxMinCount) TK_LACKED(GetReduceRepeatMaxMinSpr)
// clang-format on

} // namespace AscendC

#undef TK_CUBE
#undef TK_LACKED

#endif
