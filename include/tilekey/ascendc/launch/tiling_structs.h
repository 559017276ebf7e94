// The plain structs of asc-devkit's tiling API, for a source that has kernels too, and so one of them
// already.
#ifndef TILEKEY_ASCENDC_LAUNCH_TILING_STRUCTS_H
#define TILEKEY_ASCENDC_LAUNCH_TILING_STRUCTS_H

// The guards of what else that API would repeat.
#define ASCC_ENUM_DATAFORMAT
#define ASCC_PARAM_BLOCK_CUBE
#define ASCC_PARAM_CUBE_MAX_SIZE
#define ASCC_PARAM_ONE_BLK_SIZE

#define SoftMaxTiling TkRepeatedSoftMaxTiling
#include <tilekey/ascendc/host/tiling_structs.h>
#undef SoftMaxTiling

#endif
