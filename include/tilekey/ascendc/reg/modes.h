// The choices that register calls take as template arguments.
#ifndef TILEKEY_ASCENDC_REG_MODES_H
#define TILEKEY_ASCENDC_REG_MODES_H

#include <tilekey/ascendc/kernel/elementwise.h>
#include <tilekey/ascendc/kernel/reduce.h>
#include <tilekey/ascendc/kernel/select.h>

namespace AscendC {

enum class SpecialPurposeReg { AR };

namespace Reg {

using AscendC::ReduceType;

// Stands for a type that the kernel leaves to be deduced.
struct DefaultType {};

// What the lanes outside the mask get: their old values, or 0.
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };

// Which of the narrow lanes within each wide one a cast uses.
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };

enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class PairReduce { SUM };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };

// clang-format off
enum class LoadDist {
    DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8, DIST_DS_B16,
    DIST_BDINTLV, DIST_DINTLV_B8, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK, DIST_E2B_B16,
    DIST_E2B_B32, DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8, DIST_SPLT4CHN_B8, DIST_SPLT2CHN_B8,
    DIST_SPLT2CHN_B16
};

enum class StoreDist {
    DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16,
    DIST_FIRST_ELEMENT_B32, DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_PACK_B64,
    DIST_INTLV_B32, DIST_PACK4_B32, DIST_MRG4CHN_B8, DIST_MRG2CHN_B8, DIST_MRG2CHN_B16, DIST_NORM
};
// clang-format on

// A CastTrait as a template argument. g++ 12 crashes on a reference to one that is declared in a template.
enum class CastCode : uint32_t {};

struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;

    constexpr operator CastCode() const {
        return CastCode(uint8_t(layoutMode) | uint8_t(satMode) << 8 | uint8_t(mrgMode) << 16 |
                        uint32_t{uint8_t(roundMode)} << 24);
    }

    static constexpr CastTrait of(CastCode code) {
        auto word = static_cast<uint32_t>(code);
        return {RegLayout(int8_t(word)), SatMode(int8_t(word >> 8)), MaskMergeMode(uint8_t(word >> 16)),
                RoundMode(word >> 24)};
    }
};

struct RegTrait {
    int REG_NUM = 1;
};

inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

} // namespace Reg

namespace MicroAPI = Reg;

} // namespace AscendC

#endif
