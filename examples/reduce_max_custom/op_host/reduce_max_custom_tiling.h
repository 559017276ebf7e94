#ifndef REDUCE_MAX_CUSTOM_TILING_H
#define REDUCE_MAX_CUSTOM_TILING_H

#include "register/tilingdata_base.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(ReduceMaxTilingData)
TILING_DATA_FIELD_DEF(uint32_t, reduceAxisLen);
TILING_DATA_FIELD_DEF(uint64_t, rows);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(ReduceMaxCustom, ReduceMaxTilingData)
} // namespace optiling

#endif
