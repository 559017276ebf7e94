// A pointer to one of these may stand for a call's MaskMergeMode. The host always gives the precise result.
#ifndef TILEKEY_ASCENDC_REG_PRECISION_H
#define TILEKEY_ASCENDC_REG_PRECISION_H

#include <tilekey/ascendc/kernel/elementwise.h>
#include <tilekey/ascendc/reg/modes.h>

namespace AscendC {

enum class LogAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log2Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log10Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };

namespace Reg {

#define TK_SPECIFIC_MODE(Name, ...)                                                                          \
    using AscendC::Name##Algo;                                                                               \
    struct Name##SpecificMode {                                                                              \
        MaskMergeMode mrgMode = MaskMergeMode::ZEROING;                                                      \
        __VA_ARGS__                                                                                          \
        Name##Algo algo = Name##Algo::INTRINSIC;                                                             \
    };

TK_SPECIFIC_MODE(Log, )
TK_SPECIFIC_MODE(Log2, )
TK_SPECIFIC_MODE(Log10, )
#if __NPU_ARCH__ == 3510 // as are the basic calls' precisions, which these share
TK_SPECIFIC_MODE(Exp, )
TK_SPECIFIC_MODE(Ln, )
TK_SPECIFIC_MODE(Div, bool precisionMode = false;)
TK_SPECIFIC_MODE(Sqrt, bool precisionMode = false;)
#endif
#undef TK_SPECIFIC_MODE

} // namespace Reg

} // namespace AscendC

#endif
